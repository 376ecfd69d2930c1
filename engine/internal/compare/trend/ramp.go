package trend

import (
	"math"
	"slices"
)

// A ramp is a piecewise linear fit to the readings of one run. It is level up to
// readings[from], rises until readings[to], and is level after that.
type ramp struct {
	readings []reading
	from, to int
}

func wholeRamp(readings []reading) ramp { return ramp{readings, 0, len(readings) - 1} }

// regressor is how long the ramp has been rising at reading i.
func (r ramp) regressor(i int) float64 {
	return r.readings[max(r.from, min(i, r.to))].time - r.readings[r.from].time
}

func (r ramp) duration() float64 { return r.regressor(r.to) }

// top is the point at which the ramp ends.
func (r ramp) top() int { return r.readings[r.to].point }

// rising returns the readings from the start of the rise to its end.
func (r ramp) rising() []reading { return r.readings[r.from : r.to+1] }

func (r ramp) regress(figure func(reading) float64) (m moments) {
	for i, x := range r.readings {
		m = m.plus(r.regressor(i), figure(x), 1)
	}
	return m
}

func (r ramp) slope() float64 { return r.regress(rateOf).slope() }

// residuals returns the differences between the readings and a ramp with the given slope,
// after both are transformed by figure.
func (r ramp) residuals(slope float64, figure func(reading) float64) []float64 {
	m, all := r.regress(rateOf), make([]float64, len(r.readings))
	for i, x := range r.readings {
		expected := x
		expected.rate = max(0, (m.y-slope*m.x)/m.w+slope*r.regressor(i))
		all[i] = figure(x) - figure(expected)
	}
	return all
}

// fitRamp returns the ramp that best fits two or more readings. It has a level part only
// where the readings are clearly level.
func fitRamp(readings []reading, d noiseFloor) ramp {
	n, sums := len(readings), prefixSums(readings)
	explained := func(from, to int) float64 { return rampMoments(readings, sums, from, to).explainedSquares() }
	// Each end is moved in turn to its best place, until neither moves.
	r := wholeRamp(readings)
	for moved := true; moved; {
		moved = false
		for from := range r.to {
			if explained(from, r.to) > explained(r.from, r.to) {
				r.from, moved = from, true
			}
		}
		for to := r.from + 1; to < n; to++ {
			if explained(r.from, to) > explained(r.from, r.to) {
				r.to, moved = to, true
			}
		}
	}
	slope := r.slope()
	residuals := r.residuals(slope, rateOf)
	const parameters = 3 // the level, the slope and a bend
	variance := max(d.minVariance(sums[n].y/sums[n].w), sumOfSquares(residuals)/float64(max(1, n-parameters))) * varianceInflation(residuals)
	// A bend is kept only if it explains more than the best of all possible bends would explain in pure noise.
	isLevel := func(part []reading, without float64) bool {
		level := wholeRamp(part)
		return explained(r.from, r.to)-without > 2*math.Log(float64(2*n))*variance &&
			math.Abs(slope)*level.duration() >= minLevelSamples && level.slope()/slope < maxLevelSlope
	}
	fitted := wholeRamp(readings)
	if isLevel(readings[:r.from+1], explained(0, r.to)) {
		fitted.from = r.from
	}
	if isLevel(readings[r.to:], explained(r.from, n-1)) {
		fitted.to = r.to
	}
	return fitted
}

// endsEarly reports whether the ramp is over by the middle of its readings.
func (r ramp) endsEarly() bool { return 2*r.to < len(r.readings) }

// steadyRamp fits a ramp to the part of a run in which a leak could show. If the run has a step, or a
// rise that ends early like a warm-up, that part is the longer of the stretches before and after it.
func steadyRamp(readings []reading, d noiseFloor) ramp {
	r := fitRamp(readings, d)
	for range maxRampRefits {
		if r.to-r.from == len(r.readings)-1 || r.to-r.from >= minGrowthIntervals && !r.endsEarly() {
			return r
		}
		before, after := r.readings[:r.from+1], r.readings[r.to:]
		if len(before) > len(after) {
			after = before
		}
		r = fitRamp(after, d)
	}
	return wholeRamp(r.readings)
}

// warmUp returns how many readings at the start of a new process's run are still rising towards its usual level.
func warmUp(readings []reading, d noiseFloor) (count int) {
	if len(readings) < 2 {
		return 0
	}
	rates := make([]float64, len(readings))
	for i, r := range readings {
		rates[i] = r.rate
	}
	median := slices.Sorted(slices.Values(rates))[len(rates)/2]
	for 2*(count+1) < len(rates) && rates[count] < min(median, rates[count+1]) {
		count++
	}
	if r := fitRamp(readings, d); r.from == 0 && r.endsEarly() && r.slope() > 0 {
		return max(count, r.to)
	}
	return count
}
