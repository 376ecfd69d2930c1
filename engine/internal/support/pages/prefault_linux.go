package pages

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Prefault has the system provide the pages of a block, so that whoever is about to fill it need not wait for them.
// It neither reads nor changes the block, so another goroutine may be writing to it.
func Prefault(block []byte) {
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(block))) % uintptr(os.Getpagesize()))
	if skip < len(block) {
		_ = unix.Madvise(block[skip:], unix.MADV_POPULATE_WRITE) // before Linux 5.14, the pages come one by one as ever
	}
}
