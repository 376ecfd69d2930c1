package timeline

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/plot"
)

// A ribbon shows the statuses of the flame chart's thread above its stacks, since the thread's lane
// may lie in a closed pool, and the boxes that end deep stacks may be out of sight.
type ribbon struct {
	widget.BaseWidget
	board  *board
	raster *canvas.Raster
	sheet  ink.Sheet
}

func newRibbon(b *board) *ribbon {
	r := &ribbon{board: b}
	r.raster = canvas.NewRaster(r.draw)
	r.raster.ScaleMode = canvas.ImageScalePixels
	r.Hidden = true
	r.ExtendBaseWidget(r)
	return r
}

func (r *ribbon) draw(width, height int) image.Image {
	b := r.board
	r.sheet.Reset(width, height, r.Size(), look.Colors().Surface)
	if row := b.rowOfPicture(b.charted); row != nil && len(row.layers) > 0 {
		axis := b.axis()
		axis.Left = 0
		row.paintLayers(r.sheet.Image, axis, plot.Area(&r.sheet, axis, 0, r.Size().Height), false)
	}
	return r.sheet.Release()
}

// CreateRenderer implements fyne.Widget.
func (r *ribbon) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(r.raster) }

// MinSize implements fyne.Widget.
func (*ribbon) MinSize() fyne.Size { return fyne.NewSize(0, 12) }
