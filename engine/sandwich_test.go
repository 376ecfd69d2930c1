package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"proflens/fixtures"
	"proflens/model"
)

// outline writes the nodes under id as "name cum(children)".
func outline(t *testing.T, tree model.Tree, id model.NodeID) string {
	var all []string
	for _, n := range must(tree.Children(t.Context(), id)) {
		text := fmt.Sprint(n.Name, " ", n.Cum)
		if n.HasChildren {
			text += "(" + outline(t, tree, n.ID) + ")"
		}
		all = append(all, text)
	}
	return strings.Join(all, ", ")
}

func TestSandwich(t *testing.T) {
	a := analyzed(t, fixtures.Stacks(`
		main;a;f;g;f;h  5
		main;b;f;g      3
		main;b;f        1
		main;g          9`))
	for inverted, want := range map[bool]string{false: "g 8(f 5(h 5))", true: "a 5(main 5), b 4(main 4)"} {
		tree := must(a.Tree(t.Context(), model.Query{}, model.TreeOptions{Around: "f", Inverted: inverted}))
		if got := outline(t, tree, 0); got != want {
			t.Errorf("inverted %v: got %s, want %s", inverted, got, want)
		}
		if root := tree.Node(0); root.Function != "f" || root.Cum != 9 {
			t.Errorf("inverted %v: the root is %+v", inverted, root)
		}
		name := map[bool]string{false: "h", true: "main"}[inverted]
		place := must(tree.Search(t.Context(), model.Search{Text: name, Exact: true})).Places[0]
		if n := must(tree.Reveal(t.Context(), place)); n.Name != name || n.Cum != 5 {
			t.Errorf("inverted %v: a search for %s leads to %+v", inverted, name, n)
		}
	}
	if absent := must(a.Tree(t.Context(), model.Query{}, model.TreeOptions{Around: "absent"})); absent.Node(0).HasChildren {
		t.Error("a function without samples has a tree")
	}
}

func TestSandwichRootsEqualTheCum(t *testing.T) {
	for seed := range uint64(60) {
		a := compared(t, fixtures.Random(seed), fixtures.Random(seed+100))
		q := randomQuery(rand.New(rand.NewPCG(seed, 2)))
		q.FoldRecursion = seed%2 == 0
		for _, row := range must(a.Diff(t.Context(), q)).Rows {
			d := must(a.Details(t.Context(), q, row.Function))
			for _, inverted := range []bool{false, true} {
				root := must(a.Tree(t.Context(), q, model.TreeOptions{Around: row.Function, Inverted: inverted})).Node(0)
				if d.Found && (root.Cum != d.Cum || root.BaseCum != d.BaseCum) {
					t.Fatalf("seed %d, %v: the root around %s has %v, and the function %v", seed, q.Args(), row.Function, root.Cost, d.Cost)
				}
			}
		}
	}
}
