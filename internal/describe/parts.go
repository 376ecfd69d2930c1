package describe

import (
	"slices"
	"strconv"

	"proflens/internal/tabular"
	"proflens/internal/units"
	"proflens/model"
)

// A Part is a piece of some cost: that of a tag's value, a threadpool, a thread, a caller or a callee.
type Part struct {
	model.TagRow
	// Rest is set on the part that stands for the samples without the tag.
	Rest bool
	// Calls is that of a model.Call.
	Calls int64
}

// Parts returns the figures of a table whose rows split a total.
func Parts[T any](h model.Header, total int64, scale Scale, part func(T) Part) []Column[T] {
	figure := Figure[T]{
		Values: func(row T) (int64, int64) { return part(row).Base, part(row).Total },
		Tested: func(row T) model.Change { return part(row).Change },
	}
	return figure.Columns(h, total, scale)
}

func itself(p Part) Part { return p }

// TagParts returns the values of a tag, and last the untagged rest if there is one.
func TagParts(t model.Tag) []Part {
	parts := make([]Part, len(t.Rows), len(t.Rows)+1)
	for i, row := range t.Rows {
		parts[i].TagRow = row
	}
	if t.Untagged != 0 || t.BaseUntagged != 0 {
		parts = append(parts, Part{TagRow: model.TagRow{Value: Untagged, Total: t.Untagged, Base: t.BaseUntagged, Change: t.UntaggedChange}, Rest: true})
	}
	return parts
}

// TagValues returns the column that names the parts of a tag.
func TagValues(t model.Tag) Column[Part] {
	// A number without a unit is often an id, which grouped digits would disguise.
	measured := t.Numeric && units.Parse(t.Unit).Dimension != units.None
	return Column[Part]{
		Heading: Heading{Title: "Value", Field: "value"},
		Cell: func(p Part) Cell {
			switch {
			case p.Rest:
				return Cell{Text: p.Value, Tone: Muted}
			case measured:
				return Cell{Text: units.Format(p.Number, t.Unit), Tip: units.Count(p.Number) + " " + t.Unit}
			}
			return Cell{Text: model.WithID(p.Name, p.Value)}
		},
		Value: func(p Part) tabular.Cell {
			if t.Numeric && !p.Rest {
				return tabular.Int(p.Number)
			}
			return tabular.Text(p.Value)
		},
	}
}

// Tag returns the columns for TagParts.
func Tag(t model.Tag, h model.Header, scale Scale) []Column[Part] {
	return append(Parts(h, h.Total, scale, itself), TagValues(t))
}

// PoolPart returns a threadpool as a part.
func PoolPart(p model.Pool) Part {
	return Part{TagRow: model.TagRow{Value: p.Name, Total: p.Total, Base: p.Base, Change: p.Change}}
}

// PoolRest returns the part for the samples in no pool, and whether there are any.
func PoolRest(p model.Pools) (Part, bool) {
	row := model.TagRow{Value: NoThread, Total: p.Untagged, Base: p.BaseUntagged, Change: p.UntaggedChange}
	return Part{TagRow: row, Rest: true}, row.Total != 0 || row.Base != 0
}

// CallParts returns callers or callees as parts.
func CallParts(calls []model.Call) []Part {
	parts := make([]Part, len(calls))
	for i, c := range calls {
		parts[i] = Part{TagRow: model.TagRow{Value: c.Name, Total: c.Total, Base: c.Base, Change: c.Change}, Calls: c.Calls}
	}
	return parts
}

// InReadingOrder returns callers or callees as people see them: in a comparison the largest change first, and otherwise as they come.
func InReadingOrder(calls []model.Call, h model.Header, scale Scale) []model.Call {
	if !h.Compared {
		return calls
	}
	return Sorted(calls, Column[model.Call]{Size: func(c model.Call) float64 { return scale.Change(c.Base, c.Total) }})
}

// Calls returns the columns for CallParts. Shares are of the function's cum.
func Calls(d model.Details, scale Scale) []Column[Part] {
	names := Names("Function", func(p Part) string { return p.Value })
	counts := CallCounts(d.Header, func(p Part) int64 { return p.Calls })
	return append(slices.Concat(Parts(d.Header, max(d.Cum, -d.Cum), scale, itself), counts), names)
}

// Costs returns the flat and cum of rows that have a model.Cost.
func Costs[T any](h model.Header, scale Scale, cost func(T) model.Cost) []Column[T] {
	flat := Figure[T]{Name: "flat", Values: func(row T) (int64, int64) { return cost(row).BaseFlat, cost(row).Flat }}
	cum := Figure[T]{Name: "cum", Values: func(row T) (int64, int64) { return cost(row).BaseCum, cost(row).Cum }}
	flats := flat.Columns(h, h.Total, scale)
	for i, c := range flats {
		if c.Role == SideRole {
			flats[i].Spare = 2 // the sides of cum stay longer
		}
	}
	return slices.Concat(flats, cum.Columns(h, h.Total, scale))
}

// Function returns the columns for the one row that heads a function's details.
func Function(h model.Header, scale Scale) []Column[model.Details] {
	names := Names("Function", func(d model.Details) string { return d.Name })
	counts := CallCounts(h, func(d model.Details) int64 { return d.Calls })
	return append(slices.Concat(Costs(h, scale, func(d model.Details) model.Cost { return d.Cost }), counts), names)
}

// Lines returns the columns of a source listing. A line without cost has no figures.
func Lines(h model.Header, scale Scale, text func(model.Line) string) []Column[model.Line] {
	columns := Costs(h, scale, func(l model.Line) model.Cost { return l.Cost })
	columns = slices.DeleteFunc(columns, func(c Column[model.Line]) bool { return c.Role == RatioRole })
	for i, c := range columns {
		columns[i].Cell = func(l model.Line) Cell {
			if l.Cost == (model.Cost{}) {
				return Cell{}
			}
			return c.Cell(l)
		}
	}
	number := Column[model.Line]{
		Heading: Heading{Title: "Line", Field: "line", Role: RemarkRole},
		Cell:    func(l model.Line) Cell { return Cell{Text: strconv.Itoa(l.Line)} },
		Value:   func(l model.Line) tabular.Cell { return tabular.Int(int64(l.Line)) },
	}
	file := pathColumn("File", BaseName, func(l model.Line) string { return l.File })
	file.Field = "file"
	return append(columns, number, Names("Source", text), file)
}

// FirstParts returns at most so many parts, or all for 0, and besides them the rest, so that a reader sees what has no tag.
func FirstParts(parts []Part, most int) []Part {
	shown := First(parts, most)
	if len(shown) < len(parts) && parts[len(parts)-1].Rest {
		return append(slices.Clip(shown), parts[len(parts)-1])
	}
	return shown
}

// TabulateParts is Tabulate for FirstParts.
func TabulateParts(columns []Column[Part], parts []Part, most int) Table {
	t := Tabulate(columns, FirstParts(parts, most), 0)
	t.More = len(parts) - len(t.Rows)
	return t
}
