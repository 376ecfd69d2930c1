package details

import (
	"context"

	"fyne.io/fyne/v2"

	"proflens/internal/caption"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/details/listing"
	"proflens/views/internal/panel"
	"proflens/views/internal/state"
)

// wideMargin shows most files whole, and still colours a huge one at once.
const wideMargin = 400

// SourcePanel gives the whole room of a panel to the selected function's source.
type SourcePanel struct {
	host   *panel.Host
	body   *panel.Body
	loader *panel.Loader
	pane   *sourcePane

	asked   string
	sources int
}

// NewSource returns the panel.
func NewSource(host *panel.Host) *SourcePanel {
	p := &SourcePanel{host: host}
	hottest := control.NewButton(host, "Hottest", "Go to the costliest line (H). F3 goes to the next line with a cost", func() { p.pane.code.goToHottest() })
	hottest.Kind = control.Outlined
	p.pane = newSourcePane(host, wideMargin, hottest)
	p.pane.pick.Text, p.pane.pick.Kind = "Pick folder…", control.Outlined
	p.pane.download.Text, p.pane.download.Kind = "Download", control.Outlined
	p.pane.revise.Text, p.pane.revise.Kind = "Revision…", control.Outlined
	p.pane.edit.Text, p.pane.edit.Kind = "Open in editor", control.Outlined
	p.body = panel.NewBody(p.pane.content)
	p.loader = host.NewLoader(model.SourcePanel, p.body)
	return p
}

// Content implements panel.Panel.
func (p *SourcePanel) Content() fyne.CanvasObject { return p.body }

// Keyboard implements panel.Panel.
func (p *SourcePanel) Keyboard() fyne.Focusable { return p.pane.code }

// Pause implements panel.Panel.
func (p *SourcePanel) Pause() { p.pane.pause(p.loader) }

// Unload implements panel.Panel.
func (p *SourcePanel) Unload() { p.pane.clear() }

// Update implements panel.Panel.
func (p *SourcePanel) Update(s state.State) {
	if s.Selected != p.asked || s.Sources != p.sources {
		p.asked, p.sources = s.Selected, s.Sources
		p.loader.Forget()
	}
	if s.Selected == "" {
		p.pane.clear()
		p.body.SayUnselected("the cost of its lines")
		return
	}
	reporter := p.host.Reporter()
	panel.Load(p.loader, s, func(ctx context.Context) (model.Details, error) { return reporter.Details(ctx, s.Query, s.Selected) }, func(d model.Details) {
		switch {
		case sayEmpty(p.body, d):
			p.pane.clear()
		case !listing.HasLines(d.Lines) && s.Query.Granularity.IsGroup():
			p.pane.clear()
			p.body.Say("Select a function", "Source is listed by function, and the rows are now "+string(s.Query.Granularity)+". Change that in the toolbar.")
		case !listing.HasLines(d.Lines):
			p.pane.clear()
			p.body.Say("No line numbers", "The profile records none for "+d.Function+". For compiled code, drop the binary with its debug information on the window.")
		default:
			p.pane.show(d, s.Query)
			p.showFigures()
		}
	})
	p.pane.code.setSearch(s.Search)
	p.pane.code.Refresh() // for a new scale
	p.showFigures()
}

func (p *SourcePanel) showFigures() {
	if d := p.pane.details; !p.loader.Busy() && !p.body.Covered() {
		labels := caption.Labels(d.Function)
		p.host.Status(labels[max(0, len(labels)-2)] + ": " + caption.Brief(d.Cost, d.Header))
	}
}

// Reveal implements panel.Revealer. The panel follows the selection anyway.
func (*SourcePanel) Reveal(string) {}

// StepMatch implements panel.Stepper. Without a search it steps through the lines that have a cost.
func (p *SourcePanel) StepMatch(by int) { p.pane.code.step(by) }

// Actions implements panel.Actor.
func (p *SourcePanel) Actions() []*fyne.MenuItem {
	items := []*fyne.MenuItem{
		fyne.NewMenuItem("Go to the costliest line (H)", p.pane.code.goToHottest),
		fyne.NewMenuItem("Open this line in the editor (Enter)", p.pane.editLine),
		{Label: "File", ChildMenu: p.pane.fileMenu()},
	}
	for _, item := range items {
		item.Disabled = p.body.Covered()
	}
	if module := p.pane.missingModule(); module != "" {
		items = append(items, panel.Choice("Download "+module, false, func() { p.host.App.DownloadModule(module) }))
	}
	return append(items, fyne.NewMenuItem("Pick a folder of source…", p.host.App.PickSourceFolder))
}
