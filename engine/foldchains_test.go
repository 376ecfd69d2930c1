package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"proflens/fixtures"
	"proflens/model"
)

// framesOf spells out a path of boxes, without its root.
func framesOf(path ...model.Node) string {
	var names []string
	for _, n := range path {
		for _, f := range n.Frames() {
			names = append(names, f.Name)
		}
	}
	return strings.Join(names, ";")
}

func TestChainsFoldIntoOneBox(t *testing.T) {
	for _, c := range []struct {
		what, stacks string
		inverted     bool
		want         string
	}{
		{"a chain ends where the cost splits", "a;b;c;d 6\na;b;c;e;f 4", false, "a;b;c=10 d=6 e;f=4"},
		{"a frame with a cost of its own keeps its box", "a;b;c 9\na;b 1", false, "a;b=10 c=9"},
		{"a stray sample does not end a chain", "a;b;c 999\na;x 1", false, "a;b;c=999 a;x=1"},
		{"small losses add up", "a;b;c;d 988\na;b;y 6\na;x 6", false, "a;b=994 a;x=6 c;d=988 y=6"},
		{"the program's last frame keeps its box", "main.a;main.b;os.Open;syscall.Open 1", false, "main.a;main.b=1 os.Open;syscall.Open=1"},
		{"so do the leaf and the way into the program", "main.a;main.b;main.c;os.Open;os.open;syscall.Open 1", true, "syscall.Open=1 os.open;os.Open;main.c=1 main.b;main.a=1"},
	} {
		tree := must(analyzed(t, fixtures.Stacks(c.stacks)).Tree(t.Context(), model.Query{}, model.TreeOptions{FoldChains: true, Inverted: c.inverted}))
		var boxes []string
		for _, n := range everyNode(t, tree)[1:] {
			boxes = append(boxes, fmt.Sprint(framesOf(n), "=", n.Cum))
		}
		wantSame(t, c.what, strings.Join(boxes, " "), c.want)
	}
}

// wrapped has long runs of frames with a stray sample here and there.
func wrapped(random *rand.Rand) string {
	var text strings.Builder
	var stack []string
	for range 40 {
		stack = stack[:random.IntN(len(stack)+1)]
		for range 1 + random.IntN(5) {
			stack = append(stack, []string{"main.f", "os.F"}[random.IntN(2)]+fmt.Sprint(random.IntN(4)))
		}
		fmt.Fprintln(&text, strings.Join(stack, ";"), []int{1, 2, 3, 5000}[random.IntN(4)])
	}
	return text.String()
}

func TestFoldingChangesNoFigureAndLosesNoFrame(t *testing.T) {
	ctx := t.Context()
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 3))
		stacks := wrapped(random)
		a := analyzed(t, fixtures.Stacks(stacks))
		if seed%3 == 0 {
			a = compared(t, fixtures.Stacks(stacks+wrapped(random)), fixtures.Stacks(stacks))
		}
		options := model.TreeOptions{Inverted: seed%2 == 1, Widths: model.WidthsLarger, Around: []string{"", "", "", "", "main.f1"}[seed%5]}
		plain := must(a.Tree(ctx, model.Query{}, options))
		options.FoldChains = true
		folded := must(a.Tree(ctx, model.Query{}, options))

		// A search comes first, while nothing is expanded.
		for _, place := range must(folded.Search(ctx, model.Search{Text: "os.F2", Exact: true})).Places {
			if n, own := must(folded.Reveal(ctx, place)), must(plain.Reveal(ctx, place)); !n.Holds("os.F2") || n.From != own.From || float64(n.Cum) < 0.99*float64(own.Cum) {
				t.Fatalf("seed %d: %+v stands for %+v", seed, n, own)
			}
		}
		byPath, covered := map[string]model.Node{}, map[string]bool{"": true}
		for _, n := range everyNode(t, plain) {
			byPath[framesOf(plain.Path(n.ID)[1:]...)] = n
		}
		boxes := everyNode(t, folded)
		for _, n := range boxes {
			path := framesOf(folded.Path(n.ID)[1:]...)
			if own := byPath[path]; own.Cost != n.Cost || own.From != n.From || own.To != n.To || own.Owner != n.Owner {
				t.Fatalf("seed %d: %s is %+v when folded, and else %+v", seed, path, n, own)
			}
			for ; path != ""; path = path[:max(0, strings.LastIndexByte(path, ';'))] {
				covered[path] = true
			}
		}
		if len(covered) != len(byPath) {
			t.Fatalf("seed %d: the boxes stand for %d of %d paths", seed, len(covered), len(byPath))
		}
		laidOut := must(folded.Layout(ctx, model.Viewport{To: 1, Pixels: 1 << 30})).Boxes
		wantSame(t, fmt.Sprint("seed ", seed, ": the layout"), laidOut, slices.DeleteFunc(boxes, func(n model.Node) bool { return n.To-n.From < 1.0/(1<<30) }))
	}
}

func TestBoxesKnowWhoseCodeTheyAre(t *testing.T) {
	a := compared(t, fixtures.Stacks("main.main;os.Open 1"), fixtures.Stacks("main.main;runtime.mallocgc 1"))
	got := map[string]model.Origin{}
	for _, n := range everyNode(t, must(a.Tree(t.Context(), model.Query{}, model.TreeOptions{Around: "main.main"}))) {
		got[n.Name] = model.Origin{Package: n.Package, Owner: n.Owner}
	}
	wantSame(t, "the origins", got, map[string]model.Origin{
		"main.main":        {Package: "main", Owner: model.Program},
		"os.Open":          {Package: "os", Owner: model.StandardLibrary},
		"runtime.mallocgc": {Package: "runtime", Owner: model.Runtime},
	})
}
