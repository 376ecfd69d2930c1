package session

import (
	"slices"
	"testing"

	"proflens/model"
)

// shapeTheGraph sets options in two panels, as a user would.
func (r *rig) shapeTheGraph() {
	r.window.TurnTo(model.FlamePanel)
	r.pick("Invert: callers below their callees (I)")
	r.window.TurnTo(model.GraphPanel)
	r.settle()
	r.pick("20 nodes")
	r.selectFunction("serve")
	r.settle()
}

func (r *rig) wantShapedGraph() {
	r.t.Helper()
	got := r.window.Request()
	if args, _ := r.commandArgs(); !got.Flame.Inverted || got.Selected != "serve" || !slices.Equal(args[:2], []string{"graph", "--nodecount=20"}) {
		r.t.Errorf("the request is %+v, and its command %q", got, args)
	}
}

func TestASavedViewKeepsThePanelsOptions(t *testing.T) {
	r := newRig(t)
	file := r.file("a.pb", string(recording(0, 1, 1)))
	r.dropFiles(file)
	r.shapeTheGraph()
	r.pick("Save this view…")
	r.answer("mine")
	r.pick("Close profile")
	r.dropFiles(file)
	if got := r.window.Request(); got.Flame.Inverted || got.Graph.Nodes != 0 {
		t.Errorf("a new profile opens with %+v", got)
	}
	r.pick("mine")
	r.wantShapedGraph()
}

func TestARestoredWindowKeepsThePanelsOptions(t *testing.T) {
	home := t.TempDir()
	r := newRigIn(t, home)
	r.dropFiles(r.file("a.pb", string(recording(0, 1, 1))))
	r.shapeTheGraph()
	r.close()

	r = newRigIn(t, home)
	r.pick("Reopen the last window")
	r.wantShapedGraph()
}

func TestSortingByCumIsPartOfTheRequest(t *testing.T) {
	r := newRig(t)
	r.dropFiles(r.profile("a.pb", "main;a 3\nmain;b 2"))
	r.pick("Cum")
	if args, _ := r.commandArgs(); args[1] != "--cum" {
		t.Errorf("the command is %q", args)
	}
	r.wantRow("top", "0,")
	r.request(func(r *model.Request) { r.Table.Cum = false })
	r.settle()
	r.wantRow("top", "3,")
}
