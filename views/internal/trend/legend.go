package trend

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/plain"
	"proflens/model"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// A legend names the layers in the order in which they are stacked. A click selects a function, or drops down a value's menu.
type legend struct {
	widget.BaseWidget
	host  *panel.Host
	chart *chart
	menu  func(model.Layer) *fyne.Menu

	raster *canvas.Raster
	sheet  ink.Sheet
}

func newLegend(host *panel.Host, c *chart, menu func(model.Layer) *fyne.Menu) *legend {
	l := &legend{host: host, chart: c, menu: menu}
	l.raster = canvas.NewRaster(l.draw)
	l.raster.ScaleMode = canvas.ImageScalePixels
	l.ExtendBaseWidget(l)
	return l
}

var legendType = ink.Type{Size: look.TextSize - 1}

const swatch = 10

// lineHeight leaves a line for the selected function above the layers.
func (l *legend) lineHeight() float32 {
	return min(19, (l.Size().Height-4)/float32(len(l.chart.trend.Layers)+1))
}

func (l *legend) draw(width, height int) image.Image {
	colors, size, c := look.Colors(), l.Size(), l.chart
	l.sheet.Reset(width, height, size, colors.Surface)
	t, line := legendType, l.lineHeight()
	t.Color = colors.Text
	room := size.Width - swatch - 6 - look.Gap
	if c.cum != nil {
		l.sheet.Box(0, 2+line/2-1, swatch, 2, colors.Text)
		end := l.sheet.Text("cum of ", swatch+6, 2+line/2, room, t)
		l.sheet.Text(plain.Text(c.function), end, 2+line/2, size.Width-look.Gap-end, t)
	}
	for i, layer := range c.trend.Layers {
		middle := 2 + (float32(len(c.trend.Layers)-i)+0.5)*line
		l.sheet.Box(0, middle-swatch/2, swatch, swatch, c.colors.of(layer))
		l.sheet.Text(plain.Text(layer.Name), swatch+6, middle, room, t)
	}
	return l.sheet.Release()
}

func (l *legend) layerAt(y float32) (model.Layer, bool) {
	layers := l.chart.trend.Layers
	if i := len(layers) - int((y-2)/l.lineHeight()); i >= 0 && i < len(layers) {
		return layers[i], true
	}
	return model.Layer{}, false
}

// Tapped implements fyne.Tappable.
func (l *legend) Tapped(e *fyne.PointEvent) {
	if layer, _ := l.layerAt(e.Position.Y); layer.Function != "" {
		l.host.Select(layer.Function)
	} else {
		l.TappedSecondary(e)
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (l *legend) TappedSecondary(e *fyne.PointEvent) {
	layer, found := l.layerAt(e.Position.Y)
	if menu := l.menu(layer); found && len(menu.Items) > 0 {
		l.host.ShowMenu(l, menu, e.AbsolutePosition)
	}
}

// MouseIn implements desktop.Hoverable.
func (l *legend) MouseIn(e *desktop.MouseEvent) { l.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (l *legend) MouseMoved(e *desktop.MouseEvent) {
	switch layer, found := l.layerAt(e.Position.Y); {
	case !found || layer.Rest:
		l.MouseOut()
	case l.chart.trend.Charged && layer.Function != "":
		l.host.Tip.Show(e.AbsolutePosition, layer.Name, "Those that are in this function, or in other people's code that it called")
	case l.chart.trend.Charged:
		l.host.Tip.Show(e.AbsolutePosition, layer.Name, "Those with none of the program's code on their stack")
	case layer.Function != "":
		l.host.Tip.Show(e.AbsolutePosition, layer.Name, "The cost in the function itself")
	default:
		l.host.Tip.Show(e.AbsolutePosition, layer.Name, "Click for a menu")
	}
}

// MouseOut implements desktop.Hoverable.
func (l *legend) MouseOut() { l.host.Tip.Hide() }

// CreateRenderer implements fyne.Widget.
func (l *legend) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(l.raster) }

// MinSize implements fyne.Widget.
func (l *legend) MinSize() fyne.Size {
	const widest = 210
	if len(l.chart.trend.Rows) > 0 { // the chart must not move when another function is selected
		return fyne.NewSize(widest, 0)
	}
	var width float32
	for _, layer := range l.chart.trend.Layers {
		width = max(width, legendType.Width(plain.Text(layer.Name)))
	}
	return fyne.NewSize(min(float32(int(width))+swatch+3*look.Gap, widest), 0)
}
