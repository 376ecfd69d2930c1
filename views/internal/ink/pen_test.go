package ink

import (
	"image/color"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"pgregory.net/rapid"
)

func TestFiguresAreOfOneWidth(t *testing.T) {
	pen := NewPen(13, fyne.TextStyle{})
	for digit := '1'; digit <= '9'; digit++ {
		if pen.Width(string(digit)) != pen.Width("0") {
			t.Errorf("%c is not as wide as 0", digit)
		}
	}
}

func TestCutKeepsBothEndsAndFits(t *testing.T) {
	pen := NewPen(13, fyne.TextStyle{})
	rapid.Check(t, func(t *rapid.T) {
		name, width := rapid.StringMatching(`[a-zA-Zäßж:.]{0,80}`).Draw(t, "name"), rapid.Float32Range(0, 500).Draw(t, "width")
		cut := pen.Cut(name, width)
		head, tail, _ := strings.Cut(cut, "…")
		if pen.Width(cut) > width+0.02 || !utf8.ValidString(cut) || !strings.HasPrefix(name, head) || !strings.HasSuffix(name, tail) ||
			pen.Width(name) <= width && cut != name {
			t.Fatalf("cut to %q", cut)
		}
	})
}

func TestDrawingOverTheEdgesIsClipped(t *testing.T) {
	var sheet Sheet
	white, black := color.NRGBA{R: 255, G: 255, B: 255}, color.NRGBA{}
	sheet.Reset(20, 20, fyne.NewSize(10, 10), white)
	sheet.Text("WWWW", -12, 0, 100, Type{Size: 13, Color: black})
	sheet.Arrow(10, 10, 1, 0, black)
	sheet.Box(-5, 8, 7, 100, black)
	if sheet.Image.RGBAAt(3, 19).R != 0 || sheet.Image.RGBAAt(4, 19).R != 255 {
		t.Error("the box does not end at pixel 4")
	}
}

func TestAFigureIsShortenedAndNeverCut(t *testing.T) {
	pen := NewPen(13, fyne.TextStyle{})
	var forms []string
	for width := float32(120); width >= 0; width-- {
		forms = append(forms, pen.FitFigure("48,000,000,000", width))
	}
	if got, want := slices.Compact(forms), []string{"48,000,000,000", "48.0 G", "48G", "…", ""}; !slices.Equal(got, want) {
		t.Errorf("in ever less room the figure reads %q, want %q", got, want)
	}
}

func TestCuttingWordsSplitsNoFigure(t *testing.T) {
	pen, text := NewPen(13, fyne.TextStyle{}), "base 48,000,000,000 (90.1%), new 51,500,000,000"
	for width := float32(400); width >= 0; width-- {
		for word := range strings.FieldsSeq(strings.ReplaceAll(pen.Cut(text, width), "…", " ")) {
			if strings.ContainsAny(word, "0123456789") && !slices.Contains(strings.Fields(text), word) {
				t.Fatalf("in %v pixels the text is %q", width, pen.Cut(text, width))
			}
		}
	}
}

func TestWrapLosesNothingUpToItsLastLine(t *testing.T) {
	pen, text := NewPen(13, fyne.TextStyle{}), "The version that ran was not found: example.com/a/very/long/module/path@v1.2.3"
	if lines := pen.Wrap(text, 150, 20); len(lines) < 3 || strings.Join(lines, "") != text || !strings.HasSuffix(lines[0], " ") {
		t.Errorf("got %q", lines)
	}
	if lines := pen.Wrap(text, 150, 2); len(lines) != 2 || !strings.Contains(lines[1], "…") {
		t.Errorf("in two lines: got %q", lines)
	}
}
