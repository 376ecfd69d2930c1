package source

import (
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"
)

const (
	// maxWalk bounds the search below a picked folder, which may be a whole disk.
	maxWalk = 100_000
	// walkLife spares a walk for each function that a user steps through, and still lets new files be seen.
	walkLife = 30 * time.Second
)

// A catalog gives the paths within a folder for each file name.
type catalog map[string][]string

var (
	catalogsMu sync.Mutex
	catalogs   = map[string]catalog{}
)

// filesNamed returns the paths within a folder, at any depth, of the files with a name.
func filesNamed(name, folder string) []string { return catalogOf(folder)[name] }

func catalogOf(folder string) catalog {
	catalogsMu.Lock()
	defer catalogsMu.Unlock()
	if catalogs[folder] == nil {
		catalogs[folder] = walk(folder)
		time.AfterFunc(walkLife, func() {
			catalogsMu.Lock()
			defer catalogsMu.Unlock()
			delete(catalogs, folder)
		})
	}
	return catalogs[folder]
}

func walk(folder string) catalog {
	files, seen := catalog{}, 0
	// The only errors are unreadable folders, which hold nothing for us.
	_ = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		seen++
		switch {
		case seen > maxWalk:
			return fs.SkipAll
		case err != nil, entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir():
			files[entry.Name()] = append(files[entry.Name()], path)
		}
		return nil
	})
	return files
}
