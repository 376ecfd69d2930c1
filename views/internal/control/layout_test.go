package control

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"proflens/views/internal/look"
)

func TestWrappedTextGetsItsHeightAtEachWidth(t *testing.T) {
	test.NewTempApp(t)
	text, table := widget.NewLabel(strings.Repeat("some words ", 40)), Rule()
	text.Wrapping = fyne.TextWrapWord
	column := Column(table, Column(nil, Row(text, text)), table)
	for _, width := range []float32{1200, 400, 900} {
		column.Resize(fyne.NewSize(width, 600))
		if got, want := table.Position().Y, text.MinSize().Height; got != want {
			t.Errorf("at a width of %v, the text has a height of %v and needs %v", width, got, want)
		}
	}
}

func TestARowMakesRoomForNewText(t *testing.T) {
	test.NewTempApp(t)
	label, button, last := NewLabel("", look.Plain), NewButton(nil, "a", "", nil), Rule()
	row := Row(last, label, button, last)
	row.Resize(fyne.NewSize(600, 30))
	label.Text, button.Text = "a headline", "a longer link"
	row.Refresh()
	if want := label.MinSize().Width + button.MinSize().Width; last.Position().X < want {
		t.Errorf("the last object is at %v, over texts that reach %v", last.Position().X, want)
	}
}
