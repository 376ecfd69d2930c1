package jemalloc

import (
	"errors"
	"math"

	"github.com/google/pprof/profile"
)

// counts are the objects and bytes ever allocated, then the objects and bytes in use.
type counts [4]float64

// A site is one stack, with its sampled counts in all and by thread.
type site struct {
	stack   []*profile.Location
	all     counts
	threads []thread
}

type thread struct {
	name string
	counts
}

// unsampled estimates the true counts as jeprof does: an object of a size is
// sampled with the chance 1 - exp(-size/period).
func (c counts) unsampled(period int64) counts {
	for i := 0; i < len(c); i += 2 {
		objects, size := c[i], c[i+1]
		if objects > 0 && size > 0 && period > 0 {
			chance := -math.Expm1(-size / objects / float64(period))
			c[i], c[i+1] = objects/chance, size/chance
		}
	}
	return c
}

// samples shares the site's estimate among its threads, so that they add up to it.
func (s *site) samples(period int64) ([]*profile.Sample, error) {
	estimate := s.all.unsampled(period)
	var sum counts
	for _, t := range s.threads {
		for i, n := range t.counts {
			sum[i] += n
		}
	}
	for i := range estimate {
		if !(estimate[i]+sum[i] < math.MaxInt64) {
			return nil, errors.New("a stack's counts are more than a 64-bit integer holds")
		}
	}
	var samples []*profile.Sample
	var seen, given counts
	for _, t := range s.threads {
		sample := &profile.Sample{Location: s.stack, Value: make([]int64, len(sum)), Label: map[string][]string{"thread": {t.name}}}
		for i, n := range t.counts {
			seen[i] += n
			due := math.Round(estimate[i] * (seen[i] / max(sum[i], 1)))
			sample.Value[i], given[i] = int64(due-given[i]), due
		}
		samples = append(samples, sample)
	}
	rest, left := &profile.Sample{Location: s.stack, Value: make([]int64, len(sum))}, false
	for i := range estimate {
		rest.Value[i] = int64(math.Round(estimate[i]) - given[i])
		left = left || rest.Value[i] != 0
	}
	if left {
		samples = append(samples, rest)
	}
	return samples, nil
}
