package live

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"proflens/app/internal/filelock"
	"proflens/internal/atomicfile"
	"proflens/internal/units"
)

// usage is what some captures take on disk.
type usage struct {
	bytes int64
	files int
}

func (u usage) plus(other usage) usage  { return usage{u.bytes + other.bytes, u.files + other.files} }
func (u usage) minus(other usage) usage { return usage{u.bytes - other.bytes, u.files - other.files} }
func (u usage) fits(limit usage) bool   { return u.bytes <= limit.bytes && u.files <= limit.files }

// measured is a capture or a watch with its files, and the time at which the last of them was written.
type measured struct {
	Stored
	usage   usage
	written time.Time
}

// measure returns what the archive has, the longest unwritten first. It needs the archive's lock.
func (a *Archive) measure() []measured {
	deleteUnfinished(a.dir)
	var all []measured
	for _, s := range slices.Backward(a.List()) {
		if s.IsWatch() {
			deleteUnfinished(s.Path)
		}
		m := measured{Stored: s}
		for _, file := range s.files() {
			info, err := os.Lstat(file.Path)
			if err != nil {
				continue // it has just been deleted
			}
			m.usage = m.usage.plus(usage{info.Size(), 1})
			if info.ModTime().After(m.written) {
				m.written = info.ModTime()
			}
		}
		all = append(all, m)
	}
	slices.SortStableFunc(all, func(a, b measured) int { return a.written.Compare(b.written) })
	return all
}

// files returns a watch's captures, or the single capture itself.
func (s Stored) files() []Stored {
	if !s.IsWatch() {
		return []Stored{s}
	}
	return slices.DeleteFunc(storedIn(s.Path), Stored.IsWatch)
}

// deleteUnfinished deletes what a process was writing when it was killed. Under the archive's lock, nobody else is writing.
func deleteUnfinished(dir string) {
	entries, _ := os.ReadDir(dir) // the next write reports a folder that cannot be used
	for _, entry := range entries {
		if atomicfile.IsTemporary(entry.Name()) {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // the next capture tries again
		}
	}
}

// makeRoom deletes the oldest captures that no window holds, until a new one fits. If that cannot be enough, it deletes nothing.
func (a *Archive) makeRoom(needed usage) error {
	all := a.measure()
	for _, m := range all {
		needed = needed.plus(m.usage)
	}
	var doomed []Stored
	var locks []*filelock.Lock
	defer func() {
		for _, lock := range locks {
			lock.Delete()
		}
	}()
	for _, m := range all {
		if needed.fits(a.limit) {
			break
		}
		if lock, free := a.lockUnheld(m.Path); free {
			doomed, locks, needed = append(doomed, m.Stored), append(locks, lock), needed.minus(m.usage)
		}
	}
	if !needed.fits(a.limit) {
		return fmt.Errorf("the captures in use would take more than %s or %s files", units.Format(a.limit.bytes, "bytes"), units.Count(int64(a.limit.files)))
	}
	var err error
	for _, s := range doomed {
		err = errors.Join(err, s.delete())
	}
	return err
}

func (s Stored) delete() (err error) {
	for _, file := range s.files() {
		err = errors.Join(err, deleteFile(file.Path))
	}
	if s.IsWatch() {
		_ = os.Remove(s.Path) // it stays if the user has put something into it
	}
	return err
}

func deleteFile(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Clear deletes every capture that no window holds.
func (a *Archive) Clear() error {
	return a.change(func() (err error) {
		for _, m := range a.measure() {
			if lock, free := a.lockUnheld(m.Path); free {
				err = errors.Join(err, m.delete())
				lock.Delete()
			}
		}
		return err
	})
}
