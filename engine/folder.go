package engine

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"proflens/engine/internal/load/importer"
)

// ListFolder returns the paths of the profiles in a folder, by name. It leaves
// out subfolders, hidden files, and files that are plainly something else, such
// as notes or the profiled program. A file that is named like a profile is
// always listed, so that opening it tells what is wrong with it. A folder that is
// one recording, as `perf record --threads` writes it, counts as a file: it is
// listed in its parent, and is its own only entry.
func ListFolder(dir string) ([]string, error) {
	if importer.MainFile(dir) != "" {
		return []string{dir}, nil
	}
	if err := importer.ExplainFolder(dir); err != nil {
		return nil, named(dir, err)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, named(dir, err)
	}
	var paths []string
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if strings.HasPrefix(entry.Name(), ".") || strings.EqualFold(entry.Name(), "Thumbs.db") {
			continue
		}
		if stat, err := os.Stat(path); err == nil && !stat.Mode().IsRegular() {
			if stat.IsDir() && importer.MainFile(path) != "" {
				paths = append(paths, path)
			}
			continue
		}
		if importer.NamedLikeProfile(entry.Name()) || !isNoProfile(path) {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s: the folder holds no profiles", dir)
	}
	return paths, nil
}

// isNoProfile is false for a file that cannot be read, whose error Open gives.
func isNoProfile(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	head, err := headOf(file)
	return len(head) == 0 && errors.Is(err, io.EOF) || importer.IsNoProfile(head)
}
