// Package flame is the flame graph: a Surface that any panel can hold, and the panel of that name.
package flame

import (
	"context"
	"image"

	"fyne.io/fyne/v2"

	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/flame/paint"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/stacks"
	"proflens/views/internal/state"
)

// Panel shows the call tree as a flame graph, with its root at the top.
type Panel struct {
	*Surface
	content fyne.CanvasObject
	body    *panel.Body
	bar     *toolbar
	minimap *minimap
	finder  *stacks.Finder
	loader  *panel.Loader
}

// New returns the panel.
func New(host *panel.Host) *Panel {
	p := &Panel{}
	p.Surface = NewSurface(host, Options{OnFail: func(err error) { p.body.Fail(err) }, OnMove: p.followGraph})
	p.minimap = newMinimap(p.graph)
	p.finder = stacks.NewFinder(host, p.crumbs, p.GoTo)
	p.finder.OnOtherSide = p.widenFor
	switches := NewSwitches(p.Surface)
	p.bar = newToolbar(p)
	p.graph.onRune = p.typedRune

	p.body = panel.NewBody(control.Column(p.graph,
		p.minimap, control.Rule(), control.OnChrome(control.Pad(0, look.Gap, p.finder.Content())), control.Rule(), p.graph, control.Rule(), switches.Legend))
	p.loader = host.NewLoader(model.FlamePanel, p.body)
	p.content = control.Column(p.body, p.bar.content, p.body)
	return p
}

// Content implements panel.Panel.
func (p *Panel) Content() fyne.CanvasObject { return p.content }

// Pause implements panel.Panel.
func (p *Panel) Pause() {
	p.loader.Pause()
	p.finder.Pause()
	p.Surface.Pause()
}

// Unload implements panel.Panel.
func (p *Panel) Unload() {
	p.Surface.Unload()
	p.minimap.image = nil
}

// Update implements panel.Panel.
func (p *Panel) Update(s state.State) {
	p.bar.update(s)
	reporter, options, prepare := p.host.Reporter(), s.Flame.Tree(), p.Preparer()
	panel.Load(p.loader, s, func(ctx context.Context) (Prepared, error) {
		tree, err := reporter.Tree(ctx, s.Query, options)
		if err != nil {
			return Prepared{}, err
		}
		return prepare(ctx, tree)
	}, p.show)
	p.follow(s)
}

func (p *Panel) show(prepared Prepared) {
	p.Show(prepared)
	if h := p.tree.Header(); h.Kept == 0 && h.Base.Kept == 0 {
		p.body.SayEmpty(h)
	}
	p.follow(p.host.State())
}

// follow brings the marks and the search in step with the state.
func (p *Panel) follow(s state.State) {
	searched := s.Search != p.search
	p.Follow(s)
	if searched {
		p.minimap.Refresh()
	}
	if p.tree == nil || p.loader.Busy() {
		p.finder.Pause()
		return
	}
	p.finder.Follow(p.tree, s)
}

func (p *Panel) followGraph() {
	p.minimap.follow()
	p.bar.reset.SetOff(p.graph.goal == paint.Whole)
}

func (p *Panel) typedRune(r rune) {
	if r == 'i' {
		p.invert()
	} else {
		p.Surface.typedRune(r)
	}
}

// Reveal implements panel.Revealer.
func (p *Panel) Reveal(function string) { p.finder.Reveal(function) }

// StepMatch implements panel.Stepper.
func (p *Panel) StepMatch(by int) { p.finder.Step(by) }

// widenFor shows a function that only the other side of a comparison has.
func (p *Panel) widenFor(function string) {
	if p.host.State().Flame.Tree().Widths != model.WidthsLarger {
		p.setWidths(model.WidthsLarger)
		p.finder.Reveal(function)
	}
}

// Picture implements panel.Grapher.
func (p *Panel) Picture() image.Image {
	if p.body.Covered() {
		return nil
	}
	return p.Surface.Picture()
}
