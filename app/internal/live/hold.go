package live

import (
	"os"
	"path/filepath"
	"time"

	"proflens/app/internal/filelock"
)

// A hold keeps a capture or a watch from being deleted while a window uses it. It is a shared lock on an empty
// file of the same name, which the last holder deletes. A file that nobody has locked is thus the trace of a
// process that ended without closing its windows.
type hold struct {
	archive *Archive
	path    string
	lock    *filelock.Lock
}

func (a *Archive) holdsDir() string { return filepath.Join(a.dir, ".in-use") }

func (a *Archive) holdFile(path string) string {
	return filepath.Join(a.holdsDir(), filepath.Base(path)+".lock")
}

// hold returns nil where the lock cannot be had. The folder is then read-only, or the capture is being deleted.
func (a *Archive) hold(path string) *hold {
	const patience = 100 * time.Millisecond // others only test the lock, and the UI thread waits here
	lock, err := filelock.Acquire(a.holdFile(path), filelock.Shared, patience)
	if err != nil {
		return nil
	}
	return &hold{a, path, lock}
}

// holdUntilListed keeps a new capture from being deleted while it is still loading. It needs the archive's lock.
func (a *Archive) holdUntilListed(file string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.arriving == nil {
		a.arriving = map[string]*hold{}
	}
	a.arriving[file] = a.hold(file)
}

// holdForList returns the hold that a capture has had since it arrived, or else a new one.
func (a *Archive) holdForList(path string) *hold {
	a.mu.Lock()
	defer a.mu.Unlock()
	if h := a.arriving[path]; h != nil {
		delete(a.arriving, path)
		return h
	}
	return a.hold(path)
}

func (h *hold) release() {
	if h == nil {
		return
	}
	h.lock.Release()
	if lock, free := h.archive.lockUnheld(h.path); free {
		lock.Delete()
	}
}

// lockUnheld keeps everyone from holding a capture or a watch, unless someone holds it now.
func (a *Archive) lockUnheld(path string) (*filelock.Lock, bool) {
	lock, err := filelock.Acquire(a.holdFile(path), filelock.Exclusive, 0)
	return lock, err == nil
}

// Recover returns what was in use when a process crashed or was ended from outside, the latest first.
// It reports each once, and never what a running process holds.
func (a *Archive) Recover() []Stored {
	var found []Stored
	for _, s := range a.List() {
		if _, err := os.Lstat(a.holdFile(s.Path)); err != nil {
			continue
		}
		if lock, free := a.lockUnheld(s.Path); free {
			lock.Delete()
			found = append(found, s)
		}
	}
	return found
}
