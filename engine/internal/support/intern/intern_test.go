package intern

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestBytesAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var table Bytes
	numbers := map[string]uint32{}
	for i := range 100_000 {
		text := bytes.Repeat(fmt.Append(nil, random.IntN(20_000)), random.IntN(20))
		if i%40_000 == 7 {
			text = bytes.Repeat([]byte{byte(i)}, 2*chunkSize+1)
		}
		want, known := numbers[string(text)]
		if !known {
			want = uint32(len(numbers))
			numbers[string(text)] = want
		}
		table.Warm([][]byte{text, nil})
		if _, found := table.Find(text); found != known {
			t.Fatalf("%.20q: found %v", text, found)
		}
		if got, added := table.Add(text); got != want || added == known {
			t.Fatalf("%.20q: got %d, %v, want %d", text, got, added, want)
		}
	}
	for text, number := range numbers {
		if string(table.At(number)) != text {
			t.Fatalf("string %d has changed", number)
		}
	}
}

func TestEqualHashesAreToldApart(t *testing.T) {
	var x Index
	for number := range uint32(100) {
		x.Add(0, number)
	}
	for want := range uint32(101) {
		if got, ok := x.Find(0, func(n uint32) bool { return n == want }); ok != (want < 100) || ok && got != want {
			t.Errorf("looking for %d gave %d, %v", want, got, ok)
		}
	}
}
