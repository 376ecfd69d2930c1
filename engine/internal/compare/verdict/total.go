package verdict

import (
	"cmp"
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/report"
	"proflens/internal/units"
	"proflens/model"
)

// noticeable is the change of a total from which the verdict states it.
const noticeable = 0.05

// considerable is the slowdown that several runs a side should be able to show.
const considerable = 0.15

// A total is the change of all that is in view.
type total struct {
	model.TotalChange
	// margin is half the width of a 95% interval for Share, where that was tested.
	margin float64
	// detectable is the least rise that would have stood out, where the work is stated and none did.
	detectable float64
}

// testTotal measures the change of what is in view, and tests it where the premise
// says what it should be. Samples is how many a side has, or 0 if that is not known.
func (p premise) testTotal(in Input, samples float64) (t total) {
	h := in.Table.Header
	if h.Base.Kept == 0 {
		t.Moved = h.Kept != 0
		return t
	}
	t.Share = float64(h.Kept)/float64(h.Base.Kept)/p.evenScale() - 1
	t.Moved = math.Abs(t.Share) >= noticeable || p.exact && t.Share != 0
	single := p.runs == [2]int{1, 1}
	if p.work == 0 && !p.snapshot || samples == 0 && single {
		return t
	}
	var figures [2][]float64
	for side, runs := range in.Runs {
		for _, run := range runs {
			figures[side] = append(figures[side], max(1, float64(run.Kept)))
		}
	}
	var counting, machine float64 // variances of the logarithm of one run's total
	if samples > 0 && !p.exact {
		counting, machine = float64(p.runs[report.Base])/samples, drift(h.Type)*drift(h.Type)
	}
	shift := noise.ShiftOf(figures[report.Base], figures[report.New], counting, machine)
	shift.Log -= math.Log(p.evenScale() / p.runRatio())
	t.Change, t.margin = model.WithinNoise, shift.Margin()*(1+t.Share)
	if p.standsOut(shift, single) && shift.Log*t.Share > 0 {
		t.Change, t.Moved = model.Regressed, true
		if t.Share < 0 {
			t.Change = model.Improved
		}
	} else if p.work != 0 && !p.snapshot && !p.exact {
		t.detectable = p.leastRise(shift, single)
		t.Erratic = !single && t.detectable > considerable
	}
	return t
}

// leastRise returns the smallest rise of a total that stands out from the error of a shift.
func (p premise) leastRise(s noise.Shift, single bool) float64 {
	const step, most = 0.01, 10
	s.Log = step
	for s.Log < most && !p.standsOut(s, single) {
		s.Log += step
	}
	return math.Expm1(s.Log)
}

// drift is how much a total is taken to vary between runs when each side has only
// one. A shared machine's speed wanders, and what a program allocates hardly does.
func drift(t model.SampleType) float64 {
	if units.Parse(t.Unit).Dimension == units.Time || t.Name == "samples" {
		return 0.09
	}
	return 0.04
}

// standsOut asks more of a small shift, which a slow spell of the machine can bring about in every run of a side.
func (p premise) standsOut(s noise.Shift, single bool) bool {
	size, chance := math.Abs(s.Log), s.Chance()
	switch {
	case p.exact && s.Error == 0:
		return size >= math.Log1p(leastShare)
	case single:
		return chance < 0.01
	}
	return size >= math.Log(1.1) && chance < 0.05 || size >= math.Log(1.03) && chance < 0.001
}

// everything returns the finding for a part of a total's change, given as a share of the base total.
func everything(h model.Header, t total, share float64) model.Finding {
	margin := min(t.margin*units.Share(h.Base.Kept, h.Base.Total), math.Abs(share))
	return model.Finding{
		Frame: model.Frame{Name: model.Everything}, Kind: model.WholeProgram, Direction: t.Change,
		Base: h.Base.Kept, New: h.Kept, Share: share, Low: share - margin, High: share + margin,
	}
}

// chargeTotal adds what the findings leave unexplained of a change per unit of stated work.
func (f *field) chargeTotal(r reading, t total, findings []model.Finding) []model.Finding {
	if f.work == 0 || t.Change != model.Regressed && t.Change != model.Improved {
		return findings
	}
	h := f.Table.Header
	inView := units.Share(h.Base.Kept, h.Base.Total)
	rest := t.Share * inView
	for _, x := range findings {
		rest -= x.Share
	}
	explained := slices.ContainsFunc(findings, func(x model.Finding) bool { return x.Direction == t.Change })
	if rest*t.Share <= 0 || explained && math.Abs(rest) < max(noticeable, t.margin)*inView {
		return findings
	}
	x, held := everything(h, t, rest), f.kept
	if s, ok := f.holderOfTotal(r.test); ok && !explained {
		own := f.findingAt(s.frame, t.Change)
		x.Frame, x.Kind, x.Base, x.New, held = own.Frame, own.Kind, own.Base, own.New, s.whole
	}
	x.BaseSamples, x.NewSamples = int64(math.Round(held.Base)), int64(math.Round(held.New))
	return append(findings, x)
}

// holderOfTotal returns the smallest frame that holds most of the total's change,
// if it has much of that in its own code or the rest of the program looks unchanged.
func (f *field) holderOfTotal(t test) (holder suspect, ok bool) {
	const most, much, margin = 0.8, 0.5, 4
	even := f.even()
	share := func(x noise.Tally) float64 { return x.Growth(even) / f.kept.Growth(even) }
	var holdersOwn float64
	for _, s := range f.suspects {
		if s.part != through || !s.role.Changeable() || share(s.whole) < most {
			continue
		}
		c, rest := f.costs[s.frame], f.kept.Minus(s.whole)
		own := share(f.counted(c.BaseFlat, c.Flat))
		if ok && cmp.Or(cmp.Compare(s.whole.Size(), holder.whole.Size()), cmp.Compare(holdersOwn, own)) >= 0 {
			continue
		}
		// A frame that only one side has has no ratio, so the rest is held against that of the total.
		changed := s.whole
		if changed.Base == 0 || changed.New == 0 {
			changed = f.kept
		}
		steady := changed.Base > 0 && changed.New > 0 && rest.Deviance(changed.New/changed.Base)-rest.Deviance(even) > margin*t.Clumping()
		if steady || own >= much {
			holder, holdersOwn, ok = s, own, true
		}
	}
	return holder, ok
}
