package palette

import "image/color"

// A swatch is the fixed colour of an owner or a status, with its lightness on a light ground and on a dark one.
type swatch[K comparable] struct {
	of              K
	onLight, onDark float64
	chroma, hue     float64
}

func (s swatch[K]) lightness(dark bool) float64 {
	if dark {
		return s.onDark
	}
	return s.onLight
}

func (s swatch[K]) fill(dark bool) color.RGBA { return oklch(s.lightness(dark), s.chroma, s.hue) }

// tintAmong looks a key up among swatches whose tints start at first. A key without a swatch is Neutral.
func tintAmong[K comparable](swatches []swatch[K], first Tint, key K) Tint {
	for i := range swatches {
		if swatches[i].of == key {
			return first + Tint(i)
		}
	}
	return Neutral
}
