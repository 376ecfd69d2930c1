package views

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"proflens/views/internal/control"
	"proflens/views/internal/look"
)

// completionsInSight is how many completions show before their list scrolls.
const completionsInSight = 11

// A completer is an entry over the list of what its text may become. A click takes one of those
// and lists again; Up and Down put each into the entry in turn, and Right lists again from there.
type completer struct {
	content  fyne.CanvasObject
	entry    *entry
	list     *widget.List
	complete func(string) ([]string, int)

	texts []string
	skip  int
	// at is the row that the keys are on, or -1. stepping is set while they move.
	at       int
	stepping bool
}

func newCompleter(e *entry, complete func(string) ([]string, int)) *completer {
	c := &completer{entry: e, complete: complete}
	c.list = widget.NewList(
		func() int { return len(c.texts) },
		func() fyne.CanvasObject { return control.Pad(0, look.Gap, control.NewElasticLabel(look.Plain)) },
		func(row int, o fyne.CanvasObject) {
			o.(*fyne.Container).Objects[0].(*control.Label).SetText(c.texts[row][c.skip:])
		})
	c.list.HideSeparators, c.list.OnSelected = true, c.take
	changed, takes := e.OnChanged, e.takes
	e.OnChanged = func(text string) {
		changed(text)
		if !c.stepping {
			c.relist()
		}
	}
	e.takes = func(key *fyne.KeyEvent) bool { return c.typedKey(key) || takes(key) }
	c.content = control.Column(nil, e, control.Pad(4, 0, control.Sized(0, completionsInSight*(look.RowHeight+4), c.list)))
	c.relist()
	return c
}

func (c *completer) relist() {
	c.texts, c.skip = c.complete(c.entry.Text)
	c.at = -1
	c.list.UnselectAll()
	c.list.Refresh()
	c.list.ScrollToOffset(0)
}

func (c *completer) take(row int) {
	c.entry.retype(c.texts[row])
	if canvas := fyne.CurrentApp().Driver().CanvasForObject(c.entry); canvas != nil {
		canvas.Focus(c.entry)
	}
}

func (c *completer) typedKey(key *fyne.KeyEvent) bool {
	switch {
	case key.Name == fyne.KeyDown:
		c.step(1)
	case key.Name == fyne.KeyUp:
		c.step(-1)
	case key.Name == fyne.KeyRight && c.at >= 0:
		c.relist()
	default:
		return false
	}
	return true
}

func (c *completer) step(by int) {
	if len(c.texts) == 0 {
		return
	}
	c.at = min(max(c.at+by, 0), len(c.texts)-1)
	c.stepping = true
	c.list.Select(c.at)
	c.stepping = false
}
