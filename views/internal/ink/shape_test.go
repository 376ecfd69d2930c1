package ink

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"github.com/go-text/typesetting/font"

	"proflens/internal/testinput"
)

func shapedIDs(pen *Pen, s string) (ids []font.GID) {
	for _, g := range pen.shape(s).glyphs {
		ids = append(ids, g.id)
	}
	return ids
}

func nominalIDs(pen *Pen, s string) (ids []font.GID) {
	for _, r := range s {
		ids = append(ids, pen.glyph(r).id)
	}
	return ids
}

func TestHebrewRunsLeftwardsAndArabicJoins(t *testing.T) {
	pen := NewPen(13, fyne.TextStyle{})
	if slices.Contains(nominalIDs(pen, "\u05d0\u0628"), 0) {
		testinput.Lacks(t, "a font with Hebrew and Arabic")
	}
	if got, want := shapedIDs(pen, "a.\u05d0\u05d1\u05d2.z"), nominalIDs(pen, "a.\u05d2\u05d1\u05d0.z"); !slices.Equal(got, want) {
		t.Errorf("Hebrew within a name is set as %v, want %v", got, want)
	}
	const beh = "\u0628"
	forms := shapedIDs(pen, beh+beh+beh)
	if len(forms) < 3 || slices.Contains(forms, nominalIDs(pen, beh)[0]) {
		t.Errorf("three joined letters are set as %v, and one alone as %v", forms, nominalIDs(pen, beh))
	}
	name := "main.\u0645\u0639\u0627\u0644\u062c\u0629_\u0627\u0644\u0637\u0644\u0628\u0627\u062a"
	for width := float32(0); width < 150; width += 7 {
		if cut := pen.Cut(name, width); pen.Width(cut) > width+0.02 {
			t.Errorf("cut to %v pixels, %q takes %v", width, cut, pen.Width(cut))
		}
	}
}
