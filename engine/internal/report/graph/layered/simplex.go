package layered

import (
	"context"
	"math"
)

// A spring holds one point at least so far after another, and pulls the two together.
type spring struct {
	from, to    int
	least, pull int
}

// mostSettleSteps bounds the work on a huge graph. Stopping early leaves a valid, looser result.
const mostSettleSteps = 60_000_000

// settle places points on a line, none below 0, so that the sum of each spring's
// pull times its length is least. The springs must form no cycle.
//
// It is the network simplex method. A tree of springs at their least length
// fixes all places. Where letting one of them stretch would lower the sum, the
// points below it move until another spring is at its least, and takes its place.
func settle(ctx context.Context, points int, springs []spring) []int {
	s := newSimplex(points, springs)
	// Going round the points, rather than starting over, keeps a search short.
	for point, idle := 0, 0; idle < points && s.steps < mostSettleSteps; point = (point + 1) % points {
		idle++
		if s.gain(point) > 0 && ctx.Err() == nil {
			s.exchange(point)
			idle = 0
		}
	}
	return s.places[:points]
}

type simplex struct {
	springs []spring
	// root is a point at 0, with a spring that does not pull to every other.
	root   int
	touch  [][]int // by point: its springs
	places []int
	up     []int // by point: the spring to its parent in the tree
	// drag is by point: how hard it and the points below it are pulled towards larger places.
	drag []int

	steps  int
	moving []int
	moves  []bool
}

func newSimplex(points int, springs []spring) *simplex {
	n := points + 1
	s := &simplex{
		springs: springs, root: points, touch: make([][]int, n),
		places: make([]int, n), up: make([]int, n), drag: make([]int, n), moves: make([]bool, n),
	}
	s.up[s.root] = -1
	for point := range points {
		s.up[point] = len(s.springs)
		s.springs = append(s.springs, spring{from: s.root, to: point})
	}
	waiting := make([]int, n)
	for i, sp := range s.springs {
		s.touch[sp.from] = append(s.touch[sp.from], i)
		s.touch[sp.to] = append(s.touch[sp.to], i)
		s.drag[sp.from] += sp.pull
		s.drag[sp.to] -= sp.pull
		waiting[sp.to]++
	}
	// The first tree has every point as early as it can be.
	order := []int{s.root}
	for next := 0; next < len(order); next++ {
		for _, i := range s.touch[order[next]] {
			sp := s.springs[i]
			if sp.from != order[next] {
				continue
			}
			if place := s.places[sp.from] + sp.least; place >= s.places[sp.to] {
				s.places[sp.to], s.up[sp.to] = place, i
			}
			waiting[sp.to]--
			if waiting[sp.to] == 0 {
				order = append(order, sp.to)
			}
		}
	}
	for i := len(order) - 1; i > 0; i-- {
		s.drag[s.parent(order[i])] += s.drag[order[i]]
	}
	return s
}

func (s *simplex) other(spring, point int) int {
	return s.springs[spring].from + s.springs[spring].to - point
}

func (s *simplex) parent(point int) int { return s.other(s.up[point], point) }

// direction is the way that a point must move to stretch the spring to its parent.
func (s *simplex) direction(point int) int {
	if s.springs[s.up[point]].to == point {
		return 1
	}
	return -1
}

// gain is how much the sum falls for each unit of that stretch.
func (s *simplex) gain(point int) int { return s.direction(point) * s.drag[point] }

// exchange moves a point, with those below it, as far as the springs allow.
func (s *simplex) exchange(point int) {
	s.collect(point)
	direction := s.direction(point)
	slack, stop, inside := math.MaxInt, 0, 0
	for _, p := range s.moving {
		for _, i := range s.touch[p] {
			sp := &s.springs[i]
			if shortens := (sp.from == p) == (direction > 0); !shortens || s.moves[s.other(i, p)] {
				continue
			}
			if free := s.places[sp.to] - s.places[sp.from] - sp.least; free < slack {
				slack, stop, inside = free, i, p
			}
		}
	}
	for _, p := range s.moving {
		s.places[p] += direction * slack
		s.moves[p] = false
	}
	s.rehang(point, inside, stop)
}

// collect lists and marks a point and those below it.
func (s *simplex) collect(point int) {
	s.moving = append(s.moving[:0], point)
	for next := 0; next < len(s.moving); next++ {
		p := s.moving[next]
		s.moves[p] = true
		s.steps += len(s.touch[p])
		for _, i := range s.touch[p] {
			if child := s.other(i, p); s.up[child] == i {
				s.moving = append(s.moving, child)
			}
		}
	}
}

// rehang cuts the tree above top, and joins that part again by a spring at inside.
func (s *simplex) rehang(top, inside, spring int) {
	whole := s.drag[top]
	s.addDrag(s.parent(top), -whole)
	s.addDrag(s.other(spring, inside), whole)
	below := 0
	for p := inside; ; {
		oldSpring, oldDrag := s.up[p], s.drag[p]
		s.up[p], s.drag[p] = spring, whole-below
		if p == top {
			return
		}
		p, spring, below = s.other(oldSpring, p), oldSpring, oldDrag
	}
}

func (s *simplex) addDrag(point, drag int) {
	for ; point != s.root; point = s.parent(point) {
		s.drag[point] += drag
		s.steps++
	}
}
