package firefox

import (
	"math"
	"slices"
	"strings"
)

// times returns the time of each sample in nanoseconds, or nil if they have none.
func (d *document) times(s *samples) []int64 {
	if d.meta.SampleUnits.Time == "bytes" {
		return nil
	}
	var times []int64
	for _, at := range s.time {
		times = append(times, nanos(at))
	}
	if len(times) == 0 {
		var at float64 // in nanoseconds, so that whole ones add up exactly
		for _, delta := range s.timeDeltas {
			at += float64(nanos(delta))
			times = append(times, bounded(at))
		}
	}
	return times
}

// A sampler writes a run of equal samples as one, with their number as its weight.
// Vernier gives it the time of the first of them, and samply that of the last.
func (m meta) isVernier() bool { return strings.Contains(m.Product, "Vernier") }

// interval returns the time between two samples. Vernier states 1 ms whatever it was, so there it is measured.
func (d *document) interval() int64 {
	var steps []float64
	for _, t := range d.threads {
		if s := &t.samples; d.meta.isVernier() && weightTypes[s.weightType].sampleType == samplesType {
			times := d.times(s)
			for i := range min(len(times)-1, len(s.weight)) {
				if step := float64(times[i+1]-times[i]) / s.weight[i]; step >= 1 && s.weight[i] >= 1 {
					steps = append(steps, step)
				}
			}
		}
	}
	if len(steps) == 0 {
		return nanos(d.meta.Interval)
	}
	slices.Sort(steps)
	// Two digits drop the timer's jitter, so that recordings at one rate have one period.
	median := steps[len(steps)/2]
	unit := math.Pow10(int(math.Log10(median)) - 1)
	return bounded(math.Round(median/unit) * unit)
}

// covered returns the stretch of time that a sample with a weight stands for.
func (c *converter) covered(times []int64, i int, weight float64, sampleType int) (start, duration int64) {
	at, last := times[i], i == len(times)-1
	switch {
	case sampleType == timeType && last:
		return at, max(nanos(weight), 0)
	case sampleType == timeType:
		return at, max(min(nanos(weight), times[i+1]-at), 0)
	case sampleType != samplesType || weight <= 1:
		return at, 0
	case c.meta.isVernier() && last:
		return at, bounded(weight * float64(c.period))
	case c.meta.isVernier():
		return at, bounded(weight * c.step(times[i+1]-at, weight))
	case i == 0:
		return at, 0
	}
	duration = bounded((weight - 1) * c.step(at-times[i-1], weight))
	return at - duration, duration
}

// step returns the time between n samples that share a gap. A sampler may run late, but
// a gap far longer than they account for holds a time in which the thread was not sampled.
func (c *converter) step(gap int64, n float64) float64 {
	step := float64(max(gap, 0)) / n
	if step > 2*float64(c.period) {
		return float64(max(c.period, 0))
	}
	return step
}

func nanos(milliseconds float64) int64 { return bounded(milliseconds * millisecond) }

// bounded rounds nanoseconds to a number whose sums and differences cannot overflow.
func bounded(nanoseconds float64) int64 {
	const most = 1 << 61
	return int64(math.Round(min(max(nanoseconds, -most), most)))
}
