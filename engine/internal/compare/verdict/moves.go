package verdict

import (
	"math"
	"slices"
)

// withoutMoves drops the pairs of causes that are the same work under another
// caller, as when a wrapper is added, removed, renamed or inlined.
func (f *field) withoutMoves(t test, causes []cause) []cause {
	for a := 0; a < len(causes); a++ {
		if b := slices.IndexFunc(causes[a+1:], func(c cause) bool { return f.moved(t, causes[a], c) }); b >= 0 {
			causes = slices.Delete(slices.Delete(causes, a+1+b, a+2+b), a, a+1)
			a--
		}
	}
	return causes
}

// moved reports whether two causes cancel out, in the same leaves, around a frame that one side lacks.
func (f *field) moved(t test, a, b cause) bool {
	const mostly = 0.7
	if t.direction(a.Tally) == t.direction(b.Tally) || !f.oneSided(a.suspect) && !f.oneSided(b.suspect) {
		return false
	}
	var growth [2][]float64 // by cell
	for i, c := range []cause{a, b} {
		growth[i] = make([]float64, len(f.cells.whole))
		for _, m := range c.members {
			growth[i][m.cell] += m.Growth(t.Ratio)
		}
	}
	cancelled := 0.0
	for cell, x := range growth[0] {
		if y := growth[1][cell]; x*y < 0 {
			cancelled += min(math.Abs(x), math.Abs(y))
		}
	}
	larger := max(math.Abs(a.Growth(t.Ratio)), math.Abs(b.Growth(t.Ratio)))
	return cancelled >= mostly*larger && !t.standsOut(a.Plus(b.Tally), f.suspects[a.suspect].spread)
}
