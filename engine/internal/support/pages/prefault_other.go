//go:build !linux

package pages

// Prefault does nothing on this system.
func Prefault([]byte) {}
