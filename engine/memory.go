package engine

import "proflens/engine/internal/support/memory"

// HasRoom reports whether the process may take so many bytes more, under the limits of the machine, its container and ulimit.
func HasRoom(size int64) bool { return memory.Reserve(size) == nil }
