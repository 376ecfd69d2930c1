// Package source finds the source files that a profile names, on a machine
// that need not be the one that built the program.
package source

import (
	"context"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"proflens/model"
)

// Places are where to look, beside the recorded path.
type Places struct {
	// Folders were picked by the user, and come first.
	Folders []string
	// Near is the folder of the profile, and Here the working folder.
	Near, Here string
	Go         GoFolders
	// Versions say which modules may be downloaded.
	Versions model.Versions
	// Served, if set, asks servers for the very file that a build was made from.
	Served func(ctx context.Context, file, buildID string) model.Source
}

func (p Places) served(ctx context.Context, file, buildID string) model.Source {
	if p.Served == nil || buildID == "" {
		return model.Source{}
	}
	return p.Served(ctx, file, buildID)
}

// Find reads the file that was recorded under the given path, if it is a program's source.
func Find(recorded string, places Places) model.Source {
	return find(recorded, places, places.reader())
}

func find(recorded string, places Places, r reader) model.Source {
	f := finder{reader: r, recorded: normalize(recorded)}
	f.parts = partsOf(f.recorded)
	if len(f.parts) == 0 {
		return model.Source{}
	}
	library := parseLibrary(f.recorded)
	projects := append(projectFolders(places.Near), places.moduleHere(f.recorded)...)
	shortest := library.shortestEnding()
	found := f.under(places.Folders, max(2, shortest)) ||
		f.asRecorded() ||
		slices.ContainsFunc(library.paths(places.Go, slices.Concat(places.Folders, projects)), f.at) ||
		f.under(places.Folders, shortest) ||
		f.under(projects, shortest) ||
		f.below(places.Folders, shortest)
	if found {
		f.Tried, f.Problem = nil, ""
	}
	return f.Source
}

func partsOf(recorded string) []string {
	parts := strings.FieldsFunc(recorded, func(r rune) bool { return r == '/' })
	return slices.DeleteFunc(parts, func(part string) bool { return part == ".." || part == "." })
}

// CanBeSource reports whether a recorded path could be that of a program's source, wherever it lay.
func CanBeSource(recorded string) bool { return checkName(path.Base(normalize(recorded))) == nil }

// normalize gives a clean path with forward slashes, whichever system recorded it.
func normalize(recorded string) string {
	u, err := url.Parse(recorded)
	if err == nil && (u.Scheme == "http" || u.Scheme == "https") {
		recorded = strings.TrimLeft(u.Path, "/") // only its ending can match a file here
	}
	if err == nil && u.Scheme == "file" {
		recorded = u.Path
		if len(recorded) > 2 && recorded[2] == ':' { // file:///C:/app.js
			recorded = recorded[1:]
		}
	}
	// Cleaning also turns //host/share into a local path, so a profile cannot send us to a server.
	return path.Clean(strings.ReplaceAll(recorded, `\`, "/"))
}

// projectFolders returns dir and, where dir lies in a module or repository, the top of that.
func projectFolders(dir string) []string {
	if dir == "" {
		return nil
	}
	for d := dir; d != filepath.Dir(d); d = filepath.Dir(d) {
		for _, mark := range []string{"go.mod", ".git"} {
			if _, err := os.Stat(filepath.Join(d, mark)); err == nil {
				return slices.Compact([]string{dir, d})
			}
		}
	}
	return []string{dir}
}

// moduleHere returns the Go module around the working folder, if a path that -trimpath has cut is one of its files.
func (p Places) moduleHere(recorded string) []string {
	return slices.DeleteFunc(projectFolders(p.Here), func(folder string) bool {
		module := moduleOf(folder)
		return module == "" || !strings.HasPrefix(recorded, module+"/")
	})
}

type finder struct {
	model.Source
	reader   reader
	recorded string
	parts    []string
}

func (f *finder) note(place string) {
	if !slices.Contains(f.Tried, place) {
		f.Tried = append(f.Tried, place)
	}
}

func (f *finder) asRecorded() bool {
	file := filepath.FromSlash(f.recorded)
	return filepath.IsAbs(file) && f.at(file)
}

func (f *finder) at(file string) bool {
	f.note(file)
	return f.read(file)
}

func (f *finder) read(file string) bool {
	info, err := os.Stat(file)
	if err != nil {
		return false
	}
	lines, err := f.reader.source(file, info)
	if err != nil {
		f.Problem = err.Error()
		return false
	}
	f.Path, f.Lines = file, lines
	return true
}

// under tries ever shorter endings of the recorded path in each folder.
func (f *finder) under(folders []string, shortest int) bool {
	for n := len(f.parts); n >= shortest; n-- {
		ending := filepath.Join(f.parts[len(f.parts)-n:]...)
		for _, folder := range folders {
			f.note(folder)
			if f.read(filepath.Join(folder, ending)) {
				f.ByNameOnly = n == 1 && len(f.parts) > 1 && moduleOf(folder) != path.Dir(f.recorded)
				return true
			}
		}
	}
	return false
}

// below searches the folders at any depth, for profiles that record little more
// than a file's name, as Java's do. The longest common ending wins.
func (f *finder) below(folders []string, shortest int) bool {
	best, bestParts := "", shortest-1
	for _, folder := range folders {
		for _, name := range filesNamed(f.parts[len(f.parts)-1], folder) {
			if n := commonEnding(strings.Split(name, "/"), f.parts); n > bestParts {
				best, bestParts = filepath.Join(folder, name), n
			}
		}
	}
	if best == "" || !f.read(best) {
		return false
	}
	f.ByNameOnly = bestParts == 1
	return true
}

func commonEnding(a, b []string) int {
	n := 0
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
