package code

import (
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"proflens/model"
)

// A Span is the lines from First to Last of a text.
type Span struct{ First, Last int }

// Whole returns the span of all lines.
func (t Text) Whole() Span { return Span{1, len(t.Lines)} }

// Has reports whether a line lies in the span.
func (s Span) Has(line int) bool { return s.First <= line && line <= s.Last }

// Align pairs the lines of two spans that are the same but for their indentation. In each
// stretch that differs, the lines of the old text come first.
func Align(old Text, from Span, next Text, to Span) (pairs []model.LinePair) {
	a, b := old.trimmed(from), next.trimmed(to)
	same := func(i, j, count int) {
		for k := range count {
			pairs = append(pairs, model.LinePair{Base: from.First + i + k, New: to.First + j + k})
		}
	}
	// The matcher's time grows with the square of the length, and most of a file is untouched.
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	same(0, 0, head)
	for _, op := range difflib.NewMatcher(a[head:len(a)-tail], b[head:len(b)-tail]).GetOpCodes() {
		if op.Tag == 'e' {
			same(head+op.I1, head+op.J1, op.I2-op.I1)
			continue
		}
		for i := op.I1; i < op.I2; i++ {
			pairs = append(pairs, model.LinePair{Base: from.First + head + i})
		}
		for j := op.J1; j < op.J2; j++ {
			pairs = append(pairs, model.LinePair{New: to.First + head + j})
		}
	}
	same(len(a)-tail, len(b)-tail, tail)
	return pairs
}

func (t Text) trimmed(s Span) (lines []string) {
	for n := s.First; n <= s.Last; n++ {
		lines = append(lines, strings.TrimSpace(t.Line(n)))
	}
	return lines
}

// Follow returns, for each line of an old text, its number in a later one. A line that
// is gone leads to what stands in its place.
func Follow(old, next Text) []int {
	numbers := make([]int, len(old.Lines))
	pairs := Align(old, old.Whole(), next, next.Whole())
	// A line that has moved is found again where it was added, if only one such line was.
	added := map[string][]int{}
	for _, p := range pairs {
		if line := strings.TrimSpace(next.Line(p.New)); p.Base == 0 && len(line) > len("} else {") {
			added[line] = append(added[line], p.New)
		}
	}
	last := 0
	for _, p := range pairs {
		switch moved := added[strings.TrimSpace(old.Line(p.Base))]; {
		case p.Base == 0:
		case p.New > 0:
			numbers[p.Base-1] = p.New
		case len(moved) == 1:
			numbers[p.Base-1] = moved[0]
		default:
			numbers[p.Base-1] = min(last+1, len(next.Lines))
		}
		last = max(last, p.New)
	}
	return numbers
}
