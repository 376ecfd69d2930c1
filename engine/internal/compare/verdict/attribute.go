package verdict

import (
	"context"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/tuning"
	"proflens/engine/internal/report"
)

// A cause is a set of records that changed together, with the candidate that names them.
type cause struct {
	noise.Tally
	candidate id
	records   []*record
	// slid is set if the cost only slid between a function and its callees.
	slid *move
}

// A search is the fourth stage. It takes causes out of the evidence one by one, until nothing
// significant remains. A taken record counts in no further test, so no two causes share a sample.
type search struct {
	*evidence
	significance
	// remaining adds up the records that no cause has taken.
	remaining sums
	taken     []bool // by record
	// rerouted marks the candidates whose change is only cost that now arrives through other callers.
	rerouted []bool
	// moved is as from alignment.movedFunctions.
	moved []*move
	tests int
}

func (e *evidence) newSearch(m noise.Model) *search {
	s := &search{
		evidence: e, remaining: e.whole.clone(),
		taken: make([]bool, len(e.records)), rerouted: make([]bool, len(e.candidates)), moved: e.movedFunctions(m.Ratio), tests: e.countTests(),
	}
	s.setNoise(m)
	return s
}

func (s *search) setNoise(m noise.Model) {
	s.significance = newSignificance(m, s.exact, s.tests, s.whole.all)
}

// maxCauses bounds the work when nearly everything differs. Further changes end up in the breakdown's remainder.
const maxCauses = 20

// takeAll takes all further causes.
func (s *search) takeAll(ctx context.Context) (all []cause) {
	for len(all) < maxCauses {
		c, found := s.takeNext(ctx)
		if !found {
			break
		}
		all = append(all, c)
	}
	return all
}

// takeNext takes the cause that explains the most of what remains. A change is real only if
// it shows both in the self costs below it and in the callers above it. If only call paths
// changed, the cost was rerouted. If only self costs changed, it slid.
func (s *search) takeNext(ctx context.Context) (c cause, found bool) {
	// outweighed marks the candidates whose counterpart has a larger change in the opposite
	// direction. They are skipped until that change has been taken.
	outweighed := make([]bool, len(s.candidates))
	for ctx.Err() == nil {
		likeliest, maxDeviance := none, 0.0
		for c, t := range s.remaining.byCandidate {
			if deviance := t.Deviance(s.Ratio); deviance > maxDeviance && s.isEligible(id(c)) && !outweighed[c] && s.isSignificant(t, s.spreads[c]) {
				likeliest, maxDeviance = id(c), deviance
			}
		}
		if likeliest == none {
			break
		}
		located := s.locate(likeliest, outweighed)
		if s.isRerouted(located) {
			s.rerouted[located.candidate] = true
			continue
		}
		counterpart := s.slidWith(located)
		net := located.Plus(tallyOf(counterpart))
		remains := net.Growth(s.Ratio) / located.Growth(s.Ratio)
		switch {
		case counterpart == nil:
			if c = s.name(located); s.isRerouted(c) {
				s.rerouted[located.candidate] = true
				continue
			}
		case remains < -tuning.MinOffsetShare:
			outweighed[located.candidate] = true
			continue
		case remains > 0 && s.isSignificant(net, s.spreads[located.candidate]):
			c = newCause(located.candidate, slices.Concat(located.records, counterpart)) // only a part slid
		default:
			c = s.slide(located, counterpart)
		}
		s.take(c.records)
		return c, true
	}
	return c, false
}

// isEligible reports whether a candidate may be tested.
func (s *search) isEligible(c id) bool {
	k := s.candidates[c]
	if k.kind == detourKind && !s.functions[k.function].bypassed {
		// A function that is gone cannot have regressed, nor a new one improved.
		isNew, grew := s.side(k.function) == report.New, s.remaining.byCandidate[c].Growth(s.Ratio) > 0
		if isNew != grew {
			return false
		}
	}
	return k.kind != oneSidedKind && !s.rerouted[c]
}

func newCause(candidate id, records []*record) cause {
	return cause{Tally: tallyOf(records), candidate: candidate, records: records}
}

// untaken returns the records of a candidate that no cause has taken.
func (s *search) untaken(c id) []*record {
	return slices.DeleteFunc(slices.Clone(s.recordsOf(c)), func(r *record) bool { return s.taken[r.number] })
}

func (s *search) take(records []*record) {
	for _, r := range records {
		t, leaf, cell := r.tally(), &s.remaining.byLeaf[r.leaf+1], &s.remaining.cells[s.cell(r)]
		s.taken[r.number], s.remaining.all, *leaf, *cell = true, s.remaining.all.Minus(t), leaf.Minus(t), cell.Minus(t)
		for _, c := range s.path(r) {
			s.remaining.byCandidate[c] = s.remaining.byCandidate[c].Minus(t)
		}
	}
}
