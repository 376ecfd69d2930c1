// Package macos imports what Apple's tools record: the reports of sample, the
// XML of xctrace export, and a call tree copied from Instruments.
package macos

import (
	"errors"
	"slices"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/support/intern"
)

// missingRows is the frame that takes the cost of rows which a damaged or partial tree lacks.
const missingRows = "(missing rows)"

var errOverweight = errors.New("the rows below a caller add up to more than the caller's own figure")

// A cost is a row's weight, and the number of allocations where the tree has one.
type cost struct{ weight, count int64 }

// A row is one line of a printed call tree.
type row struct {
	indent int
	// text names the frame. A heading, such as a thread, has tags instead.
	text []byte
	tags []builder.Label
	// total includes the rows below.
	total cost
	// self is the weight without them, if hasSelf says that it was printed.
	self    int64
	hasSelf bool
	// rounding is the most by which the printed weights can be off.
	rounding int64
}

// A tree turns indented rows with cumulative costs into stacks with their own costs.
type tree struct {
	b *builder.Builder
	// step is the indent of one level.
	step  int
	texts intern.Bytes
	nodes []node
	// open holds the last row and its callers, outermost first.
	open []openRow
	// incomplete is set once any cost has gone to missingRows.
	incomplete bool
}

// none is the parent of a root, and the text of a heading.
const none = -1

type node struct {
	parent, text int
	labels       builder.Labels
	own          cost
	calls        bool
}

type openRow struct {
	row
	node    int
	callees cost
	// lacksRows is set where the cost that the callees leave over need not be the row's own.
	lacksRows bool
}

// add takes the next row, whose caller is the last one with a smaller indent.
func (t *tree) add(r row) error {
	t.closeFrom(r.indent)
	n := node{parent: none, text: none}
	if r.text != nil {
		n.text = t.number(r.text)
	}
	var inherited []builder.Label
	if caller := t.last(); caller != nil {
		caller.callees.weight += r.total.weight
		caller.callees.count += r.total.count
		caller.rounding += r.rounding
		if caller.self+caller.callees.weight > caller.total.weight+caller.rounding || caller.callees.count > caller.total.count {
			return errOverweight
		}
		t.nodes[caller.node].calls = true
		n.parent, n.labels, inherited = caller.node, t.nodes[caller.node].labels, caller.tags
		if r.indent > caller.indent+t.step {
			n.parent, caller.lacksRows = t.addMissing(caller.node, cost{}), true
		}
	}
	if r.text == nil {
		r.tags = slices.Concat(inherited, r.tags)
		n.labels = t.b.Labels(r.tags...)
	}
	t.open = append(t.open, openRow{row: r, node: len(t.nodes)})
	t.nodes = append(t.nodes, n)
	return limits.Depth.Check(int64(len(t.open)))
}

// last returns the innermost open row, or nil.
func (t *tree) last() *openRow {
	if len(t.open) == 0 {
		return nil
	}
	return &t.open[len(t.open)-1]
}

func (t *tree) number(text []byte) int {
	number, _ := t.texts.Add(text)
	return int(number)
}

func (t *tree) addMissing(parent int, c cost) int {
	t.nodes = append(t.nodes, node{parent: parent, text: t.number([]byte(missingRows)), labels: t.nodes[parent].labels, own: c})
	t.incomplete = true
	return len(t.nodes) - 1
}

// skip notes a row that could not be read, so that its cost does not become its caller's.
func (t *tree) skip(indent int) {
	t.closeFrom(indent)
	if caller := t.last(); caller != nil {
		caller.lacksRows = true
	}
}

// cut notes that the text ended early. Where the open rows do not add up, each may have had more callees.
func (t *tree) cut() {
	if slices.ContainsFunc(t.open, func(r openRow) bool { return t.nodes[r.node].calls && r.callees != r.total }) {
		for i := range t.open {
			t.open[i].lacksRows = true
		}
	}
}

// closeFrom works out the own cost of each open row that has at least an indent.
func (t *tree) closeFrom(indent int) {
	for r := t.last(); r != nil && r.indent >= indent; r = t.last() {
		rest := cost{max(r.total.weight-r.callees.weight-r.self, 0), r.total.count - r.callees.count}
		if r.total.count > 0 && rest.count == 0 {
			rest.weight = 0 // counts are exact, so these bytes come from rounding
		}
		t.nodes[r.node].own.weight = r.self
		switch {
		case !r.hasSelf && !r.lacksRows:
			t.nodes[r.node].own = rest
		case rest.weight > r.rounding || rest.count > 0:
			t.addMissing(r.node, rest)
		}
		t.open = t.open[:len(t.open)-1]
	}
}

// finish closes the tree, and calls use for each stack that has a cost of its own.
// locate is told whether the frame was calling another, or running.
func (t *tree) finish(locate func(text string, calls bool) uint32, use func(builder.Row, cost)) error {
	t.closeFrom(0)
	running, calling := make([]uint32, t.texts.Len()), make([]uint32, t.texts.Len())
	var stack []uint32
	for i, leaf := range t.nodes {
		if leaf.own == (cost{}) {
			continue
		}
		stack = stack[:0]
		for at := i; at != none && t.nodes[at].text != none; at = t.nodes[at].parent {
			n, known := &t.nodes[at], running
			if n.calls {
				known = calling
			}
			if known[n.text] == 0 {
				known[n.text] = locate(string(t.texts.At(uint32(n.text))), n.calls)
			}
			stack = append(stack, known[n.text])
		}
		use(t.b.Sample(stack, leaf.labels), leaf.own)
		if err := t.b.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (t *tree) warnings() []string {
	if !t.incomplete {
		return nil
	}
	return []string{"the call tree is cut off or lacks rows; the frame " + missingRows + " stands for them"}
}
