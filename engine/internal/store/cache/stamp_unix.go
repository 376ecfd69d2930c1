//go:build unix

package cache

import (
	"os"

	"golang.org/x/sys/unix"
)

func identify(file *os.File) (identity, bool) {
	var stat unix.Stat_t
	err := unix.Fstat(int(file.Fd()), &stat)
	device := uint64(stat.Dev) //nolint:unconvert // its type differs between systems
	return identity{device, stat.Ino, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()}, err == nil
}
