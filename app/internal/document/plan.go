// Package document loads what a window shows: one profile, a merge, or two sides.
package document

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"proflens/engine"
	"proflens/model"
)

// A Plan says what to open. Its runs may be loaded already, or still to load.
type Plan struct {
	// Without a Base, the runs of New are merged.
	Base, New []Run
	// SourceTag tags merged samples with their file.
	SourceTag bool
}

// A Run is one input.
type Run struct {
	// Path is a file, a folder to merge, or a URL; empty for the built-in sample.
	Path string
	// Header and Timeout are for a URL. The header lives only here, in memory.
	Header  string
	Timeout time.Duration
	// part picks one side of the sample or of a two-column file.
	part part

	// raw is the profile as loaded, and profile the same with the symbols found for it.
	raw, profile *engine.Profile
	symbols      *model.Symbols
	// files are those that were read.
	files []string
}

type part int

const (
	whole part = iota
	basePart
	newPart
)

// Runs returns a run, still to load, for each file, folder or URL.
func Runs(paths ...string) []Run {
	var runs []Run
	for _, path := range paths {
		if absolute, err := filepath.Abs(path); err == nil && !IsURL(path) {
			path = absolute
		}
		runs = append(runs, Run{Path: path})
	}
	return runs
}

// IsURL reports whether a path is to be fetched.
func IsURL(path string) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(path), "://")
	return scheme != strings.ToLower(path) && (scheme == "http" || scheme == "https")
}

// Sample returns the built-in pair.
func Sample() Plan { return Plan{Base: []Run{{part: basePart}}, New: []Run{{part: newPart}}} }

// Dropped returns what files mean on a window that has this plan open.
// On an open profile they are the new side. On an empty window two are compared, and more are merged.
func (p Plan) Dropped(paths []string) Plan {
	runs := Runs(paths...)
	switch {
	case len(p.Base) > 0:
		p.New = runs
	case len(p.New) > 0:
		p.Base, p.New = p.New, runs
	case len(runs) == 2:
		if modified(paths[1]).Before(modified(paths[0])) {
			slices.Reverse(runs)
		}
		p.Base, p.New = runs[:1:1], runs[1:]
	default:
		p.New = runs
	}
	return p
}

func modified(path string) time.Time {
	if info, err := os.Stat(path); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// Fresh returns the run as it was before loading, so that it is read again.
func (r Run) Fresh() Run {
	return Run{Path: r.Path, Header: r.Header, Timeout: r.Timeout, part: r.part}
}

// Profile returns the profile as it was loaded, or nil.
func (r Run) Profile() *engine.Profile { return r.raw }

// Reread returns the plan with its files to be read again. Captures stay: they cannot be had twice.
func (p Plan) Reread() Plan {
	return p.each(func(r Run) Run {
		if IsURL(r.Path) {
			return r
		}
		return r.Fresh()
	})
}

// All returns the runs of both sides.
func (p Plan) All() []Run { return slices.Concat(p.Base, p.New) }

func (p Plan) each(change func(Run) Run) Plan {
	p.Base, p.New = slices.Clone(p.Base), slices.Clone(p.New)
	for _, side := range [][]Run{p.Base, p.New} {
		for i := range side {
			side[i] = change(side[i])
		}
	}
	return p
}

// Files returns the files that the runs were read from.
func Files(runs []Run) []string {
	var files []string
	for _, r := range runs {
		files = append(files, r.files...)
	}
	return files
}

// TwoColumns reports whether the sides are the two columns of one file, in their order.
func (p Plan) TwoColumns() bool {
	return len(p.Base) == 1 && len(p.New) == 1 && p.Base[0].part == basePart && p.New[0].part == newPart && p.Base[0].Path == p.New[0].Path
}
