package trend

import (
	"math"
	"slices"
)

// A growth is one slope fitted to several runs, each of which starts at a level of its own.
type growth struct {
	// ramps belong to the runs that are consistent with the slope, and level to the runs that clearly do not grow.
	ramps, level []ramp
	// runs has the readings of each ramp's whole run.
	runs  [][]reading
	slope float64
	noiseFloor
}

// fitGrowth fits one slope to the readings of several runs. The slope is 0 if no run has two readings.
func fitGrowth(runs [][]reading, d noiseFloor) growth {
	all := growth{noiseFloor: d}
	var clearest moments
	for _, readings := range runs {
		if len(readings) < 2 {
			continue
		}
		r := steadyRamp(readings, d)
		all.ramps, all.runs = append(all.ramps, r), append(all.runs, readings)
		if m := r.regress(rateOf); m.slope() > 0 && (clearest.w == 0 || m.explainedSquares() > clearest.explainedSquares()) {
			clearest = m
		}
	}
	// A deployment may introduce a leak or fix it, and the runs without the leak would dilute its rate, so they
	// are set apart. The first pass compares each run with the clearest one, whose slope is biased upwards by
	// having been selected. Later passes therefore compare with the pooled slope of the runs that remain.
	g := all.withoutLevelRuns(clearest)
	for previous := len(all.ramps); len(g.level) > 0 && len(g.level) < previous; {
		previous, g = len(g.level), all.withoutLevelRuns(pooled(g.ramps, rateOf))
	}
	return g
}

// withoutLevelRuns sets apart the runs that are level compared with a line, and fits the slope to the others.
func (g growth) withoutLevelRuns(line moments) growth {
	rest := growth{noiseFloor: g.noiseFloor}
	for i, r := range g.ramps {
		m := r.regress(rateOf)
		variance := max(g.minVariance(m.y/m.w), sumOfSquares(r.residuals(m.slope(), rateOf))/max(1, m.w-2))
		if line.slope()*r.duration() >= minLevelSamples && isSlower(m, line, variance) {
			rest.level = append(rest.level, r)
		} else {
			rest.ramps, rest.runs = append(rest.ramps, r), append(rest.runs, g.runs[i])
		}
	}
	rest.slope = pooled(rest.ramps, rateOf).slope()
	return rest
}

// pooled adds up ramps, each about its own mean, so that the line through them has their common slope.
func pooled(ramps []ramp, figure func(reading) float64) (sum moments) {
	for _, r := range ramps {
		m := r.regress(figure)
		sum.w, sum.xx, sum.xy = sum.w+m.w, sum.xx+m.centredXX(), sum.xy+m.xy-m.x*m.y/m.w
	}
	return sum
}

// isSlower reports whether line a is level compared with line b, and the difference is
// significant for readings of the given variance.
func isSlower(a, b moments, variance float64) bool {
	return a.slope() < maxLevelSlope*b.slope() && b.slope()-a.slope() > oneSidedZ*math.Sqrt(variance/a.centredXX()+variance/b.centredXX())
}

func (g growth) residuals(figure func(reading) float64) (all []float64) {
	for _, r := range g.ramps {
		all = append(all, r.residuals(g.slope, figure)...)
	}
	return all
}

// degreesOfFreedom is the number of readings, less one for the slope and one for each run's intercept.
func (g growth) degreesOfFreedom() float64 {
	return pooled(g.ramps, rateOf).w - float64(len(g.ramps)) - 1
}

// residualDeviation is the standard deviation of the readings about the line.
func (g growth) residualDeviation() float64 {
	return math.Sqrt(sumOfSquares(g.residuals(rateOf)) / max(1, g.degreesOfFreedom()))
}

// pValue is the p-value of the slope, corrected for the choice of which runs and which parts of them were fitted.
func (g growth) pValue() float64 {
	placements := 1.0
	for i, r := range g.ramps {
		if n := len(g.runs[i]); r.to-r.from < n-1 {
			placements = max(placements, float64(2*n))
		}
	}
	if len(g.level) > 0 {
		placements *= float64(len(g.ramps) + len(g.level))
	}
	// Two points leave no residuals to estimate the noise from, so assume Poisson noise.
	d := g.noiseFloor
	if g.degreesOfFreedom() == 0 {
		d = sampled
	}
	return placements * pValue(pooled(g.ramps, anscombe).explainedSquares(), g.residuals(anscombe), g.degreesOfFreedom(), d)
}

// levelsOff reports whether the second halves of the ramps are level compared with the first halves, as when a cache fills.
func (g growth) levelsOff() bool {
	var early, late []ramp
	var sum, count float64
	for _, r := range g.ramps {
		rising := r.rising()
		if middle := len(rising) / 2; len(rising) > 2 {
			early, late = append(early, wholeRamp(rising[:middle+1])), append(late, wholeRamp(rising[middle:]))
		}
		sum, count = sum+r.regress(rateOf).y, count+float64(len(r.readings))
	}
	a, b := pooled(late, rateOf), pooled(early, rateOf)
	if len(early) == 0 || b.slope()*longest(early).duration()*float64(len(early)) < minSamples {
		return false
	}
	var squares float64
	for i := range early {
		squares += sumOfSquares(early[i].residuals(b.slope(), rateOf)) + sumOfSquares(late[i].residuals(a.slope(), rateOf))
	}
	return isSlower(a, b, max(g.minVariance(sum/count), squares/count))
}

func longest(ramps []ramp) (best ramp) {
	for i, r := range ramps {
		if i == 0 || r.duration() >= best.duration() {
			best = r
		}
	}
	return best
}

// gain is how much the line rises in its longest ramp.
func (g growth) gain() float64 { return g.slope * longest(g.ramps).duration() }

// isRetained reports whether the runs still have most of their gain when they end.
func (g growth) isRetained() bool {
	var gained, retained float64
	for i, r := range g.ramps {
		m, last := r.regress(rateOf), g.runs[i][len(g.runs[i])-1]
		intercept := (m.y - g.slope*m.x) / m.w
		gained, retained = gained+g.slope*r.duration(), retained+last.rate-intercept
	}
	return retained >= minRetainedShare*gained
}

// onlyRises reports whether the runs have gained enough samples, in enough intervals, and lost hardly any.
// A rise that every run has once may be data that is loaded at start-up, so those count as a single rise.
func (g growth) onlyRises() bool {
	var gained, lost float64
	rises := 0
	for _, readings := range g.runs {
		for i, r := range readings[1:] {
			change := r.rate - readings[i].rate
			gained, lost = gained+max(0, change), lost+max(0, -change)
			if change > 0 {
				rises++
			}
		}
	}
	var steady float64 // without steps and warm-up
	for _, r := range g.ramps {
		steady += r.readings[r.to].rate - r.readings[r.from].rate
	}
	return rises-(len(g.runs)-1) >= minRises && math.Round(steady) >= minSamples && lost <= maxLostShare*gained
}

// passesLevelRuns reports whether the growing runs clearly exceed the height at which the
// level runs stay. Up to that height, a new process may only be refilling its caches.
func (g growth) passesLevelRuns(samples func(point int) float64) bool {
	highest := 0.0
	for _, r := range g.ramps {
		highest = max(highest, samples(r.top()))
	}
	return !slices.ContainsFunc(g.level, func(r ramp) bool {
		level := r.regress(func(x reading) float64 { return samples(x.point) })
		mean := level.y / level.w
		// Each process samples different objects, so even steady counts differ between runs by Poisson noise.
		return highest < mean+oneSidedZ*math.Sqrt(2*mean)
	})
}
