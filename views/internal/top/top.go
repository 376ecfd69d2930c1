// Package top is the panel that lists every function with its flat and cumulative cost.
package top

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"proflens/internal/search"
	"proflens/internal/tabular"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/functions"
	"proflens/views/internal/panel"
	"proflens/views/internal/state"
)

// Panel is the top table.
type Panel struct {
	host    *panel.Host
	content fyne.CanvasObject
	summary *summary
	table   *functions.Table[model.TopRow]
	outline *outline
	body    *panel.Body
	loader  *panel.Loader
	// reveal is a function to scroll to once the report is there.
	reveal string
	paused bool
}

// New returns the panel.
func New(host *panel.Host) *Panel {
	p := &Panel{host: host, table: functions.New(host, functions.TopFrame)}
	p.table.MarkSorted("Flat")
	p.table.ShareOrder(host, "Flat", "Cum")
	p.table.OnArranged = p.showCount
	p.body = panel.NewBody(p.table.Grid)
	p.loader = host.NewLoader(model.TopPanel, p.body)
	p.outline, p.summary = newOutline(host, p.table), newSummary(host)
	p.content = control.Column(p.body, p.summary.content, p.body)
	p.summary.onResize = p.content.Refresh
	return p
}

// Content implements panel.Panel.
func (p *Panel) Content() fyne.CanvasObject { return p.content }

// Keyboard implements panel.Panel.
func (p *Panel) Keyboard() fyne.Focusable { return p.table.Grid }

// Pause implements panel.Panel.
func (p *Panel) Pause() {
	p.paused = true
	p.loader.Pause()
	p.summary.pause()
	p.outline.slot.Cancel()
}

// Unload implements panel.Panel.
func (p *Panel) Unload() {
	p.table.Clear()
	p.outline.clear()
	p.summary.clear()
}

// Update implements panel.Panel.
func (p *Panel) Update(s state.State) {
	p.paused = false
	p.table.Follow(s)
	reporter := p.host.Reporter()
	panel.Load(p.loader, s, func(ctx context.Context) (model.Top, error) { return reporter.Top(ctx, s.Query) }, func(report model.Top) {
		p.table.ScrollToTop()
		p.outline.show(s.Query, report)
		if len(report.Rows) == 0 {
			p.body.SayEmpty(report.Header)
		}
		if p.reveal != "" {
			p.Reveal(p.reveal)
		} else if isChargedToCallers(p.host.State(), report) {
			p.SelectFirst()
		}
		p.host.ActionsChanged()
		p.summary.load(p.host.State())
	})
	p.summary.follow(s)
	if !p.loader.Busy() { // the summary waits for the table, so that it never delays it
		p.summary.load(s)
	}
	p.showCount()
}

// isChargedToCallers reports whether the selected function has lost its row to Hide runtime or Only my code.
func isChargedToCallers(s state.State, report model.Top) bool {
	hides := (s.Query.HideRuntime || s.Query.OnlyMine) && !s.Compared && !s.Query.Granularity.IsGroup()
	return hides && s.Selected != "" && !slices.ContainsFunc(report.Rows, func(r model.TopRow) bool { return r.Function == s.Selected })
}

func (p *Panel) showCount() {
	s := p.host.State()
	switch {
	case p.paused || p.loader.Busy():
	case s.Compared:
		p.host.Status(p.outline.count() + " on the new side")
	default:
		p.host.Status(p.outline.count())
	}
}

// Reveal implements panel.Revealer.
func (p *Panel) Reveal(function string) {
	p.reveal = function
	if !p.loader.Busy() {
		p.reveal = ""
		if !search.Text(p.host.State().Search)(function) {
			p.host.SetSearch("") // it would hide the row
		}
		p.table.RevealFunction(function)
	}
}

// SelectFirst implements panel.Starter.
func (p *Panel) SelectFirst() { p.table.Step(1) }

// StepMatch implements panel.Stepper.
func (p *Panel) StepMatch(by int) { p.table.Step(by) }

// Actions implements panel.Actor.
func (p *Panel) Actions() []*fyne.MenuItem {
	return append([]*fyne.MenuItem{p.table.SortMenu(), fyne.NewMenuItemSeparator()}, p.summary.menuItems()...)
}

// Table implements panel.Tabler.
func (p *Panel) Table() tabular.Table { return p.table.Table() }
