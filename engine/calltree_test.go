package engine_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"proflens/fixtures"
	"proflens/model"
)

// everyNode expands a whole tree.
func everyNode(t *testing.T, tree model.Tree) []model.Node {
	nodes := []model.Node{tree.Node(0)}
	for i := 0; i < len(nodes); i++ {
		nodes = append(nodes, must(tree.Children(t.Context(), nodes[i].ID))...)
	}
	return nodes
}

func TestTreesAddUpAndAgreeWithTop(t *testing.T) {
	for seed := range uint64(150) {
		q := randomQuery(rand.New(rand.NewPCG(seed, 2)))
		q.FoldRecursion = seed%3 == 0
		options := model.TreeOptions{Inverted: seed%2 == 1, Widths: []model.Widths{"", model.WidthsBase, model.WidthsLarger}[seed/2%3]}
		a := analyzed(t, fixtures.Random(seed))
		if seed%5 < 2 {
			a = compared(t, fixtures.Random(seed+1000), fixtures.Random(seed))
		}
		tree := must(a.Tree(t.Context(), q, options))
		flat, cum := map[string]int64{}, map[string]int64{}
		for _, n := range everyNode(t, tree) {
			sum, base, edge := n.Flat, n.BaseFlat, n.From
			children := must(tree.Children(t.Context(), n.ID))
			for _, child := range children {
				if child.From != edge || child.To > n.To || child.Parent != n.ID {
					t.Fatalf("seed %d: %+v does not follow its sibling inside %+v", seed, child, n)
				}
				sum, base, edge = sum+child.Cum, base+child.BaseCum, child.To
			}
			if sum != n.Cum || base != n.BaseCum || n.HasChildren != (len(children) > 0) {
				t.Fatalf("seed %d: the children of %+v add up to %d and %d", seed, n, sum, base)
			}
			if above := tree.Path(n.ID)[min(1, n.Depth):n.Depth]; !slices.ContainsFunc(above, func(m model.Node) bool { return m.Name == n.Name }) {
				cum[n.Name] += n.Cum
			}
			if !options.Inverted {
				flat[n.Name] += n.Flat
			} else if n.Depth == 1 {
				flat[n.Name] += n.Cum
			}
		}
		for _, row := range must(a.Top(t.Context(), q)).Rows {
			if flat[row.Name] != row.Flat || cum[row.Name] != row.Cum {
				t.Fatalf("seed %d, %v: the boxes of %s give %d and %d, its row %d and %d", seed, q.Args(), row.Name, flat[row.Name], cum[row.Name], row.Flat, row.Cum)
			}
		}
	}
}

func boxText(flame model.Flame) string {
	var text []string
	for _, b := range flame.Boxes[1:] {
		text = append(text, fmt.Sprintf("%s%s@%.0f-%.0f", map[bool]string{true: "+"}[b.Inlined], b.Name, 100*b.From, 100*b.To))
	}
	return strings.Join(text, " ")
}

func TestLayout(t *testing.T) {
	p := fixtures.Stacks("main;a 30\nmain;b+in 60\nmain;tiny 1\nmain 9")
	whole := model.Viewport{To: 1, Pixels: 50}
	for _, c := range []struct {
		options model.TreeOptions
		port    model.Viewport
		want    string
	}{
		{model.TreeOptions{}, whole, "main@0-100 b@0-60 a@60-90 +in@0-60"},
		{model.TreeOptions{}, model.Viewport{To: 1, Pixels: 50, MaxDepth: 1}, "main@0-100"},
		{model.TreeOptions{}, model.Viewport{From: 0.8, To: 1, Pixels: 50}, "main@0-100 a@60-90 tiny@90-91"},
		{model.TreeOptions{Inverted: true}, whole, "in@0-60 a@60-90 main@90-99 +b@0-60 main@60-90 main@0-60"},
	} {
		if got := boxText(must(must(analyzed(t, p).Tree(t.Context(), model.Query{}, c.options)).Layout(t.Context(), c.port))); got != c.want {
			t.Errorf("%+v %+v gives\n%s, want\n%s", c.options, c.port, got, c.want)
		}
	}
	a := compared(t, fixtures.Stacks("gone 6\nsame 2"), fixtures.Stacks("same 2\nfresh 2"))
	for widths, want := range map[model.Widths]string{
		model.WidthsNew: "fresh@0-50 same@50-100", model.WidthsBase: "gone@0-75 same@75-100", model.WidthsLarger: "gone@0-60 fresh@60-80 same@80-100",
	} {
		if got := boxText(must(must(a.Tree(t.Context(), model.Query{}, model.TreeOptions{Widths: widths})).Layout(t.Context(), whole))); got != want {
			t.Errorf("widths %s give %s, want %s", widths, got, want)
		}
	}
}

