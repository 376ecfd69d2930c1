package publish

import (
	"fmt"

	"proflens/internal/describe"
	"proflens/internal/plain"
)

// How much of each table a report holds. It says how many rows remain.
const (
	mostFunctions = 50
	mostTags      = 20
	mostTagValues = 12
)

// A table is a described one under a title.
type table struct {
	describe.Table
	Title string
	// Remark goes under the title.
	Remark string
	Narrow bool
}

func (r Report) findingTables() []table {
	rows := describe.FindingRows(r.Diff.Verdict)
	if len(rows) == 0 {
		return nil
	}
	return []table{{Title: "Findings", Table: describe.Tabulate(describe.Findings(rows, r.Header.Type.Unit), rows, mostFunctions)}}
}

func (r Report) functionTables() []table {
	if r.Header.Compared {
		columns := describe.Diff(r.Query, r.Header, r.Scale)
		rows := describe.Sorted(r.Diff.Rows, describe.Titled(columns, describe.DiffFlat.ChangeTitle()))
		t := table{Title: "Largest changes of flat", Table: describe.Tabulate(columns, rows, mostFunctions), Remark: r.Scale.Sentence()}
		if t.Marked() {
			t.Remark += " Changes in bold are beyond noise."
		}
		return []table{t}
	}
	columns := describe.Top(r.Query, r.Header)
	byCum := describe.Sorted(r.Top.Rows, describe.Titled(columns, "Cum"))
	return []table{
		{Title: "Top by flat", Table: describe.Tabulate(columns, r.Top.Rows, mostFunctions)},
		{Title: "Top by cum", Table: describe.Tabulate(columns, byCum, mostFunctions/2)},
	}
}

func (r Report) tagTables() []table {
	var tables []table
	for _, tag := range describe.First(r.Tags.Tags, mostTags) {
		columns := describe.Narrowed(describe.Tag(tag, r.Header, r.Scale), 1)
		tables = append(tables, table{Title: plain.Text(tag.Key), Table: describe.TabulateParts(columns, describe.TagParts(tag), mostTagValues), Narrow: true})
	}
	if more := len(r.Tags.Tags) - mostTags; more > 0 {
		tables = append(tables, table{Remark: fmt.Sprintf("and %d more tags", more)})
	}
	return tables
}
