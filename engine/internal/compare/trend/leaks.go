package trend

import (
	"cmp"
	"context"
	"math"
	"slices"

	"proflens/internal/units"
	"proflens/model"
)

// A leak is a growth in the site or the cum of a tracked frame.
type leak struct {
	growth
	frame *trackedFrame
	claim claim
	// values are indexed by point, and weight is the value of one sample.
	values []int64
	weight float64
	// neverFrees is set if the growth is in stacks that free hardly anything, and garbage if
	// uncollected garbage could explain it.
	neverFrees, garbage bool
}

// findLeaks adds a finding for what grows within the runs, and leaves in s.rows the rest of the samples.
//
// It tests each site first. A leak that is spread too thinly over its sites then shows in the cum
// of a caller. Each finding claims its samples, so that the callers do not repeat it.
func (s *search) findLeaks(ctx context.Context) error {
	var points []int
	for _, r := range s.template {
		points = append(points, r.point)
	}
	claims := map[string]claim{}
	for pass := 0; ; pass++ {
		tracked, err := s.aggregate(ctx, points, claims, false)
		if err != nil {
			return err
		}
		s.markCaches(tracked)
		var leaks []leak
		if pass < maxLeakPasses {
			leaks, err = s.leaksIn(ctx, tracked)
		}
		if len(leaks) == 0 || err != nil {
			s.rows = nil
			for _, h := range tracked {
				s.rows = append(s.rows, row{model.TrendRow{Frame: h.Frame, Flat: h.flat, Cum: h.cum.values}, h.cum.weight()})
			}
			s.Findings = largestOfEach(s.Findings)
			return err
		}
		for _, l := range leaks {
			claims[l.frame.Name] = l.claim
			s.Findings = append(s.Findings, s.leakFinding(l))
		}
	}
}

// largestOfEach keeps the largest findings, with at most one for each function. A function
// can grow both as a site and as a caller.
func largestOfEach(findings []model.TrendFinding) (kept []model.TrendFinding) {
	sortFindings(findings)
	for _, f := range findings {
		if len(kept) < maxLeaks && !slices.ContainsFunc(kept, func(x model.TrendFinding) bool { return x.Name == f.Name }) {
			kept = append(kept, f)
		}
	}
	return kept
}

// leaksIn returns the sites that grow, or else the innermost frame of the program whose cum does.
func (s *search) leaksIn(ctx context.Context, tracked []*trackedFrame) ([]leak, error) {
	var candidates []leak
	distinct := map[[2]int64]bool{} // a chain of wrappers is one test
	for _, h := range tracked {
		if s.isTested(h.site.values, s.unfreedWeight(&h.site)) {
			candidates, distinct[fingerprint(h.site.values)] = append(candidates, leak{frame: h, claim: siteClaimed}), true
		}
		if h.isOwn() && s.isTested(h.cum.values, s.unfreedWeight(&h.cum)) && !slices.Equal(h.cum.values, h.site.values) {
			candidates, distinct[fingerprint(h.cum.values)] = append(candidates, leak{frame: h, claim: cumClaimed}), true
		}
	}
	var sites, callers []leak
	for _, l := range candidates {
		l, grows, err := s.testLeak(ctx, l, finalAlpha/float64(max(minTests, len(distinct))))
		switch {
		case err != nil:
			return nil, err
		case grows && l.claim == siteClaimed:
			sites = append(sites, l)
		case grows && !l.garbage:
			callers = append(callers, l)
		}
	}
	if len(sites) > 0 || len(callers) == 0 {
		return sites, nil
	}
	depth := func(l leak) int { return slices.Index(l.frame.stack, l.frame) }
	return []leak{slices.MaxFunc(callers, func(a, b leak) int { return cmp.Compare(depth(a), depth(b)) })}, nil
}

