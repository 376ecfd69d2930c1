package layered

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// mostTries is how many first orders are improved, and patience how many sweeps may bring nothing.
	mostTries = 200
	patience  = 4
	// mostOrderSteps bounds the work, so that a larger graph gets fewer tries.
	mostOrderSteps = 3_000_000
	// cutOff ends even a try that is under way.
	cutOff = 30 * mostOrderSteps
)

// An orderer looks for the order of each row with the fewest crossings.
type orderer struct {
	*graph
	steps int
	best  [][]int
	// fewest are the crossings of best.
	fewest int
	// Scratch space.
	keys            []float64
	counts, numbers []int
}

func (g *graph) order(ctx context.Context) {
	o := &orderer{graph: g, fewest: math.MaxInt, keys: make([]float64, len(g.vertices))}
	random := rand.New(rand.NewPCG(1, 1))
	for try := 0; try == 0 || try < mostTries && o.fewest > 0 && o.steps < mostOrderSteps; try++ {
		o.start(random, try%2 == 0)
		o.improve(ctx)
	}
	g.rows = o.best
	for _, row := range g.rows {
		g.number(row)
	}
}

func (g *graph) number(row []int) {
	for position, v := range row {
		g.vertices[v].position = position
	}
}

// neighbours returns those above a vertex or those below it.
func (g *graph) neighbours(v int, above bool) []int {
	if above {
		return g.vertices[v].above
	}
	return g.vertices[v].below
}

// start fills the rows in the order of a depth-first walk, which draws a tree without crossings.
func (o *orderer) start(random *rand.Rand, downwards bool) {
	o.rows = make([][]int, len(o.rows))
	seen := make([]bool, len(o.vertices))
	for _, first := range random.Perm(o.nodes) {
		if len(o.neighbours(first, downwards)) > 0 {
			continue
		}
		for pending := []int{first}; len(pending) > 0; {
			v := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if seen[v] {
				continue
			}
			seen[v] = true
			row := &o.rows[o.vertices[v].row]
			o.vertices[v].position = len(*row)
			*row = append(*row, v)
			next := o.neighbours(v, !downwards)
			for _, i := range random.Perm(len(next)) {
				pending = append(pending, next[i])
			}
		}
	}
}

// improve sweeps down and up until that stops helping.
func (o *orderer) improve(ctx context.Context) {
	fewest := math.MaxInt
	for sweep, idle := 0, 0; ; sweep++ {
		crossings := o.crossings()
		idle++
		if crossings < fewest {
			fewest, idle = crossings, 0
		}
		if crossings < o.fewest {
			o.fewest, o.best = crossings, make([][]int, len(o.rows))
			for i, row := range o.rows {
				o.best[i] = slices.Clone(row)
			}
		}
		if crossings == 0 || idle > patience || o.steps > cutOff || ctx.Err() != nil {
			return
		}
		downwards := sweep%2 == 0
		for i := range o.rows {
			if !downwards {
				i = len(o.rows) - 1 - i
			}
			o.sortRow(o.rows[i], downwards)
		}
		o.swapNeighbours(sweep%4 >= 2)
	}
}

// sortRow orders a row by the median position of each vertex's neighbours on one
// side. A vertex without any keeps its position.
func (o *orderer) sortRow(row []int, above bool) {
	var movable []int
	for _, v := range row {
		o.numbers = o.positions(o.numbers[:0], o.neighbours(v, above))
		if n := len(o.numbers); n > 0 {
			o.keys[v] = float64(o.numbers[(n-1)/2]+o.numbers[n/2]) / 2
			movable = append(movable, v)
		}
	}
	slices.SortStableFunc(movable, func(a, b int) int { return cmp.Compare(o.keys[a], o.keys[b]) })
	for i, v := range row {
		if len(o.neighbours(v, above)) > 0 {
			row[i], movable = movable[0], movable[1:]
		}
	}
	o.number(row)
	o.steps += 4 * len(row)
}

// positions appends those of some vertices, in order.
func (g *graph) positions(to []int, vertices []int) []int {
	for _, v := range vertices {
		to = append(to, g.vertices[v].position)
	}
	slices.Sort(to)
	return to
}

// swapNeighbours swaps vertices that lie side by side while that removes
// crossings. With ties it also makes swaps that only move a crossing, which
// may carry it to a row where it can be removed.
func (o *orderer) swapNeighbours(ties bool) {
	stale := slices.Repeat([]bool{true}, len(o.rows)+2) // by row, plus one
	for slices.Contains(stale[1:len(o.rows)+1], true) && o.steps <= cutOff {
		for r, row := range o.rows {
			if !stale[r+1] {
				continue
			}
			stale[r+1] = false
			o.steps += len(row)
			for i := 1; i < len(row); i++ {
				left, right := &o.vertices[row[i-1]], &o.vertices[row[i]]
				nowAbove, thenAbove := o.tangle(left.above, right.above)
				nowBelow, thenBelow := o.tangle(left.below, right.below)
				now, then := nowAbove+nowBelow, thenAbove+thenBelow
				if then < now {
					stale[r], stale[r+1], stale[r+2] = true, true, true
				}
				if then < now || ties && now > 0 && then == now {
					row[i-1], row[i] = row[i], row[i-1]
					left.position, right.position = i, i-1
				}
			}
		}
	}
}

// tangle counts the crossings among the edges of two vertices, given their
// neighbours in one row: as they lie now, and were they swapped.
func (g *graph) tangle(left, right []int) (now, swapped int) {
	for _, l := range left {
		at := g.vertices[l].position
		for _, r := range right {
			if other := g.vertices[r].position; other < at {
				now++
			} else if other > at {
				swapped++
			}
		}
	}
	return now, swapped
}

// crossings counts, for each edge, those that start to its left and end to its right.
func (o *orderer) crossings() (total int) {
	for r := 1; r < len(o.rows); r++ {
		width := len(o.rows[r])
		// A Fenwick tree of the edges so far, by how far from the right they end.
		o.counts = append(o.counts[:0], make([]int, width+1)...)
		for _, v := range o.rows[r-1] {
			o.numbers = o.positions(o.numbers[:0], o.vertices[v].below)
			for _, position := range o.numbers {
				for at := width - position - 1; at > 0; at &= at - 1 {
					total += o.counts[at]
				}
				for at := width - position; at <= width; at += at & -at {
					o.counts[at]++
				}
			}
		}
		o.steps += 2 * width
	}
	return total
}
