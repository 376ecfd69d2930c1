// Package edits names the edited lines that hold a finding's change in cost.
//
// It adds up the finding's samples by function and line, diffs the two versions of each function
// whose cost changed, and ranks the edits by how much of the change lies on them or in the block that they open.
package edits

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"proflens/engine/internal/report"
	"proflens/engine/internal/report/source"
	"proflens/model"
)

const (
	// minShare is how much of a finding's change a function or an edit must hold.
	minShare = 0.2
	// minGrowth is how much of an edit's cost must be change. Less is the noise of a line that was costly already.
	minGrowth = 0.1
	// minScore is how an edit must compare with the first to be named too.
	minScore = 0.25

	mostFindings, mostFunctions, mostLines = 20, 40, 5
)

// Screen returns the findings whose source is worth reading. It reads no sample, so a comparison without source loses no time.
func Screen(d model.Diff, findings []model.Finding, places source.Places) (worth []*model.Finding) {
	for i := range findings[:min(len(findings), mostFindings)] {
		f := &findings[i]
		if f.Kind == model.OwnCode && (inRepository(d, f, places) || source.Find(f.File, places).Lines != nil) {
			worth = append(worth, f)
		}
	}
	return worth
}

// inRepository also tries the functions that hold the same change, since a finding may be named after one of a library.
func inRepository(d model.Diff, f *model.Finding, places source.Places) bool {
	return places.Repository(f.File) != "" || slices.ContainsFunc(d.Rows, func(r model.DiffRow) bool {
		return slices.Contains(f.Chain, r.Name) && places.Repository(r.File) != ""
	})
}

// Explain gives a finding its ChangedLines, or else says why it has none.
func Explain(ctx context.Context, l *source.Lister, f *model.Finding, d model.Diff) error {
	if !inRepository(d, f, l.Places) {
		if apart, err := builtApart(ctx, l.Sides, f); err != nil || !apart {
			if !source.IsLibrary(f.File, l.Places) {
				f.NoEdit = "No edit can be named: " + path.Base(f.File) + " is in no git repository, so the base's version is not known"
			}
			return err
		}
	}
	m := measureOf(f, d)
	functions, err := gather(ctx, l.Sides, f, d.Verdict.Findings)
	if err != nil {
		return err
	}
	functions = slices.DeleteFunc(functions, func(fn *function) bool { return fn.files[report.New] == "" || !m.holds(fn.total) })
	// The finding's own function comes first, then its callees, and its callers last.
	slices.SortStableFunc(functions, func(a, b *function) int {
		return cmp.Or(cmp.Compare(a.role, b.role), cmp.Compare(m.change(b.total), m.change(a.total)))
	})
	var all []edit
	var bodies []*body
	var o outcome
	for _, fn := range functions[:min(len(functions), mostFunctions)] {
		// A caller's edit is the cause only if it is what brought the function in, or if no other is.
		if fn.role == caller && f.Base > 0 && slices.ContainsFunc(all, func(e edit) bool { return e.role != caller }) {
			break
		}
		p, err := l.Pair(ctx, fn.name, cmp.Or(fn.files[report.Base], fn.files[report.New]), fn.files[report.New], nil)
		if err != nil {
			return err
		}
		library := source.IsLibrary(fn.files[report.New], l.Places)
		if fn.role != caller {
			o.note(fn, p, library)
		}
		if !p.Known() || library && p.Changed == "" {
			continue
		}
		b := newBody(fn, p)
		all, bodies = append(all, b.edits(m)...), append(bodies, b)
		if b.isEdited() {
			o.edited = cmp.Or(o.edited, fn.name)
		}
	}
	// Other files are read only where the functions' own have no answer.
	for i := 0; i < len(bodies) && !slices.ContainsFunc(all, func(e edit) bool { return !e.guessed }); i++ {
		elsewhere, err := bodies[i].constantsElsewhere(ctx, l, m)
		if err != nil {
			return err
		}
		all = append(all, elsewhere...)
	}
	if f.ChangedLines = best(all); f.ChangedLines == nil {
		f.NoEdit = o.sentence()
	}
	return nil
}

// A measure turns the costs of both sides into a change in the finding's direction.
type measure struct {
	// factor brings the new side to the base's scale, and whole is the finding's change.
	factor, whole float64
}

