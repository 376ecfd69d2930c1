package session

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver"

	"proflens/app/internal/document"
	"proflens/app/internal/native"
)

// openUnlike gives each kind of profile in a drop a window, such as the CPU and the heap, and sets them side by side.
func (s *session) openUnlike(u *document.Unlike) {
	if len(u.Here.Plan.New) > 0 {
		s.loads.changeFrom(u.Here)
	}
	row := []*session{s}
	for _, partly := range u.Beside {
		other := s.program.newSession(s.program.start(partly, s.binaries, true))
		other.binaries = s.binaries
		row = append(row, other)
	}
	for i, each := range row {
		each.tile(i % 2)
	}
}

// tile has a window fill the left half of the screen (0) or the right (1). Where a program cannot place its windows, the system does.
func (s *session) tile(half int) {
	window, ok := s.window.Fyne.(driver.NativeWindow)
	if !ok {
		return
	}
	var size image.Point
	window.RunNative(func(context any) {
		switch c := context.(type) {
		case driver.X11WindowContext:
			size = native.Tile(c.WindowHandle, half)
		case driver.WindowsWindowContext:
			size = native.Tile(c.HWND, half)
		}
	})
	if size == (image.Point{}) {
		return
	}
	s.tiled = true
	s.window.ShowDetails(false)
	scale := s.window.Fyne.Canvas().Scale()
	s.window.Fyne.Resize(fyne.NewSize(float32(size.X)/scale, float32(size.Y)/scale)) // or Fyne would go back to the size that it was last told
}
