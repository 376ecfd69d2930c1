// Package sandwich is the panel that merges all of a function's callers above it, and all its callees below.
package sandwich

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"proflens/internal/caption"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/flame"
	"proflens/views/internal/flame/paint"
	"proflens/views/internal/panel"
	"proflens/views/internal/state"
)

// Panel is the sandwich.
type Panel struct {
	host             *panel.Host
	body             *panel.Body
	loader           *panel.Loader
	graphs           *fyne.Container
	callers, callees *half
	// active is the half that keys and searches move in.
	active *half

	// middle is the function between the halves. A click on a box selects another, and leaves this one in place.
	middle string
	// noted is what the panel last put into the request as its middle. Any other comes from the history or a saved view.
	noted string
	// away is set while the panel is out of sight.
	away bool
	// folded says whether the trees were asked for with their chains folded.
	folded bool
}

// New returns the panel.
func New(host *panel.Host) *Panel {
	p := &Panel{host: host}
	p.callers, p.callees = newHalf(p, true), newHalf(p, false)
	p.active = p.callers
	p.graphs = container.New(meeting{p}, p.callers.Content(), p.callees.Content())
	switches := flame.NewSwitches(p.callers.Surface, p.callees.Surface)
	bar := control.Toolbar(switches.Legend, switches.Fold, switches.Colors, switches.Legend)
	p.body = panel.NewBody(control.Column(p.graphs, bar, p.callers.bar, control.Rule(), p.graphs, control.Rule(), p.callees.bar))
	p.loader = host.NewLoader(model.SandwichPanel, p.body)
	return p
}

// Content implements panel.Panel.
func (p *Panel) Content() fyne.CanvasObject { return p.body }

// Keyboard implements panel.Panel.
func (p *Panel) Keyboard() fyne.Focusable { return p.active.Keyboard() }

// Pause implements panel.Panel.
func (p *Panel) Pause() {
	p.away = true
	p.loader.Pause()
	p.callers.pause()
	p.callees.pause()
}

// Unload implements panel.Panel.
func (p *Panel) Unload() {
	for _, h := range []*half{p.callers, p.callees} {
		h.tree = nil
		h.Unload()
	}
}

// Update implements panel.Panel.
func (p *Panel) Update(s state.State) {
	switch {
	case s.Sandwich.Middle != p.noted:
		p.setMiddle(s.Subject())
	case p.away || !p.callers.chose(s.Selected) && !p.callees.chose(s.Selected):
		p.setMiddle(s.Selected)
	}
	p.away, p.noted = false, ""
	if p.middle != s.Selected {
		p.noted = p.middle
	}
	p.host.Amend(func(r *model.Request) { r.Sandwich.Middle = p.noted })
	if p.middle == "" {
		p.body.SayUnselected("its callers and callees")
		return
	}
	if s.Flame.FoldChains != p.folded { // the loader watches only this panel's own options
		p.folded = s.Flame.FoldChains
		p.loader.Forget()
	}
	reporter, middle := p.host.Reporter(), p.middle
	callers, callees := p.callers.preparer(reporter, s, middle), p.callees.preparer(reporter, s, middle)
	panel.Load(p.loader, s, func(ctx context.Context) (both [2]flame.Prepared, err error) {
		both[0], err = callers(ctx)
		if err != nil {
			return both, err
		}
		both[1], err = callees(ctx)
		return both, err
	}, p.show)
	p.follow(s)
}

func (p *Panel) setMiddle(function string) {
	if function != p.middle {
		p.middle = function
		p.loader.Forget()
		p.callers.reset()
		p.callees.reset()
	}
}

func (p *Panel) show(both [2]flame.Prepared) {
	p.callers.show(both[0])
	p.callees.show(both[1])
	p.graphs.Layout.Layout(p.graphs.Objects, p.graphs.Size())
	if root := p.callees.tree.Node(0); root.Cost == (model.Cost{}) && !root.HasChildren {
		p.body.Say("No samples", p.middle+" has no cost under this sample type and these filters.")
	}
	p.follow(p.host.State())
}

func (p *Panel) follow(s state.State) {
	for _, h := range []*half{p.callers, p.callees} {
		h.follow(s, p.loader.Busy())
		if h.Current().Depth > 0 && h.chose(s.Selected) {
			p.active = h
		}
	}
	if tree := p.callees.tree; tree != nil && !p.loader.Busy() {
		p.host.Status(caption.Brief(tree.Node(0).Cost, tree.Header()))
	}
}

// Reveal implements panel.Revealer.
func (p *Panel) Reveal(function string) {
	p.setMiddle(function)
	p.host.Select(function)
	p.Update(p.host.State())
}

func (p *Panel) other(h *half) *half {
	if h == p.callers {
		return p.callees
	}
	return p.callers
}

// cross gives the keys to the other half, when they lead past the middle.
func (p *Panel) cross(from *half) {
	p.active = p.other(from)
	p.active.Enter()
}

// StepMatch implements panel.Stepper.
func (p *Panel) StepMatch(by int) {
	if p.active.finder.Fruitless() {
		p.active = p.other(p.active)
	}
	p.active.finder.Step(by)
}

// Actions implements panel.Actor.
func (p *Panel) Actions() []*fyne.MenuItem {
	centre := &fyne.MenuItem{Label: "Put the selected function in the middle (Enter)", Disabled: p.middle == ""}
	centre.Action = func() { p.Reveal(p.host.State().Selected) }
	return append([]*fyne.MenuItem{centre}, p.active.Actions()...)
}

// meeting lays the halves out. Both have the function as their root, and the callees' root covers the callers'.
type meeting struct{ p *Panel }

func (meeting) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(240, 7*paint.RowHeight) }

// Layout gives each half an equal share, and to one what the other does not need.
func (m meeting) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	needs := func(h *half) float32 { return float32(max(h.Depth(), 0)+1) * paint.RowHeight }
	room := size.Height - paint.RowHeight
	above := max(min(needs(m.p.callers), room-needs(m.p.callees)), min(needs(m.p.callers), room/2))
	if spare := room - needs(m.p.callers) - needs(m.p.callees); spare > 0 {
		above = max(above, min(room/2, above+spare))
	}
	above = float32(int(above))
	objects[0].Resize(fyne.NewSize(size.Width, above+paint.RowHeight))
	objects[1].Move(fyne.NewPos(0, above))
	objects[1].Resize(fyne.NewSize(size.Width, size.Height-above))
}
