package top

import (
	"context"
	"slices"
	"strings"

	"proflens/internal/background"
	"proflens/internal/describe"
	"proflens/internal/tabular"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/functions"
	"proflens/views/internal/grid"
	"proflens/views/internal/panel"
)

// An outline fills the table. Where the rows are modules or packages, it opens a module into its packages, and a package into its functions.
//
// A module and a package may have one name. So the Frame.Name of an inner row is its whole path, and its Frame.Function is what the table shows.
type outline struct {
	host  *panel.Host
	table *functions.Table[model.TopRow]
	slot  *background.Slot

	query  model.Query
	report model.Top
	// inside has the rows within each open row, by its path.
	inside map[string][]model.TopRow
}

// pathSeparator occurs in no name that a profiler writes.
const pathSeparator = "\x00"

// levels are the granularities from the outermost row inwards.
var levels = []model.Granularity{model.Modules, model.Packages, model.Functions}

func newOutline(host *panel.Host, table *functions.Table[model.TopRow]) *outline {
	o := &outline{host: host, table: table, slot: host.NewSlot()}
	table.OnToggle = o.toggle
	table.Style = func(row model.TopRow) grid.Style {
		if !o.query.Granularity.IsGroup() {
			return grid.Style{}
		}
		depth := strings.Count(row.Name, pathSeparator)
		_, open := o.inside[row.Name]
		return grid.Style{Depth: depth, Branch: o.levelAt(depth) != model.Functions, Open: open}
	}
	return o
}

func (o *outline) levelAt(depth int) model.Granularity {
	return levels[min(slices.Index(levels, o.query.Granularity)+depth, len(levels)-1)]
}

func (o *outline) clear() {
	o.slot.Cancel()
	o.report, o.inside = model.Top{}, map[string][]model.TopRow{}
}

func (o *outline) show(q model.Query, report model.Top) {
	o.clear()
	o.query, o.report, o.table.OnSort = q, report, nil
	if q.Granularity.IsGroup() {
		o.table.OnSort = func(func(a, b model.TopRow) int) { o.fill() }
	}
	o.fill()
}

func (o *outline) fill() {
	columns := functions.TopColumns(o.query, o.report)
	if !o.query.Granularity.IsGroup() {
		o.table.Show(columns, o.report.Rows)
		return
	}
	names := &columns[slices.IndexFunc(columns, func(c grid.Column[model.TopRow]) bool { return c.Title == describe.Noun(o.query) })]
	names.Value = func(row model.TopRow) tabular.Cell {
		return tabular.Text(strings.ReplaceAll(row.Name, pathSeparator, " > "))
	}
	names.Outline, names.Cell = true, func(row model.TopRow) grid.Cell { return grid.Cell{Text: row.Function} }
	o.table.Show(columns, o.appendRows(nil, o.report.Rows, o.table.Order(columns)))
}

// appendRows appends rows in the table's order, each followed by those within it.
func (o *outline) appendRows(all, rows []model.TopRow, order func(a, b model.TopRow) int) []model.TopRow {
	if order != nil {
		rows = slices.SortedStableFunc(slices.Values(rows), order)
	}
	for _, row := range rows {
		all = o.appendRows(append(all, row), o.inside[row.Name], order)
	}
	return all
}

func (o *outline) toggle(row model.TopRow, open bool) {
	if !open {
		delete(o.inside, row.Name)
		o.fill()
		return
	}
	path := strings.Split(row.Name, pathSeparator)
	reporter, q := o.host.Reporter(), o.query
	for depth, name := range path {
		q = q.With(model.Filter{Kind: model.Inside, Match: q.MatchOf(name, o.levelAt(depth)), Text: name})
	}
	q.Granularity = o.levelAt(len(path))
	background.Run(o.slot, func(ctx context.Context) (rows []model.TopRow, err error) {
		report, err := reporter.Top(ctx, q)
		for _, inner := range report.Rows {
			if inner.Name != model.Elsewhere {
				inner.Name = row.Name + pathSeparator + inner.Name
				rows = append(rows, inner)
			}
		}
		return rows, err
	}, func(rows []model.TopRow, err error) {
		if err != nil {
			o.host.OnFail(err)
			return
		}
		o.inside[row.Name] = rows
		o.fill()
	})
}

// count says how many rows there are, without those within others.
func (o *outline) count() string {
	if len(o.inside) == 0 {
		return o.table.Count(o.query)
	}
	return units.Count(int64(len(o.report.Rows))) + " " + describe.Nouns(o.query, len(o.report.Rows))
}
