package native

import "image"

// Tile returns the zero size: on macOS the system places the windows.
func Tile(uintptr, int) image.Point { return image.Point{} }
