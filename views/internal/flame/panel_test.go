package flame

import (
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"proflens/model"
	"proflens/views/internal/flame/paint"
	"proflens/views/internal/look"
	"proflens/views/internal/panel/paneltest"
)

// In a graph 1000 wide, a sample is 10 units.
const program = `
	main;parse;lex     40  thread=io1
	main;parse         20  thread=io2
	main;eval;lex      10  thread=cpu1
	main;eval+inlined  20  thread=cpu1
	main               10  thread=cpu1`

type rig struct {
	*paneltest.Rig
	*Panel
	t *testing.T
}

func open(t *testing.T, profiles ...string) rig {
	r, p := paneltest.New(t, New, profiles...)
	r.Window.Resize(fyne.NewSize(1000+scrollbarWidth, 600))
	r.Settle()
	return rig{r, p, t}
}

func rowMiddle(row int) float32 { return (float32(row) + 0.5) * paint.RowHeight }

func (r rig) at(x float32, row int) fyne.Position {
	return paneltest.Corner(r.graph).AddXY(x, rowMiddle(row))
}

func (r rig) wantPath(want string) {
	r.t.Helper()
	var names []string
	for _, n := range r.crumbs.path[1:] {
		names = append(names, n.Name)
	}
	if got := strings.Join(names, ";"); got != want || r.State().Selected != r.current.Function {
		r.t.Fatalf("at %q with %q selected, want %q", got, r.State().Selected, want)
	}
}

func (r rig) wantSpan(from, to float64) {
	r.t.Helper()
	if v := r.graph.camera; math.Abs(v.From-from)+math.Abs(v.To-to) > 1e-6 || !r.graph.detail.Serves(r.viewport(v)) {
		r.t.Fatalf("showing %+v from a layout of %+v, want %v to %v", v, r.graph.detail.Viewport, from, to)
	}
}

// wantInSight checks that the current node can be seen and clicked.
func (r rig) wantInSight(function string) {
	r.t.Helper()
	corner, size := r.graph.boxOf(r.current)
	n := r.graph.nodeAt(corner.AddXY(size.Width/2, size.Height/2))
	if n == nil || n.ID != r.current.ID || n.Function != function || size.Width < 5 || size.Height < paint.RowHeight {
		r.t.Fatalf("%s is not in sight: the box of %s is %v at %v", function, r.current.Name, size, corner)
	}
}

func TestAClickSelectsTheBoxUnderIt(t *testing.T) {
	r := open(t, program)
	for _, scale := range []float32{1, 2} {
		r.Window.Canvas().(test.WindowlessCanvas).SetScale(scale)
		r.Draw()
		for _, c := range []struct {
			x    float32
			row  int
			want string
		}{
			{599, 2, "main;parse"}, {600, 2, "main;eval"}, {399, 3, "main;parse;lex"}, {810, 3, "main;eval;lex"},
			{450, 3, "main;eval;lex"}, // no box, so no change
			{999, 1, "main"}, {5, 0, ""},
		} {
			r.graph.pointer = pointer{}
			r.Tap(r.graph, c.x, rowMiddle(c.row))
			r.wantPath(c.want)
		}
		if r.graph.painter.Scale() != scale {
			t.Errorf("painted at scale %v, want %v", r.graph.painter.Scale(), scale)
		}
	}
}

func TestHoverHighlightsABoxAndTellsOfIt(t *testing.T) {
	r := open(t, program)
	test.MoveMouse(r.Window.Canvas(), r.at(650, 3))
	if tip := r.Tip.Text(); !strings.HasPrefix(tip, "inlined\nCum: 20 (20.0%)\nFlat: 20 (20.0%)\nInlined") {
		t.Errorf("the tooltip says %q", tip)
	}
	if at, size := r.graph.hover.Position(), r.graph.hover.Size(); at.X != 600 || size.Width != 200 || r.layouts.Busy() {
		t.Errorf("the highlight is %v at %v", size, at)
	}
	test.MoveMouse(r.Window.Canvas(), r.at(950, 3))
	if r.Tip.Text() != "" || r.graph.hover.Visible() {
		t.Error("the tooltip stays where there is no box")
	}
}