// testLeak fits a growth to a candidate, and reports whether it is significant.
//
// It also tests the stacks that never free by themselves. Their sampled objects are still there at the next
// point, so a few samples prove a growth, where a regression on values that come and go would need dozens.
func (s *search) testLeak(ctx context.Context, l leak, alpha float64) (_ leak, grows bool, err error) {
	h := l.frame.part(l.claim)
	l.weight = h.weight()
	whole := l
	whole.values, whole.growth = h.values, s.growthOf(h.values, l.weight, l.frame.fillReadings, s.noiseFloor())
	grows = s.persists(whole, h.values) && whole.pValue() < alpha
	if grows {
		whole.garbage, err = s.isGarbage(ctx, l.frame.Name, l.claim, whole.gain()*l.weight, longest(whole.ramps).top())
	}
	if s.manyProcesses || err != nil {
		return whole, grows, err
	}
	l.values, l.weight, l.neverFrees = s.minWithNext(h.unfreed), s.unfreedWeight(h), true
	l.growth = s.growthOf(l.values, l.weight, l.frame.fillReadings, exact)
	if !s.persists(l, h.values) || !l.onlyRises() {
		return whole, grows, nil
	}
	if !grows || whole.garbage {
		return l, true, nil
	}
	whole.neverFrees = l.slope*l.weight >= (1-maxFreedShare)*whole.slope*whole.weight
	return whole, true, nil
}

// unfreedWeight is the value that counts as one sample of memory that is never freed. A large
// object is always sampled, so it is as much evidence as the same number of bytes in small objects.
func (s *search) unfreedWeight(h *costSeries) float64 {
	if units.Parse(s.Type.Unit).Dimension == units.Memory {
		return s.minSampleValue
	}
	return h.weight()
}

// minWithNext limits each value to that of the next point in its run. A slice that has just grown
// also holds its old array until the next collection, and freeing that would look like a loss.
func (s *search) minWithNext(values []int64) []int64 {
	cut := slices.Clone(values)
	for _, r := range s.runs {
		for i := r.first; i+1 < r.end; i++ {
			cut[s.template[i].point] = min(values[s.template[i].point], values[s.template[i+1].point])
		}
	}
	return cut
}

// growthOf fits a growth to the values, leaving out the first skipped[i] readings of run i.
func (s *search) growthOf(values []int64, weight float64, skipped []int, d noiseFloor) growth {
	readings, runs := s.readings(values, weight), make([][]reading, len(s.runs))
	for i, r := range s.runs {
		runs[i] = readings[r.first+skipped[i] : r.end]
	}
	return fitGrowth(runs, d)
}

// persists reports whether a rise is large enough to matter, and is neither load nor warm-up. The
// argument all has the frame's full values, even where the leak covers only the stacks that never free.
func (s *search) persists(l leak, all []int64) bool {
	return l.slope > 0 && l.gain()*l.weight >= minShare*float64(s.Points[longest(l.ramps).top()].Kept) &&
		l.isRetained() && !l.levelsOff() && l.passesLevelRuns(func(point int) float64 { return float64(all[point]) / l.weight })
}

// leakFinding measures a leak in its longest ramp, since the difference between the two ends of a sawtooth is meaningless.
func (s *search) leakFinding(l leak) model.TrendFinding {
	x := s.measureGrowth(l.growth, l.values, l.weight)
	x.Frame, x.Direction, x.Kind, x.Chain = l.frame.Frame, model.Regressed, model.OwnCode, l.chain(x)
	x.Share = l.gain() * l.weight / max(s.weight, float64(s.Points[x.BeforeAt].Total))
	x.Sentence = s.growthSentence(x, l.growth)
	switch {
	case l.garbage:
		x.Kind, x.Activity = model.SideEffect, model.MayBeGarbage
		x.Sentence += " (" + x.Activity + ")"
	case l.neverFrees:
		x.Sentence += ", and next to none of it is freed"
	}
	return x
}

func (s *search) measureGrowth(g growth, values []int64, weight float64) model.TrendFinding {
	first, r := g.ramps[0], longest(g.ramps)
	x := model.TrendFinding{Shape: model.Growth, At: first.readings[first.from+1].point, Last: g.ramps[len(g.ramps)-1].top()}
	x.BeforeAt, x.AfterAt = r.readings[r.from].point, r.top()
	x.Before, x.After = values[x.BeforeAt], values[x.AfterAt]
	x.PerPoint = g.gain() * weight / float64(x.AfterAt-x.BeforeAt)
	if s.timed {
		x.PerSecond = g.slope * weight
	}
	return x
}

// chain names the nearest callers and callees that hold the same growth.
func (l leak) chain(x model.TrendFinding) (names []string) {
	const eachWay = 2
	stack, gain := l.frame.stack, float64(x.After-x.Before)
	at := slices.Index(stack, l.frame)
	for _, h := range stack[max(0, at-eachWay):min(len(stack), at+eachWay+1)] {
		if h == l.frame || math.Abs(float64(h.cum.values[x.AfterAt]-h.cum.values[x.BeforeAt])-gain) <= chainTolerance*gain {
			names = append(names, h.Name)
		}
	}
	return names
}
