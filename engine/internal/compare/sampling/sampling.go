// Package sampling recovers how many samples lie behind a profile's values.
package sampling

import (
	"math"
	"slices"
	"strings"

	"proflens/engine/internal/store/index"
	"proflens/internal/snapshot"
	"proflens/internal/units"
)

// Counts say how many samples each record of one column stands for.
type Counts struct {
	// Problem says why there are no counts. It is empty when there are.
	Problem string
	// Weight is the mean value of a sample, and 0 in a column without values.
	Weight float64
	// ByRecord holds the counts. It is nil when every sample weighs the same.
	ByRecord []float32
	// Snapshot is set for values that describe one moment, such as memory in use, and do not accumulate over a run.
	Snapshot bool
	// Exact is set for a snapshot that counts everything, and so has no sampling noise.
	Exact bool
	// SinceStart is set for counters that run from the start of a process, such as its allocations.
	SinceStart bool
	// Interval is the time between samples in nanoseconds. It is 0 unless the values are numbers
	// of samples and the profile states its period.
	Interval float64
}

// minPeriod is the smallest common divisor of the values that is taken for a sampling
// period. A smaller one is more likely the resolution of a clock.
const minPeriod = 10_000

// Of returns the counts behind the sample type at a position.
func Of(x *index.Index, position int) Counts {
	counts, name := recoverCounts(x, position), x.String(x.SampleTypes[position].Type)
	counts.Snapshot = snapshot.Is(name)
	everyByte := x.Period == 1 && x.String(x.PeriodType.Unit) == "bytes"
	counts.Exact = snapshot.IsCensus(name) || counts.Snapshot && everyByte
	// A profile with a duration holds the counters' increase over that time, and not their values since the start.
	counts.SinceStart = x.DurationNanos == 0 && snapshot.MayCountFromStart(name)
	if period := units.Parse(x.String(x.PeriodType.Unit)); counts.Weight == 1 && countsSamples(x, x.SampleTypes[position]) && period.Dimension == units.Time {
		counts.Interval = float64(max(0, x.Period)) * period.Factor
	}
	return counts
}

// contentions is the sample type that counts the waits of a lock or block profile.
const contentions = "contentions"

func recoverCounts(x *index.Index, position int) Counts {
	values, t := x.Values[position], x.SampleTypes[position]
	name, unit := x.String(t.Type), units.Parse(x.String(t.Unit))
	switch {
	case x.Totals[position] == 0:
		return Counts{}
	case slices.Min(values) < 0:
		return Counts{Problem: "has negative values"}
	case snapshot.IsCensus(name):
		return Counts{Weight: 1}
	case countsSamples(x, t):
		// Folded stacks often hold sums of periods where a count should be.
		if divisor := commonDivisor(values); divisor >= minPeriod {
			return Counts{Weight: float64(divisor)}
		}
		return Counts{Weight: 1}
	}
	if counts, ok := ofHeap(x, position); ok {
		return counts
	}
	if counts, ok := ofCountColumn(x, position); ok {
		return counts
	}
	if period := statedPeriod(x, t); period > 1 && !slices.ContainsFunc(values, func(v int64) bool { return v%period != 0 }) {
		return Counts{Weight: float64(period)}
	}
	// Profiling services merge recordings without updating the stated period, so infer it from the values.
	if unit.Dimension == units.Time && (strings.Contains(name, "cpu") || strings.Contains(name, "wall")) {
		if divisor := commonDivisor(values); float64(divisor)*unit.Factor >= minPeriod && divisor > 1 {
			return Counts{Weight: float64(divisor)}
		}
	}
	return Counts{Problem: "has no sample counts"}
}

func countsSamples(x *index.Index, t index.ValueType) bool {
	name, unit := x.String(t.Type), x.String(t.Unit)
	return (unit == "count" || unit == "samples" || unit == "") &&
		(strings.HasSuffix(name, "samples") || slices.Contains([]string{"sample", "events", "cpu", contentions}, name))
}

func statedPeriod(x *index.Index, t index.ValueType) int64 {
	if x.String(x.PeriodType.Type) != x.String(t.Type) || x.String(x.PeriodType.Unit) != x.String(t.Unit) {
		return 0
	}
	return x.Period
}

