package callgraph

import (
	"fyne.io/fyne/v2"

	"proflens/model"
)

const (
	// readable is a zoom at which every line of a box can be read.
	readable = 0.85
	mostZoom = 2.5
	margin   = 12
)

// A camera is the part of a drawing in sight.
type camera struct {
	// corner is the point of the drawing at the top left.
	corner model.Point
	zoom   float64
}

// overview returns the camera that has a whole drawing in sight.
func overview(page model.Point, room fyne.Size) camera {
	zoom := min(float64(room.Width-2*margin)/max(page.X, 1), float64(room.Height-2*margin)/max(page.Y, 1))
	return camera{zoom: max(0.01, min(zoom, 1.25))}.pinning(model.Point{X: page.X / 2, Y: page.Y / 2}, middleOf(room))
}

func middleOf(room fyne.Size) fyne.Position { return fyne.NewPos(room.Width/2, room.Height/2) }

func centreOf(b model.Box) model.Point {
	return model.Point{X: (b.Min.X + b.Max.X) / 2, Y: (b.Min.Y + b.Max.Y) / 2}
}

// place returns where a point of the drawing is on the screen, and point the reverse.
func (c camera) place(p model.Point) fyne.Position {
	return fyne.NewPos(float32((p.X-c.corner.X)*c.zoom), float32((p.Y-c.corner.Y)*c.zoom))
}

func (c camera) point(at fyne.Position) model.Point {
	return model.Point{X: c.corner.X + float64(at.X)/c.zoom, Y: c.corner.Y + float64(at.Y)/c.zoom}
}

// pinning moves the camera so that a point is at a place on the screen.
func (c camera) pinning(p model.Point, at fyne.Position) camera {
	c.corner = model.Point{X: p.X - float64(at.X)/c.zoom, Y: p.Y - float64(at.Y)/c.zoom}
	return c
}

// zoomed keeps what is at a place on the screen there.
func (c camera) zoomed(zoom float64, at fyne.Position) camera {
	return camera{zoom: zoom}.pinning(c.point(at), at)
}

func (c camera) panned(by fyne.Delta) camera {
	return c.pinning(c.corner, fyne.NewPos(by.DX, by.DY))
}

// holding keeps the middle of the screen on the page, so that the drawing cannot get lost.
func (c camera) holding(page model.Point, room fyne.Size) camera {
	middle := c.point(middleOf(room))
	return c.pinning(model.Point{X: max(0, min(middle.X, page.X)), Y: max(0, min(middle.Y, page.Y))}, middleOf(room))
}

// filling slides the camera so that it shows as much of the page as it can.
func (c camera) filling(page model.Point, room fyne.Size) camera {
	slide := func(corner, page float64, room float32) float64 {
		spare := page - float64(room)/c.zoom
		if spare < 0 {
			return spare / 2
		}
		return max(0, min(corner, spare))
	}
	c.corner = model.Point{X: slide(c.corner.X, page.X, room.Width), Y: slide(c.corner.Y, page.Y, room.Height)}
	return c
}

// shows reports whether all of a box is in sight, and touches whether any of it is.
func (c camera) shows(b model.Box, room fyne.Size) bool {
	from, to := c.place(b.Min), c.place(b.Max)
	return from.X >= 0 && from.Y >= 0 && to.X <= room.Width && to.Y <= room.Height
}

func (c camera) touches(b model.Box, room fyne.Size) bool {
	from, to := c.place(b.Min), c.place(b.Max)
	return to.X >= 0 && to.Y >= 0 && from.X <= room.Width && from.Y <= room.Height
}
