package flame

import (
	"context"
	"testing"

	"fyne.io/fyne/v2"

	"proflens/model"
	"proflens/views/internal/flame/paint"
	"proflens/views/internal/panel"
	"proflens/views/internal/panel/paneltest"
	"proflens/views/internal/state"
)

// bare is the least panel around a Surface.
type bare struct {
	*Surface
	loader *panel.Loader
}

func (b bare) Update(s state.State) {
	reporter, prepare := b.host.Reporter(), b.Preparer()
	panel.Load(b.loader, s, func(ctx context.Context) (Prepared, error) {
		tree, err := reporter.Tree(ctx, s.Query, model.TreeOptions{})
		if err != nil {
			return Prepared{}, err
		}
		return prepare(ctx, tree)
	}, b.Show)
	b.Follow(s)
}

func TestAnUpwardViewHasItsRootAtTheBottom(t *testing.T) {
	var chosen string
	r, view := paneltest.New(t, func(host *panel.Host) bare {
		options := Options{Upward: true, OnFail: func(err error) { t.Error(err) }, OnChoose: func(n model.Node) { chosen = n.Name }}
		return bare{NewSurface(host, options), host.NewLoader(model.FlamePanel, panel.NewBody(nil))}
	}, program)
	bottom := view.graph.Size().Height
	r.Tap(view.graph, 100, bottom-2.5*paint.RowHeight)
	if chosen != "parse" || r.State().Selected != "" {
		t.Fatalf("a click chose %q and selected %q, want parse and nothing", chosen, r.State().Selected)
	}
	r.Press(fyne.KeyUp)
	if chosen != "lex" {
		t.Errorf("Up leads to %q, want lex", chosen)
	}
	picture, corner := r.Draw(), paneltest.Corner(view.graph)
	ground := picture.At(300, int(corner.Y)+10)
	if picture.At(300, int(corner.Y+bottom-3.5*paint.RowHeight)) == ground || picture.At(300, int(corner.Y+bottom-4.5*paint.RowHeight)) != ground {
		t.Error("the boxes do not end after four rows from the bottom")
	}
}
