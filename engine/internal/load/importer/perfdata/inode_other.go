//go:build !linux

package perfdata

// isInode is false, since perf did not run here.
func isInode(string, uint64, uint32) bool { return false }
