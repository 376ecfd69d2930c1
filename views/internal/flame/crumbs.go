package flame

import (
	"image"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/caption"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
)

const (
	crumbGap    = 18
	widestCrumb = 220
)

// crumbs show the path from the root to a node. A click on one goes there.
type crumbs struct {
	widget.BaseWidget
	onTap   func(model.Node)
	onHover func(*model.Node, fyne.Position)

	path []model.Node
	// hint stands in the room that a path of the root alone leaves.
	hint   string
	raster *canvas.Raster
	sheet  ink.Sheet
}

// A crumb is a node's place in the line. One stands for all that have no room.
type crumb struct {
	node     model.Node
	text     string
	x, width float32
}

func newCrumbs(hint string) *crumbs {
	c := &crumbs{hint: hint}
	c.raster = canvas.NewRaster(c.draw)
	c.raster.ScaleMode = canvas.ImageScalePixels
	c.ExtendBaseWidget(c)
	return c
}

func (c *crumbs) setPath(path []model.Node) {
	c.path = path
	c.Refresh()
}

var crumbType = ink.Type{Size: look.TextSize - 1}

// arrange keeps the root and as much of the path's end as fits.
func (c *crumbs) arrange() []crumb {
	if len(c.path) == 0 {
		return nil
	}
	measured := func(n model.Node, text string) crumb {
		return crumb{node: n, text: text, width: min(crumbType.Width(text)+1, widestCrumb)}
	}
	root := measured(c.path[0], caption.Short(caption.Name(c.path[0])))
	room := c.Size().Width - root.width - crumbType.Width("20,000 more") - crumbGap
	var line []crumb
	for _, n := range slices.Backward(c.path[1:]) {
		next := measured(n, caption.Short(caption.Name(n))+caption.FoldMarks(&n)[0])
		room -= next.width + crumbGap
		if room < 0 && len(line) > 0 {
			line = append(line, measured(n, units.Count(int64(n.Depth))+" more"))
			break
		}
		line = append(line, next)
	}
	line = append(line, root)
	slices.Reverse(line)
	for i := 1; i < len(line); i++ {
		line[i].x = line[i-1].x + line[i-1].width + crumbGap
	}
	return line
}

func (c *crumbs) draw(width, height int) image.Image {
	colors, size := look.Colors(), c.Size()
	c.sheet.Reset(width, height, size, colors.Chrome)
	line, t := c.arrange(), crumbType
	for i, crumb := range line {
		t.Color = colors.Muted
		if i == len(line)-1 {
			t.Color = colors.Text
		} else {
			c.sheet.Arrow(crumb.x+crumb.width+crumbGap/2, size.Height/2, 1, 0, colors.Neutral)
		}
		c.sheet.Text(crumb.text, crumb.x, size.Height/2, min(crumb.width, size.Width-crumb.x), t)
	}
	t.Color, t.Right = colors.Faint, true
	if len(line) == 1 && t.Width(c.hint) < size.Width-line[0].width-crumbGap {
		c.sheet.Text(c.hint, 0, size.Height/2, size.Width, t)
	}
	return c.sheet.Release()
}

func (c *crumbs) nodeAt(x float32) *model.Node {
	for _, crumb := range c.arrange() {
		if x < crumb.x+crumb.width+crumbGap/2 {
			return &crumb.node
		}
	}
	return nil
}

// Tapped implements fyne.Tappable.
func (c *crumbs) Tapped(e *fyne.PointEvent) {
	if n := c.nodeAt(e.Position.X); n != nil {
		c.MouseOut()
		c.onTap(*n)
	}
}

// MouseIn implements desktop.Hoverable.
func (c *crumbs) MouseIn(e *desktop.MouseEvent) { c.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (c *crumbs) MouseMoved(e *desktop.MouseEvent) {
	c.onHover(c.nodeAt(e.Position.X), e.AbsolutePosition)
}

// MouseOut implements desktop.Hoverable.
func (c *crumbs) MouseOut() { c.onHover(nil, fyne.Position{}) }

// CreateRenderer implements fyne.Widget.
func (c *crumbs) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(c.raster) }

// MinSize implements fyne.Widget.
func (*crumbs) MinSize() fyne.Size { return fyne.NewSize(60, control.Height) }
