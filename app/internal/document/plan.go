// Package document is the loader of both programs. It turns files, folders, addresses
// and standard input into an analysis: of one profile, of a merge, or of two sides.
package document

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"proflens/model"
)

// A Plan says what to open.
type Plan struct {
	// Without a Base, all of New is merged. With one, each profile is a run of its side.
	Base, New []Input
	// SourceTag tags merged samples with their file.
	SourceTag bool
	// KeepColumns takes a two-column file for one profile with two sample types, rather than for a comparison.
	KeepColumns bool
	// NewTime and BaseTime make sides of two ranges of New, where there is no Base. One that is zero is the rest of the recording.
	NewTime, BaseTime model.TimeRange
	// Series, if set, has the points that the sides were picked from. Without a New, the loader picks.
	Series *Series
	// Sum has snapshots added up, rather than opened on the latest.
	Sum bool

	drop dropKind
	// aside is the Base that a comparison of ranges has interrupted.
	aside []Input
	// latestOnly has a clause for each side of a comparison that was cut down to its latest snapshots.
	latestOnly []string
}

// Dropped returns what files mean on a window that has this plan open.
// On an open profile they are the new side. On an empty window two are compared, and more are merged.
func (p Plan) Dropped(paths []string) Plan {
	inputs := Inputs(paths...)
	p.NewTime, p.BaseTime = model.TimeRange{}, model.TimeRange{}
	p.Sum, p.drop = false, droppedOnto
	switch {
	case len(p.Base) > 0:
		p.New = inputs
	case len(p.New) > 0:
		p.Base, p.New = p.New, inputs
	default:
		p = p.together(inputs)
		p.drop = droppedTogether
	}
	return p
}

// together returns the plan that compares two inputs, with the older as the base, and merges any other number.
func (p Plan) together(inputs []Input) Plan {
	p.Base, p.New = nil, inputs
	if len(inputs) == 2 {
		if isOlder(inputs[1], inputs[0]) {
			slices.Reverse(inputs)
		}
		p.Base, p.New = inputs[:1:1], inputs[1:]
	}
	return p
}

// isOlder goes by the recorded times once both inputs are read and have one. A copy or a checkout changes the times of files.
func isOlder(a, b Input) bool {
	if len(a.runs) > 0 && len(b.runs) > 0 {
		first, second := a.runs[0].profile.Info().Time, b.runs[0].profile.Info().Time
		if !first.IsZero() && !second.IsZero() && !first.Equal(second) {
			return first.Before(second)
		}
	}
	return modified(a.Path).Before(modified(b.Path))
}

func modified(path string) time.Time {
	if info, err := os.Stat(path); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// Reread returns the plan with its files and stores to be read again. What cannot be had twice stays.
// A series that is on its usual points stays so, whatever files have come since.
func (p Plan) Reread() Plan {
	if s := p.Series; s != nil && len(s.Inputs) > 0 {
		if len(p.Base) == 0 && s.isUsual(p.New, p.Sum) {
			p.New = nil
		}
		p.Series = s.fresh()
	}
	return p.each(func(in *Input) {
		if in.Kind != Capture && in.Kind != Stream {
			*in = in.Fresh()
		}
	})
}

// Absolute returns the plan with paths that hold from any folder.
func (p Plan) Absolute() Plan {
	if p.Series != nil && !p.Series.loaded() {
		p.Series = SeriesOf(Plan{New: p.Series.Inputs}.Absolute().New)
	}
	return p.each(func(in *Input) {
		if path, err := filepath.Abs(in.Path); err == nil && in.Kind == Disk {
			in.Path = path
		}
	})
}

// Over returns the plan with settings for all of its addresses.
func (p Plan) Over(network Network) Plan {
	return p.each(func(in *Input) {
		if in.Remote() {
			in.Network = network
		}
	})
}

// All returns the inputs of both sides.
func (p Plan) All() []Input { return slices.Concat(p.Base, p.New) }

func (p Plan) each(change func(*Input)) Plan {
	inputs := p.All()
	for i := range inputs {
		change(&inputs[i])
	}
	return p.with(inputs)
}

// with returns the plan with other inputs in the places that All gives them.
func (p Plan) with(inputs []Input) Plan {
	p.Base, p.New = slices.Clip(inputs[:len(p.Base)]), inputs[len(p.Base):]
	return p
}

// TwoColumns reports whether the sides are the two columns of one file, in their order.
func (p Plan) TwoColumns() bool {
	return len(p.Base) == 1 && len(p.New) == 1 && p.Base[0].column == baseColumn && p.New[0].column == newColumn && p.Base[0].Path == p.New[0].Path
}

// Protected returns the files that no output may replace: all that were read, or meant to be.
func (p Plan) Protected() []fs.FileInfo {
	var files []fs.FileInfo
	inputs := p.All()
	if p.Series != nil {
		inputs = append(inputs, p.Series.Inputs...)
	}
	paths := Files(inputs)
	for _, in := range inputs {
		paths = append(paths, in.skipped...)
		if in.stream != nil {
			files = append(files, in.stream)
		}
	}
	for _, recording := range slices.DeleteFunc(Files(inputs), func(path string) bool { return !isFolder(path) }) {
		parts, _ := os.ReadDir(recording) // one that has gone needs no protection
		for _, part := range parts {
			if strings.HasPrefix(part.Name(), "data") { // as perf record --threads names them
				paths = append(paths, filepath.Join(recording, part.Name()))
			}
		}
	}
	for _, b := range p.Binaries() {
		paths = append(paths, b.Source)
	}
	return append(files, Existing(paths)...)
}

// Existing describes those of the paths that exist.
func Existing(paths []string) []fs.FileInfo {
	var files []fs.FileInfo
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			files = append(files, info)
		}
	}
	return files
}

// Warnings returns what reading each input had to say, under its name.
func (p Plan) Warnings() []string {
	var all []string
	for _, in := range p.All() {
		all = append(all, in.warnings...)
		for _, r := range in.runs {
			for _, warning := range r.profile.Info().Warnings {
				all = append(all, r.whole.Info().Name+": "+warning)
			}
		}
	}
	return distinct(all) // the columns of a file share its warnings
}

// Bake writes the cache files that are due.
func (p Plan) Bake(ctx context.Context) error {
	var failures []error
	for _, r := range runsOf(p.All()) {
		failures = append(failures, r.whole.Bake(ctx))
	}
	return errors.Join(failures...)
}
