package native

import (
	"image"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Tile asks that a window fill the left half of the screen (0) or the right (1).
// It returns the size of its contents there, in pixels, which is zero if it could not ask.
func Tile(window uintptr, half int) image.Point {
	const getWorkArea, repaint = 0x30, 1
	user := windows.NewLazySystemDLL("user32.dll")
	var area windows.Rect
	if ok, _, _ := user.NewProc("SystemParametersInfoW").Call(getWorkArea, 0, uintptr(unsafe.Pointer(&area)), 0); ok == 0 {
		return image.Point{}
	}
	width := (area.Right - area.Left) / 2
	ok, _, _ := user.NewProc("MoveWindow").Call(window,
		uintptr(area.Left+int32(half)*width), uintptr(area.Top), uintptr(width), uintptr(area.Bottom-area.Top), repaint)
	var contents windows.Rect
	if ok != 0 {
		_, _, _ = user.NewProc("GetClientRect").Call(window, uintptr(unsafe.Pointer(&contents))) // a failure leaves it zero
	}
	return image.Pt(int(contents.Right), int(contents.Bottom))
}
