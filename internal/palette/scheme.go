package palette

import (
	"image/color"
	"math"
	"sync"

	"proflens/model"
)

// A Scheme holds the colours of a flame graph on a light or a dark ground.
type Scheme struct {
	// Text is legible on every fill but those of the statuses: see TextOn.
	Text  color.RGBA
	fills [tintsInAll]color.RGBA
	dark  bool
}

// Fill returns the colour of a box.
func (s *Scheme) Fill(t Tint) color.RGBA { return s.fills[t] }

// OwnerFill returns the colour that stands for an owner.
func (s *Scheme) OwnerFill(owner model.Owner) color.RGBA { return s.Fill(OfOwner(owner)) }

// For returns the scheme for a dark or a light ground.
func For(dark bool) *Scheme {
	if dark {
		return darkScheme()
	}
	return lightScheme()
}

// The colours of text on light fills and on dark ones.
var onPale, onDeep = color.RGBA{0x16, 0x18, 0x1d, 0xff}, color.RGBA{0xf4, 0xf5, 0xf7, 0xff}

var (
	lightScheme = sync.OnceValue(func() *Scheme {
		return newScheme(onPale, tones{neutral: 0.89, frame: 0.85, coldest: 0.95, strongest: 0.70})
	})
	darkScheme = sync.OnceValue(func() *Scheme {
		return newScheme(onDeep, tones{neutral: 0.36, frame: 0.45, coldest: 0.32, strongest: 0.53, dark: true})
	})
)

// tones are the lightnesses of a scheme, from 0 to 1.
type tones struct {
	neutral, frame, coldest, strongest float64
	dark                               bool
}

// Orange and blue stay apart under every common kind of colour blindness.
const orange, blue = 48, 252

// Heat runs from yellow to red, and also in lightness.
const yellow, red = 95, 30

func newScheme(text color.RGBA, t tones) *Scheme {
	s := &Scheme{Text: text, dark: t.dark}
	s.fills[Neutral] = oklch(t.neutral, 0.005, blue)
	for step := range Tint(steps) {
		strength := float64(step+1) / steps
		lightness := t.neutral + (t.strongest-t.neutral)*strength
		s.fills[firstMore+step] = oklch(lightness, 0.01+0.15*strength, orange)
		s.fills[firstLess+step] = oklch(lightness, 0.01+0.13*strength, blue)
	}
	for step := range Tint(faintSteps) {
		chroma := 0.02 + 0.016*float64(step)
		s.fills[firstFaintMore+step] = oklch(t.neutral, chroma, orange)
		s.fills[firstFaintLess+step] = oklch(t.neutral, chroma, blue)
	}
	for step := range Tint(heats) {
		strength := float64(step) / (heats - 1)
		s.fills[firstHeat+step] = oklch(t.coldest+(t.strongest-t.coldest)*strength, 0.01+0.16*strength, yellow+(red-yellow)*strength)
	}
	for i, tone := range ownerTones {
		s.fills[firstOwner+Tint(i)] = tone.fill(t.dark)
	}
	for i, tone := range statusTones {
		s.fills[firstStatus+Tint(i)] = tone.fill(t.dark)
	}
	for i := range hues * shades {
		hue, shade := i/shades, i%shades
		lightness := t.frame + 0.035*float64(shade%3-1)
		s.fills[firstHue+Tint(i)] = oklch(lightness, 0.075, float64(hue*360/hues+shade/3*7))
	}
	return s
}

// oklch converts from a space in which equal lightness looks equal, so that no hue shouts.
func oklch(lightness, chroma, degrees float64) color.RGBA {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	a, b := chroma*cos, chroma*sin
	cube := func(x float64) float64 { return x * x * x }
	l := cube(lightness + 0.3963377774*a + 0.2158037573*b)
	m := cube(lightness - 0.1055613458*a - 0.0638541728*b)
	s := cube(lightness - 0.0894841775*a - 1.2914855480*b)
	encode := func(linear float64) uint8 {
		return uint8(255*min(1, max(0, 1.055*math.Pow(max(0, linear), 1/2.4)-0.055)) + 0.5)
	}
	return color.RGBA{
		R: encode(4.0767416621*l - 3.3077115913*m + 0.2309699292*s),
		G: encode(-1.2684380046*l + 2.6097574011*m - 0.3413193965*s),
		B: encode(-0.0041960863*l - 0.7034186147*m + 1.7076147010*s),
		A: 0xff,
	}
}

// Mix returns the opaque colour that lies the given share of the way from a to b.
func Mix(a, b color.RGBA, share float64) color.RGBA {
	mix := func(x, y uint8) uint8 { return uint8(float64(x) + (float64(y)-float64(x))*share + 0.5) }
	return color.RGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 0xff}
}
