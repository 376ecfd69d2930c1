// A Go program to record.
package main

import "time"

var sink int

//go:noinline
func spin() {
	for i := range 100_000 {
		sink = sink*31 + i
	}
}

//go:noinline
func descend(depth int) {
	if depth > 0 {
		descend(depth - 1)
	} else {
		spin()
	}
}

func main() {
	for start := time.Now(); time.Since(start) < 300*time.Millisecond; {
		descend(2)
	}
}
