package ui

import (
	"os"
	"path/filepath"
	"strings"

	"proflens/views"
)

// askPath stands in for the system's file dialog. Fyne's own takes no typed path, and empties a file to save to at once, even an input.
func (w *Window) askPath(title, confirm, dir, name, hint string, chosen func(string)) {
	path := withSeparator(dir) + name
	complete := func(typed string) ([]string, int) { return completions(resolved(dir, typed)) }
	w.Ask(title, confirm, func() {
		if strings.TrimSpace(path) != "" {
			chosen(filepath.Clean(resolved(dir, path)))
		}
	}, views.Field{Label: "Path", Hint: hint, Text: &path, Offer: &views.Offer{Complete: complete}})
}

const separator = string(filepath.Separator)

func withSeparator(dir string) string { return strings.TrimSuffix(dir, separator) + separator }

// resolved reads a typed path: from a folder, from ~, or in the quotes that a file manager copies it with.
// A whole path that was pasted behind the folder counts alone.
func resolved(dir, typed string) string {
	if rest, found := strings.CutPrefix(typed, withSeparator(dir)); found {
		typed = rest
	}
	typed = strings.Trim(strings.TrimSpace(typed), `"`)
	home, err := os.UserHomeDir()
	switch {
	case err == nil && (typed == "~" || strings.HasPrefix(filepath.ToSlash(typed), "~/")):
		return home + typed[1:]
	case filepath.IsAbs(typed):
		return typed
	}
	return withSeparator(dir) + typed
}

// completions lists the folder that a path ends in: its folders first, and only the names that fit what follows.
// All start with that folder, whose length is skip.
func completions(path string) (paths []string, skip int) {
	dir, start := filepath.Split(path)
	dir = withSeparator(filepath.Clean(dir))
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		start = "" // a file is chosen, and its neighbours stay in reach
	}
	if start == "" && withSeparator(filepath.Dir(filepath.Clean(dir))) != dir {
		paths = append(paths, dir+".."+separator)
	}
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has nothing to offer
	var files []string
	for _, entry := range entries {
		name := entry.Name()
		matched, _ := filepath.Match(start, name)
		switch {
		case !matched && !strings.HasPrefix(name, start), strings.HasPrefix(name, ".") && !strings.HasPrefix(start, "."):
		case entry.IsDir() || entry.Type()&os.ModeSymlink != 0 && isFolder(dir+name):
			paths = append(paths, dir+name+separator)
		default:
			files = append(files, dir+name)
		}
	}
	return append(paths, files...), len(dir)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// matching returns the files that a pattern picks. A path that exists, or picks none, stands for itself.
func matching(path string) []string {
	if _, err := os.Lstat(path); err == nil {
		return []string{path}
	}
	if paths, _ := filepath.Glob(path); len(paths) > 0 {
		return paths
	}
	return []string{path}
}
