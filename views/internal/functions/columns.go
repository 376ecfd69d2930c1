package functions

import (
	"proflens/model"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/sides"
)

// TopColumns returns the columns of a top table.
func TopColumns(q model.Query, report model.Top) []grid.Column[model.TopRow] {
	flat := func(r model.TopRow) int64 { return r.Flat }
	cum := func(r model.TopRow) int64 { return r.Cum }
	columns := []grid.Column[model.TopRow]{
		grid.Amount("Flat", report.Type.Unit, grid.Largest(report.Rows, flat), look.Bar, flat),
		grid.Share("Flat %", report.Total, flat),
		grid.Amount("Cum", report.Type.Unit, grid.Largest(report.Rows, cum), look.SecondBar, cum),
		grid.Share("Cum %", report.Total, cum),
		names(q, 200, report.Rows, TopFrame),
	}
	columns[0].Tip, columns[2].Tip = "The cost in the function itself", "The cost in the function and all that it calls"
	columns[1].Spare, columns[2].Spare, columns[3].Spare = 1, 2, 3
	for _, i := range []int{0, 2} {
		columns[i].Width, columns[i].Grow = grid.BarWidth, 0.15
	}
	return append(columns, Places(q, report.Rows, TopFrame)...)
}

func names[T any](q model.Query, width float32, rows []T, frame func(T) model.Frame) grid.Column[T] {
	name := func(row T) string { return frame(row).Name }
	c := grid.Text(Noun(q), width, 3, look.Plain, name)
	c.Wish = grid.WishFor(rows, name)
	return c
}

// TopFrame returns the frame of a row.
func TopFrame(r model.TopRow) model.Frame { return r.Frame }

// DiffFrame returns the frame of a row.
func DiffFrame(r model.DiffRow) model.Frame { return r.Frame }

// Flat and Cum are the figures of a diff table.
var (
	Flat = sides.Figure[model.DiffRow]{
		Name:   "flat",
		Values: func(r model.DiffRow) (int64, int64) { return r.BaseFlat, r.Flat },
		Change: func(r model.DiffRow) model.Change { return r.FlatChange },
	}
	Cum = sides.Figure[model.DiffRow]{
		Name: "cum", Spare: 2,
		Values: func(r model.DiffRow) (int64, int64) { return r.BaseCum, r.Cum },
		Change: func(r model.DiffRow) model.Change { return r.CumChange },
	}
)

// DiffColumns returns the columns of a diff table.
func DiffColumns(s panel.State, report model.Diff) []grid.Column[model.DiffRow] {
	name := names(s.Query, 240, report.Rows, DiffFrame)
	name.Cell = func(r model.DiffRow) grid.Cell {
		cell := grid.Cell{Text: r.Name}
		switch {
		case r.BaseName != "":
			cell.Badge, cell.Tip = "renamed", "In the base: "+r.BaseName
		case r.BaseCum == 0 && r.BaseFlat == 0:
			cell.Badge, cell.BadgeTone = "new", look.Regressed
		case r.Cum == 0 && r.Flat == 0:
			cell.Badge, cell.BadgeTone = "gone", look.Improved
		}
		if withinNoise(r) {
			cell.BadgeTone = look.Muted
		}
		return cell
	}
	columns := Flat.Columns(report.Rows, report.Type.Unit, s.Scale)
	columns = append(columns, Cum.Columns(report.Rows, report.Type.Unit, s.Scale)...)
	return append(append(columns, name), Places(s.Query, report.Rows, DiffFrame)...)
}

// NewDiff returns a table for DiffColumns, with the largest change first and the rows within noise greyed.
func NewDiff(host *panel.Host) *Table[model.DiffRow] {
	t := New(host, DiffFrame)
	t.Style = func(r model.DiffRow) grid.Style { return grid.Style{Grey: withinNoise(r)} }
	t.StartSorted(Flat.ChangeTitle())
	return t
}

func withinNoise(r model.DiffRow) bool {
	stands := func(c model.Change) bool { return c == model.Regressed || c == model.Improved }
	return !stands(r.FlatChange) && !stands(r.CumChange) && (r.FlatChange == model.WithinNoise || r.CumChange == model.WithinNoise)
}
