// Command emptywindow opens a Fyne window with nothing in it, and traces its first
// paint. It is the floor that `make bench` holds the real window's start against.
package main

import (
	"image"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/canvas"

	"proflens/internal/trace"
)

func main() {
	painted := sync.OnceFunc(func() { trace.Phase("first-paint", trace.SinceStart()) })
	window := app.New().NewWindow("empty")
	window.SetContent(canvas.NewRaster(func(_, _ int) image.Image {
		painted()
		return image.NewRGBA(image.Rect(0, 0, 1, 1))
	}))
	window.Resize(fyne.NewSize(1280, 800))
	window.ShowAndRun()
}
