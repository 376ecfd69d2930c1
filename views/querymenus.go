package views

import (
	"cmp"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"proflens/internal/describe"
	"proflens/model"
	"proflens/views/internal/panel"
	"proflens/views/internal/state"
)

// queryMenus makes the menus and forms that change the query or the scaling.
type queryMenus struct {
	w    *Workspace
	host *panel.Host
}

func (m *queryMenus) sampleTypeMenu() *fyne.Menu {
	menu, b := fyne.NewMenu(""), m.host.Contents()
	totals := describe.TypeTotals(b)
	for i, t := range b.SampleTypes {
		name := state.TypeName(i, b)
		menu.Items = append(menu.Items,
			panel.Choice(describe.TypeLabel(t, totals[i]), i == state.TypeIndex(m.host.State().Query, b), m.host.QueryAction(func(q *model.Query) { q.SampleType = name })))
	}
	return menu
}

func (m *queryMenus) granularityMenu() *fyne.Menu {
	return choices(m.host, func(q *model.Query) *model.Granularity { return &q.Granularity },
		option[model.Granularity]{model.Functions, "Functions"}, option[model.Granularity]{model.Packages, "Packages"},
		option[model.Granularity]{model.Modules, "Modules"}, option[model.Granularity]{model.Files, "Files"},
		option[model.Granularity]{model.Lines, "Lines"}, option[model.Granularity]{model.Addresses, "Addresses"})
}

type option[T any] struct {
	value T
	label string
}

// choices returns a menu that sets a field of the query. The first option is what the zero value means.
func choices[T ~string](host *panel.Host, field func(*model.Query) *T, options ...option[T]) *fyne.Menu {
	menu, q := fyne.NewMenu(""), host.State().Query
	for i, o := range options {
		chosen := *field(&q) == o.value || i == 0 && *field(&q) == ""
		menu.Items = append(menu.Items, panel.Choice(o.label, chosen, host.QueryAction(func(q *model.Query) { *field(q) = o.value })))
	}
	return menu
}

func (m *queryMenus) modeItems() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	compared, inUse := m.w.totals.sides.Header.Compared, cmp.Or(m.w.Request().Scaling, model.AutoScaling)
	for _, o := range []option[model.ScalingMode]{
		{model.AutoScaling, "Automatic: as measured, unless the runs differ in length"},
		{model.Absolute, "As measured: new minus base"},
		{model.Scaled, "Scaled, so that unchanged code is equal"},
		{model.Shares, "Shares of each total"},
		{model.PerSecond, "Per second"},
	} {
		item := panel.Choice(o.label, compared && inUse == o.value, func() { m.host.Change(func(r *model.Request) { r.Scaling = o.value }) })
		item.Disabled = !compared || !m.w.totals.allows(o.value)
		items = append(items, item)
	}
	return items
}

// scalingItems say how the sides are set against each other.
func (m *queryMenus) scalingItems() []*fyne.MenuItem {
	work := &fyne.MenuItem{Label: "Work", ChildMenu: m.workMenu(), Disabled: !m.host.State().Compared}
	return append(m.modeItems(), fyne.NewMenuItemSeparator(), work)
}

func (m *queryMenus) workMenu() *fyne.Menu {
	work := m.host.State().Query.Work
	stating := func(work model.Work) func() { return m.host.QueryAction(func(q *model.Query) { q.Work = work }) }
	return fyne.NewMenu("",
		panel.Choice("Not stated", !work.Stated(), stating(model.Work{})),
		panel.Choice("The same on both sides", work.Stated() && work.Base == work.New, stating(model.Work{Base: 1, New: 1})),
		panel.Choice("Requests or iterations in each run…", work.Base != work.New, m.askWork))
}

func (m *queryMenus) askWork() {
	base, next, _ := strings.Cut(strings.TrimPrefix(m.host.State().Query.Work.String(), "same"), ":")
	m.w.Ask("Work done in each run", "Compare", func() {
		q := m.host.State().Query
		if err := q.Work.Set(base + ":" + next); err != nil {
			m.w.Fail(fmt.Errorf("the work of each side must be a plain positive number, not %q and %q", base, next))
			return
		}
		m.w.Fail(nil)
		m.host.SetQuery(q)
	},
		Field{Label: "Base", Example: "1000", Text: &base},
		Field{Label: "New", Example: "1200", Hint: "Requests, iterations or any other unit: only the ratio counts", Text: &next})
}
