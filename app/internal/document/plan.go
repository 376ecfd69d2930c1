// Package document is the loader of both programs. It turns files, folders, addresses
// and standard input into an analysis: of one profile, of a merge, or of two sides.
//
// A Plan of Inputs is what was asked for, and holds no profiles. A Loader reads it
// into Loaded, which has a Reading for each input. A Document adds the analysis, and answers requests.
package document

import (
	"os"
	"path/filepath"
	"slices"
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
	// Series, if set, names the profiles that the sides were picked from. Without a New, the loader picks.
	Series []Input
	// Sum has snapshots added up, rather than opened on the latest.
	Sum bool

	drop dropKind
	// seriesID is set once the series has been read, as Input.id is. A watch's series has an id, but no inputs.
	seriesID id
	// baseAside is the Base that was open before two ranges of time were compared. It comes back afterwards.
	baseAside []Input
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

// together returns the plan that compares two inputs, with the older file as the base, and merges any other number.
func (p Plan) together(inputs []Input) Plan {
	p.Base, p.New = nil, inputs
	if len(inputs) == 2 {
		if modified(inputs[1].Path).Before(modified(inputs[0].Path)) {
			slices.Reverse(inputs)
		}
		p.Base, p.New = inputs[:1:1], inputs[1:]
	}
	return p
}

func modified(path string) time.Time {
	if info, err := os.Stat(path); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// Absolute returns the plan with paths that hold from any folder.
func (p Plan) Absolute() Plan {
	if len(p.Series) > 0 && p.seriesID == 0 {
		p.Series = Plan{New: p.Series}.Absolute().New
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
	p.Base, p.New = slices.Clip(inputs[:len(p.Base)]), inputs[len(p.Base):]
	return p
}

// reread returns the plan with its files and stores to be read again. Captures and standard input cannot be, and stay.
func (p Plan) reread() Plan {
	return p.each(func(in *Input) {
		if in.Kind != Capture && in.Kind != Stream {
			*in = in.Fresh()
		}
	})
}

// rereadSeries is reread for the inputs of the series.
func (p Plan) rereadSeries() Plan {
	if len(p.Series) > 0 {
		p.Series, p.seriesID = Plan{New: p.Series}.reread().New, 0
	}
	return p
}

// Compared reports whether there are two sides.
func (p Plan) Compared() bool { return len(p.Base) > 0 || p.ComparesTimes() }

// Showing returns the plan for two sides that were picked from its series. Without a base, next is merged.
func (p Plan) Showing(base, next []Input) Plan {
	return Plan{Base: base, New: next, Series: p.Series, seriesID: p.seriesID, SourceTag: p.SourceTag, Sum: len(base) == 0}
}

// TwoColumns reports whether the sides are the two columns of one file, in their order.
func (p Plan) TwoColumns() bool {
	return len(p.Base) == 1 && len(p.New) == 1 && p.Base[0].column == baseColumn && p.New[0].column == newColumn && p.Base[0].Path == p.New[0].Path
}