// commonDivisor returns the greatest common divisor of the values, or 1 when there are so
// few that they may share a divisor by accident.
func commonDivisor(values []int64) int64 {
	const minValues = 8
	var divisor int64
	seen := 0
	for _, v := range values {
		if v != 0 {
			seen++
		}
		for v != 0 {
			divisor, v = v, divisor%v
		}
		if divisor == 1 {
			return 1
		}
	}
	if seen < minValues {
		return 1
	}
	return divisor
}

// ofCountColumn takes the counts from another column: the nearest one before the position,
// wrapping around, that has a count for every nonzero value.
func ofCountColumn(x *index.Index, position int) (Counts, bool) {
	values := x.Values[position]
	for back := 1; back < len(x.SampleTypes); back++ {
		other := (position - back + len(x.SampleTypes)) % len(x.SampleTypes)
		if !countsSamples(x, x.SampleTypes[other]) {
			continue
		}
		counts, fits, sameWeight := x.Values[other], true, true
		var weight int64
		for i, v := range values {
			if v == 0 {
				continue
			}
			fits = counts[i] > 0
			if !fits {
				break
			}
			if weight == 0 {
				weight = v / counts[i]
			}
			sameWeight = sameWeight && v == weight*counts[i]
		}
		if fits && sameWeight {
			return Counts{Weight: float64(weight)}, true
		} else if fits && x.String(x.SampleTypes[other].Type) == contentions {
			return ofDelays(values, counts), true
		} else if fits {
			return countsByRecord(values, func(i int) float64 { return float64(counts[i]) }), true
		}
	}
	return Counts{}, false
}

// ofDelays returns the counts behind lock delays. Waits are not independent, since one long hold makes a whole queue
// wait. A record therefore counts as no more samples than the number of typical waits that would add up to its delay.
func ofDelays(delays, waits []int64) Counts {
	var sum, squares float64
	for i, delay := range delays {
		if delay != 0 {
			sum, squares = sum+float64(delay), squares+float64(delay)*float64(delay)/float64(waits[i])
		}
	}
	typical := squares / sum // the mean length of a wait, weighted by length
	return countsByRecord(delays, func(i int) float64 { return min(float64(waits[i]), float64(delays[i])/typical) })
}

// maxSampleBytes is the most bytes that count as one sample.
const maxSampleBytes = 4 << 20

// ofHeap undoes the scaling of a heap profiler, which samples an object of s
// bytes with the probability 1 - exp(-s/period) and divides its figures by that.
func ofHeap(x *index.Index, position int) (Counts, bool) {
	inBytes := func(t index.ValueType) bool { return x.String(t.Unit) == "bytes" }
	if !inBytes(x.PeriodType) || x.Period < 1 {
		return Counts{}, false
	}
	// The column of objects comes just before the column of their bytes.
	space, objects := position, position-1
	if !inBytes(x.SampleTypes[position]) {
		space, objects = position+1, position
	}
	if space == len(x.SampleTypes) || !inBytes(x.SampleTypes[space]) {
		return Counts{}, false
	}
	bytes, period := x.Values[space], float64(x.Period)
	if objects < 0 || x.String(x.SampleTypes[objects].Unit) != "count" {
		// Without object counts the sizes are unknown, so assume that objects are much smaller than the period.
		return countsByRecord(bytes, func(i int) float64 { return float64(bytes[i]) / period }), x.Period > 1
	}
	return countsByRecord(x.Values[position], func(i int) float64 {
		n, size := max(1, float64(x.Values[objects][i])), float64(bytes[i])
		// A huge object is never missed, so it is more evidence than one sample.
		return max(n*-math.Expm1(-size/n/period), size/max(maxSampleBytes, 2*period))
	}), true
}

// countsByRecord builds the counts of a column whose samples differ in weight. A record with
// a value counts as at least one sample.
func countsByRecord(values []int64, count func(record int) float64) Counts {
	c := Counts{ByRecord: make([]float32, len(values))}
	var total, samples float64
	for i, v := range values {
		if v != 0 {
			k := max(1, math.Round(count(i)))
			c.ByRecord[i], total, samples = float32(k), total+float64(v), samples+k
		}
	}
	c.Weight = total / samples
	return c
}
