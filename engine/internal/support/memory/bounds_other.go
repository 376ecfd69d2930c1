//go:build !linux && !darwin && !windows

package memory

func bounds(heap) []bound { return nil }
