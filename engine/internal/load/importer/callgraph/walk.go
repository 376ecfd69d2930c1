package callgraph

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// totalSlices is how finely the total is shared out. A walk takes one slice, or else uses up a
	// record or a root, so a sample type has at most that many stacks more than it has those.
	totalSlices = 10_000
	// maxCycleSteps is how many calls a walk follows within one cycle before it heads for a way out.
	maxCycleSteps = 400
	// maxTries is how many of a function's calls a walk tries, to find one that fits its stack.
	maxTries = 16
)

// A walker makes the stacks of one sample type. Each walk goes from a root to some line's own cost,
// picks calls in proportion to what is left of their costs, and takes its amount from each of them.
//
// A walk enters a component only with cost that the component has left to spend, and leaves it only
// by a record that has cost left. So all records outside cycles are used up exactly.
type walker struct {
	*shape
	nodes []node
	roots budget
	// unspent is by component: the cost left in the records that lead out of it.
	unspent []int64
	// spendable is what unspent was at the start, and costs what each record had.
	spendable, costs []int64
	slice            int64
	random           *rand.Rand
	// work counts the steps of all walks.
	work int64

	// walk numbers the walks from 1. point, from 0 to 1, decides the current walk's next choice.
	walk  int32
	point float64
	// taken has every step of the walk. path lacks the loops that only repeated earlier steps.
	taken, path []step
	// novel is the length of path up to its last step that the walk had not taken before.
	novel int
	// takenIn has, by record, the last walk that took it.
	takenIn []int32
	// hubs are by component, and made when first needed.
	hubs map[int32]*hub
}

// A node is a function's state.
type node struct {
	budget
	// records are in the order of the budget, dearest first. Those before exit are in cycles, or used up.
	records []Record
	exit    int
	// cum is what is left of the function's cum.
	cum int64
	// walk is the last one that came here, and depth the length of its path at that time.
	walk, depth int32
	// toHub is its first step towards the hub of its component, and fromHub the last step from there.
	toHub, fromHub step
}

// A step is a position in a function's budget.
type step struct {
	from     ID
	position int32
	// first is set on the walk's first step from this function, and repeated if it has taken this very step before.
	first, repeated bool
}

func newWalker(s *shape, f flow) *walker {
	w := &walker{
		shape: s, nodes: make([]node, len(s.Functions)), roots: newBudget(f.roots), unspent: make([]int64, len(s.components)),
		hubs: map[int32]*hub{}, takenIn: make([]int32, len(s.sites)), work: int64(len(s.sites) + len(s.Functions)),
		random: rand.New(rand.NewPCG(1, 1)), //nolint:gosec // seeded, so that a file always gives the same stacks
	}
	w.slice = w.roots.total/totalSlices + 1
	for id := range w.nodes {
		// Calls in cycles stay even without a cost, as a way out may lead through them.
		records := slices.DeleteFunc(slices.Clone(s.out[id]), func(r Record) bool { return f.costs[r] == 0 && !s.inCycle(r) })
		slices.SortStableFunc(records, func(a, b Record) int { return cmp.Compare(f.costs[b], f.costs[a]) })
		costs := make([]int64, len(records))
		for i, r := range records {
			costs[i] = f.costs[r]
			if !s.inCycle(r) {
				w.unspent[s.componentOf[id]] += costs[i]
			}
		}
		w.nodes[id] = node{budget: newBudget(costs), records: records, cum: f.cums[id]}
	}
	w.spendable, w.costs = slices.Clone(w.unspent), f.costs
	return w
}

// next makes one more walk, which it leaves in path. It returns the walk's amount, or 0 when all cost is placed.
func (w *walker) next() int64 {
	if w.roots.total == 0 {
		return 0
	}
	w.walk++
	w.taken, w.path, w.novel = w.taken[:0], w.path[:0], 0
	// Multiples of the golden ratio cover the range more evenly than random numbers do.
	_, w.point = math.Modf(float64(w.walk) * math.Phi)
	root, _ := w.pick(&w.roots, w.roots.total)
	for at := ID(root); at != None; {
		at = w.cross(at)
	}
	amount := min(w.slice, w.roots.left[root])
	for _, s := range w.taken {
		if left := w.nodes[s.from].left[s.position]; left > 0 {
			amount = min(amount, left)
		}
	}
	w.roots.take(root, amount)
	for _, s := range w.taken {
		w.charge(s, amount)
	}
	w.work += int64(len(w.taken))
	return amount
}

