package source

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/report/source/code"
	"proflens/model"
)

// A Pair is the versions of a function's file on both sides of a comparison.
type Pair struct {
	Base, New Version
	// Changed says why the base may have run another text than New. It is empty if both ran the same.
	Changed string
	// Guessed is set where both sides fit the same two versions, and the new side is taken to have run the later one.
	Guessed bool
}

// Rival names another version that the new side may have run, or is empty.
func (p Pair) Rival() string {
	if p.New.rival == nil {
		return ""
	}
	return p.New.rival.name()
}

// withUncommittedWork gives the new side its rival version, where the sides are different builds of one commit.
// Work that was not committed then tells them apart, and the rival is where such work has ended up.
func (p Pair) withUncommittedWork() Pair {
	if p.New.rival == nil || !p.Base.evidence.isOtherBuild(p.New.evidence) || p.Base.checkedOut != p.New.checkedOut || !slices.Equal(p.Base.Lines, p.New.Lines) {
		return p
	}
	rival := *p.New.rival
	rival.File, rival.evidence = p.New.File, p.New.evidence
	rival.Doubt = "the new side was built with changes that were not committed, and " + rival.name() + " is the first version to have any"
	p.New, p.Guessed = rival, true
	return p
}

// Known reports whether it is known what both sides ran.
func (p Pair) Known() bool { return p.Base.Lines != nil && p.New.Lines != nil }

// pair takes the text from a base version that only fits, if it is the new side's and there are signs of a change.
func pair(base, next Version, recorded [2]time.Time, lines []model.Line) Pair {
	p := Pair{Base: base, New: next}.withUncommittedWork()
	next = p.New
	if base.rival != nil && slices.Equal(base.rival.Lines, next.Lines) {
		p.Base.Doubt = ""
	}
	switch same := slices.Equal(base.Lines, next.Lines); {
	case p.Known() && !same:
		p.Changed = "it was edited between the two"
	case p.Known() && (base.confirmed || base.Path != next.Path):
	default:
		p.Changed = p.signOfChange(recorded, lines)
		if !same && p.Changed == "" {
			p.Changed = "only one side's version was found"
		}
		if same && p.Changed != "" && p.Known() {
			p.Base.Source = model.Source{}
		}
	}
	return p
}

// Bodies returns the lines of a function on each side. A side that did not run it has an empty span.
func (p Pair) Bodies(function string) (base, next code.Span) {
	body := func(v Version) code.Span {
		if f := v.evidence.functions[function]; f != nil {
			return f.body(v.Text())
		}
		return code.Span{First: 1}
	}
	return body(p.Base), body(p.New)
}

// Edit is the diff of a known pair. It holds the function against itself even if that has
// moved, and the rest of the file around it unless the function has moved to another.
func (p Pair) Edit(function string) []model.LinePair {
	old, next := p.Base.Text(), p.New.Text()
	from, to := p.Bodies(function)
	if from.Last == 0 || to.Last == 0 {
		return code.Align(old, old.Whole(), next, next.Whole())
	}
	within := code.Align(old, from, next, to)
	if filepath.Base(old.Name) != filepath.Base(next.Name) {
		return within
	}
	above := code.Align(old, code.Span{First: 1, Last: from.First - 1}, next, code.Span{First: 1, Last: to.First - 1})
	below := code.Align(old, code.Span{First: from.Last + 1, Last: len(old.Lines)}, next, code.Span{First: to.Last + 1, Last: len(next.Lines)})
	return slices.Concat(above, within, below)
}

// signOfChange says why the base side may have run another version than the file that
// was found; empty when nothing suggests that. A profile holds no source, so it errs towards doubt.
func (p Pair) signOfChange(recorded [2]time.Time, lines []model.Line) string {
	base, changed := p.Base.evidence, p.New.evidence
	library := parseLibrary(normalize(p.Base.File))
	_, startsApart := moved(base, changed, func(f *function) map[position]bool { return f.starts })
	common, placesApart := moved(base, changed, func(f *function) map[position]bool { return f.places })
	saved := modified(p.New.Path)
	switch {
	case base.isSameBuild(changed), library.version != "" && p.Base.File == p.New.File:
		return ""
	case p.Base.File != p.New.File:
		return "only the base side has the path " + p.Base.File
	case startsApart > 0:
		return "its functions start on other lines"
	case saved.After(recorded[report.Base]) && !saved.After(recorded[report.New]):
		return "it was saved between the two recordings"
	case library.inGoRoot:
		return ""
	case base.isOtherBuild(changed):
		return "the two sides are different builds"
	case placesApart > 0 && 4*placesApart >= common, costsLieApart(lines):
		return "the two sides have their costs on other lines"
	}
	return ""
}

// moved counts the functions that have some positions on both sides, and those of them that share none.
func moved(base, changed *evidence, positions func(*function) map[position]bool) (common, apart int) {
	for name, f := range base.functions {
		other := changed.functions[name]
		if other == nil || len(positions(f)) == 0 || len(positions(other)) == 0 {
			continue
		}
		common++
		if !slices.ContainsFunc(slices.Collect(maps.Keys(positions(f))), func(p position) bool { return positions(other)[p] }) {
			apart++
		}
	}
	return common, apart
}

// costsLieApart reports whether each side has a quarter of its cost on lines where the other has none.
func costsLieApart(lines []model.Line) bool {
	var all, alone [2]float64
	for _, l := range lines {
		costs := [2]int64{report.New: l.Cum, report.Base: l.BaseCum}
		for side, cost := range costs {
			all[side] += float64(view.Abs(cost))
			if costs[1-side] == 0 {
				alone[side] += float64(view.Abs(cost))
			}
		}
	}
	return 4*alone[report.New] > all[report.New] && 4*alone[report.Base] > all[report.Base]
}