func TestZoomAndPan(t *testing.T) {
	r := open(t, program)
	r.Tap(r.graph, 700, rowMiddle(2))
	r.Tap(r.graph, 700, rowMiddle(2))
	r.wantSpan(0.6, 0.9)

	test.Drag(r.Window.Canvas(), r.at(500, 1), 500, 0)
	r.Settle()
	r.wantSpan(0.45, 0.75)

	r.Tap(r.minimap, 990, 5)
	r.wantSpan(0.7, 1)

	r.Tap(r.crumbs, 3, 10)
	r.wantSpan(0, 1)

	r.graph.Scrolled(&fyne.ScrollEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(250, 30)}, Scrolled: fyne.Delta{DY: 2 * notch}})
	r.Settle()
	if v := r.graph.camera; v.Span() > 0.6 || math.Abs(v.From+v.Span()/4-0.25) > 1e-6 {
		t.Errorf("the wheel gave %+v, which moved what was under the mouse", v)
	}
}

func TestKeysWalkAndZoom(t *testing.T) {
	r := open(t, program)
	r.Press(fyne.KeyDown, fyne.KeyDown, fyne.KeyDown)
	r.wantPath("main;parse;lex")
	r.Press(fyne.KeyRight) // past its last sibling
	r.wantPath("main;eval;inlined")
	r.Press(fyne.KeyRight, fyne.KeyRight)
	r.wantPath("main;eval;lex")
	r.Press(fyne.KeyReturn)
	r.wantSpan(0.8, 0.9)
	r.Press(fyne.KeyBackspace)
	r.wantSpan(0.6, 0.9)
	r.Press(fyne.KeyUp, fyne.KeyLeft)
	r.wantPath("main;parse")
	r.wantInSight("parse")
	r.Press(fyne.KeyEscape)
	r.wantSpan(0, 1)
	r.Press("+")
	r.wantSpan(0.15, 0.65)
	r.Press(fyne.KeyHome, "h")
	r.wantPath("main;parse;lex")
	r.Press("i")
	r.Press(fyne.KeyDown, fyne.KeyDown)
	r.wantPath("lex;parse")
}

func TestSearchStatesItsShareAndSteps(t *testing.T) {
	r := open(t, program+"\nmain;lex;lex 100")
	r.SetSearch("LEX")
	r.StepMatch(1) // before the search has answered
	r.Settle()
	r.wantPath("main;lex")
	if got := r.finder.Summary(); got != "75.0% matched (150) · 1 of 3" {
		t.Errorf("the summary is %q", got)
	}
	r.StepMatch(-1)
	r.Settle()
	r.wantPath("main;eval;lex")
	r.SetSearch("nothing")
	r.Settle()
	if got := r.finder.Summary(); got != "No match" {
		t.Errorf("the summary is %q", got)
	}
}

func TestTheThinnestFrameCanBeReached(t *testing.T) {
	r := open(t, "main;big 100000000000\nmain;tiny 1")
	r.Press(fyne.KeyDown, fyne.KeyDown, fyne.KeyRight)
	r.wantInSight("tiny")

	r.Pause()
	r.Select("")
	r.SetQuery(model.Query{NoInlines: true})
	r.Select("tiny")
	r.Reveal("tiny") // as from Top, while the tree is on its way
	r.Settle()
	r.wantInSight("tiny")
}

func TestOneClickGroupsByThreadpool(t *testing.T) {
	r := open(t, program)
	r.Tap(r.bar.buttons[0], 5, 5)
	r.Press(fyne.KeyDown, fyne.KeyDown)
	r.wantPath("io%d;main")
}

func TestSelectingACallerOrCalleeElsewhereKeepsThePlace(t *testing.T) {
	r := open(t, program)
	r.Tap(r.graph, 700, rowMiddle(2))
	r.Select("lex")
	r.wantPath("main;eval;lex")
	r.Select("eval")
	r.wantPath("main;eval")
}

