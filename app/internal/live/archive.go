// Package live has what comes from running services: the archive that keeps each capture
// on disk, the watch that captures at an interval, and a window's list of both. It knows nothing of Fyne.
package live

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"proflens/app/internal/document"
	"proflens/app/internal/filelock"
	"proflens/internal/atomicfile"
)

// What the archive holds at most. The bound on files keeps it quick to measure, which each capture does.
const (
	MaxArchiveSize  = 2 << 30
	MaxArchiveFiles = 20_000
)

// An Archive is the folder in which each capture is kept from the moment that it arrives: a file for a
// single capture, and a folder of them for a watch. Any number of goroutines and processes may share it.
type Archive struct {
	dir   string
	limit usage

	mu sync.Mutex
	// arriving has the hold, by file, of each capture that has been written and that no window has listed yet.
	arriving map[string]*hold
}

// NewArchive returns the archive in a folder, which is made with the first capture. With no folder it keeps nothing.
func NewArchive(dir string) *Archive {
	return &Archive{dir: dir, limit: usage{MaxArchiveSize, MaxArchiveFiles}}
}

// DefaultDir returns the archive's folder for this user, or nothing where the user has no home. It is not in
// the cache, which other programs empty, nor with the settings, which many people copy between machines.
func DefaultDir() string {
	var base string
	var err error
	switch state := os.Getenv("XDG_STATE_HOME"); {
	case runtime.GOOS == "windows":
		base, err = os.UserCacheDir() // %LocalAppData%
	case runtime.GOOS == "darwin":
		base, err = os.UserConfigDir() // Application Support
	case filepath.IsAbs(state):
		base = state
	default:
		base, err = os.UserHomeDir()
		base = filepath.Join(base, ".local", "state")
	}
	if err != nil || !filepath.IsAbs(base) {
		return ""
	}
	return filepath.Join(base, "proflens", "captures")
}

// Dir returns the archive's folder.
func (a *Archive) Dir() string { return a.dir }

// Contains reports whether an absolute path is the archive's folder, or lies in it.
func (a *Archive) Contains(path string) bool {
	inside, err := filepath.Rel(a.dir, path)
	return a.dir != "" && err == nil && filepath.IsLocal(inside)
}

// Stored is a capture's file or a watch's folder.
type Stored struct {
	Path string
	document.Origin
	// Time is when the capture or the watch began.
	Time time.Time
	// Extension is empty for a watch.
	Extension string
}

// IsWatch reports whether Path is a folder.
func (s Stored) IsWatch() bool { return s.Extension == "" }

// Label names it for a menu, with its date.
func (s Stored) Label() string { return label(s.Origin, s.Time.Format(time.DateTime), s.IsWatch()) }

// List returns what the archive has, the latest first. It reads one folder, and no file.
func (a *Archive) List() []Stored { return storedIn(a.dir) }

// storedIn leaves out whatever is not named like a capture, so the user's own files are never offered or deleted.
func storedIn(dir string) []Stored {
	entries, _ := os.ReadDir(dir) // a folder that is not there yet has nothing
	var all []Stored
	for _, entry := range entries {
		if s, ok := parseName(filepath.Join(dir, entry.Name()), entry.IsDir()); ok {
			all = append(all, s)
		}
	}
	slices.SortFunc(all, func(a, b Stored) int { return cmp.Or(b.Time.Compare(a.Time), strings.Compare(b.Path, a.Path)) })
	return all
}

// Find returns the capture or the watch that has a path, or has a file at that path.
func (a *Archive) Find(path string) (Stored, bool) {
	if !a.Contains(path) {
		return Stored{}, false
	}
	inside, _ := filepath.Rel(a.dir, path) // Contains has done so
	name, _, _ := strings.Cut(inside, string(filepath.Separator))
	path = filepath.Join(a.dir, name)
	info, err := os.Lstat(path)
	if err != nil {
		return Stored{}, false
	}
	return parseName(path, info.IsDir())
}

// Keep writes a single capture, and returns its file. It serves as document.Loader.Keep.
func (a *Archive) Keep(t *document.Taken) (string, error) {
	return a.write(t, func() (string, error) { return a.dir, nil })
}

// write makes room for a capture, and writes it into the folder that chooseDir returns.
func (a *Archive) write(t *document.Taken, chooseDir func() (string, error)) (file string, err error) {
	err = a.change(func() error {
		if err := a.makeRoom(usage{t.Size, 1}); err != nil {
			return err
		}
		dir, err := chooseDir()
		if err != nil {
			return err
		}
		file = freeName(dir, stem(t.Origin, t.Time), t.Extension)
		if err := atomicfile.WritePrivate(file, t.Write); err != nil {
			return err
		}
		if dir == a.dir { // a watch holds its whole folder
			a.holdUntilListed(file)
		}
		return nil
	})
	return file, err
}

// change runs work while no other goroutine or process changes the archive. It may wait, so it is not for the UI thread.
func (a *Archive) change(work func() error) error {
	const patience = time.Minute
	if a.dir == "" {
		return errors.New("this user has no folder for captures")
	}
	if err := os.MkdirAll(a.holdsDir(), 0o700); err != nil {
		return err
	}
	_ = os.Chmod(a.dir, 0o700) // someone else may have made it; some file systems have no permissions
	lock, err := filelock.Acquire(filepath.Join(a.dir, ".lock"), filelock.Exclusive, patience)
	if err != nil {
		return fmt.Errorf("%s: %w", a.dir, err)
	}
	defer lock.Release()
	return work()
}
