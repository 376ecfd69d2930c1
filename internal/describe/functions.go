package describe

import (
	"math"
	"slices"

	"proflens/internal/rank"
	"proflens/internal/tabular"
	"proflens/internal/units"
	"proflens/model"
)

// Top returns the columns of the table of functions.
func Top(q model.Query, h model.Header) []Column[model.TopRow] {
	flat := func(r model.TopRow) int64 { return r.Flat }
	cum := func(r model.TopRow) int64 { return r.Cum }
	flats, cums := Amount("Flat", "flat", h.Type.Unit, flat), Amount("Cum", "cum", h.Type.Unit, cum)
	flats.Tip, cums.Tip = "The cost in the function itself", "The cost in the function and all that it calls"
	if h.Estimated {
		cums.Tip += ". It is an estimate for functions that call each other in a cycle"
	}
	flats.Tie = cums.Size
	return slices.Concat(
		[]Column[model.TopRow]{flats, Share("Flat %", h.Total, flat).Ranked(1), cums.Ranked(2), Share("Cum %", h.Total, cum).Ranked(3)},
		CallCounts(h, func(r model.TopRow) int64 { return r.Calls }),
		companionColumns(h.Companion),
		[]Column[model.TopRow]{Names(Noun(q), func(r model.TopRow) string { return r.Name })},
	)
}

// companionColumns show a heap's objects beside its bytes, or the reverse.
func companionColumns(t model.SampleType) []Column[model.TopRow] {
	if t == (model.SampleType{}) {
		return nil
	}
	noun := "objects"
	if units.Parse(t.Unit).Dimension != units.None {
		noun = "bytes"
	}
	flat := Amount("Flat "+noun, "flat_"+noun, t.Unit, func(r model.TopRow) int64 { return r.CompanionFlat }).Ranked(1)
	cum := Amount("Cum "+noun, "cum_"+noun, t.Unit, func(r model.TopRow) int64 { return r.CompanionCum }).Ranked(3)
	flat.Tip, cum.Tip = TypeTitle(t)+" by the function itself", TypeTitle(t)+" by the function and all that it calls"
	return []Column[model.TopRow]{flat, cum}
}

// CallCounts returns the column for numbers of calls, if the report has them.
func CallCounts[T any](h model.Header, calls func(T) int64) []Column[T] {
	if !h.HasCalls {
		return nil
	}
	c := Amount("Calls", "calls", "", calls).Ranked(2)
	c.Tip = "The number of calls, recursive ones included"
	c.Cell = func(row T) Cell { return Cell{Text: units.Count(calls(row)), Tone: faintAtZero(calls(row), Plain)} }
	return []Column[T]{c}
}

// DiffFlat and DiffCum are the figures of a comparison's table of functions.
var (
	DiffFlat = Figure[model.DiffRow]{
		Name:   "flat",
		Values: func(r model.DiffRow) (int64, int64) { return r.BaseFlat, r.Flat },
		Tested: func(r model.DiffRow) model.Change { return r.FlatChange },
	}
	DiffCum = Figure[model.DiffRow]{
		Name:   "cum",
		Values: func(r model.DiffRow) (int64, int64) { return r.BaseCum, r.Cum },
		Tested: func(r model.DiffRow) model.Change { return r.CumChange },
	}
)

// Diff returns the columns of a comparison's table of functions.
func Diff(q model.Query, h model.Header, scale Scale) []Column[model.DiffRow] {
	flat, cum := DiffFlat.Compare(h.Type.Unit, scale), DiffCum.Compare(h.Type.Unit, scale)
	flat.New.Field, cum.New.Field = "new_flat", "new_cum"
	flat.Change.Tie = cum.Change.Size
	cum.Base.Spare, cum.New.Spare, cum.Ratio.Spare = 3, 3, 4
	name := Column[model.DiffRow]{Heading: Heading{Title: Noun(q), Field: "name"}, Cell: diffName}
	return slices.Concat(flat.All(), cum.All(), []Column[model.DiffRow]{name})
}

