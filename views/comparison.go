package views

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"proflens/internal/describe"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// comparison is the strip that says which side is which.
type comparison struct {
	w             *Workspace
	content       fyne.CanvasObject
	base, next    *control.Label
	work, scaling *control.Button
}

func newComparison(w *Workspace) *comparison {
	c := &comparison{w: w, base: control.NewElasticLabel(look.Plain), next: control.NewElasticLabel(look.Plain)}
	side := func(name string, text *control.Label) fyne.CanvasObject {
		title := control.NewLabel(name, look.Plain)
		title.Bold = true
		return control.Row(text, title, text)
	}
	c.scaling = control.NewMenuButton(w.host, "", "",
		func() *fyne.Menu { return fyne.NewMenu("", w.modeItems()...) })
	c.work = control.NewMenuButton(w.host, "", "If you know how much work each side did, the total is tested too", w.workMenu)
	both := container.NewGridWithColumns(2, side("Base", c.base), side("New", c.next))
	row := control.Row(both, both, c.work, c.scaling,
		control.NewButton(w.host, "Swap", "Make the new side the base", w.options.Swap),
		control.NewButton(w.host, "Close", "End the comparison, and keep the base", w.options.CloseComparison))
	c.content = control.Column(nil, control.Rule(), control.OnChrome(control.Pad(3, look.Gap, control.Pad(0, 4, row))), control.Rule())
	c.content.Hide()
	return c
}

func (c *comparison) update(s panel.State) {
	control.Reveal(c.w.desk, c.content, s.Compared)
	if !s.Compared {
		return
	}
	b := c.w.host.Backend()
	c.base.SetText(c.describeSide(b.Base, c.w.sides.Header.Base.Total))
	c.next.SetText(c.describeSide(b.New, c.w.sides.Header.Total))
	c.work.SetText("Work: " + cmp.Or(s.Query.Work.String(), "not stated"))
	c.scaling.SetText(s.Scale.Label())
	c.scaling.Tip = cmp.Or(s.Scale.Sentence(), "Changes are new minus base")
}

func (c *comparison) describeSide(runs []model.Info, total int64) string {
	text, h := describe.Runs(runs), c.w.sides.Header
	if !h.Compared {
		return text
	}
	text += " · " + units.Format(total, h.Type.Unit)
	if d := describe.Duration(runs); d > 0 && !c.w.sides.Scaling.Snapshot {
		text += " · recorded for " + units.Format(d.Nanoseconds(), "nanoseconds")
	}
	return text
}

// swapped reports whether one back end has the other's sides the other way round.
func swapped(old, next Backend) bool {
	same := func(a, b []model.Info) bool {
		return slices.EqualFunc(a, b, func(x, y model.Info) bool { return x.Name == y.Name && x.Path == y.Path && x.Time.Equal(y.Time) })
	}
	return same(old.Base, next.New) && same(old.New, next.Base) && !same(old.Base, old.New)
}

// sidesOf gets the totals under a query, and what a comparison's scale is made from.
func sidesOf(ctx context.Context, b Backend, q model.Query) (describe.Sides, error) {
	sides := describe.Sides{Base: b.Base, New: b.New}
	var err error
	sides.Header, err = b.Header(ctx, q)
	if err == nil && isComparison(b) {
		sides.Scaling, err = b.Scaling(ctx, q)
	}
	return sides, err
}

// Scaling returns how the user has chosen to see the sides of a comparison, as proflens-cli takes it after --scaling.
func (w *Workspace) Scaling() string { return string(w.scalingInEffect()) }

// scalingInEffect is the user's choice, or Auto while the sides do not allow that.
func (w *Workspace) scalingInEffect() describe.Mode {
	if _, err := w.sides.Scale(w.scaling); err != nil {
		return describe.Auto
	}
	return w.scaling
}

func (w *Workspace) setScaling(mode describe.Mode) {
	w.scaling = mode
	scale, _ := w.sides.Scale(mode) // the strip names the scale that stands in
	w.host.SetScale(scale)
	w.comparison.update(w.host.State())
	w.RefreshMenus()
}

func (w *Workspace) modeItems() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, o := range []option[describe.Mode]{
		{describe.Auto, "Automatic: as measured, unless the runs differ in length"},
		{describe.Absolute, "As measured: new minus base"},
		{describe.Scaled, "Scaled, so that unchanged code is equal"},
		{describe.Shares, "Shares of each total"},
		{describe.PerSecond, "Per second"},
	} {
		_, err := w.sides.Scale(o.value)
		item := panel.Choice(o.label, w.sides.Header.Compared && w.scalingInEffect() == o.value, func() { w.setScaling(o.value) })
		item.Disabled = err != nil || !w.sides.Header.Compared
		items = append(items, item)
	}
	return items
}

// scalingItems are the strip's two menus, for the menu bar.
func (w *Workspace) scalingItems() []*fyne.MenuItem {
	work := &fyne.MenuItem{Label: "Work", ChildMenu: w.workMenu(), Disabled: !w.host.State().Compared}
	return append(w.modeItems(), fyne.NewMenuItemSeparator(), work)
}

func (w *Workspace) workMenu() *fyne.Menu {
	work := w.Query().Work
	state := func(work model.Work) func() { return w.edit(func(q *model.Query) { q.Work = work }) }
	return fyne.NewMenu("",
		panel.Choice("Not stated", !work.Stated(), state(model.Work{})),
		panel.Choice("The same on both sides", work.Stated() && work.Base == work.New, state(model.Work{Base: 1, New: 1})),
		panel.Choice("So many units on each side…", work.Base != work.New, w.askWork))
}

func (w *Workspace) askWork() {
	base, next, _ := strings.Cut(strings.TrimPrefix(w.Query().Work.String(), "same"), ":")
	w.Ask("Work of one run", "Compare", func() {
		q := w.Query()
		if err := q.Work.Set(base + ":" + next); err != nil {
			w.Fail(fmt.Errorf("the work of each side must be a plain positive number, not %q and %q", base, next))
			return
		}
		w.Fail(nil)
		w.SetQuery(q)
	},
		Field{Label: "Base", Example: "1000", Text: &base},
		Field{Label: "New", Example: "1200", Hint: "Requests, iterations or any other unit: only the ratio counts", Text: &next})
}