func TestLayoutOnAllCoresEqualsTheTreeNodeByNode(t *testing.T) {
	a := analyzed(t, fixtures.Generate(fixtures.Shape{Samples: 10000}))
	boxes := must(must(a.Tree(t.Context(), model.Query{}, model.TreeOptions{})).Layout(t.Context(), model.Viewport{To: 1, Pixels: 999})).Boxes
	nodes := everyNode(t, must(a.Tree(t.Context(), model.Query{}, model.TreeOptions{})))
	nodes = slices.DeleteFunc(nodes, func(n model.Node) bool { return n.To-n.From < 1.0/999 })
	if len(boxes) < 1000 || !slices.EqualFunc(boxes, nodes, func(a, b model.Node) bool { return a.Frame == b.Frame && a.Cost == b.Cost && a.From == b.From }) {
		t.Errorf("the %d boxes differ from the %d nodes", len(boxes), len(nodes))
	}
}

func pathText(nodes []model.Node) (text string) {
	for _, n := range nodes {
		text += ";" + n.Name
	}
	return strings.TrimPrefix(text, ";")
}

func TestFoldRecursion(t *testing.T) {
	for stack, want := range map[string]string{"a;a;a;b": "a;b", "m;a;b;a;b;a;b;c": "m;a;b;c", "a;b;a": "a;b;a", "a;b;b;a;b;c;c": "a;b;c"} {
		tree := must(analyzed(t, fixtures.Stacks(stack+" 1")).Tree(t.Context(), model.Query{FoldRecursion: true}, model.TreeOptions{}))
		if got := pathText(must(tree.HotPath(t.Context(), 0))); got != want {
			t.Errorf("%s folds to %s, want %s", stack, got, want)
		}
	}
}

func TestSearchCountsASampleOnceAndReachesAnyFrame(t *testing.T) {
	p := fixtures.Stacks("main;big 1000000000\nmain;Walk;Walk 5\nmain;x;walker 1\nmain;Walk 2")
	tree := must(analyzed(t, p).Tree(t.Context(), model.Query{}, model.TreeOptions{}))
	found := must(tree.Search(t.Context(), model.Search{Text: "walk"}))
	var places []string
	for _, place := range found.Places {
		places = append(places, pathText(tree.Path(must(tree.Reveal(t.Context(), place)).ID)))
	}
	if want := []string{"all;main;Walk", "all;main;x;walker"}; found.Total != 8 || !slices.Equal(places, want) {
		t.Errorf("the search finds %d at %v, want 8 at %v", found.Total, places, want)
	}
	if exact := must(tree.Search(t.Context(), model.Search{Text: "walker", Exact: true})); exact.Total != 1 {
		t.Errorf("the exact search finds %d", exact.Total)
	}
}

func TestAStackTwentyThousandDeep(t *testing.T) {
	const depth = 20000
	a := analyzed(t, fixtures.Stacks("main;"+strings.Repeat("ping;pong;", depth/2-1)+"leaf 3 thread=T1"))
	tree := must(a.Tree(t.Context(), model.Query{}, model.TreeOptions{}))
	flame := must(tree.Layout(t.Context(), model.Viewport{To: 1, Pixels: 100}))
	if last := flame.Boxes[depth]; flame.Depth != depth || last.Name != "leaf" || math.Abs(last.To-1) > 1e-9 || len(tree.Path(last.ID)) != depth+1 {
		t.Errorf("the graph is %d deep and ends in %+v", flame.Depth, last)
	}
	wantFigures(t, must(a.Top(t.Context(), model.Query{})), figure{"leaf", 3, 3}, figure{"main", 0, 3}, figure{"ping", 0, 3}, figure{"pong", 0, 3})
	if d := must(a.Details(t.Context(), model.Query{}, "ping")); !slices.Equal(d.Callers, []model.Call{{Name: "main", Total: 3}, {Name: "pong", Total: 3}}) {
		t.Errorf("ping's callers are %v", d.Callers)
	}
}
