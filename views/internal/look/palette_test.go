package look

import (
	"image/color"
	"math"
	"testing"
)

// contrast is the ratio that WCAG defines.
func contrast(a, b color.NRGBA) float64 {
	linear := func(channel uint8) float64 {
		v := float64(channel) / 255
		if v <= 0.04045 {
			return v / 12.92
		}
		return math.Pow((v+0.055)/1.055, 2.4)
	}
	luminance := func(c color.NRGBA) float64 {
		return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B) + 0.05
	}
	return max(luminance(a)/luminance(b), luminance(b)/luminance(a))
}

func TestGreyTextIsReadableOnEveryRow(t *testing.T) {
	for _, p := range []*Palette{&light, &dark} {
		for _, tone := range []Tone{Plain, Muted, Faint} {
			for _, pair := range [][2]color.NRGBA{
				{p.Of(tone), p.Surface}, {p.Of(tone), p.Stripe}, {p.Of(tone), p.Chrome}, {p.OnSelection().Of(tone), p.Selection},
			} {
				if ratio := contrast(pair[0], pair[1]); ratio < 4.5 {
					t.Errorf("%v on %v has a contrast of %.2f", pair[0], pair[1], ratio)
				}
			}
		}
	}
}
