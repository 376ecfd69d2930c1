//go:build !windows && !darwin

package native

import (
	"image"
	"io"
	"log"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// Tile asks that a window fill the left half of the screen (0) or the right (1).
// It returns the size of its contents there, in pixels, which is zero if it could not ask.
func Tile(window uintptr, half int) image.Point {
	xgb.Logger = log.New(io.Discard, "", 0) // it reports each display that needs no authority
	conn, err := xgb.NewConn()
	if err != nil {
		return image.Point{}
	}
	defer conn.Close()
	screen := xproto.Setup(conn).DefaultScreen(conn)
	area := fourNumbers(conn, screen.Root, "_NET_WORKAREA", [4]uint32{0, 0, uint32(screen.WidthInPixels), uint32(screen.HeightInPixels)})
	frame := fourNumbers(conn, xproto.Window(window), "_NET_FRAME_EXTENTS", [4]uint32{})
	x, y, width, height := area[0], area[1], area[2]/2, area[3]
	left, right, top, bottom := frame[0], frame[1], frame[2], frame[3]
	const fields = xproto.ConfigWindowX | xproto.ConfigWindowY | xproto.ConfigWindowWidth | xproto.ConfigWindowHeight
	width, height = width-left-right, height-top-bottom
	place := []uint32{x + area[2]/2*uint32(half) + left, y + top, width, height} // GLFW has the place be that of the contents
	if xproto.ConfigureWindowChecked(conn, xproto.Window(window), fields, place).Check() != nil {
		return image.Point{}
	}
	return image.Pt(int(width), int(height))
}

// fourNumbers reads a property that not every window manager sets.
func fourNumbers(conn *xgb.Conn, window xproto.Window, name string, otherwise [4]uint32) [4]uint32 {
	atom, err := xproto.InternAtom(conn, true, uint16(len(name)), name).Reply()
	if err != nil {
		return otherwise
	}
	property, err := xproto.GetProperty(conn, false, window, atom.Atom, xproto.AtomCardinal, 0, 4).Reply()
	if err != nil || len(property.Value) < 16 {
		return otherwise
	}
	var numbers [4]uint32
	for i := range numbers {
		numbers[i] = xgb.Get32(property.Value[4*i:])
	}
	return numbers
}
