package sandwich

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"proflens/model"
	"proflens/views/internal/flame/paint"
	"proflens/views/internal/panel/paneltest"
)

const program = `
	main;a;f;g;f;h  5
	main;b;f;g      3
	main;b;f        1
	main;g          9`

func open(t *testing.T, function string, profiles ...string) (*paneltest.Rig, *Panel) {
	r, p := paneltest.New(t, New, profiles...)
	r.TurnTo(model.SandwichPanel)
	r.Select(function)
	r.Settle()
	return r, p
}

// tap clicks so many rows below the middle, or above it, at a share of the width.
func tap(r *paneltest.Rig, p *Panel, rows int, share float32) {
	below := p.callees.Content()
	r.Tap(below, share*below.Size().Width, (float32(rows)+0.5)*paint.RowHeight)
}

func TestCallersAreAboveAndCalleesBelow(t *testing.T) {
	r, p := open(t, "f", program)
	for _, c := range []struct {
		rows  int
		share float32
		want  string
	}{{-1, 0.1, "a"}, {-1, 0.7, "b"}, {-2, 0.7, "main"}, {0, 0.5, "f"}, {1, 0.1, "g"}, {3, 0.1, "h"}} {
		tap(r, p, c.rows, c.share)
		if r.State().Selected != c.want || p.middle != "f" {
			t.Errorf("row %d selects %q around %q, want %q around f", c.rows, r.State().Selected, p.middle, c.want)
		}
	}
	if root := p.callees.tree.Node(0); root.Cum != 9 || root.Flat != 1 {
		t.Errorf("f recurses, and costs %+v", root.Cost)
	}
}

func TestKeysCrossTheMiddleAndEnterMovesIt(t *testing.T) {
	r, p := open(t, "f", program)
	var path []string
	for _, key := range []fyne.KeyName{fyne.KeyUp, fyne.KeyRight, fyne.KeyDown, fyne.KeyDown} {
		r.Press(key)
		path = append(path, r.State().Selected)
	}
	r.Press(fyne.KeyReturn)
	if got := strings.Join(path, " "); got != "a b f g" || p.middle != "g" || p.callers.tree.Node(0).Cum != 17 {
		t.Errorf("the keys went %q, and then to %q", got, p.middle)
	}
}

func TestItFollowsTheSelectionAndTheQuery(t *testing.T) {
	r, p := open(t, "f", program)
	r.Select("g")
	r.AddFilter(model.Filter{Kind: model.Ignore, Text: "^b$"})
	r.Settle()
	if root := p.callers.tree.Node(0); root.Function != "g" || root.Cum != 14 {
		t.Errorf("the middle is %+v", root)
	}
	for function, want := range map[string]string{"b": "No samples", "": "No function selected", "a": ""} {
		r.Select(function)
		r.Settle()
		r.Draw()
		if title, _ := p.body.Message(); title != want {
			t.Errorf("for %q it says %q", function, title)
		}
	}
}

func TestASearchStepsIntoTheHalfThatMatches(t *testing.T) {
	r, p := open(t, "f", program)
	r.SetSearch("h")
	r.Settle()
	p.StepMatch(1)
	r.Settle()
	if r.State().Selected != "h" || p.middle != "f" {
		t.Errorf("the search led to %q around %q", r.State().Selected, p.middle)
	}
}

func TestAComparisonHasTheCallersOfBothSides(t *testing.T) {
	r, p := open(t, "f", "old;f 3", "new;f 4")
	tap(r, p, -1, 0.9)
	n := p.callers.Current()
	if lines := p.callers.figures(n); n.Name != "old" || !slices.Contains(lines, "Base: 3 (100%)") {
		t.Errorf("%s has %q", n.Name, lines)
	}
}

func TestBothHalvesFoldTheirChains(t *testing.T) {
	r, p := open(t, "f", "main;a;b;f;g;h;i 1")
	r.Press("z")
	if above, below := p.callers.Depth(), p.callees.Depth(); above > 2 || below != 1 {
		t.Errorf("there are %d rows above the middle and %d below", above, below)
	}
}
