package trend

import (
	"image/color"
	"slices"

	"proflens/model"
	"proflens/views/internal/look"
)

// hues stay apart in the common kinds of colour blindness: they are Okabe and Ito's, with a violet for their black.
var hues = []color.NRGBA{
	{0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
	{0x00, 0x72, 0xb2, 0xff}, {0xe0, 0xd4, 0x42, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x70, 0x55, 0xb0, 0xff},
}

// layerColors has a position in hues for the name of each layer.
type layerColors map[string]int

// next returns the colours for other layers. One that stays keeps its own, even if it changes its place as the series grows.
func (old layerColors) next(layers []model.Layer) layerColors {
	colors, taken := layerColors{}, make([]bool, len(hues))
	for _, layer := range layers {
		if hue, known := old[layer.Name]; known && !layer.Rest {
			colors[layer.Name], taken[hue] = hue, true
		}
	}
	for i, layer := range layers {
		if _, known := colors[layer.Name]; known || layer.Rest {
			continue
		}
		hue := slices.Index(taken, false)
		if hue < 0 {
			hue = i % len(hues)
		}
		colors[layer.Name], taken[hue] = hue, true
	}
	return colors
}

func (c layerColors) of(layer model.Layer) color.NRGBA {
	if layer.Rest {
		return look.Colors().Neutral
	}
	return hues[c[layer.Name]]
}
