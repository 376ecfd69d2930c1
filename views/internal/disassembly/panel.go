// Package disassembly is the panel that puts the selected function's cost on its machine instructions.
package disassembly

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"proflens/internal/describe"
	"proflens/internal/tabular"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/state"
)

// Panel is the disassembly.
type Panel struct {
	host    *panel.Host
	content fyne.CanvasObject
	body    *panel.Body
	loader  *panel.Loader
	table   *table

	toolbar, sides               *fyne.Container
	title                        *control.Label
	base, next, source, hotspots *control.Button

	// asked and sources are what the report was last asked for with, besides the view.
	asked   string
	sources int

	report model.Disassembly
	rows   []describe.CodeRow
	// trail has the places from which jumps and calls were followed, and wanted is the one to go to once it is loaded.
	trail  []place
	wanted place
}

// New returns the panel.
func New(host *panel.Host) *Panel {
	p := &Panel{host: host, title: control.NewElasticLabel(look.Plain)}
	p.table = newTable(p)
	button := func(text, tip string, tapped func()) *control.Button {
		b := control.NewButton(host, text, tip, func() {
			tapped()
			panel.TakeFocus(p.table.Grid)
		})
		b.Kind = control.Outlined
		return b
	}
	p.base = button("Base", "Show the base side (B)", func() { p.showBase(true) })
	p.next = button("New", "Show the new side (B)", func() { p.showBase(false) })
	p.source = button("Source lines", "Show source lines and inlined calls between the instructions", p.toggleSource)
	p.hotspots = button("Hottest", "Go to the instruction that costs most by itself, and then to the next (H)", p.goToHottest)
	p.sides = control.Row(nil, p.base, p.next)
	p.toolbar = control.Row(p.title, p.title, p.sides, p.source, p.hotspots)
	p.body = panel.NewBody(p.table.Grid)
	// The toolbar stays in reach, since one side may lack what the other has.
	p.content = control.Column(p.body, control.Toolbar(p.toolbar, p.toolbar), p.body)
	p.loader = host.NewLoader(model.DisassemblyPanel, p.body)
	return p
}

// Content implements panel.Panel.
func (p *Panel) Content() fyne.CanvasObject { return p.content }

// Keyboard implements panel.Panel.
func (p *Panel) Keyboard() fyne.Focusable { return p.table.Grid }

// Pause implements panel.Panel.
func (p *Panel) Pause() { p.loader.Pause() }

// Unload implements panel.Panel.
func (p *Panel) Unload() {
	p.table.Clear()
	p.report, p.rows, p.trail, p.wanted = model.Disassembly{}, nil, nil, place{}
}

// Update implements panel.Panel.
func (p *Panel) Update(s state.State) {
	if s.Selected != p.asked || s.Sources != p.sources {
		p.asked, p.sources = s.Selected, s.Sources
		p.loader.Forget()
	}
	if s.Selected == "" {
		p.setRows(laidOut{})
		p.body.SayUnselected("the cost of its instructions")
	} else {
		reporter := p.host.Reporter()
		panel.Load(p.loader, s, func(ctx context.Context) (laidOut, error) {
			d, err := reporter.Disassemble(ctx, s.Query, s.Selected, s.Disassembly)
			return laidOut{d, describe.CodeRows(d, !s.Disassembly.HideSource)}, err
		}, p.show)
	}
	p.table.setSearch(s.Search)
	p.refreshFrame()
}

// laidOut is a report with its rows, of which there may be too many to make on the UI thread.
type laidOut struct {
	report model.Disassembly
	rows   []describe.CodeRow
}

func (p *Panel) show(l laidOut) {
	before, d := p.here(), l.report
	p.setRows(l)
	switch {
	case len(d.Routines) > 0:
		if !p.goTo(p.wanted) && !p.goTo(before) {
			p.goToHottest()
		}
	case len(d.Omissions) > 0:
		var reasons []string
		for _, o := range d.Omissions {
			reasons = append(reasons, describe.Omission(o)+".")
		}
		p.body.Say(d.Function+" cannot be disassembled", strings.Join(append(reasons, advice(d)), " "))
	case p.host.State().Compared:
		p.body.Say("No samples", d.Function+" has no cost on this side, under this sample type and these filters.")
	default:
		p.body.Say("No samples", d.Function+" has no cost under this sample type and these filters.")
	}
	p.wanted = place{}
	p.refreshFrame()
	p.host.ActionsChanged()
}

func advice(d model.Disassembly) string {
	if d.Omissions[0].Binary == "" {
		return ""
	}
	return "If you have the binary that ran, drop it on the window."
}

func (p *Panel) setRows(l laidOut) {
	p.report, p.rows = l.report, l.rows
	p.table.show()
}

func (p *Panel) refreshFrame() {
	s, d := p.host.State(), p.report
	control.Reveal(p.toolbar, p.sides, s.Compared)
	p.base.SetOn(p.showsBase())
	p.next.SetOn(!p.showsBase())
	p.source.SetOn(!p.host.State().Disassembly.HideSource)
	p.source.SetOff(p.body.Covered())
	p.hotspots.SetOff(p.body.Covered())
	if p.loader.Busy() || p.body.Covered() {
		p.title.SetText(s.Selected)
		return
	}
	p.title.SetText(d.Function + " · " + units.Format(d.Flat, d.Type.Unit) + " flat · " + units.Format(d.Cum, d.Type.Unit) + " cum")
	p.host.Status(strings.TrimSuffix(units.Counted(int64(describe.CountInstructions(d)), "instruction")+" · "+describe.Unverified(d), " · "))
}

func (p *Panel) showsBase() bool { return p.host.State().Disassembly.Side == model.BaseSide }

func (p *Panel) showBase(base bool) {
	if !p.host.State().Compared || base == p.showsBase() {
		return
	}
	p.table.SetCursor("") // addresses mean nothing on the other side
	side := model.NewSide
	if base {
		side = model.BaseSide
	}
	p.host.Change(func(r *model.Request) { r.Disassembly.Side = side })
}

func (p *Panel) toggleSource() {
	p.host.Change(func(r *model.Request) { r.Disassembly.HideSource = !r.Disassembly.HideSource })
}

// Actions implements panel.Actor.
func (p *Panel) Actions() []*fyne.MenuItem {
	covered, compared := p.body.Covered(), p.host.State().Compared
	return []*fyne.MenuItem{
		{Label: panel.Keyed("Go to the hottest instruction", 'h'), Disabled: covered, Action: p.goToHottest},
		{Label: "Follow the jump or call (Enter)", Disabled: covered, Action: p.followCurrent},
		{Label: "Go back to the jump or call (Backspace)", Action: p.goBack},
		{Label: "Open this line in the editor", Disabled: covered, Action: p.editCurrent},
		{Label: "Show source lines", Checked: !p.host.State().Disassembly.HideSource, Disabled: covered, Action: p.toggleSource},
		{Label: panel.Keyed("Show the base side", 'b'), Checked: p.showsBase(), Disabled: !compared, Action: func() { p.showBase(!p.showsBase()) }},
	}
}

// Table implements panel.Tabler.
func (p *Panel) Table() tabular.Table { return describe.CodeRecords(p.report) }
