package session

import (
	"fyne.io/fyne/v2"

	"proflens/app/internal/document"
)

// openUnlike gives each kind of profile in a drop a window, such as the CPU and the heap, and sets them side by side.
func (s *session) openUnlike(u *document.Unlike) {
	if len(u.Here.New) > 0 {
		s.change(u.Here)
	}
	row := []*session{s}
	for _, plan := range u.Beside {
		other := s.program.newSession(s.program.start(plan, s.binaryPaths(), true))
		other.binaries = s.binaries
		row = append(row, other)
	}
	size := s.window.Canvas().Size()
	size.Width = max(size.Width/2, tiledWidth)
	for i, each := range row {
		each.tile(size, i)
	}
}

// tiledWidth is the least at which a table is still of use.
const tiledWidth = 680

// tile makes a window one of a row. Where the system lets no program place its windows, it decides.
func (s *session) tile(size fyne.Size, position int) {
	s.tiled = true
	s.view.ShowDetails(false)
	s.window.Resize(size)
	if placed, ok := s.window.(interface{ RequestPosition(x, y int) }); ok {
		const underTheMenuBar = 60
		placed.RequestPosition(position%2*int(size.Width*s.window.Canvas().Scale()), underTheMenuBar*(1+position/2))
	}
}
