package engine_test

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/internal/bezier"
	"proflens/internal/testinput"
	"proflens/model"
)

var usualGraph = model.GraphOptions{Nodes: model.UsualGraphNodes, Draw: true}

func within(b model.Box, p model.Point, margin float64) bool {
	return p.X > b.Min.X-margin && p.X < b.Max.X+margin && p.Y > b.Min.Y-margin && p.Y < b.Max.Y+margin
}

// wantClear checks that boxes lie on the page and apart, and that each arrow joins its two and touches no other.
func wantClear(t *testing.T, g model.Graph) {
	t.Helper()
	d := g.Drawing
	for i, a := range d.Boxes {
		if page := (model.Box{Max: d.Size}); !within(page, a.Min, 0) || !within(page, a.Max, 0) {
			t.Fatalf("%s is off the page", g.Nodes[i].Name)
		}
		for j, b := range d.Boxes[:i] {
			if a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y {
				t.Fatalf("%s overlaps %s", g.Nodes[i].Name, g.Nodes[j].Name)
			}
		}
	}
	for i, arrow := range d.Arrows {
		e := g.Edges[i]
		if !within(d.Boxes[e.From], arrow.Path[0], 0.01) || !within(d.Boxes[e.To], arrow.Head[0], 0.01) {
			t.Fatalf("the arrow from %s to %s misses them", g.Nodes[e.From].Name, g.Nodes[e.To].Name)
		}
		line := bezier.Flatten(arrow.Path, 8)
		for node, b := range d.Boxes {
			for k, to := range line[1:] {
				from := line[k]
				if min(from.X, to.X) < b.Max.X && max(from.X, to.X) > b.Min.X && min(from.Y, to.Y) < b.Max.Y-0.01 && max(from.Y, to.Y) > b.Min.Y+0.01 {
					t.Fatalf("the arrow from %s to %s runs through %s", g.Nodes[e.From].Name, g.Nodes[e.To].Name, g.Nodes[node].Name)
				}
			}
		}
	}
}

func TestRandomDrawingsAreClear(t *testing.T) {
	for seed := range uint64(100) {
		a := analyzed(t, fixtures.Random(seed))
		options := model.GraphOptions{Nodes: cmp.Or(model.Limit(seed%12), model.NoLimit), Draw: true}
		g := must(a.Graph(t.Context(), model.Query{}, options))
		wantClear(t, g)
		if !reflect.DeepEqual(g, must(a.Graph(t.Context(), model.Query{}, options))) {
			t.Fatalf("seed %d is drawn differently the second time", seed)
		}
	}
}

// A route is the path of an edge, and the names of its ends.
type route struct {
	from, to string
	path     []model.Point
}

// crossings counts where routes cross. Those that share a node are left out,
// since dot tangles them by the hundred where they leave a box.
func crossings(routes []route) (count int) {
	lines := make([][]model.Point, len(routes))
	for i, r := range routes {
		lines[i] = bezier.Flatten(r.path, 8)
		for j, o := range routes[:i] {
			if r.from != o.from && r.from != o.to && r.to != o.from && r.to != o.to {
				count += linesCross(lines[i], lines[j])
			}
		}
	}
	return count
}

func linesCross(one, other []model.Point) (count int) {
	left := func(a, b, p model.Point) bool { return (b.X-a.X)*(p.Y-a.Y) > (b.Y-a.Y)*(p.X-a.X) }
	for i, b := range one[1:] {
		for j, d := range other[1:] {
			a, c := one[i], other[j]
			// Rounding could make pieces of one straight line seem to cross from afar.
			near := min(a.Y, b.Y) <= max(c.Y, d.Y) && min(c.Y, d.Y) <= max(a.Y, b.Y)
			if near && left(a, b, c) != left(a, b, d) && left(c, d, a) != left(c, d, b) {
				count++
			}
		}
	}
	return count
}

func runDot(t *testing.T, a *engine.Analysis, format string) string {
	t.Helper()
	var graph bytes.Buffer
	if _, err := a.Export(t.Context(), &graph, engine.Export{ExportOptions: model.ExportOptions{Format: model.DOT}}); err != nil {
		t.Fatal(err)
	}
	dot := exec.CommandContext(t.Context(), testinput.Program(t, "dot"), "-T"+format)
	dot.Stdin, dot.Stderr = &graph, t.Output()
	return string(must(dot.Output()))
}