func TestAReloadKeepsTheZoom(t *testing.T) {
	r := open(t, program)
	r.Press(fyne.KeyDown, fyne.KeyDown, fyne.KeyRight)
	r.Press(fyne.KeyReturn)
	r.Show("main;eval 3\nmain;parse 1")
	r.wantPath("main;eval")
	r.wantSpan(0, 0.75)
}

func TestAComparisonShowsVanishedCode(t *testing.T) {
	r := open(t, "main;kept 60\nmain;gone 40", "main;kept 60")
	test.MoveMouse(r.Window.Canvas(), r.at(900, 2))
	if tip := r.Tip.Text(); !strings.HasPrefix(tip, "gone\nBase: 40 (40.0%), flat 40\nNew: 0") {
		t.Errorf("the tooltip says %q", tip)
	}
	r.widthsMenu().Items[1].Action()
	r.Settle()
	r.Tap(r.graph, 900, rowMiddle(2))
	r.wantPath("main;kept")
	r.Select("gone")
	r.Reveal("gone")
	r.Settle()
	r.wantInSight("gone")
}

func TestAStack20000Deep(t *testing.T) {
	r := open(t, paneltest.Deep)
	r.Press(fyne.KeyEnd)
	r.Draw()
	r.wantInSight("bottom")
	if root := r.graph.nodeAt(fyne.NewPos(5, 5)); r.current.Depth != 20_000 || root == nil || root.Depth != 0 {
		t.Errorf("at depth %d, with %v in the top row", r.current.Depth, root)
	}
	if size := r.Picture().Bounds().Size(); size != image.Pt(2000, 2*(250*paint.RowHeight+look.RowHeight)) {
		t.Errorf("the picture is %v", size)
	}
}

func TestAnEmptyGraphSaysWhy(t *testing.T) {
	r := open(t, program)
	r.AddFilter(model.Filter{Kind: model.Focus, Text: "nothing"})
	r.Settle()
	r.Press(fyne.KeyDown, fyne.KeyRight, fyne.KeyEnd, fyne.KeyReturn, fyne.KeyBackspace)
	if title, _ := r.body.Message(); title != "No samples pass the filters" || r.Picture() != nil {
		t.Errorf("the panel says %q", title)
	}
}

func TestRandomUseLeavesAViewThatIsLaidOut(t *testing.T) {
	keys := []fyne.KeyName{
		fyne.KeyUp, fyne.KeyDown, fyne.KeyDown, fyne.KeyLeft, fyne.KeyRight, fyne.KeyReturn, fyne.KeyBackspace,
		fyne.KeyEscape, fyne.KeyEnd, fyne.KeyPageDown, fyne.KeyPageUp, "+", "-", "i",
	}
	before, after := program+"\nmain;freed -30\n- 5\n"+strings.Repeat("down;", 80)+"deep 2", program+"\nmain;added 1"
	r, random := open(t, before, after), rand.New(rand.NewPCG(1, 2))
	actions := []func(){
		func() { r.typedKey(&fyne.KeyEvent{Name: keys[random.IntN(len(keys))]}) },
		func() { r.Press(keys[random.IntN(len(keys))]) },
		func() { r.Tap(r.graph, random.Float32()*1010, random.Float32()*150) },
		func() { r.Tap(r.minimap, random.Float32()*1010, random.Float32()*minimapHeight) },
		func() { r.SetSearch([]string{"", "e", "lex|deep"}[random.IntN(3)]) },
		func() { r.StepMatch(random.IntN(2)*2 - 1) },
		func() { r.Reveal([]string{"deep", "added", "freed"}[random.IntN(3)]) },
		func() { r.widthsMenu().Items[random.IntN(3)].Action() },
		func() { r.toggleGroup("thread") },
		func() { r.Pause(); r.Update(r.State()) },
	}
	for step := range 300 {
		for range 3 {
			actions[random.IntN(len(actions))]()
		}
		r.Settle()
		v := r.graph.camera
		if title, hint := r.body.Message(); title != "" || !(0 <= v.From && v.From < v.To && v.To <= 1) || v.Scroll > r.graph.lastScroll() {
			t.Fatalf("step %d: showing %+v, and the message %q %q", step, v, title, hint)
		}
		r.wantSpan(v.From, v.To)
	}
}
