package noise

import (
	"cmp"
	"slices"

	"proflens/engine/internal/compare/tuning"
)

// MedianRatio returns the median of the cells' ratios of new to base. A cell's
// vote grows with its samples up to a limit, so that one hot function cannot
// outvote the rest. It returns 0 if no cell has samples on both sides.
func MedianRatio(cells []Tally) float64 {
	type vote struct{ ratio, weight float64 }
	var votes []vote
	var total float64
	for _, c := range cells {
		// Code that is new or gone says nothing of how the rest has scaled.
		if c.Base > 0 && c.New > 0 {
			votes = append(votes, vote{c.New / c.Base, min(tuning.MaxVoteSamples, min(c.Base, c.New)/c.Weight())})
			total += votes[len(votes)-1].weight
		}
	}
	slices.SortFunc(votes, func(a, b vote) int { return cmp.Compare(a.ratio, b.ratio) })
	seen := 0.0
	for i, v := range votes {
		// If the votes split exactly in half, take the middle ratio that is nearer to 1.
		seen += v.weight
		if seen > total/2 || seen == total/2 && v.ratio*votes[i+1].ratio >= 1 {
			return v.ratio
		}
	}
	return 0
}

// Centred returns the model with its ratio refined to a weighted mean of the cells, and with that
// mean's error. Outliers get less weight, so the result is robust, yet more precise than the median.
func (m Model) Centred(cells []Tally) Model {
	const maxInlierScore, rounds = 9, 4 // three standard deviations
	for range rounds {
		var sum Tally
		precision := 0.0
		m.ratioVariance = 0
		for _, c := range cells {
			weight := 1 / m.expectedDeviance(c)
			if score := m.Score(c); score > maxInlierScore {
				weight *= maxInlierScore * maxInlierScore / (score * score)
			}
			sum.Base, sum.New = sum.Base+weight*c.Base/c.Weight(), sum.New+weight*c.New/c.Weight()
			precision += weight * c.precision(m.Ratio)
		}
		if sum.Base == 0 || sum.New == 0 {
			break
		}
		m.Ratio, m.ratioVariance = sum.New/sum.Base, 1/precision
	}
	return m
}
