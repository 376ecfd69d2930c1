package publish

import (
	"cmp"
	"slices"
	"strings"

	"proflens/internal/describe"
	"proflens/internal/plain"
	"proflens/internal/units"
	"proflens/model"
)

// How much of each table a report holds. It says how many rows remain.
const (
	mostFunctions = 50
	mostCalls     = 12
	mostFiles     = 4
	mostLines     = 200
	mostTags      = 20
	mostTagValues = 12
)

func (r Report) functionTables(names *pool[string]) []table {
	if r.Header.Compared {
		columns := describe.Diff(r.Query, r.Header, r.Scale)
		rows := describe.Sorted(r.Diff.Rows, describe.Titled(columns, describe.DiffFlat.ChangeTitle()))
		t := functionTable("Largest changes of flat", columns, rows, mostFunctions, names, func(row model.DiffRow) string { return row.Name })
		t.Remark = strings.TrimSpace(r.Scale.Sentence() + " Changes in bold are beyond noise.")
		return []table{t}
	}
	columns, name := describe.Top(r.Query, r.Header), func(row model.TopRow) string { return row.Name }
	byCum := describe.Sorted(r.Top.Rows, describe.Titled(columns, "Cum"))
	// Where room is short, each table keeps the figure that it is sorted by.
	cumKept := slices.Clone(columns)
	cumKept[0].Spare, cumKept[2].Spare = cumKept[2].Spare, 0
	return []table{
		functionTable("Top by flat", columns, r.Top.Rows, mostFunctions, names, name),
		functionTable("Top by cum", cumKept, byCum, mostFunctions/2, names, name),
	}
}

// selectedTables are the details of the sender's function.
func (r Report) selectedTables(names *pool[string]) []table {
	d := r.Selected
	if !d.Found {
		return nil
	}
	tables := []table{functionTable("Selected", describe.Function(d.Header, r.Scale), []model.Details{d}, 0, names, func(model.Details) string { return d.Name })}
	calls := func(title string, calls []model.Call) {
		calls = describe.InReadingOrder(calls, d.Header, r.Scale)
		t := functionTable(title, describe.Calls(d, r.Scale), describe.CallParts(calls), mostCalls, names, func(p describe.Part) string { return p.Value })
		if len(calls) > 0 {
			tables = append(tables, t)
		}
	}
	calls("Its callers", d.Callers)
	for _, l := range describe.First(r.Listings, mostFiles) {
		tables = append(tables, r.listingTables(l)...)
	}
	if more := len(r.Listings) - mostFiles; more > 0 {
		tables = append(tables, table{Remark: "and " + units.Counted(int64(more), "more file")})
	}
	calls("Its callees", d.Callees)
	return tables
}

func (r Report) listingTables(l model.Listing) (tables []table) {
	if !hasLineNumbers(l) {
		return nil
	}
	for _, part := range describe.Listing(r.Header, r.Scale, l, mostLines) {
		t := newTable("", "source", part.Table)
		t.Remark = plain.Text(part.Lead)
		if len(t.Rows) > 0 {
			t.Rows[part.Hottest].Hottest = true
		}
		tables = append(tables, t)
	}
	first := &tables[0]
	first.Title = "Its lines in " + plain.Text(cmp.Or(describe.BaseName(l.File), "an unknown file"))
	first.Remark = strings.TrimSpace(plain.Text(sourceSentence(l)) + " " + first.Remark)
	return tables
}

func hasLineNumbers(l model.Listing) bool {
	return slices.ContainsFunc(slices.Concat(l.Lines, l.BaseLines), func(line model.Line) bool { return line.Line > 0 })
}

// SourceSentences says of each listing in the report which file's text it includes, as the report itself does.
func (r Report) SourceSentences() (sentences []string) {
	for _, l := range describe.First(r.Listings, mostFiles) {
		if hasLineNumbers(l) {
			sentences = append(sentences, sourceSentence(l))
		}
	}
	return sentences
}

func sourceSentence(l model.Listing) string {
	sentences := append([]string{includedSource(l)}, describe.VersionNotes(model.Listing{Source: l.Source})...)
	if l.Base.Lines != nil {
		sentences = append(sentences, "It includes lines of the base's version, from "+cmp.Or(l.Base.Version, l.Base.Path)+".")
	}
	return strings.Join(sentences, " ")
}

func includedSource(l model.Listing) string {
	name := cmp.Or(describe.BaseName(l.File), "this file")
	switch {
	case l.Source.ByNameOnly:
		return "The source of " + name + " is not included: only a file of the same name was found."
	case l.Source.Lines == nil:
		return "The source of " + name + " is not included."
	case l.Generated != "":
		return "The report includes lines of " + cmp.Or(l.Source.Path, l.File) + ", by the source map of " + l.Generated + "."
	}
	return "The report includes lines of " + cmp.Or(l.Source.Path, l.File) + "."
}

func (r Report) tagTables() []table {
	var tables []table
	for _, tag := range describe.First(r.Tags.Tags, mostTags) {
		columns := describe.Narrowed(describe.Tag(tag, r.Header, r.Scale), 1)
		tables = append(tables, newTable(plain.Text(tag.Key), "values", describe.TabulateParts(columns, describe.TagParts(tag), mostTagValues)))
	}
	if more := len(r.Tags.Tags) - mostTags; more > 0 {
		tables = append(tables, table{Remark: "and " + units.Counted(int64(more), "more tag")})
	}
	return tables
}