func (w *walker) charge(s step, amount int64) {
	n := &w.nodes[s.from]
	if s.first {
		n.cum -= amount
	}
	if !s.repeated || !w.OutermostOnly {
		n.take(int(s.position), amount)
	}
	if !w.inCycle(w.record(s)) {
		w.unspent[w.componentOf[s.from]] -= amount
	}
}

func (w *walker) record(s step) Record { return w.nodes[s.from].records[s.position] }

// cross walks through the component of a function, and returns the callee beyond it, or None.
func (w *walker) cross(at ID) ID {
	for range maxCycleSteps {
		position, ok := w.choose(at)
		if !ok {
			break
		}
		r := w.follow(at, position)
		at = w.sites[r].Callee
		if !w.inCycle(r) {
			return at
		}
	}
	for _, s := range w.wayOut(at) {
		at = w.sites[w.follow(s.from, int(s.position))].Callee
	}
	return at
}

// choose picks one of a function's records, unless none that fits the stack has cost left.
func (w *walker) choose(at ID) (position int, ok bool) {
	n := &w.nodes[at]
	if n.total == 0 {
		return 0, false
	}
	if position, ok := w.furthestBehind(at); ok {
		return position, true
	}
	// A recursive function has more to hand out than its cum. The dearest calls are left to
	// its outermost level, as when Python's exec runs the program, which runs exec for its imports.
	span := n.total
	if n.walk != w.walk && n.cum > 0 {
		span = min(span, n.cum, w.unspent[w.componentOf[at]])
	}
	position, start := w.pick(&n.budget, span)
	fallback := -1
	for range min(maxTries, len(n.records)) {
		r := n.records[position]
		if w.fits(w.sites[r].Callee) {
			return position, true
		}
		if fallback < 0 && !w.reenters(w.sites[r].Callee) {
			fallback = position
		}
		position, start = n.find((start + n.left[position]) % n.total)
	}
	return fallback, fallback >= 0
}

// furthestBehind looks among a function's dearest calls in cycles for one that the walks so far have taken
// too seldom. Nothing else makes them go round a cycle, so its cost would be left over at the end.
func (w *walker) furthestBehind(at ID) (position int, ok bool) {
	component, n := w.componentOf[at], &w.nodes[at]
	if len(w.components[component]) == 1 {
		return 0, false
	}
	due := float64(w.unspent[component]) / float64(w.spendable[component])
	worst := float64(2 * w.slice)
	for i, r := range n.records[:min(len(n.records), maxTries)] {
		if float64(w.costs[r]) <= worst {
			break
		}
		lag := float64(n.left[i]) - due*float64(w.costs[r])
		if lag > worst && w.takenIn[r] != w.walk && w.inCycle(r) && w.fits(w.sites[r].Callee) {
			worst, position, ok = lag, i, true
		}
	}
	return position, ok
}

// pick finds the cost at the walk's point within the first span of a budget. The point's place
// within that cost becomes the next point, so that the walks divide evenly at every level.
func (w *walker) pick(b *budget, span int64) (position int, start int64) {
	target := w.point * float64(span)
	position, start = b.find(min(int64(target), span-1))
	const jitter = 1e-9 // replaces the digits that each choice uses up
	within := (target - float64(start)) / float64(min(b.left[position], span-start))
	_, w.point = math.Modf(max(within, 0) + jitter*w.random.Float64())
	return position, start
}

// fits reports whether what the producer says about recursion lets a function be called next.
func (w *walker) fits(callee ID) bool {
	if callee == None {
		return true
	}
	outer := w.Functions[callee].outer
	return !w.reenters(callee) && (outer == 0 || w.nodes[outer-1].walk == w.walk)
}

// reenters reports whether a function that does not recurse is on the stack already.
func (w *walker) reenters(callee ID) bool {
	return w.Functions[callee].NotRecursive && w.nodes[callee].walk == w.walk
}

// follow adds a step to the walk.
func (w *walker) follow(from ID, position int) Record {
	n := &w.nodes[from]
	r := n.records[position]
	s := step{from: from, position: int32(position), first: n.walk != w.walk, repeated: w.takenIn[r] == w.walk}
	if depth := int(n.depth); !s.first && depth >= w.novel && depth < len(w.path) && w.path[depth].from == from {
		w.path = w.path[:depth] // a loop that added nothing
	}
	n.walk, n.depth, w.takenIn[r] = w.walk, int32(len(w.path)), w.walk
	w.taken, w.path = append(w.taken, s), append(w.path, s)
	if !s.repeated {
		w.novel = len(w.path)
	}
	return r
}
