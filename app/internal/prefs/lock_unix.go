//go:build unix

package prefs

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// heldByAnother takes the file's lock if it is free. A file system that has no locks goes without.
func heldByAnother(file *os.File) bool {
	err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	return errors.Is(err, unix.EWOULDBLOCK) || errors.Is(err, unix.EINTR)
}
