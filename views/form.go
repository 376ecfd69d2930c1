package views

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/widget"
)

// A Field is one line of a form. It edits Text, or else Checked.
type Field struct {
	Label, Hint, Example string
	Text                 *string
	Secret               bool
	Checked              *bool
}

// Ask shows a form whose first field is a text, and calls accept if it is confirmed. Enter confirms, and Escape cancels.
func (w *Workspace) Ask(title, confirm string, accept func(), fields ...Field) {
	var form *dialog.FormDialog
	var items []*widget.FormItem
	var entries []*entry
	for _, f := range fields {
		if f.Text == nil {
			items = append(items, &widget.FormItem{Widget: widget.NewCheck(f.Hint, func(on bool) { *f.Checked = on })})
			continue
		}
		entry := newEntry(func(key *fyne.KeyEvent) bool {
			if key.Name == fyne.KeyEscape {
				form.Hide()
			}
			return key.Name == fyne.KeyEscape
		})
		entry.Text, entry.CursorColumn, entry.PlaceHolder, entry.Password = *f.Text, len([]rune(*f.Text)), f.Example, f.Secret
		entry.OnChanged, entry.OnSubmitted = func(text string) { *f.Text = text }, func(string) { form.Submit() }
		entries = append(entries, entry)
		items = append(items, &widget.FormItem{Text: f.Label, Widget: entry, HintText: f.Hint})
	}
	form = dialog.NewForm(title, confirm, "Cancel", items, func(ok bool) {
		if ok {
			accept()
		}
	}, w.options.Window)
	form.SetOnClosed(func() {
		// Fyne takes a dialog away without telling its entries, whose cursors would blink for good.
		for _, e := range entries {
			e.FocusLost()
		}
	})
	w.host.Tip.Hide()
	form.Resize(fyne.NewSize(600, form.MinSize().Height))
	form.Show()
	w.options.Window.Canvas().Focus(items[0].Widget.(fyne.Focusable))
}
