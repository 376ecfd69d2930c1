// Package details is the pane that tells of the selected function, beside any panel.
package details

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"proflens/internal/describe"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// Panel shows a function's figures, its callers, callees and tags, and its source.
type Panel struct {
	host    *panel.Host
	body    *panel.Body
	loader  *panel.Loader
	heading *heading
	links   *links
	source  *sourcePane
	split   *fyne.Container

	// asked is the function last asked for, and shown the last answer.
	asked   string
	shown   model.Details
	scale   describe.Scale
	sources int
}

// New returns the pane.
func New(host *panel.Host) *Panel {
	p := &Panel{host: host, heading: newHeading(host), links: newLinks(host), source: newSourcePane(host)}
	p.split = container.New(sharing{p.links}, p.links.grid, p.source.content)
	p.links.grid.OnArranged = p.arrange
	p.body = panel.NewBody(control.Column(p.split, p.heading, control.Rule(), p.split))
	p.loader = host.NewLoader(p.body)
	return p
}

// Content implements panel.Panel.
func (p *Panel) Content() fyne.CanvasObject { return p.body }

// Keyboard implements panel.Panel.
func (p *Panel) Keyboard() fyne.Focusable { return p.links.grid }

// Pause implements panel.Panel.
func (p *Panel) Pause() {
	p.loader.Pause()
	if p.source.slot.Busy() {
		p.source.slot.Cancel()
		p.loader.Forget()
	}
}

// Update implements panel.Panel.
func (p *Panel) Update(s panel.State) {
	if s.Selected != p.asked || s.Sources != p.sources {
		p.asked, p.sources = s.Selected, s.Sources
		p.loader.Forget()
	}
	if s.Selected == "" {
		p.body.Say("No function selected", "Click a row or a box to see its callers, callees, threads and source.")
		return
	}
	backend := p.host.Backend()
	panel.Load(p.loader, s, func(ctx context.Context) (model.Details, error) { return backend.Details(ctx, s.Query, s.Selected) }, p.show)
	if s.Scale != p.scale && p.shown.Found {
		p.showFigures()
	}
}

func (p *Panel) show(d model.Details) {
	if d.Function != p.shown.Function {
		p.links.reset()
	}
	p.shown = d
	switch {
	case !d.Found:
		p.body.Say("Not in this view", p.asked+" is not a name in this view of the profile.")
	case d.Cost == model.Cost{} && len(d.Callers)+len(d.Callees) == 0:
		p.body.Say("No samples", p.asked+" has no cost under this sample type and these filters.")
	default:
		p.showFigures()
		control.Reveal(p.split, p.source.content, p.source.show(d))
	}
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
