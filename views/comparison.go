package views

import (
	"fmt"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// comparison is the strip that says which side is which.
type comparison struct {
	w          *Workspace
	content    fyne.CanvasObject
	base, next *control.Label
	scaling    *control.Button
}

func newComparison(w *Workspace) *comparison {
	c := &comparison{w: w, base: control.NewElasticLabel(look.Plain), next: control.NewElasticLabel(look.Plain)}
	side := func(name string, text *control.Label) fyne.CanvasObject {
		title := control.NewLabel(name, look.Plain)
		title.Bold = true
		return control.Row(text, title, text)
	}
	c.scaling = control.NewMenuButton(w.host, "", "How the two sides are held against each other",
		func() *fyne.Menu { return fyne.NewMenu("", w.scalingItems()...) })
	both := container.NewGridWithColumns(2, side("Base", c.base), side("New", c.next))
	row := control.Row(both, both, c.scaling,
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
	b, h := c.w.host.Backend(), c.w.diff.Header
	c.base.SetText(describeSide(b.Base, h, h.Base.Total))
	c.next.SetText(describeSide(b.New, h, h.Total))
	if s.Scale.Mode == panel.Scaled {
		c.scaling.SetText(fmt.Sprintf("Scaled: new ÷ %.2f", 1/s.Scale.New))
	} else {
		c.scaling.SetText(string(s.Scale.Mode))
	}
}

func describeSide(runs []model.Info, h model.Header, total int64) string {
	text := runs[0].Name
	if len(runs) > 1 {
		text += fmt.Sprintf(" and %d more", len(runs)-1)
	}
	if h.Compared {
		text += " · " + units.Format(total, h.Type.Unit)
	}
	if d := durationOf(runs); d > 0 && h.Compared {
		text += " in " + units.Format(d.Nanoseconds(), "nanoseconds")
	}
	return text
}

// durationOf adds up the runs, and is 0 unless each has a duration.
func durationOf(runs []model.Info) time.Duration {
	var sum time.Duration
	for _, run := range runs {
		if run.Duration <= 0 {
			return 0
		}
		sum += run.Duration
	}
	return sum
}

// scaleOf returns the factors for a mode, or the unscaled ones and false where the data lacks what it needs.
func scaleOf(mode panel.Scaling, diff model.Diff, b Backend) (panel.Scale, bool) {
	base, next := 1.0, 1.0
	switch mode {
	case panel.Scaled:
		next = diff.Verdict.Scale
	case panel.Shares:
		base, next = float64(diff.Base.Total), float64(diff.Total)
	case panel.PerSecond:
		base, next = durationOf(b.Base).Seconds(), durationOf(b.New).Seconds()
	}
	if !diff.Compared || base <= 0 || next <= 0 {
		return panel.Unscaled, false
	}
	return panel.Scale{Mode: mode, Base: 1 / base, New: 1 / next}, true
}

func (w *Workspace) scalingItems() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, o := range []option[panel.Scaling]{
		{panel.Scaled, "Scaled, so that unchanged code is equal"},
		{panel.Absolute, "Absolute values"},
		{panel.Shares, "Shares of each total"},
		{panel.PerSecond, "Per second"},
	} {
		_, possible := scaleOf(o.value, w.diff, w.host.Backend())
		item := panel.Choice(o.label, possible && w.host.State().Scale.Mode == o.value, func() { w.setScaling(o.value) })
		item.Disabled = !possible
		items = append(items, item)
	}
	return items
}
