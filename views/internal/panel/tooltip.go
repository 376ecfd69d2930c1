package panel

import (
	"image"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"proflens/internal/plain"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
)

const (
	tipWidth      = 640
	tipLineHeight = 18
	tipLines      = 14 // for each text: a C++ name can fill a screen
)

// A Tooltip shows a few lines near the mouse, in a layer that lets the mouse through.
type Tooltip struct {
	// Layer goes on top of the window's content, at its full size.
	Layer *fyne.Container

	box   *canvas.Raster
	sheet ink.Sheet
	text  string
	lines []tipLine
}

type tipLine struct {
	text string
	tone look.Tone
}

func newTooltip() *Tooltip {
	t := &Tooltip{}
	t.box = canvas.NewRaster(t.draw)
	t.box.ScaleMode = canvas.ImageScalePixels
	t.box.Hide()
	t.Layer = container.NewWithoutLayout(t.box)
	return t
}

// Show puts a title, and muted lines below it, near an absolute position. Long texts wrap.
func (t *Tooltip) Show(at fyne.Position, title string, lines ...string) {
	texts := append([]string{title}, lines...)
	if text := strings.Join(texts, "\n"); text != t.text {
		t.text = text
		t.wrap(texts)
		t.box.Show()
		t.Layer.Refresh() // Fyne does not know the canvas of an object that it has never drawn
	}
	at = at.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(t.Layer))
	size, room := t.box.Size(), t.Layer.Size()
	place := fyne.NewPos(max(min(at.X+12, room.Width-size.Width-4), 0), at.Y+20)
	if place.Y+size.Height > room.Height {
		place.Y = max(at.Y-size.Height-10, 0)
	}
	t.box.Move(place)
}

// Hide takes the tooltip away.
func (t *Tooltip) Hide() {
	if t.text != "" {
		t.text, t.lines = "", nil
		t.box.Hide()
	}
}

// Text returns what is shown, one text a line; empty when nothing is.
func (t *Tooltip) Text() string { return t.text }

func (t *Tooltip) wrap(texts []string) {
	pen := ink.NewPen(look.TextSize, fyne.TextStyle{})
	t.lines = nil
	var width float32
	tone := look.Plain
	for _, text := range texts {
		for _, line := range pen.Wrap(plain.Text(text), tipWidth, tipLines) {
			t.lines, width = append(t.lines, tipLine{line, tone}), max(width, pen.Width(line))
		}
		tone = look.Muted
	}
	t.box.Resize(fyne.NewSize(float32(int(width))+2*look.Gap+4, float32(len(t.lines))*tipLineHeight+10))
}

func (t *Tooltip) draw(width, height int) image.Image {
	colors, size := look.Colors(), t.box.Size()
	t.sheet.Reset(width, height, size, colors.Faint)
	t.sheet.Box(1, 1, size.Width-2, size.Height-2, colors.Chrome)
	for i, line := range t.lines {
		t.sheet.Text(line.text, look.Gap, 5+(float32(i)+0.5)*tipLineHeight, size.Width, ink.Type{Size: look.TextSize, Color: colors.Of(line.tone)})
	}
	return t.sheet.Image
}