// dotRoutes reads the lines "edge TAIL HEAD N X1 Y1 … XN YN …".
func dotRoutes(plain string) (routes []route) {
	for line := range strings.Lines(strings.ReplaceAll(plain, "\\\n", "")) {
		if fields := strings.Fields(line); fields[0] == "edge" {
			path := make([]model.Point, must(strconv.Atoi(fields[3])))
			for i := range path {
				path[i] = model.Point{X: must(strconv.ParseFloat(fields[4+2*i], 64)), Y: must(strconv.ParseFloat(fields[5+2*i], 64))}
			}
			routes = append(routes, route{fields[1], fields[2], path})
		}
	}
	return routes
}

// With PROFLENS_ALL_GRAPHS=1 and -v, this prints the figures for the whole collection.
func TestCrossingsStayNearDots(t *testing.T) {
	patterns := []string{"go-cpu-labels-grpc*", "go-heap-etcd*", "java-*-cpu*", "php-*-symfony*", "rust-*-tokio*"}
	if os.Getenv("PROFLENS_ALL_GRAPHS") == "1" {
		patterns = []string{"*"}
	}
	for _, pattern := range patterns {
		for _, path := range testinput.Glob(t, "corpus/pprof/"+pattern) {
			a := engine.Analyze(must(engine.Open(t.Context(), path, engine.Options{})))
			g := must(a.Graph(t.Context(), model.Query{}, usualGraph))
			wantClear(t, g)
			var routes []route
			for i, e := range g.Edges {
				routes = append(routes, route{g.Nodes[e.From].Name, g.Nodes[e.To].Name, g.Drawing.Arrows[i].Path})
			}
			ours, dots := crossings(routes), crossings(dotRoutes(runDot(t, a, "plain")))
			t.Logf("%s: %d edges, %d crossings, and dot has %d", filepath.Base(path), len(routes), ours, dots)
			if 2*ours > 3*dots {
				t.Errorf("%s has over 1.5 times the crossings of dot", filepath.Base(path))
			}
		}
	}
}

// svgTexts returns the texts of a picture, and fails on anything that could act.
func svgTexts(t *testing.T, svg string) (texts []string) {
	t.Helper()
	decoder := xml.NewDecoder(strings.NewReader(svg))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if slices.Contains([]string{"script", "image"}, token.Name.Local) {
				t.Errorf("the picture has a %s", token.Name.Local)
			}
		case xml.CharData:
			texts = append(texts, strings.TrimSpace(string(token)))
		}
	}
}

func TestNamesStayTextInGraphs(t *testing.T) {
	names := []string{`<script>x<script>`, `a"];x[label="b`, `\N\G\l\`, `&lt;&amp;`, `<img src="x">`, "tab\there"}
	p := fixtures.Stacks("f0;f1;f2;f3;f4;f5 1")
	for i, f := range p.Function {
		f.Name, f.SystemName = names[i], ""
	}
	a := analyzed(t, p)
	check := func(who, svg string) {
		texts := svgTexts(t, svg)
		for _, name := range names {
			if want := strings.ReplaceAll(name, "\t", `\t`); !slices.Contains(texts, want) {
				t.Errorf("%s picture lacks %s among %q", who, want, texts)
			}
		}
	}
	var ours strings.Builder
	if _, err := a.Export(t.Context(), &ours, engine.Export{ExportOptions: model.ExportOptions{Format: model.GraphSVG, Title: names[0]}}); err != nil {
		t.Fatal(err)
	}
	check("our", ours.String())
	check("dot's", runDot(t, a, "svg"))
}

func TestTooLargeAGraphIsNotDrawn(t *testing.T) {
	var text strings.Builder
	for i := range model.MostDrawnNodes {
		fmt.Fprintf(&text, "main;f%d 1\n", i)
	}
	_, err := analyzed(t, fixtures.Stacks(text.String())).Graph(t.Context(), model.Query{}, model.GraphOptions{Nodes: model.NoLimit, Draw: true})
	if !errors.Is(err, engine.ErrQuery) || !strings.Contains(err.Error(), "at most 1000 nodes") {
		t.Errorf("got %v", err)
	}
}
