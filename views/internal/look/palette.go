// Package look holds the window's colours, sizes and Fyne theme.
package look

import (
	"image/color"

	"fyne.io/fyne/v2/theme"
)

// Sizes, in Fyne's units.
const (
	RowHeight     = 22
	TextSize      = 13
	SmallTextSize = 11.5
	// Gap is the space between a text and the edge of its cell or bar.
	Gap = 8
)

// A Palette is the colours of the light or the dark theme. All but Hover are opaque.
type Palette struct {
	Dark bool
	// Surface lies under tables and graphs, Stripe under every other row, and Chrome under toolbars and headers.
	Surface, Stripe, Chrome, Line color.NRGBA
	Text, Muted, Faint            color.NRGBA
	Accent, Selection, Hover      color.NRGBA
	// Bar and SecondBar show sizes: flat and cum, or new and base.
	Bar, SecondBar color.NRGBA
	// Regressed and Improved are vermilion and blue, which stay apart in every common colour blindness.
	Regressed, Improved, Neutral color.NRGBA
	Warning                      color.NRGBA
}

var light = Palette{
	Surface: rgb(0xffffff), Stripe: rgb(0xf8f9fb), Chrome: rgb(0xf1f3f6), Line: rgb(0xd8dce3),
	Text: rgb(0x1b2029), Muted: rgb(0x4d5665), Faint: rgb(0x666f7e),
	Accent: rgb(0x2560d4), Selection: rgb(0xd9e6fd), Hover: color.NRGBA{R: 0x20, G: 0x40, B: 0x80, A: 0x14},
	Bar: rgb(0xe8923a), SecondBar: rgb(0x8fa3c4),
	Regressed: rgb(0xc8410b), Improved: rgb(0x0a6ebd), Neutral: rgb(0xc3c8d1),
	Warning: rgb(0x8a5a00),
}

var dark = Palette{
	Dark:    true,
	Surface: rgb(0x191c22), Stripe: rgb(0x1d2128), Chrome: rgb(0x23272f), Line: rgb(0x373d48),
	Text: rgb(0xe3e6ec), Muted: rgb(0xa9b1bf), Faint: rgb(0x8790a0),
	Accent: rgb(0x6ea3ff), Selection: rgb(0x27406b), Hover: color.NRGBA{R: 0xc0, G: 0xd4, B: 0xff, A: 0x14},
	Bar: rgb(0xe39a4c), SecondBar: rgb(0x657ba1),
	Regressed: rgb(0xff8a57), Improved: rgb(0x5cb4f5), Neutral: rgb(0x535a67),
	Warning: rgb(0xf0c464),
}

// Colors returns the palette in use. Ask again on each refresh: the theme can change.
func Colors() *Palette {
	if r, _, _, _ := theme.Color(theme.ColorNameBackground).RGBA(); r < 0x8000 {
		return &dark
	}
	return &light
}

// OnSelection returns the palette for text on the Selection colour, where Faint would be hard to read.
func (p *Palette) OnSelection() *Palette {
	selected := *p
	selected.Faint = p.Muted
	return &selected
}

// Mix returns the colour that lies share of the way from a to b.
func Mix(a, b color.NRGBA, share float64) color.NRGBA {
	mix := func(x, y uint8) uint8 { return uint8(float64(x) + (float64(y)-float64(x))*share + 0.5) }
	return color.NRGBA{R: mix(a.R, b.R), G: mix(a.G, b.G), B: mix(a.B, b.B), A: mix(a.A, b.A)}
}

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

// A Tone names a colour by its meaning, so that it can be chosen before the theme is known.
type Tone int

// The tones. The zero Tone is the usual colour of whatever is drawn.
const (
	Plain Tone = iota
	Muted
	Faint
	Accent
	Bar
	SecondBar
	Regressed
	Improved
	Neutral
	Warning
)

// Of returns the colour of a tone.
func (p *Palette) Of(t Tone) color.NRGBA {
	return [...]color.NRGBA{p.Text, p.Muted, p.Faint, p.Accent, p.Bar, p.SecondBar, p.Regressed, p.Improved, p.Neutral, p.Warning}[t]
}
