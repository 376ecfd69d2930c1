package flame

import (
	"strings"
	"testing"

	"proflens/internal/palette"
	"proflens/model"
)

const scaffolded = `
	runtime.main;main.main;main.serve;main.route;main.parse;strconv.Atoi  60
	runtime.main;main.main;main.serve;main.route;main.parse               10
	runtime.main;main.main;main.serve;main.route;main.write               30`

func (r rig) wantLegend(want string) {
	r.t.Helper()
	var texts []string
	for _, m := range r.switches.Legend.Meanings() {
		texts = append(texts, m.Text)
	}
	if got := strings.Join(texts, ", "); got != want {
		r.t.Errorf("the legend says %q, want %q", got, want)
	}
}

func TestColoursAndTheirLegendGoByOwnerOrByPackage(t *testing.T) {
	r := open(t, scaffolded)
	isProgram := func() bool {
		return r.graph.draw(1000, 400).At(500, int(rowMiddle(2))) == palette.For(false).OwnerFill(model.Program)
	}
	r.wantLegend("program, standard library, runtime")
	if !isProgram() {
		t.Error("main.main lacks the program's colour")
	}
	r.Press("c")
	r.wantLegend("main, runtime, strconv")
	if isProgram() || !r.switches.Colors.On {
		t.Error("the colours are still those of the owners")
	}
	r.Show(scaffolded, scaffolded)
	r.wantLegend("costs more, costs less, change within noise")
}

func TestFoldingKeepsTheZoomAndFindsFoldedFrames(t *testing.T) {
	r := open(t, scaffolded)
	r.Reveal("main.parse")
	r.Settle()
	r.zoomToCurrent()
	r.Press("z")
	r.wantPath("main.route;main.parse")
	r.wantSpan(0, 0.7)

	r.Select("main.serve")
	r.Reveal("main.serve")
	r.Settle()
	if r.current.Name != "main.route" || r.State().Selected != "main.serve" {
		t.Errorf("at %q with %q selected", r.current.Name, r.State().Selected)
	}
	r.hover(&r.current, r.at(10, 1))
	if tip := r.Tip.Text(); !strings.HasSuffix(tip, "4 frames in one box, with the figures of the last:\n  runtime.main\n  main.main\n  main.serve\n  main.route") {
		t.Errorf("the tooltip is %q", tip)
	}
	r.Press("z")
	r.wantSpan(0, 1)
	if r.graph.detail.Depth() != 6 {
		t.Error("the graph stays folded")
	}
}