func measureOf(f *model.Finding, d model.Diff) measure {
	m := measure{factor: 1, whole: f.Share * float64(d.Base.Total)}
	// The finding's own figures hold whatever scale or amount of work its share is by.
	if scaled := float64(f.Base) + m.whole; f.New > 0 && scaled > 0 {
		m.factor = scaled / float64(f.New)
	} else if d.Verdict.Scale > 0 {
		m.factor = 1 / d.Verdict.Scale
	}
	return m
}

// change is a share of the finding's, and negative for one in the other direction.
func (m measure) change(c cost) float64 {
	return (float64(c[report.New])*m.factor - float64(c[report.Base])) / m.whole
}

// growth is the share of the larger side that is change.
func (m measure) growth(c cost) float64 {
	base, next := float64(c[report.Base]), float64(c[report.New])*m.factor
	return 1 - min(base, next)/max(base, next)
}

func (m measure) holds(c cost) bool { return m.change(c) >= minShare }

// score prefers an edit that holds the change and little else to one around it or above it, which holds the same change.
func (m measure) score(c cost) float64 {
	if !m.holds(c) || m.growth(c) < minGrowth {
		return 0
	}
	return m.change(c) * m.growth(c)
}

// An edit is a changed line with its claim to the finding.
type edit struct {
	model.ChangedLine
	score float64
	role  role
	// weak is set where the edit only feeds the lines that hold the change, or only rewords one. It is named where no other is.
	weak bool
	// guessed is set where the new side may not have had the edit. It is named only where no certain one is.
	guessed bool
}

func best(all []edit) (lines []model.ChangedLine) {
	all = lastResort(all, func(e edit) bool { return e.guessed })
	all = lastResort(all, func(e edit) bool { return e.weak })
	slices.SortStableFunc(all, func(a, b edit) int { return cmp.Compare(b.score, a.score) })
	for _, e := range all {
		named := slices.ContainsFunc(lines, func(l model.ChangedLine) bool { return l.File == e.File && l.Line == e.Line })
		if !named && len(lines) < mostLines && e.score >= minScore*all[0].score {
			lines = append(lines, e.ChangedLine)
		}
	}
	return lines
}

// lastResort keeps the lesser edits only if there are no others.
func lastResort(all []edit, isLesser func(edit) bool) []edit {
	if others := slices.DeleteFunc(slices.Clone(all), isLesser); len(others) > 0 {
		return others
	}
	return all
}

// An outcome is what was learnt of the functions that hold a change which no edit was found for.
type outcome struct {
	// compared and edited are the first function whose versions were both found, and the first with an edit.
	compared, edited string
	// unknown says which version was not found, and unconfirmed is a file whose version may be the wrong one.
	unknown, unconfirmed string
}

func (o *outcome) note(fn *function, p source.Pair, library bool) {
	file := path.Base(p.New.File)
	switch {
	case p.Known():
		o.compared = cmp.Or(o.compared, fn.name)
		if rival := p.Rival(); rival != "" && p.Changed == "" {
			o.unknown = cmp.Or(o.unknown, "the new side may have run "+file+" as it is in "+rival+", or as the base did")
		} else if cmp.Or(p.New.Doubt, p.Base.Doubt) != "" {
			o.unconfirmed = cmp.Or(o.unconfirmed, file)
		}
	case library && p.Base.File == p.New.File:
	case p.New.Lines != nil:
		o.unknown = cmp.Or(o.unknown, "the base's version of "+file+" was not found")
	case p.New.Wanted != "" || p.Base.Lines != nil || fn.role == subject:
		o.unknown = cmp.Or(o.unknown, "the new version of "+file+" was not found")
	}
}

func (o outcome) sentence() string {
	const none = "No edit in it or in what it calls holds the change"
	switch {
	case o.unknown != "":
		return "No edit can be named: " + o.unknown
	case o.compared == "":
		return ""
	case o.unconfirmed != "":
		return "No edit was found, but the version of " + o.unconfirmed + " that ran is not confirmed"
	case o.edited != "":
		return fmt.Sprintf("%s, although %s was edited", none, o.edited)
	}
	return none
}
