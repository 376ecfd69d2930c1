package main

var sink = uint64(7)

func rotate(x uint64) uint64 {
	return x<<13 + x/sink
}

func mix(state, x uint64) uint64 {
	return rotate(state*31 + x)
}

//go:noinline
func work(rounds uint64) (state uint64) {
	for i := range rounds {
		state = mix(state, i)
	}
	return state
}

func main() {
	sink = work(sink)
}
