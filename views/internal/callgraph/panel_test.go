package callgraph

import (
	"context"
	"fmt"
	"image/color"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"proflens/internal/bezier"
	"proflens/internal/palette"
	"proflens/model"
	"proflens/views/internal/look"
	"proflens/views/internal/panel/paneltest"
)

const program = `
	main;parse;lex  40
	main;parse      20
	main;eval;lex   10
	main;eval;add   25`

// wide has a hundred leaves, of which f99 is the lightest.
func wide() string {
	var text strings.Builder
	for i := range 100 {
		fmt.Fprintf(&text, "main;g%d;f%d %d\n", i%5, i, 200-i)
	}
	return text.String()
}

func placeOf(p *Panel, name string) fyne.Position {
	g := p.board.graph
	return p.board.camera().place(centreOf(g.Drawing.Boxes[g.Find(name)]))
}

func TestAClickSelectsAndKeysFollowTheCalls(t *testing.T) {
	r, p := paneltest.New(t, New, program)
	at := placeOf(p, "lex")
	r.Tap(p.board, at.X, at.Y)
	path := []string{r.State().Selected}
	for _, key := range []fyne.KeyName{fyne.KeyUp, fyne.KeyUp, fyne.KeyDown, "h"} {
		r.Press(key)
		path = append(path, r.State().Selected)
	}
	if got := strings.Join(path, " "); got != "lex parse main parse lex" {
		t.Errorf("the selection went %q", got)
	}
	r.Press(fyne.KeyLeft, fyne.KeyRight, fyne.KeyRight)
	left := r.State().Selected
	r.Press(fyne.KeyLeft)
	if both := left + " " + r.State().Selected; both != "lex add" && both != "add lex" {
		t.Errorf("the layer has %q", both)
	}
}

func TestArrowsAreDrawnAndTellOfBothSides(t *testing.T) {
	r, p := paneltest.New(t, New, "main;f 30", "main;f 45")
	at := p.board.camera().place(bezier.At(p.board.graph.Drawing.Arrows[0].Path, 0.5))
	p.board.MouseMoved(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: at}})
	if got := r.Tip.Text(); got != "f\nCalled by main\nCost: 30 → 45" {
		t.Errorf("the arrow says %q", got)
	}
	picture := p.board.draw(int(p.board.Size().Width), int(p.board.Size().Height))
	if color.NRGBAModel.Convert(picture.At(int(at.X), int(at.Y))) == look.Colors().Surface {
		t.Error("nothing is drawn where the arrow is")
	}
}

func TestZoomKeepsWhatIsUnderThePointer(t *testing.T) {
	r, p := paneltest.New(t, New, wide())
	p.setNodes(model.UsualGraphNodes)
	r.Settle()
	at := placeOf(p, "main")
	p.board.Scrolled(&fyne.ScrollEvent{PointEvent: fyne.PointEvent{Position: at}, Scrolled: fyne.Delta{DY: 100}})
	p.board.Dragged(&fyne.DragEvent{Dragged: fyne.Delta{DX: 30}})
	if moved := placeOf(p, "main").Subtract(at); p.board.camera().zoom < 2*p.board.overview().zoom || moved.X < 29 || moved.X > 31 {
		t.Errorf("main has moved by %v, at zoom %v", moved, p.board.camera().zoom)
	}
	r.Draw()
	r.Press(fyne.KeyEscape)
	if placeOf(p, "main") != at {
		t.Error("Escape does not show all")
	}
}

func TestNodesAreCountedAndExpanded(t *testing.T) {
	r, p := paneltest.New(t, New, wide())
	count := func(want int, keys ...fyne.KeyName) {
		t.Helper()
		r.Press(keys...)
		if got := len(p.board.graph.Nodes); got != want {
			t.Fatalf("after %v there are %d nodes, want %d", keys, got, want)
		}
	}
	p.setNodes(model.UsualGraphNodes)
	count(model.UsualGraphNodes)
	count(10, "[", "[", "[")
	p.Reveal("g4")
	count(15, fyne.KeyReturn)
	count(20, fyne.KeyReturn)
	count(15, fyne.KeyBackspace)
	r.AddFilter(model.Filter{Kind: model.Focus, Text: "^f4$"})
	count(3)
}

