package views

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"proflens/internal/describe"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/state"
)

// comparison holds the controls for comparing: the toolbar's buttons, and the status bar's words on which side is which.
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
			w.host.App.Compare()
		}
	}
	c.base, c.next = control.NewButton(w.host, "", "", dropDown), control.NewButton(w.host, "", "", dropDown)
	c.work = control.NewMenuButton(w.host, "Work done", "Say how many requests or iterations each side ran, and a slowdown of everything can be found too", w.queries.workMenu)
	c.base.Widest, c.next.Widest = 270, 270
	c.sides = control.Row(nil, c.base, c.next)
	c.sides.Hidden = true
	return c
}

func (c *comparison) menu() *fyne.Menu {
	w := c.w
	return fyne.NewMenu("", append(w.queries.modeItems(), fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem("Swap the sides", w.options.Swap),
		fyne.NewMenuItem("Compare with…", w.host.App.Compare),
		fyne.NewMenuItem("Close the comparison", w.options.CloseComparison))...)
}

func (c *comparison) update(s state.State) {
	control.Reveal(c.w.status.row, c.sides, s.Compared)
	control.Reveal(c.w.toolbar.row, c.work, s.Compared)
	c.work.SetOn(s.Query.Work.Stated())
	if !s.Compared {
		c.button.After, c.button.Tip = nil, "Pick a second profile, or drop one on the window"
		c.button.SetText("Compare with…")
		return
	}
	c.button.After, c.button.Tip = theme.MenuDropDownIcon(), cmp.Or(s.Scale.Sentence(), "Changes are new minus base")
	c.button.SetText(s.Scale.Label())
	c.w.toolbar.arrange()
	b, h := c.w.host.Contents(), c.w.totals.sides.Header
	baseName, newName := describe.SideNames(b.Base, b.New)
	c.describeSide(c.base, "Base: "+baseName, b.Base, h.Base)
	c.describeSide(c.next, "New: "+newName, b.New, h.Totals)
}

func (c *comparison) describeSide(button *control.Button, text string, runs []model.Info, totals model.Totals) {
	h := c.w.totals.sides.Header
	if h.Compared {
		text += " · " + describe.Kept(totals, h.Type.Unit)
	}
	button.Tip = text
	if d := describe.Duration(runs); d > 0 && !c.w.totals.sides.Scaling.Snapshot {
		button.Tip += " · recorded for " + units.Format(d.Nanoseconds(), "nanoseconds")
	}
	button.SetText(text)
}
