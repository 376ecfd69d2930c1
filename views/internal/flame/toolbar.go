package flame

import (
	"image"
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/palette"
	"proflens/views/internal/control"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/state"
)

// toolbar holds the switches that shape the graph.
type toolbar struct {
	panel                 *Panel
	content, groups       *fyne.Container
	invert, widths, reset *control.Button
	legend                *legend
	// buttons are for the first of keys; the rest are in a menu.
	keys    []string
	buttons []*control.Button
}

func newToolbar(p *Panel) *toolbar {
	t := &toolbar{panel: p, groups: control.Row(nil), legend: newLegend()}
	t.invert = control.NewButton(p.host, "Invert", "Put the leaves first, with their callers below (I)", p.invert)
	t.reset = control.NewButton(p.host, "Show all", "Undo the zoom (Esc)", p.showAll)
	t.widths = control.NewMenuButton(p.host, "", "Which side gives the boxes their widths", p.widthsMenu)
	t.invert.Kind, t.reset.Kind = control.Outlined, control.Outlined
	t.content = control.Toolbar(t.legend, t.invert, t.widths, t.groups, t.legend, t.reset)
	return t
}

func (t *toolbar) update(s state.State) {
	t.invert.SetOn(s.Flame.Inverted)
	widths, keys := "Widths: "+string(s.Flame.Tree().Widths), t.panel.tagKeys()
	if widths != t.widths.Text || s.Compared != t.legend.shown || !slices.Equal(keys, t.keys) {
		t.widths.Text, t.widths.Hidden, t.legend.shown = widths, !s.Compared, s.Compared
		t.setKeys(keys)
		t.content.Refresh()
	}
	for i, button := range t.buttons {
		button.SetOn(slices.Contains(s.Query.TagRoots, t.keys[i]))
	}
}

func (t *toolbar) setKeys(keys []string) {
	t.keys, t.buttons, t.groups.Objects = keys, nil, nil
	if len(keys) == 0 {
		return
	}
	t.groups.Objects = append(t.groups.Objects, control.NewLabel("  Group by", look.Muted))
	room := float32(260) // what a small window can spare
	if t.legend.shown {
		room = 110
	}
	for _, key := range keys {
		button := control.NewButton(t.panel.host, key, "Split the graph by this tag", func() { t.panel.toggleGroup(key) })
		button.Kind = control.Outlined
		room -= button.MinSize().Width
		if room < 0 {
			t.groups.Objects = append(t.groups.Objects, control.NewMenuButton(t.panel.host, "tag", "All tags", t.panel.groupMenu))
			break
		}
		t.buttons, t.groups.Objects = append(t.buttons, button), append(t.groups.Objects, button)
	}
}

// A legend explains the colours of a comparison, where there is room.
type legend struct {
	widget.BaseWidget
	shown  bool
	raster *canvas.Raster
	sheet  ink.Sheet
}

func newLegend() *legend {
	l := &legend{}
	l.raster = canvas.NewRaster(l.draw)
	l.raster.ScaleMode = canvas.ImageScalePixels
	l.ExtendBaseWidget(l)
	return l
}

func (l *legend) draw(width, height int) image.Image {
	const swatch = 14
	colors, size := look.Colors(), l.Size()
	l.sheet.Reset(width, height, size, colors.Chrome)
	scheme, t := palette.For(colors.Dark), ink.Type{Size: look.TextSize - 1, Color: colors.Muted}
	x, middle := float32(look.Gap), size.Height/2
	for _, entry := range []struct {
		tints []palette.Tint
		text  string
	}{
		{[]palette.Tint{palette.MostMore}, "more"},
		{[]palette.Tint{palette.MostLess}, "less"},
		{[]palette.Tint{palette.FaintMore, palette.FaintLess}, "noise"},
	} {
		if !l.shown || x+float32(len(entry.tints))*swatch+4+t.Width(entry.text) > size.Width {
			break
		}
		for _, tint := range entry.tints {
			l.sheet.Box(x, middle-swatch/2, swatch, swatch, color.NRGBA(scheme.Fill(tint)))
			if trend := tint.Trend(); trend != 0 {
				l.sheet.Arrow(x+swatch/2, middle, 0, -float32(trend), color.NRGBA(scheme.Text))
			}
			x += swatch
		}
		x = l.sheet.Text(entry.text, x+4, middle, size.Width, t) + look.Gap
	}
	return l.sheet.Release()
}

// CreateRenderer implements fyne.Widget.
func (l *legend) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(l.raster) }
