package pages

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

func populate(block []byte) {
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(block))) % uintptr(os.Getpagesize()))
	if skip < len(block) {
		_ = unix.Madvise(block[skip:], unix.MADV_POPULATE_WRITE) // before Linux 5.14, the pages come one by one as ever
	}
}
