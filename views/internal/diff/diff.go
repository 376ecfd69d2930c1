// Package diff is the panel that gives a comparison's verdict, its findings, and every function on both sides.
package diff

import (
	"context"

	"fyne.io/fyne/v2"

	"proflens/internal/background"
	"proflens/internal/describe"
	"proflens/internal/tabular"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/functions"
	"proflens/views/internal/panel"
	"proflens/views/internal/state"
)

// Panel is the diff.
type Panel struct {
	host    *panel.Host
	verdict *verdict
	table   *functions.Table[model.DiffRow]
	content *fyne.Container
	body    *panel.Body
	loader  *panel.Loader
	compare *control.Button
	// explaining finds the changed lines once the verdict shows. explained is the State.Sources that it has begun for, or -1.
	explaining *background.Slot
	explained  int

	report model.Diff
	scale  describe.Scale
	paused bool
}

// New returns the panel. Until there is a comparison, it offers to begin one.
func New(host *panel.Host) *Panel {
	p := &Panel{host: host, verdict: newVerdict(host), table: functions.NewDiff(host)}
	p.table.ShareOrder(host, describe.DiffFlat.ChangeTitle(), describe.DiffCum.ChangeTitle())
	p.table.OnArranged = p.showCount
	p.verdict.onWorkStated = func() { panel.TakeFocus(p.table.Grid) } // the button is about to go
	p.content = control.Column(p.table.Grid, p.verdict.content, p.table.Grid)
	p.content.Layout = fitting{p.content.Layout, p.verdict}
	p.body = panel.NewBody(p.content)
	p.loader = host.NewLoader(model.DiffPanel, p.body)
	p.explaining, p.explained = host.NewSlot(), -1
	p.compare = control.NewButton(host, "Compare with…", "", host.App.Compare)
	p.compare.Kind = control.Outlined
	return p
}

// Content implements panel.Panel.
func (p *Panel) Content() fyne.CanvasObject { return p.body }

// Keyboard implements panel.Panel.
func (p *Panel) Keyboard() fyne.Focusable {
	if !p.host.State().Compared {
		return p.compare
	}
	return p.table.Grid
}

// Pause implements panel.Panel.
func (p *Panel) Pause() {
	p.paused = true
	p.loader.Pause()
	if p.explaining.Busy() {
		p.forgetEdits()
	}
}

// Unload implements panel.Panel.
func (p *Panel) Unload() {
	p.forgetEdits()
	p.report = model.Diff{}
	p.verdict.show(p.report)
	p.table.Clear()
}

// Update implements panel.Panel.
func (p *Panel) Update(s state.State) {
	p.paused = false
	if !s.Compared {
		p.loader.Forget()
		p.body.Say("Nothing to compare with yet",
			"Drop a second profile on the window. The open one is the base. Several runs on a side make the verdict surer.", p.compare)
		return
	}
	p.table.Follow(s)
	p.verdict.follow(s.Selected)
	diff := p.host.Reporter().Diff
	panel.Load(p.loader, s, func(ctx context.Context) (model.Diff, error) { return diff(ctx, s.Query) }, func(report model.Diff) {
		p.report = report
		p.verdict.show(report)
		p.content.Layout.Layout(p.content.Objects, p.content.Size())
		p.table.ScrollToTop()
		p.showTable()
		if len(report.Rows) == 0 {
			p.body.SayEmpty(report.Header)
		}
		p.host.ActionsChanged()
		p.forgetEdits()
		p.explain()
	})
	if p.loader.Busy() {
		p.forgetEdits()
	} else {
		p.explain()
	}
	if !p.loader.Busy() && s.Scale != p.scale {
		p.showTable()
	}
	p.showCount()
}

func (p *Panel) forgetEdits() {
	p.explaining.Cancel()
	p.explained = -1
}

// explain looks for the changed lines of the report in sight, and again whenever the places of source change.
func (p *Panel) explain() {
	s, reporter, report := p.host.State(), p.host.Reporter(), p.report
	if p.explained == s.Sources || len(report.Verdict.Findings) == 0 || p.body.Covered() {
		return
	}
	p.explained = s.Sources
	background.Run(p.explaining, func(ctx context.Context) ([]model.Finding, error) {
		return reporter.ChangedLines(ctx, s.Query, report)
	}, func(findings []model.Finding, err error) {
		if err != nil {
			p.host.Status("The changed lines were not found: " + err.Error())
			return
		}
		p.verdict.explain(findings)
		p.content.Layout.Layout(p.content.Objects, p.content.Size())
		p.host.ActionsChanged()
	})
}

func (p *Panel) showTable() {
	s := p.host.State()
	p.scale = s.Scale
	p.table.Show(functions.DiffColumns(s, p.report), p.report.Rows)
}

func (p *Panel) showCount() {
	if s := p.host.State(); !p.paused && !p.loader.Busy() && s.Compared {
		p.host.Status(p.table.Count(s.Query))
	}
}

// SelectFirst implements panel.Starter.
func (p *Panel) SelectFirst() {
	for _, f := range p.report.Verdict.Breakdown {
		if f.Function != "" {
			p.host.Select(f.Function)
			return
		}
	}
	p.table.Step(1)
}

// StepMatch implements panel.Stepper.
func (p *Panel) StepMatch(by int) { p.table.Step(by) }

// Actions implements panel.Actor.
func (p *Panel) Actions() []*fyne.MenuItem {
	if !p.host.State().Compared {
		return nil
	}
	items := append([]*fyne.MenuItem{p.table.SortMenu()}, p.verdict.copyMenu().Items...)
	if lines := p.verdict.edits.items(); len(lines) > 0 {
		items = append(items, &fyne.MenuItem{Label: "Changed lines", ChildMenu: fyne.NewMenu("", lines...)})
	}
	return items
}

// Table implements panel.Tabler.
func (p *Panel) Table() tabular.Table { return p.table.Table() }