func diffName(r model.DiffRow) Cell {
	cell := Cell{Text: r.Name, Badge: presence(r.BaseCum != 0 || r.BaseFlat != 0, r.Cum != 0 || r.Flat != 0), BadgeTone: Muted}
	switch {
	case r.BaseName != "":
		cell.Badge, cell.Note = Renamed, "was "+r.BaseName
	case r.OtherName != "" && r.BaseCum == 0:
		cell.Badge, cell.Note = Renamed, RenamedAs(r.Cost, r.OtherName)
	case r.OtherName != "": // in print, one line of the pair is enough
		cell.Badge, cell.Tip = Renamed, RenamedAs(r.Cost, r.OtherName)
	case r.FlatChange == model.Moved || r.CumChange == model.Moved:
		cell.Badge = Moved
	case WithinNoise(r):
	case cell.Badge == New:
		cell.BadgeTone = Regressed
	case cell.Badge == Gone:
		cell.BadgeTone = Improved
	}
	return cell
}

// RenamedAs says what the other side calls a renamed function, whose cost under this name is given.
func RenamedAs(c model.Cost, otherName string) string {
	if c.BaseCum == 0 {
		return "was " + otherName
	}
	return "is now " + otherName
}

// WithinNoise reports whether a row was tested, and shows no change.
func WithinNoise(r model.DiffRow) bool {
	return !beyondNoise(r.FlatChange) && !beyondNoise(r.CumChange) && (r.FlatChange == model.WithinNoise || r.CumChange == model.WithinNoise)
}

// Paths returns the columns for the binary and the file, each if any row has one.
func Paths[T any](q model.Query, rows []T, frame func(T) model.Frame) []Column[T] {
	var columns []Column[T]
	add := func(title string, end func(string) string, path func(T) string) {
		if slices.ContainsFunc(rows, func(row T) bool { return path(row) != "" }) {
			columns = append(columns, pathColumn(title, end, path))
		}
	}
	add("Binary", BaseName, func(row T) string { return frame(row).Binary })
	if q.Granularity != model.Files {
		add("File", folderAndName, func(row T) string { return frame(row).File })
	}
	return columns
}

// pathColumn shows the telling end of a path. The whole is on hover and in exports.
func pathColumn[T any](title string, end func(string) string, path func(T) string) Column[T] {
	return Column[T]{
		Heading: Heading{Title: title, Role: PathRole},
		Value:   func(row T) tabular.Cell { return tabular.Text(path(row)) },
		Cell: func(row T) Cell {
			cell := Cell{Text: end(path(row)), Tone: Muted}
			if cell.Text != path(row) {
				cell.Tip = path(row)
			}
			return cell
		},
	}
}

func folderAndName(path string) string {
	folder := path[:max(len(path)-len(BaseName(path))-1, 0)]
	return path[len(folder)-len(BaseName(folder)):]
}

// Sorted returns a copy of rows with the largest of a column first. Equal rows keep their order.
func Sorted[T any](rows []T, by Column[T]) []T {
	order, sizes := make([]rank.Entry, len(rows)), make([]float64, len(rows))
	for i := range order {
		order[i].Position = i
	}
	for _, size := range []func(T) float64{by.Tie, by.Size} {
		if size == nil {
			continue
		}
		for i, row := range rows {
			sizes[i] = math.Abs(size(row))
		}
		for i, e := range order {
			order[i].Size = math.Float64bits(sizes[e.Position]) // the bits of positive numbers sort as the numbers do
		}
		rank.LargestFirst(order)
	}
	sorted := make([]T, len(rows))
	for i, e := range order {
		sorted[i] = rows[e.Position]
	}
	return sorted
}

// Titled returns the column with a title, which must be among them.
func Titled[T any](columns []Column[T], title string) Column[T] {
	return columns[slices.IndexFunc(columns, func(c Column[T]) bool { return c.Title == title })]
}
