// Package filelock has locks that hold between processes. The system frees a lock when its process ends,
// however that happens. On a file system without locks, every attempt succeeds.
package filelock

import (
	"errors"
	"os"
	"time"
)

// ErrBusy says that the lock stayed with someone else for as long as the caller would wait.
var ErrBusy = errors.New("another Proflens holds the lock")

// A Mode says who else may hold a lock at the same time.
type Mode int

// The modes of a lock.
const (
	Exclusive Mode = iota
	Shared
)

// A Lock is held until Release.
type Lock struct{ file *os.File }

// Acquire locks the file at a path, which it creates if need be. With no patience it tries once.
func Acquire(path string, mode Mode, patience time.Duration) (*Lock, error) {
	for start := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
		if err != nil {
			return nil, err
		}
		if tryLock(file, mode) && isStillAt(file, path) {
			return &Lock{file}, nil
		}
		_ = file.Close() // nothing was written
		if time.Since(start) >= patience {
			return nil, ErrBusy
		}
	}
}

// isStillAt is false if the last holder deleted the file after it was opened here. A lock on it would exclude nobody.
func isStillAt(file *os.File, path string) bool {
	opened, err := file.Stat()
	if err != nil {
		return false
	}
	current, err := os.Stat(path)
	return err == nil && os.SameFile(opened, current)
}

// Release frees the lock.
func (l *Lock) Release() { _ = l.file.Close() }

// Delete frees an exclusive lock and deletes its file.
func (l *Lock) Delete() {
	// Unix must delete before the next holder can come. Windows deletes a file only once nobody has it open.
	err := os.Remove(l.file.Name())
	l.Release()
	if err != nil {
		_ = os.Remove(l.file.Name()) // one that stays is empty, and does no harm
	}
}
