package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"proflens/app/internal/command"
	"proflens/internal/describe"
	"proflens/model"
)

type listJSON struct {
	Name string `json:"name"`
	costJSON
	Lines []lineJSON `json:"lines"`
	// Changed are the files whose base figures may go by the line numbers of another version.
	Changed []changedJSON `json:"changed,omitempty"`
	// Versions are the files whose text that ran is not simply the one on this machine.
	Versions []versionJSON `json:"versions,omitempty"`
}

type versionJSON struct {
	File   string `json:"file"`
	From   string `json:"from,omitempty"`
	Wanted string `json:"wanted,omitempty"`
	Doubt  string `json:"doubt,omitempty"`
}

type lineJSON struct {
	File string `json:"file"`
	Line int    `json:"line"`
	costJSON
}

type changedJSON struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

func (in *invocation) list(ctx context.Context) error {
	if g := in.Request.Query.Granularity; g.IsGroup() {
		return usagef("list shows the lines of one function, so it cannot go by %s", g)
	}
	f, err := in.subject(ctx)
	if err != nil {
		return err
	}
	listings, err := in.doc.Listings(ctx, in.Request.Query, f.Details)
	if err != nil {
		return err
	}
	if in.forPeople() {
		for _, l := range listings {
			in.printListing(f, l)
		}
		return nil
	}
	var changed []changedJSON
	var versions []versionJSON
	for _, l := range listings {
		if s := l.Source; s.Version+s.Wanted+s.Doubt != "" {
			versions = append(versions, versionJSON{l.File, s.Version, s.Wanted, s.Doubt})
		}
		if l.Changed != "" {
			changed = append(changed, changedJSON{l.File, l.Changed})
			in.warnf("%s: %s", l.File, describe.ChangedFile(l))
		}
	}
	lines := describe.First(allLines(listings), in.maxRows())
	if in.Format == command.CSV {
		return in.writeCSV(describe.Records(describe.Lines(f.Header, f.scale, nil), lines, "file", "line", "flat", "cum", "base_flat", "base_cum"))
	}
	documents := each(lines, func(l model.Line) lineJSON { return lineJSON{l.File, l.Line, costOf(f.Header, l.Cost)} })
	return writeJSON(in, listJSON{f.Name, costOf(f.Header, f.Cost), documents, changed, versions})
}

// allLines has one entry for each file and number, in their order.
func allLines(listings []model.Listing) (joined []model.Line) {
	var all []model.Line
	for _, l := range listings {
		for _, line := range slices.Concat(l.Lines, l.BaseLines) {
			line.File = cmp.Or(line.File, l.File)
			all = append(all, line)
		}
	}
	order := func(a, b model.Line) int { return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) }
	slices.SortFunc(all, order)
	for _, line := range all {
		if len(joined) == 0 || order(joined[len(joined)-1], line) != 0 {
			joined = append(joined, model.Line{File: line.File, Line: line.Line})
		}
		sum := &joined[len(joined)-1]
		sum.Flat += line.Flat
		sum.Cum += line.Cum
		sum.BaseFlat += line.BaseFlat
		sum.BaseCum += line.BaseCum
	}
	return joined
}

// printListing prints the name of one file, and its costly lines with some source around each.
func (in *invocation) printListing(f subject, l model.Listing) {
	source := l.Source
	for _, s := range []*model.Source{&l.Source, &l.Base} {
		if s.ByNameOnly && in.Format == command.Markdown { // which is written to be posted
			s.Lines = nil
		}
	}
	in.printer().Heading(cmp.Or(source.Path, l.File, "The profile names no source file."))
	in.printer().Paragraph(describe.VersionNotes(l)...)
	switch {
	case source.Module != "" && !in.Inputs.Versions.Download:
		in.warnf("no source for %s; --download_source has go fetch %s. %s", l.File, source.Module, source.Problem)
	case source.Wanted != "":
		in.warnf("no source for %s; try --source_path or --rev. %s", l.File, source.Problem)
	case source.Lines == nil && l.File != "":
		in.warnf("no source for %s; try --source_path. %s", l.File, strings.TrimSpace(source.Problem+" Looked at: "+strings.Join(source.Tried, ", ")))
	case source.ByNameOnly:
		in.warnf("%s matches %s by its name alone, and may be another file", cmp.Or(source.Path, l.Generated, source.Version), l.File)
	case source.Problem != "":
		in.warnf("%s", source.Problem)
	}
	for _, part := range describe.Listing(f.Header, f.scale, l, in.maxRows()) {
		in.printer().Paragraph(part.Lead)
		in.printer().Table(part.Table)
	}
}
