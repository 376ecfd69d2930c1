package callgraph

import (
	"math/bits"
	"slices"
)

// A flow is one sample type's costs, adjusted so that as much enters each component as is spent in it and below it.
type flow struct {
	// costs are by record, without their signs. roots are by function: the cost of the stacks that start there.
	costs, roots []int64
	// cums are by function. In a cycle they are an upper bound, unless the producer states them.
	cums []int64
}

// balance never changes a function's own cost. A call's cost changes only where the producer's
// figures disagree, as they do by rounding, or in memory that was freed.
func (s *shape) balance(sampleType int) flow {
	f := flow{costs: make([]int64, len(s.sites)), roots: make([]int64, len(s.Functions)), cums: make([]int64, len(s.Functions))}
	for r, cost := range s.columns[sampleType].costs {
		f.costs[r] = abs(cost)
	}
	var entries []Record
	for _, members := range s.components {
		var spent, entering int64
		entries = entries[:0]
		for _, id := range members {
			for _, r := range s.out[id] {
				f.cums[id] += f.costs[r]
				if !s.inCycle(r) {
					spent += f.costs[r]
				}
			}
			if stated := s.Functions[id].Cum; sampleType == 0 && stated > 0 {
				f.cums[id] = min(f.cums[id], stated)
			}
			for _, r := range s.in[id] {
				if !s.inCycle(r) {
					entries, entering = append(entries, r), entering+f.costs[r]
				}
			}
		}
		switch {
		case spent == entering:
		case spent > entering && (len(entries) == 0 || slices.ContainsFunc(members, s.mayBeRoot)):
			Apportion(spent-entering, s.rootWeights(f, members), func(i int, part int64) { f.roots[members[i]] = part })
		default:
			weights := make([]int64, len(entries))
			for i, r := range entries {
				weights[i] = f.costs[r]
			}
			Apportion(spent, weights, func(i int, part int64) { f.costs[entries[i]] = part })
		}
	}
	return f
}

// rootWeights says where in a component its stacks start: at the functions that cost more than
// their callers account for, or else at the dearest one that can be a root.
func (s *shape) rootWeights(f flow, members []ID) []int64 {
	weights := make([]int64, len(members))
	dearest := max(slices.IndexFunc(members, s.mayBeRoot), 0)
	for i, id := range members {
		if !s.mayBeRoot(id) {
			continue
		}
		if f.cums[id] > f.cums[members[dearest]] {
			dearest = i
		}
		weights[i] = f.cums[id]
		for _, r := range s.in[id] {
			weights[i] = max(weights[i]-f.costs[r], 0)
		}
	}
	if slices.Max(weights) == 0 {
		weights[dearest] = 1
	}
	return weights
}

// Apportion splits a total by weights, or evenly if all are 0. The parts add up to it exactly.
func Apportion(total int64, weights []int64, give func(position int, part int64)) {
	var sum, reached, given uint64
	for _, weight := range weights {
		sum += uint64(weight)
	}
	if sum == 0 {
		weights, sum = slices.Repeat([]int64{1}, len(weights)), uint64(len(weights))
	}
	for i, weight := range weights {
		reached += uint64(weight)
		high, low := bits.Mul64(uint64(total), reached)
		due, _ := bits.Div64(high, low, sum)
		give(i, int64(due-given))
		given = due
	}
}
