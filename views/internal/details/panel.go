// Package details is the pane that tells of the selected function, beside any panel.
package details

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"proflens/internal/describe"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/details/listing"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/state"
)

// narrowMargin is wide enough for most functions to show whole.
const narrowMargin = 20

// Panel shows a function's figures, its callers, callees and tags, and its source.
type Panel struct {
	host         *panel.Host
	body         *panel.Body
	loader       *panel.Loader
	heading      *heading
	links        *links
	source       *sourcePane
	split, lower *fyne.Container

	// asked is the function last asked for, and shown the last answer.
	asked   string
	shown   model.Details
	scale   describe.Scale
	sources int
	// besideSource is set while the source has a panel of its own.
	besideSource bool
}

// New returns the pane.
func New(host *panel.Host) *Panel {
	p := &Panel{host: host, heading: newHeading(host), links: newLinks(host)}
	widen := control.NewIconButton(host, theme.ViewFullScreenIcon(), "Give the source a whole panel (L)", func() { host.Jump(model.SourcePanel, p.asked) })
	p.source = newSourcePane(host, narrowMargin, widen)
	p.lower = control.Column(p.source.content, control.Rule(), p.source.content)
	p.split = container.New(sharing{p.links}, p.links.grid, p.lower)
	p.links.grid.OnArranged = p.arrange
	p.body = panel.NewBody(control.Column(p.split, p.heading, control.Rule(), p.split))
	p.loader = host.NewLoader(model.DetailsPanel, p.body)
	return p
}

// Content implements panel.Panel.
func (p *Panel) Content() fyne.CanvasObject { return p.body }

// Keyboard implements panel.Panel.
func (p *Panel) Keyboard() fyne.Focusable { return p.links.grid }

// Pause implements panel.Panel.
func (p *Panel) Pause() { p.source.pause(p.loader) }

// Unload implements panel.Panel.
func (p *Panel) Unload() {
	p.shown, p.heading.details, p.links.details, p.links.endings = model.Details{}, model.Details{}, model.Details{}, nil
	p.links.grid.Clear()
	p.source.clear()
}

// Update implements panel.Panel.
func (p *Panel) Update(s state.State) {
	if beside := s.Panel == model.SourcePanel; s.Selected != p.asked || s.Sources != p.sources || beside != p.besideSource {
		p.asked, p.sources, p.besideSource = s.Selected, s.Sources, beside
		p.loader.Forget()
	}
	if s.Selected == "" {
		p.body.SayUnselected("its callers, callees, threads and source")
		return
	}
	reporter := p.host.Reporter()
	panel.Load(p.loader, s, func(ctx context.Context) (model.Details, error) { return reporter.Details(ctx, s.Query, s.Selected) }, p.show)
	if s.Scale != p.scale && p.shown.Found {
		p.showFigures()
	}
}

func (p *Panel) show(d model.Details) {
	if d.Function != p.shown.Function {
		p.links.reset()
	}
	p.shown = d
	if sayEmpty(p.body, d) {
		return
	}
	p.showFigures()
	listed := listing.HasLines(d.Lines) && !p.besideSource
	if listed {
		p.source.show(d, p.host.State().Query)
	} else {
		p.source.clear()
	}
	control.Reveal(p.split, p.lower, listed)
}

// sayEmpty explains details that have no figures, and reports whether these are such.
func sayEmpty(body *panel.Body, d model.Details) bool {
	switch {
	case !d.Found:
		body.Say("Not in this view", d.Function+" is not a name in this view of the profile.")
	case d.Cost == model.Cost{} && len(d.Callers)+len(d.Callees) == 0:
		body.Say("No samples", d.Function+" has no cost under this sample type and these filters.")
	default:
		return false
	}
	return true
}

func (p *Panel) showFigures() {
	p.scale = p.host.State().Scale
	p.heading.show(p.shown, p.scale)
	p.links.show(p.shown, p.scale)
}

func (p *Panel) arrange() { p.split.Layout.Layout(p.split.Objects, p.split.Size()) }

// sharing gives the links the height that they need, up to a little over half, and the source the rest.
type sharing struct{ links *links }

func (sharing) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(240, 160) }

func (s sharing) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	above, below := objects[0], objects[1]
	height := size.Height
	if below.Visible() {
		rows := min(len(s.links.grid.Rows()), int((size.Height*0.6-grid.HeaderHeight)/look.RowHeight))
		height = grid.HeaderHeight + float32(rows)*look.RowHeight + 4
	}
	above.Resize(fyne.NewSize(size.Width, height))
	below.Move(fyne.NewPos(0, height))
	below.Resize(fyne.NewSize(size.Width, size.Height-height))
}
