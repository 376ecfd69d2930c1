package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"proflens/app/internal/command"
	"proflens/internal/caption"
	"proflens/internal/describe"
	"proflens/model"
)

type treeJSON struct {
	SampleType string      `json:"sample_type"`
	Unit       string      `json:"unit"`
	Total      int64       `json:"total"`
	BaseTotal  *int64      `json:"base_total,omitempty"`
	Roots      []*nodeJSON `json:"roots"`
}

type nodeJSON struct {
	Name string `json:"name"`
	costJSON
	Children []*nodeJSON `json:"children"`
}

func (in *invocation) tree(ctx context.Context) error {
	if err := in.analyze(ctx); err != nil {
		return err
	}
	// People get a run of frames that only pass their cost on as one line, or the lines would be used up before the first fork.
	options := model.TreeOptions{Inverted: in.Request.Tree.Inverted, Widths: model.WidthsLarger, FoldChains: in.forPeople()}
	t, err := in.doc.Tree(ctx, in.Request.Query, options)
	if err != nil {
		return err
	}
	nodes, err := timed("tree", func() ([]*model.Node, error) { return heaviestNodes(ctx, t, in.maxRows()) })
	if err != nil {
		return err
	}
	h := t.Header()
	scale, err := in.begin(ctx, h)
	if err != nil {
		return err
	}
	figures, noun := describe.TreeFigures(h, options.Inverted, scale), describe.Noun(in.Request.Query)
	switch in.Format {
	case command.JSON:
		return writeJSON(in, treeDocument(h, nodes))
	case command.CSV:
		columns := append(figures, describe.TreeDepth(), describe.Names(noun, func(n *model.Node) string { return n.Name }))
		return in.writeCSV(describe.Records(columns, nodes, "depth", "name", "flat", "cum", "base_flat", "base_cum"))
	}
	out := in.printer()
	out.Table(describe.Tabulate(append(describe.Narrowed(figures, 1), describe.Names(noun, treeLine)), nodes, 0))
	var remarks []string
	if slices.ContainsFunc(nodes, func(n *model.Node) bool { return len(n.Folded) > 0 }) {
		remarks = append(remarks, "A run of frames that only pass their cost on is one line, named after the last.")
	}
	if len(nodes) > 0 && len(nodes) == in.maxRows() {
		remarks = append(remarks, "These are the heaviest paths: --nodecount gives more, and --focus follows one function.")
	}
	if len(remarks) > 0 {
		out.Paragraph(remarks...)
	}
	return nil
}

// treeLine indents a name by its depth, with a mark that Markdown keeps too.
func treeLine(n *model.Node) string {
	const maxIndent = 24
	name := n.Name
	if len(n.Folded) > 0 { // the first frame tells apart two runs that end alike
		name += fmt.Sprintf(" (%d frames from %s)", len(n.Folded)+1, caption.Short(n.Folded[0].Name))
	}
	if n.Depth > maxIndent {
		return strings.Repeat("· ", maxIndent-1) + "(depth " + strconv.Itoa(n.Depth) + ") " + name
	}
	return strings.Repeat("· ", n.Depth-1) + name
}

// heaviestNodes returns so many nodes of a tree, or all for 0. Each comes after its parent, and before that parent's lighter children.
func heaviestNodes(ctx context.Context, t model.Tree, limit int) (nodes []*model.Node, err error) {
	picked := map[model.NodeID]bool{}
	weight := func(n model.Node) uint64 { return max(distance(n.Cum, 0), distance(n.BaseCum, 0)) }
	for candidates := []model.Node{t.Node(0)}; limit > 0 && len(picked) <= limit && len(candidates) > 0; {
		heaviest := candidates[0]
		children, err := t.Children(ctx, heaviest.ID)
		if err != nil {
			return nil, err
		}
		picked[heaviest.ID], candidates = true, slices.Concat(candidates[1:], describe.First(children, limit))
		slices.SortStableFunc(candidates, func(a, b model.Node) int { return cmp.Compare(weight(b), weight(a)) })
		candidates = describe.First(candidates, limit)
	}
	for pending := []model.Node{t.Node(0)}; len(pending) > 0; {
		n := pending[len(pending)-1]
		children, err := t.Children(ctx, n.ID)
		if err != nil {
			return nil, err
		}
		nodes, pending = append(nodes, &n), pending[:len(pending)-1]
		for _, child := range slices.Backward(children) {
			if limit == 0 || picked[child.ID] {
				pending = append(pending, child)
			}
		}
	}
	return nodes[1:], nil
}

func treeDocument(h model.Header, nodes []*model.Node) treeJSON {
	path := []*nodeJSON{{Children: []*nodeJSON{}}}
	for _, n := range nodes {
		node, parent := &nodeJSON{n.Name, costOf(h, n.Cost), []*nodeJSON{}}, path[n.Depth-1]
		parent.Children, path = append(parent.Children, node), append(path[:n.Depth], node)
	}
	return treeJSON{h.Type.Name, h.Type.Unit, h.Total, baseOf(h, h.Base.Total), path[0].Children}
}
