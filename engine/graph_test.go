package engine_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/engine/internal/support/oracle"
	"proflens/fixtures"
	"proflens/internal/testinput"
	"proflens/model"
)

// edgesOf writes each edge as "from>to total", with "base→" and its marks where it has them.
func edgesOf(g model.Graph) string {
	var all []string
	for _, e := range g.Edges {
		text := fmt.Sprintf("%s>%s ", g.Nodes[e.From].Name, g.Nodes[e.To].Name)
		if g.Compared {
			text += fmt.Sprint(e.Base, "→")
		}
		text += fmt.Sprint(e.Total)
		if e.Inlined {
			text += " inlined"
		}
		if e.Skips {
			text += " skips"
		}
		all = append(all, text)
	}
	return strings.Join(all, ", ")
}

func TestGraph(t *testing.T) {
	a := analyzed(t, fixtures.Stacks(`
		main;a;b;a;b+leaf  60
		main;small;leaf    30
		main;other         10`))
	for _, c := range []struct {
		why     string
		options model.GraphOptions
		want    string
	}{
		{"a call counts once however it recurses", model.GraphOptions{Nodes: model.NoLimit},
			"a>b 60, b>a 60, b>leaf 60 inlined, main>a 60, main>small 30, small>leaf 30, main>other 10"},
		{"links of a chain go first, and calls skip them", model.GraphOptions{Nodes: 3},
			"main>leaf 90 skips, main>other 10"},
		{"expanding brings the neighbours back", model.GraphOptions{Nodes: 2, Expand: []string{"leaf", "absent"}},
			"b>leaf 60 inlined, main>b 60 skips, main>small 30, small>leaf 30"},
	} {
		if got := edgesOf(must(a.Graph(t.Context(), model.Query{}, c.options))); got != c.want {
			t.Errorf("%s: got\n%s, want\n%s", c.why, got, c.want)
		}
	}
}

func TestGraphExpandsByFives(t *testing.T) {
	var text strings.Builder
	for i := range 12 {
		fmt.Fprintf(&text, "hub;f%d %d\n", i, i+1)
	}
	a := analyzed(t, fixtures.Stacks(text.String()))
	for times, want := range []int{1, 6, 11, 13} {
		g := must(a.Graph(t.Context(), model.Query{}, model.GraphOptions{Nodes: 1, Expand: slices.Repeat([]string{"hub"}, times)}))
		if len(g.Nodes) != want || len(g.Edges) != want-1 || g.MoreNodes != 13-want {
			t.Errorf("%d expansions leave out %d nodes, and give %s", times, g.MoreNodes, edgesOf(g))
		}
	}
}

func TestGraphShowsBothSides(t *testing.T) {
	a := compared(t, fixtures.Stacks("main;kept 5000\nmain;gone 3000"), fixtures.Stacks("main;kept 5000\nmain;kept;added 2000"))
	g := must(a.Graph(t.Context(), model.Query{}, model.GraphOptions{Nodes: 10, Draw: true}))
	if got, want := edgesOf(g), "main>kept 5000→7000, main>gone 3000→0, kept>added 0→2000"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, row := range must(a.Diff(t.Context(), model.Query{})).Rows {
		if !slices.Contains(g.Nodes, model.GraphNode{Frame: row.Frame, Cost: row.Cost, Change: row.CumChange}) {
			t.Errorf("the row %v is not among %v", row, g.Nodes)
		}
	}
}

type namedEdge struct{ from, to string }

type edgeFigure struct {
	total   int64
	inlined bool
}

var (
	treeNode = regexp.MustCompile(`^ *-?\d+ +\S+% +\S+% +-?\d+ +\S+% +\| (.*)$`)
	treeEdge = regexp.MustCompile(`^ +(-?\d+) +\S+% \|   (.*?)( \(inline\))?$`)
)

