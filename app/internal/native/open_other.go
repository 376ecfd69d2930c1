//go:build !darwin

package native

func listenForOpen(func(paths []string)) {}