func TestASearchLooksBeyondTheGraph(t *testing.T) {
	r, p := paneltest.New(t, New, wide())
	r.SetSearch("f99")
	if got := p.found.Text; !strings.HasPrefix(got, "No node matches") {
		t.Errorf("it says %q", got)
	}
	p.StepMatch(1)
	r.Settle()
	box := p.board.graph.Drawing.Boxes[p.board.marks.current]
	if r.State().Selected != "f99" || p.found.Text != "1 node matches" || !p.board.camera().shows(box, p.board.Size()) {
		t.Errorf("%q is selected, and it says %q", r.State().Selected, p.found.Text)
	}
}

func TestAnEmptyGraphSaysWhyAndTakesKeys(t *testing.T) {
	r, p := paneltest.New(t, New, program)
	p.Reveal("lex")
	r.AddFilter(model.Filter{Kind: model.Ignore, Text: "main"})
	r.Settle()
	r.Press(fyne.KeyDown, fyne.KeyReturn, "h", "+", fyne.KeyPageDown)
	r.Draw()
	if title, _ := p.body.Message(); title != "No samples pass the filters" {
		t.Errorf("it says %q", title)
	}
}

func TestTheGraphOpensWholeAndReadableAtAnySize(t *testing.T) {
	r, p := paneltest.New(t, New, wide())
	before := 0
	for _, size := range []fyne.Size{{Width: 640, Height: 420}, {Width: 1000, Height: 600}, {Width: 2000, Height: 1000}} {
		r.Window.Resize(size)
		r.Settle()
		b := p.board
		if count := len(b.graph.Nodes); count <= before || b.camera().zoom < readable {
			t.Errorf("in %v there are %d boxes, after %d, at zoom %v", size, count, before, b.camera().zoom)
		}
		for i, box := range b.graph.Drawing.Boxes {
			if !b.camera().shows(box, b.Size()) {
				t.Errorf("in %v, %s is out of sight", size, b.graph.Nodes[i].Name)
			}
		}
		before = len(b.graph.Nodes)
	}
	r.Press("]")
	if got := len(p.board.graph.Nodes); got <= before || !slices.Contains(counts, got) {
		t.Errorf("one step up from %d boxes gives %d", before, got)
	}
}

func TestTheLegendExplainsOnlyTheArrowsThatAreThere(t *testing.T) {
	r, p := paneltest.New(t, New, program)
	saysInlined := func() bool {
		return slices.ContainsFunc(p.legend.Meanings(), func(m palette.Meaning) bool { return strings.Contains(m.Text, "inlined") })
	}
	without := saysInlined()
	if r.Show("main+f 1"); without || !saysInlined() {
		t.Errorf("the legend is %v", p.legend.Meanings())
	}
}

type counted struct {
	model.Reporter
	graphs *atomic.Int32
}

func (c counted) Graph(ctx context.Context, q model.Query, options model.GraphOptions) (model.Graph, error) {
	c.graphs.Add(1)
	return c.Reporter.Graph(ctx, q, options)
}

func TestAddingAFunctionDoesNotFitTheGraphAgain(t *testing.T) {
	r, p := paneltest.New(t, New, wide())
	var graphs atomic.Int32
	r.Refresh(counted{r.Reporter(), &graphs})
	p.Reveal("f99")
	r.Settle()
	if p.board.graph.Find("f99") == none || graphs.Load() != 1 {
		t.Errorf("f99 is node %d, after %d graphs", p.board.graph.Find("f99"), graphs.Load())
	}
}