// pprofEdges reads `pprof -tree`, where a node's callees follow it.
func pprofEdges(t *testing.T, p *profile.Profile, flags oracle.Flags) map[namedEdge]edgeFigure {
	edges, nodes := map[namedEdge]edgeFigure{}, map[string]bool{}
	var caller []string
	for line := range strings.SplitSeq(oracle.Run(t, p, "tree", flags), "\n") {
		if strings.HasPrefix(line, "-----") {
			caller = nil
		} else if node := treeNode.FindStringSubmatch(line); node != nil {
			caller, nodes[node[1]] = node, true
		} else if edge := treeEdge.FindStringSubmatch(line); edge != nil && caller != nil {
			edges[namedEdge{caller[1], edge[2]}] = edgeFigure{must(strconv.ParseInt(edge[1], 10, 64)), edge[3] != ""}
		}
	}
	// Where values cancel out, pprof still prints a call without a cost, or to a node that it has dropped.
	maps.DeleteFunc(edges, func(e namedEdge, f edgeFigure) bool { return f.total == 0 || !nodes[e.to] })
	return edges
}

func wantEdgesAsPprof(t *testing.T, a *engine.Analysis, p *profile.Profile, q model.Query, symbolize string) {
	t.Helper()
	g := must(a.Graph(t.Context(), q, model.GraphOptions{Nodes: model.NoLimit}))
	want := pprofEdges(t, p, pprofFlags(q, symbolize))
	for _, e := range g.Edges {
		key := namedEdge{g.Nodes[e.From].Name, g.Nodes[e.To].Name}
		if want[key] != (edgeFigure{e.Total, e.Inlined}) || e.Skips {
			t.Fatalf("%v: %v is %+v, and pprof's is %+v", q.Args(), key, e, want[key])
		}
	}
	if len(g.Edges) != len(want) {
		t.Fatalf("%v: there are %d edges, and pprof has %d", q.Args(), len(g.Edges), len(want))
	}
}

// wantTrimmedAsPprof holds a small graph against pprof's graph of the same
// functions.
func wantTrimmedAsPprof(t *testing.T, a *engine.Analysis, p *profile.Profile, nodes int, symbolize string) {
	t.Helper()
	g := must(a.Graph(t.Context(), model.Query{}, model.GraphOptions{Nodes: model.Limit(nodes)}))
	var names []string
	for _, n := range g.Nodes {
		if strings.ContainsAny(n.Name[:1], "[<") {
			return // pprof cannot show a frame by the name that it makes up
		}
		names = append(names, regexp.QuoteMeta(n.Name))
	}
	flags := pprofFlags(model.Query{}, symbolize)
	flags["show"] = "^(" + strings.Join(names, "|") + ")$"
	want := pprofEdges(t, p, flags)
	for _, e := range g.Edges {
		if key := (namedEdge{g.Nodes[e.From].Name, g.Nodes[e.To].Name}); want[key].total != e.Total {
			t.Fatalf("of %d nodes, %v is %d, and pprof's is %d", nodes, key, e.Total, want[key].total)
		}
	}
	if len(g.Edges)+g.MoreEdges != len(want) {
		t.Fatalf("there are %d edges and %d more, and pprof has %d", len(g.Edges), g.MoreEdges, len(want))
	}
}

func TestCorpusEdgesEqualPprof(t *testing.T) {
	for _, path := range testinput.Glob(t, "corpus/pprof/*") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			p, err := parsedByPprof(path)
			if err != nil || len(p.Sample) > 20000 {
				t.Skip("pprof refuses it, or takes seconds")
			}
			a := engine.Analyze(must(engine.Open(t.Context(), path, engine.Options{})))
			wantEdgesAsPprof(t, a, p, model.Query{}, "none")
			wantTrimmedAsPprof(t, a, p, 20, "none")
		})
	}
}

func TestRandomEdgesEqualPprof(t *testing.T) {
	for seed := range uint64(150) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p, random := fixtures.Random(seed), rand.New(rand.NewPCG(seed, 1))
			wantTrimmedAsPprof(t, analyzed(t, p), p, 2+int(seed%4), "demangle=default")
			for range 3 {
				q := randomQuery(random)
				q.Granularity = "" // on Windows pprof spells paths its own way
				wantEdgesAsPprof(t, analyzed(t, p), p, q, "demangle=default")
			}
		})
	}
}
