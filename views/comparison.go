package views

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"proflens/internal/describe"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/panel"
)

// comparison is the toolbar's button that begins or shapes one, and the status bar's words on which side is which.
type comparison struct {
	w                        *Workspace
	button, work, base, next *control.Button
	sides                    *fyne.Container
}

func newComparison(w *Workspace) *comparison {
	c := &comparison{w: w}
	c.button = control.NewMenuButton(w.host, "", "", c.menu)
	dropDown := c.button.OnTapped
	c.button.OnTapped = func() {
		if w.host.State().Compared {
			dropDown()
		} else {
			w.options.Compare()
		}
	}
	c.base, c.next = control.NewButton(w.host, "", "", dropDown), control.NewButton(w.host, "", "", dropDown)
	c.work = control.NewMenuButton(w.host, "Work", "If you know how much work each side did, the total is tested too", w.workMenu)
	c.base.Widest, c.next.Widest = 270, 270
	c.sides = control.Row(nil, c.base, c.next)
	c.sides.Hidden = true
	return c
}

func (c *comparison) menu() *fyne.Menu {
	w := c.w
	return fyne.NewMenu("", append(w.modeItems(), fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem("Swap the sides", w.options.Swap),
		fyne.NewMenuItem("Compare with…", w.options.Compare),
		fyne.NewMenuItem("Close the comparison", w.options.CloseComparison))...)
}

func (c *comparison) update(s panel.State) {
	control.Reveal(c.w.status.row, c.sides, s.Compared)
	control.Reveal(c.w.toolbar.row, c.work, s.Compared)
	c.work.SetOn(s.Query.Work.Stated())
	if !s.Compared {
		c.button.After, c.button.Tip = nil, "Or drop a second profile on the window"
		c.button.SetText("Compare with…")
		return
	}
	c.button.After, c.button.Tip = theme.MenuDropDownIcon(), cmp.Or(s.Scale.Sentence(), "Changes are new minus base")
	c.button.SetText(s.Scale.Label())
	c.w.toolbar.arrange()
	b, h := c.w.host.Backend(), c.w.sides.Header
	baseName, newName := describe.SideNames(b.Base, b.New)
	c.describeSide(c.base, "Base: "+baseName, b.Base, h.Base)
	c.describeSide(c.next, "New: "+newName, b.New, h.Totals)
}

func (c *comparison) describeSide(button *control.Button, text string, runs []model.Info, totals model.Totals) {
	h := c.w.sides.Header
	if h.Compared {
		text += " · " + describe.Kept(totals, h.Type.Unit)
	}
	button.Tip = text
	if d := describe.Duration(runs); d > 0 && !c.w.sides.Scaling.Snapshot {
		button.Tip += " · recorded for " + units.Format(d.Nanoseconds(), "nanoseconds")
	}
	button.SetText(text)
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
	scale, _ := w.sides.Scale(mode) // the button names the scale that stands in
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

// scalingItems say how the sides are held against each other.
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
