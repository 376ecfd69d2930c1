package sandwich

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"proflens/internal/caption"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/flame"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/stacks"
	"proflens/views/internal/state"
)

// A half is the flame graph of the callers or of the callees, with a bar that names it.
type half struct {
	*flame.Surface
	host    *panel.Host
	callers bool
	bar     fyne.CanvasObject
	finder  *stacks.Finder
	// tree is nil until there is one for the function in the middle.
	tree model.Tree
}

func newHalf(p *Panel, callers bool) *half {
	h := &half{host: p.host, callers: callers}
	title, hint := control.NewLabel("Callees", look.Plain), "Wheel to zoom · drag to pan · Esc shows all"
	if callers {
		title.Text, hint = "Callers", "Double-click a box to put it in the middle"
	}
	title.Bold = true
	h.Surface = flame.NewSurface(p.host, flame.Options{
		Upward: callers, Hint: hint, Figures: h.figures,
		OnFail:  func(err error) { p.body.Fail(err) },
		OnOpen:  func(n model.Node) { p.Reveal(n.Function) },
		OnLeave: func() { p.cross(h) },
	})
	h.finder = stacks.NewFinder(p.host, h.Crumbs(), h.GoTo)
	h.bar = control.OnChrome(control.Pad(0, look.Gap, control.Row(h.finder.Content(), control.Sized(52, 0, title), h.finder.Content())))
	return h
}

func (h *half) preparer(b model.Reporter, s state.State, function string) func(context.Context) (flame.Prepared, error) {
	prepare, options := h.Preparer(), model.TreeOptions{Around: function, Inverted: h.callers, Widths: model.WidthsLarger, FoldChains: s.Flame.FoldChains}
	return func(ctx context.Context) (flame.Prepared, error) {
		tree, err := b.Tree(ctx, s.Query, options)
		if err != nil {
			return flame.Prepared{}, err
		}
		return prepare(ctx, tree)
	}
}

func (h *half) show(prepared flame.Prepared) {
	h.tree = prepared.Tree
	h.Show(prepared)
}

func (h *half) follow(s state.State, loading bool) {
	h.Follow(s)
	if h.tree == nil || loading {
		h.finder.Pause()
		return
	}
	h.finder.Follow(h.tree, s)
}

func (h *half) pause() {
	h.finder.Pause()
	h.Pause()
}

func (h *half) reset() {
	h.tree = nil
	h.finder.Pause()
	h.Reset()
}

// chose reports whether a function is that of the box that a click or a key has reached here.
func (h *half) chose(function string) bool {
	current := h.Current()
	return function != "" && current.Holds(function)
}

// figures leave out a caller's flat cost, which has no part in the middle's.
func (h *half) figures(n model.Node) []string {
	header, scale := h.tree.Header(), h.host.State().Scale
	lines := stacks.Figures(n, header, scale)
	if h.callers {
		lines = append(caption.CumFigures(n, header, scale), stacks.About(n)...)
	}
	if root := h.tree.Node(0); n.Depth > 0 && !header.Compared {
		tails := caption.Tails(caption.Name(root))
		share := units.Percent(units.Share(n.Cum, root.Cum)) + " of " + tails[len(tails)-1]
		lines = slices.Insert(lines, 1, share)
	}
	return lines
}
