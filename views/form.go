package views

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"proflens/views/internal/control"
)

// A Field is one line of a form. It edits Text, or else Checked.
type Field struct {
	Label, Hint, Example string
	Text                 *string
	Secret               bool
	Checked              *bool
	// Offer, if set, helps with the text.
	Offer *Offer
}

// An Offer is what a field has to choose from. Set one of its fields.
type Offer struct {
	// Choices are all that the text may be.
	Choices []string
	// Suggest is called by the Down key or a button beside the text. It answers, at once or
	// later, with a menu. An action of that menu may set the Text of any field, or show another menu.
	Suggest func(show func(*fyne.Menu))
	// Complete lists under the field what its text may become. Each is shown without its first skip bytes.
	Complete func(typed string) (texts []string, skip int)
}

// A form is a dialog of fields.
type form struct {
	w       *Workspace
	dialog  *dialog.FormDialog
	entries map[*entry]*string
	closed  bool
}

// Ask shows a form, and calls accept if it is confirmed. Enter confirms, and Escape cancels.
func (w *Workspace) Ask(title, confirm string, accept func(), fields ...Field) {
	f := &form{w: w, entries: map[*entry]*string{}}
	var items []*widget.FormItem
	var first fyne.Focusable
	for _, field := range fields {
		item, keys := f.item(field)
		items = append(items, item)
		if first == nil {
			first = keys
		}
	}
	f.dialog = dialog.NewForm(title, confirm, "Cancel", items, func(ok bool) {
		if ok {
			accept()
		}
	}, w.options.Window)
	f.dialog.SetOnClosed(func() {
		f.closed = true
		// Fyne takes a dialog away without telling its entries, whose cursors would blink for good.
		for e := range f.entries {
			e.FocusLost()
		}
	})
	w.host.Tip.Hide()
	f.dialog.Resize(fyne.NewSize(600, f.dialog.MinSize().Height))
	f.dialog.Show()
	w.options.Window.Canvas().Focus(first)
}

// item returns the line for a field, and what takes its keys.
func (f *form) item(field Field) (*widget.FormItem, fyne.Focusable) {
	item := &widget.FormItem{Text: field.Label, HintText: field.Hint}
	offer := cmp.Or(field.Offer, &Offer{})
	switch {
	case field.Text == nil:
		box := &checkField{takes: f.takes}
		box.Text, box.Checked, box.OnChanged = field.Hint, *field.Checked, func(on bool) { *field.Checked = on }
		box.ExtendBaseWidget(box)
		return &widget.FormItem{Widget: box}, box
	case offer.Choices != nil:
		list := &choiceField{takes: f.takes}
		list.Options, list.Selected, list.OnChanged = offer.Choices, *field.Text, func(text string) { *field.Text = text }
		list.ExtendBaseWidget(list)
		item.Widget = list
		return item, list
	}
	e := newEntry(f.takes)
	e.Text, e.CursorColumn, e.PlaceHolder, e.Password = *field.Text, len([]rune(*field.Text)), field.Example, field.Secret
	e.OnChanged = func(text string) { *field.Text = text }
	f.entries[e] = field.Text
	switch {
	case offer.Suggest != nil:
		item.Widget = f.withSuggestions(e, offer.Suggest)
	case offer.Complete != nil:
		item.Widget = newCompleter(e, offer.Complete).content
	default:
		item.Widget = e
	}
	return item, e
}

// takes gives Enter and Escape the same meaning in every field.
func (f *form) takes(key *fyne.KeyEvent) bool {
	switch key.Name {
	case fyne.KeyEscape:
		f.dialog.Hide()
	case fyne.KeyReturn, fyne.KeyEnter:
		f.dialog.Submit()
	default:
		return false
	}
	return true
}

func (f *form) withSuggestions(e *entry, suggest func(func(*fyne.Menu))) fyne.CanvasObject {
	show := func(menu *fyne.Menu) {
		if f.closed {
			return
		}
		for _, item := range menu.Items {
			if action := item.Action; action != nil {
				item.Action = func() {
					action()
					f.showTexts()
				}
			}
		}
		popUp := widget.NewPopUpMenu(menu, f.w.options.Window.Canvas())
		popUp.ShowAtRelativePosition(fyne.NewPos(0, e.Size().Height), e)
	}
	e.takes = func(key *fyne.KeyEvent) bool {
		if key.Name == fyne.KeyDown {
			suggest(show)
			return true
		}
		return f.takes(key)
	}
	button := &dropDown{tapped: func() {
		f.w.options.Window.Canvas().Focus(e)
		suggest(show)
	}}
	button.Resource = theme.MenuDropDownIcon()
	button.ExtendBaseWidget(button)
	return control.Row(e, e, container.NewCenter(control.Sized(control.Height, control.Height, button)))
}

// showTexts puts into the entries what has been set behind them.
func (f *form) showTexts() {
	for e, text := range f.entries {
		if e.Text != *text {
			e.retype(*text)
		}
	}
}

// retype replaces the text, and puts the cursor at its end.
func (e *entry) retype(text string) {
	e.SetText(text)
	e.CursorColumn = len([]rune(text))
	e.Refresh()
}

// A dropDown is a button that Tab passes by, since its field has a key for it.
type dropDown struct {
	widget.Icon
	tapped func()
}

func (d *dropDown) Tapped(*fyne.PointEvent) { d.tapped() }
func (*dropDown) Cursor() desktop.Cursor    { return desktop.PointerCursor }

type checkField struct {
	widget.Check
	takes func(*fyne.KeyEvent) bool
}

func (c *checkField) TypedKey(key *fyne.KeyEvent) { c.takes(key) }

type choiceField struct {
	widget.Select
	takes func(*fyne.KeyEvent) bool
}

func (c *choiceField) TypedKey(key *fyne.KeyEvent) {
	if !c.takes(key) {
		c.Select.TypedKey(key)
	}
}
