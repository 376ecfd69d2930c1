package functions

import (
	"proflens/internal/describe"
	"proflens/model"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/present"
	"proflens/views/internal/state"
)

// TopColumns returns the columns of a top table.
func TopColumns(q model.Query, report model.Top) []grid.Column[model.TopRow] {
	described := append(describe.Top(q, report.Header), describe.Paths(q, report.Rows, TopFrame)...)
	columns := present.Columns(described, report.Rows)
	tone := look.Bar
	for i, d := range described {
		if d.Field == "flat" || d.Field == "cum" || d.Field == "calls" {
			columns[i] = present.WithBars(columns[i], d.Size, present.Largest(report.Rows, d.Size), tone)
			columns[i].Width, columns[i].Grow = grid.BarWidth, 0.15
			tone = look.SecondBar
		}
	}
	return columns
}

// TopFrame returns the frame of a row.
func TopFrame(r model.TopRow) model.Frame { return r.Frame }

// DiffFrame returns the frame of a row.
func DiffFrame(r model.DiffRow) model.Frame { return r.Frame }

// DiffColumns returns the columns of a diff table.
func DiffColumns(s state.State, report model.Diff) []grid.Column[model.DiffRow] {
	described := append(describe.Diff(s.Query, report.Header, s.Scale), describe.Paths(s.Query, report.Rows, DiffFrame)...)
	return present.Columns(described, report.Rows)
}

// NewDiff returns a table for DiffColumns, with the largest change first and the rows within noise greyed.
func NewDiff(host *panel.Host) *Table[model.DiffRow] {
	t := New(host, DiffFrame)
	t.Style = func(r model.DiffRow) grid.Style { return grid.Style{Grey: describe.WithinNoise(r)} }
	t.StartSorted(describe.DiffFlat.ChangeTitle())
	return t
}
