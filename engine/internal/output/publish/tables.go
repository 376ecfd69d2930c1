package publish

import (
	"cmp"
	"slices"

	"proflens/internal/plain"
	"proflens/internal/units"
	"proflens/model"
)

// How much of each table a report holds. It says how many rows remain.
const (
	mostFunctions = 50
	mostTags      = 20
	mostTagValues = 12
)

// A table has figures on the left and a name last.
type table struct {
	Title   string
	Columns []string
	Rows    []row
	More    string
	Narrow  bool
}

type row struct {
	Figures []string
	Name    string
	Quiet   bool
}

// first returns the first rows of a table, and words for the rest.
func first[T any](rows []T, most int, what string) ([]T, string) {
	if len(rows) <= most {
		return rows, ""
	}
	return rows[:most], units.Count(int64(len(rows)-most)) + " more " + what
}

func (r Report) amount(value int64) string { return units.Format(value, r.Header.Type.Unit) }

func (r Report) share(value int64) string { return units.Percent(units.Share(value, r.Header.Total)) }

func (r Report) sides(before, after int64) []string {
	return []string{r.amount(before), r.amount(after), units.Signed(float64(after)-float64(before), r.Header.Type.Unit)}
}

func (r Report) findingTables() []table {
	findings, more := first(r.Diff.Verdict.Findings, mostFunctions, "findings")
	if len(findings) == 0 {
		return nil
	}
	t := table{Title: "Findings", Columns: []string{"", "Base", "New", "Of base total", "95% interval", "Samples", "Function"}, More: more}
	for _, f := range findings {
		t.Rows = append(t.Rows, row{Name: plain.Text(f.Name), Figures: []string{
			string(f.Direction), r.amount(f.Base), r.amount(f.New), units.Percent(f.Share),
			units.Percent(f.Low) + " to " + units.Percent(f.High), units.Count(f.BaseSamples) + " → " + units.Count(f.NewSamples),
		}})
	}
	return []table{t}
}

func (r Report) functionTables() []table {
	if !r.Header.Compared {
		byCum := slices.Clone(r.Top.Rows)
		slices.SortStableFunc(byCum, func(a, b model.TopRow) int { return cmp.Compare(max(b.Cum, -b.Cum), max(a.Cum, -a.Cum)) })
		return []table{r.topTable("Top by flat", r.Top.Rows, mostFunctions), r.topTable("Top by cum", byCum, mostFunctions/2)}
	}
	rows, more := first(r.Diff.Rows, mostFunctions, "rows")
	t := table{Title: "Largest changes of flat", More: more, Columns: []string{
		"Base flat", "New flat", "Change", "Test", "Base cum", "New cum", "Change", "Function",
	}}
	for _, d := range rows {
		figures := slices.Concat(r.sides(d.BaseFlat, d.Flat), []string{string(d.FlatChange)}, r.sides(d.BaseCum, d.Cum))
		t.Rows = append(t.Rows, row{Figures: figures, Name: plain.Text(d.Name), Quiet: d.FlatChange == model.WithinNoise})
	}
	return []table{t}
}

func (r Report) topTable(title string, all []model.TopRow, most int) table {
	rows, more := first(all, most, "rows")
	t := table{Title: title, Columns: []string{"Flat", "%", "Cum", "%", "Function"}, More: more}
	for _, top := range rows {
		t.Rows = append(t.Rows, row{Name: plain.Text(top.Name), Figures: []string{
			r.amount(top.Flat), r.share(top.Flat), r.amount(top.Cum), r.share(top.Cum),
		}})
	}
	return t
}

func (r Report) tagTables() []table {
	tags, moreTags := first(r.Tags.Tags, mostTags, "tags")
	var tables []table
	for _, tag := range tags {
		values, more := first(tag.Rows, mostTagValues, "values")
		t := table{Title: plain.Text(tag.Key), Columns: []string{"Total", "%", "Value"}, More: more, Narrow: true}
		if r.Header.Compared {
			t.Columns = []string{"Base", "New", "Change", "Value"}
		}
		for _, v := range values {
			name := plain.Text(v.Value)
			if tag.Numeric {
				name = units.Format(v.Number, tag.Unit)
			}
			t.Rows = append(t.Rows, row{Name: name, Figures: r.tagFigures(v.Base, v.Total)})
		}
		if tag.Untagged != 0 || tag.BaseUntagged != 0 {
			t.Rows = append(t.Rows, row{Name: "(untagged)", Figures: r.tagFigures(tag.BaseUntagged, tag.Untagged), Quiet: true})
		}
		tables = append(tables, t)
	}
	if moreTags != "" {
		tables = append(tables, table{More: moreTags})
	}
	return tables
}

func (r Report) tagFigures(base, total int64) []string {
	if r.Header.Compared {
		return r.sides(base, total)
	}
	return []string{r.amount(total), r.share(total)}
}
