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

type topJSON struct {
	SampleType string       `json:"sample_type"`
	Unit       string       `json:"unit"`
	Total      int64        `json:"total"`
	Idle       int64        `json:"idle,omitempty"`
	Rows       []topRowJSON `json:"rows"`
}

type topRowJSON struct {
	Name    string      `json:"name"`
	Flat    int64       `json:"flat"`
	Cum     int64       `json:"cum"`
	Calls   *int64      `json:"calls,omitempty"`
	File    string      `json:"file"`
	Binary  string      `json:"binary"`
	Package string      `json:"package"`
	Module  string      `json:"module"`
	Owner   model.Owner `json:"owner"`
}

// callsOf is nil in a report without call counts.
func callsOf(h model.Header, calls int64) *int64 {
	if !h.HasCalls {
		return nil
	}
	return &calls
}

func (in *invocation) top(ctx context.Context) error {
	if err := in.analyze(ctx); err != nil {
		return err
	}
	top, err := timed("top", func() (model.Top, error) { return in.doc.Analysis.Top(ctx, in.Request.Query) })
	if err != nil {
		return err
	}
	if in.Request.Table.Cum {
		top.Rows = sortedBySize(top.Rows, func(r *model.TopRow) (uint64, string) { return distance(r.Cum, 0), r.Name })
	}
	in.warnOfNotes(top.Header)
	rows, columns := describe.First(top.Rows, in.maxRows()), describe.Top(in.Request.Query, top.Header)
	switch in.Format {
	case command.JSON:
		return in.writeTop(ctx, top.Header, rows)
	case command.CSV:
		return in.writeCSV(describe.Records(columns, rows, "name", "flat", "cum", "calls"))
	}
	in.printTotals(top.Header, describe.Unscaled)
	const afterFlat = 2
	columns = slices.Insert(columns, afterFlat, runningShare(rows, top.Total))
	in.printer().Table(describe.Tabulate(columns, top.Rows, in.maxRows()))
	return nil
}

func (in *invocation) writeTop(ctx context.Context, h model.Header, rows []model.TopRow) error {
	origins, err := in.doc.Origins(ctx, in.Request.Query, each(rows, func(r model.TopRow) string { return r.Name }))
	if err != nil {
		return err
	}
	document := topJSON{h.Type.Name, h.Type.Unit, h.Total, h.Idle, make([]topRowJSON, len(rows))}
	for i, r := range rows {
		o := origins[i]
		if in.Request.Query.Granularity == model.Modules {
			o.Package = "" // a module has many
		}
		document.Rows[i] = topRowJSON{r.Name, r.Flat, r.Cum, callsOf(h, r.Calls), r.File, r.Binary, o.Package, o.Module, o.Owner}
	}
	return writeJSON(in, document)
}

// runningShare is the flat of each row and all above it. Only a table whose order is fixed can have it.
func runningShare(rows []model.TopRow, total int64) describe.Column[model.TopRow] {
	sums := make(map[string]int64, len(rows))
	var sum int64
	for _, r := range rows {
		sum += r.Flat
		sums[r.Name] = sum
	}
	return describe.Share("Sum %", total, func(r model.TopRow) int64 { return sums[r.Name] })
}

// distance is exact even where the difference does not fit an int64.
func distance(a, b int64) uint64 { return uint64(max(a, b) - min(a, b)) }

// sortedBySize returns the rows with the largest first, and equals in order of name.
func sortedBySize[T any](rows []T, key func(*T) (size uint64, name string)) []T {
	type keyed struct {
		size uint64
		name string
		at   int
	}
	keys := make([]keyed, len(rows))
	for i := range rows {
		keys[i].size, keys[i].name = key(&rows[i])
		keys[i].at = i
	}
	slices.SortFunc(keys, func(a, b keyed) int {
		if a.size != b.size {
			return cmp.Compare(b.size, a.size)
		}
		return strings.Compare(a.name, b.name)
	})
	return each(keys, func(k keyed) T { return rows[k.at] })
}
