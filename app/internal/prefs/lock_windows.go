package prefs

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// heldByAnother takes the file's lock if it is free. A file system that has no locks goes without.
func heldByAnother(file *os.File) bool {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped))
	return errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}
