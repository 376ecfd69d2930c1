package memory

import "golang.org/x/sys/unix"

// bounds leaves other programs out of account: macOS compresses their memory, and adds swap as needed.
func bounds(h heap) []bound {
	size, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return nil
	}
	return []bound{{name: "that this machine has", size: int64(size), left: int64(size) - h.used - h.free}}
}
