package verdict

import (
	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/report"
	"proflens/model"
)

// A trait is what makes one function noisier than its counts suggest.
type trait struct {
	weight float64
	spread noise.Spread
}

func (f *field) traits() map[string]trait {
	all := map[string]trait{}
	for _, s := range f.suspects {
		if t := (trait{s.whole.Weight(), s.spread}); !s.self && t != (trait{weight: 1}) {
			all[f.Table.Frames[s.frame].Function] = t
		}
	}
	return all
}

// Judge returns the test for the nodes of a call tree with the given header, or
// nil when nothing can be tested. It reads no samples.
func (b *Basis) Judge(h model.Header) func(function string, base, changed int64) model.Change {
	if b.outcome == model.NotTested {
		return nil
	}
	// With all samples in view, the graph must not contradict a quiet verdict.
	if b.obstacle != "" || len(b.Whole.Findings) == 0 && h.Kept == h.Total && h.Base.Kept == h.Base.Total {
		return func(string, int64, int64) model.Change { return model.WithinNoise }
	}
	counted := func(base, changed int64) noise.Tally {
		return noise.Counted(float64(base)/b.counts[report.Base].Weight, float64(changed)/b.counts[report.New].Weight)
	}
	t := newTest(b.model, b.tests, counted(h.Base.Kept, h.Kept))
	found := b.culprits()
	return func(function string, base, changed int64) model.Change {
		x := counted(base, changed)
		own, ok := b.traits[function]
		if ok {
			x.Square *= own.weight
		}
		// A culprit may be spread over many paths. It is known to have changed, so
		// each path needs only the evidence of a single test.
		const singleTest = 3.84
		if direction, ok := found[function]; ok && direction == t.direction(x) && t.Score(x) > singleTest {
			return direction
		}
		return t.change(x, own.spread)
	}
}
