package control

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"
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
