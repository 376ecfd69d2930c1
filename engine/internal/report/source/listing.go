package source

import (
	"cmp"
	"context"
	"slices"
	"time"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/report/source/git"
	"proflens/engine/internal/store/index"
	"proflens/model"
)

// A Lister puts a function's cost on the lines of the source that ran. It is for one goroutine.
type Lister struct {
	Sides  report.Sides
	Places Places
	Runs   [2]Run

	versions  map[versionKey]Version
	checkouts map[git.Repository]*checkout
}

// A versionKey has a class where the profile records no path.
type versionKey struct {
	side  int
	file  string
	class class
}

// Version finds the text that a side ran of a function's file.
func (l *Lister) Version(ctx context.Context, side int, function, recorded string) (Version, error) {
	c, isClass := classOf(function, recorded)
	key := versionKey{side, recorded, c}
	if v, ok := l.versions[key]; ok {
		return v, nil
	}
	e, err := readEvidence(ctx, l.Sides.Views[side], l.Runs[side], func(name, file string) bool {
		return file == recorded && (file != "" && !isClass || sameClass(name, function))
	})
	if err != nil {
		return Version{}, err
	}
	s := search{evidence: e, run: l.Runs[side], isBase: side == report.Base, places: l.Places}
	shown := recorded
	if isClass {
		shown, s.found = c.find(recorded, l.Places)
	} else {
		s.found = Find(recorded, l.Places)
	}
	s.file = normalize(shown)
	if len(e.functions) == 0 {
		e.mapping = 0 // the side has no sample in the file, which is then likely to be of the program itself
	}
	if e.mapping != index.None && shown != "" {
		s.origin = s.run.Origin(ctx, e.mapping)
	}
	v, ok := s.goLibrary(ctx)
	if !ok && shown != "" {
		if v, err = s.ownFile(ctx); err != nil {
			return Version{}, err
		}
	}
	if isClass && v.Lines == nil && v.Wanted == "" {
		if archived, ok := s.archived(ctx, l.Sides.Views[side], c, recorded); ok {
			v = archived
		}
	}
	v.File, v.evidence = cmp.Or(v.File, shown), e
	if l.versions == nil {
		l.versions = map[versionKey]Version{}
	}
	if shown != "" {
		l.versions[key] = v
	}
	return v, ctx.Err()
}

// Pair finds what both sides ran of a function, which each has in a file. Lines are its costs, if they are at hand.
func (l *Lister) Pair(ctx context.Context, function, baseFile, newFile string, lines []model.Line) (Pair, error) {
	next, err := l.Version(ctx, report.New, function, newFile)
	if err != nil {
		return Pair{}, err
	}
	base, err := l.Version(ctx, report.Base, function, baseFile)
	if err != nil {
		return Pair{}, err
	}
	// One build has one source, whatever the times of its recordings suggest.
	if baseFile == newFile && l.Runs[report.Base].Revision == "" && base.evidence.isSameBuild(next.evidence) {
		base.Source, next.rival = next.Source, nil
	}
	return pair(base, next, [2]time.Time{report.New: l.Runs[report.New].Recorded, report.Base: l.Runs[report.Base].Recorded}, lines), nil
}

// List returns a listing for each file of a function, costliest first.
func (l *Lister) List(ctx context.Context, d model.Details) (all []model.Listing, err error) {
	for _, lines := range joinMoved(byFile(d.Lines)) {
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

// joinMoved puts the lines of a file that only the base has behind those of the one that only the
// new side has, as when the function has moved, or the sides were built in different folders.
func joinMoved(files [][]model.Line) [][]model.Line {
	var onlyBase, onlyNew []int
	for i, lines := range files {
		switch base, next := slices.ContainsFunc(lines, hasBase), slices.ContainsFunc(lines, hasNew); {
		case lines[0].File == "":
		case base && !next:
			onlyBase = append(onlyBase, i)
		case next && !base:
			onlyNew = append(onlyNew, i)
		}
	}
	if len(onlyBase) != 1 || len(onlyNew) != 1 {
		return files
	}
	files[onlyNew[0]] = append(files[onlyNew[0]], files[onlyBase[0]]...)
	return slices.Delete(files, onlyBase[0], onlyBase[0]+1)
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

// listFile takes the lines of one file, or those that joinMoved has put together.
func (l *Lister) listFile(ctx context.Context, function string, lines []model.Line) (model.Listing, error) {
	newFile, baseFile := lines[0].File, lines[len(lines)-1].File
	inBase := slices.ContainsFunc(lines, func(line model.Line) bool { return hasBase(line) && (line.Line > 0 || newFile != baseFile) })
	if inNew := slices.ContainsFunc(lines, hasNew); !inBase || !inNew {
		side := report.New
		if inBase {
			side = report.Base
		}
		v, err := l.Version(ctx, side, function, newFile)
		return model.Listing{File: v.File, Source: v.Source, Lines: lines}, err
	}
	p, err := l.Pair(ctx, function, baseFile, newFile, lines)
	if err != nil {
		return model.Listing{}, err
	}
	listing := model.Listing{File: p.New.File, Source: p.New.Source, Lines: lines, Changed: p.Changed}
	if p.Changed == "" && baseFile == newFile {
		return listing, nil
	}
	listing.Lines, listing.BaseLines = splitSides(lines)
	listing.Base, listing.BaseFile = p.Base.Source, p.Base.File
	listing.Changed = cmp.Or(p.Changed, "the base side has the path "+baseFile)
	if p.Known() {
		listing.Edit = p.Edit(function)
	}
	return listing, nil
}

func hasBase(line model.Line) bool { return line.BaseCum != 0 || line.BaseFlat != 0 }
func hasNew(line model.Line) bool  { return line.Cum != 0 || line.Flat != 0 }

// sameClass reports whether two functions without a recorded file have the same one.
func sameClass(a, b string) bool {
	one, ok := classOf(a, "")
	return a == b || ok && one.has(b)
}

func splitSides(lines []model.Line) (changed, base []model.Line) {
	for _, line := range lines {
		if hasNew(line) {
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
func (l *Lister) followMap(ctx context.Context, function string, script model.Listing) ([]model.Listing, error) {
	if script.Source.Version != "" {
		return []model.Listing{script}, nil // the map on the disk is that of today's script
	}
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
			listing.Source.Doubt = cmp.Or(listing.Source.Doubt, script.Source.Doubt)
		}
		if listings == nil {
			listing.BaseLines = script.BaseLines
		}
		listings = append(listings, listing)
	}
	return listings, nil
}
