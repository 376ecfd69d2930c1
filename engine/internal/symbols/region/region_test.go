package region

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// tangled draws ranges that overlap, nest, repeat and are empty, at both ends of the address space.
func tangled(t *rapid.T) (ranges []Range, addrs []uint64) {
	base := rapid.SampledFrom([]uint64{0, math.MaxUint64 - 40}).Draw(t, "base")
	for i := range rapid.IntRange(0, 30).Draw(t, "ranges") {
		end := rapid.Uint64Range(base, base+40)
		ranges = append(ranges, Range{end.Draw(t, "start"), end.Draw(t, "end"), uint32(i)})
	}
	for i := range uint64(43) {
		addrs = append(addrs, base+i-1)
	}
	return ranges, addrs
}

// scan is the plain search: the range that holds addr and that no later one replaces.
func scan(ranges []Range, addr uint64, replaces func(next, best Range) bool) uint32 {
	best := Range{Value: None}
	for _, r := range ranges {
		if r.Start <= addr && addr < r.End && (best.Value == None || replaces(r, best)) {
			best = r
		}
	}
	return best.Value
}

func findAll(t rapid.TB, table Table, addrs []uint64) []uint32 {
	values, err := table.FindAll(addrs)
	if err != nil {
		t.Fatal(err)
	}
	return values
}

func TestTablesAgreeWithALinearScan(t *testing.T) {
	for name, rule := range map[string]struct {
		build    func([]Range) Table
		replaces func(next, best Range) bool
	}{
		"layered": {Layered, func(_, _ Range) bool { return true }},
		"innermost": {Innermost, func(next, best Range) bool {
			return next.Start > best.Start || next.Start == best.Start && next.End < best.End
		}},
	} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			ranges, addrs := tangled(t)
			table := rule.build(ranges)
			again := Layered(table.Ranges())
			for i, got := range findAll(t, table, addrs) {
				want := scan(ranges, addrs[i], rule.replaces)
				if got != want || again.Find(addrs[i]) != want {
					t.Fatalf("at %#x: got %d, and %d from its ranges; want %d", addrs[i], got, again.Find(addrs[i]), want)
				}
				if r := table.Around(addrs[i]); table.Find(r.Start) != want || r.End > r.Start && table.Find(r.End-1) != want {
					t.Fatalf("around %#x: %+v is not one region", addrs[i], r)
				}
			}
		}))
	}
}

// program returns functions of random sizes, end to end, and addresses within them.
func program(functions, frames int) (ranges []Range, addrs []uint64) {
	random := rand.New(rand.NewPCG(1, 2))
	const base = 0x400000
	at := uint64(base)
	for i := range functions {
		size := 16 + random.Uint64N(1000)
		ranges = append(ranges, Range{at, at + size, uint32(i)})
		at += size
	}
	for range frames {
		addrs = append(addrs, base+random.Uint64N(at-base))
	}
	return ranges, addrs
}

func TestFindAllSplitsALongList(t *testing.T) {
	ranges, addrs := program(100, 20_001)
	for i, got := range findAll(t, Innermost(ranges), addrs) {
		if r := ranges[got]; addrs[i] < r.Start || addrs[i] >= r.End {
			t.Fatalf("address %d, %#x, is not in %+v", i, addrs[i], r)
		}
	}
}

// BenchmarkResolve builds the table and searches it for every frame, with no
// credit for frames that repeat. The linear search stops at its first hit.
func BenchmarkResolve(b *testing.B) {
	const regions, frames, slice = 50_000, 6_500_000, 20_000
	ranges, addrs := program(regions, frames)

	want := make([]uint32, slice)
	start := time.Now()
	for i, addr := range addrs[:slice] {
		for j := range ranges {
			if addr < ranges[j].End && ranges[j].Start <= addr {
				want[i] = ranges[j].Value
				break
			}
		}
	}
	linear := time.Since(start).Seconds() * frames / slice

	var got []uint32
	for b.Loop() {
		got = findAll(b, Innermost(ranges), addrs)
	}
	if !slices.Equal(got[:slice], want) {
		b.Fatal("the two searches disagree")
	}
	b.ReportMetric(linear/(b.Elapsed().Seconds()/float64(b.N)), "x-linear")
}
