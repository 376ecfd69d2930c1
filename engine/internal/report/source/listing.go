package source

import (
	"cmp"
	"context"
	"slices"
	"time"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/model"
)

// A Lister puts a function's cost on the lines of its source.
type Lister struct {
	Sides  report.Sides
	Places Places
	// Recorded is when each side was, or zero.
	Recorded [2]time.Time
}

// List returns a listing for each file of a function, costliest first.
func (l Lister) List(ctx context.Context, d model.Details) (all []model.Listing, err error) {
	for _, lines := range byFile(d.Lines) {
		listing, err := l.listFile(ctx, d.Function, lines)
		if err != nil {
			return nil, err
		}
		originals, err := l.followMap(ctx, d.Function, listing)
		if err != nil {
			return nil, err
		}
		all = append(all, originals...)
	}
	slices.SortStableFunc(all, func(a, b model.Listing) int { return cmp.Compare(weight(b), weight(a)) })
	return all, nil
}

// byFile splits lines that are in order of file.
func byFile(lines []model.Line) (files [][]model.Line) {
	for i, line := range lines {
		if i == 0 || line.File != lines[i-1].File {
			files = append(files, nil)
		}
		files[len(files)-1] = append(files[len(files)-1], line)
	}
	return files
}

// weight puts the files of the new side first.
func weight(l model.Listing) (sum float64) {
	for _, line := range l.Lines {
		sum += float64(view.Abs(line.Cum))
	}
	return sum
}

func (l Lister) listFile(ctx context.Context, function string, lines []model.Line) (model.Listing, error) {
	recorded := lines[0].File
	listing := model.Listing{File: recorded, Lines: lines}
	if c, ok := classOf(function, recorded); ok {
		listing.File, listing.Source = c.find(recorded, l.Places)
	} else {
		listing.Source = Find(recorded, l.Places)
	}
	if !slices.ContainsFunc(lines, func(line model.Line) bool { return line.Line > 0 && hasBase(line) }) {
		return listing, nil
	}
	h := history{recorded: l.Recorded, name: recorded, source: listing.Source}
	for side, v := range l.Sides.Views {
		var err error
		h.versions[side], err = readVersion(ctx, v, func(name, file string) bool { return file == recorded && (file != "" || sameClass(name, function)) })
		if err != nil {
			return listing, err
		}
	}
	listing.Changed = h.doubt(lines)
	if listing.Changed != "" {
		listing.Lines, listing.BaseLines = splitSides(lines)
	}
	return listing, nil
}

func hasBase(line model.Line) bool { return line.BaseCum != 0 || line.BaseFlat != 0 }

// sameClass reports whether two functions without a recorded file have the same one.
func sameClass(a, b string) bool {
	one, ok := classOf(a, "")
	other, _ := classOf(b, "")
	return a == b || ok && one == other
}

func splitSides(lines []model.Line) (changed, base []model.Line) {
	for _, line := range lines {
		if line.Cum != 0 || line.Flat != 0 {
			changed = append(changed, model.Line{File: line.File, Line: line.Line, Cost: model.Cost{Flat: line.Flat, Cum: line.Cum}})
		}
		if hasBase(line) {
			base = append(base, model.Line{File: line.File, Line: line.Line, Cost: model.Cost{BaseFlat: line.BaseFlat, BaseCum: line.BaseCum}})
		}
	}
	return changed, base
}

// followMap replaces the listing of a generated script with those of its
// originals. What the map does not cover stays on the script.
func (l Lister) followMap(ctx context.Context, function string, script model.Listing) ([]model.Listing, error) {
	m, err := mapOf(script.Source, l.Places.reader())
	if err != nil {
		script.Source.Problem = err.Error()
	}
	if m == nil || len(script.Lines) == 0 {
		return []model.Listing{script}, nil
	}
	// The samples are read again, since two places may share a line on either side of the map.
	d, err := report.MovedDetails(ctx, l.Sides, function, func(file string, line, column int) (string, int) {
		if file != script.File {
			return "", 0
		}
		if p, ok := m.original(line, column); ok {
			return p.file, p.line
		}
		return file, line
	})
	if err != nil {
		return nil, err
	}
	lines := slices.DeleteFunc(d.Lines, func(line model.Line) bool { return line.File == "" })
	if script.Changed != "" {
		lines, _ = splitSides(lines) // the map is not the base side's
	}
	var listings []model.Listing
	for _, lines := range byFile(lines) {
		listing := model.Listing{File: lines[0].File, Source: script.Source, Lines: lines, Changed: script.Changed}
		if listing.File != script.File {
			listing.Source, listing.Generated = m.read(listing.File, l.Places), script.Source.Path
		}
		if listings == nil {
			listing.BaseLines = script.BaseLines
		}
		listings = append(listings, listing)
	}
	return listings, nil
}
