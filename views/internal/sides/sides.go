// Package sides makes the table columns that show one figure on both sides of a comparison.
package sides

import (
	"math"
	"strings"

	"proflens/internal/tabular"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// A Figure is something that each row has on both sides.
type Figure[T any] struct {
	// Name is "flat" or "cum", or empty where a table has one figure.
	Name   string
	Values func(T) (base, next int64)
	// Change, if set, says whether the difference stands out from noise.
	Change func(T) model.Change
	// Spare ranks the columns for leaving out, as grid.Column.Spare does.
	Spare int
}

// ChangeTitle is the title of the column of differences.
func (f Figure[T]) ChangeTitle() string { return strings.TrimSpace("Change " + f.Name) }

// Columns returns base, new, change, and change in percent.
func (f Figure[T]) Columns(rows []T, unit string, scale panel.Scale) []grid.Column[T] {
	return []grid.Column[T]{
		f.side("Base", unit, scale, scale.Base, func(row T) int64 { base, _ := f.Values(row); return base }),
		f.side("New", unit, scale, scale.New, func(row T) int64 { _, next := f.Values(row); return next }),
		f.difference(rows, unit, scale),
		f.ratio(scale),
	}
}

func (f Figure[T]) side(title, unit string, scale panel.Scale, factor float64, value func(T) int64) grid.Column[T] {
	c := grid.Amount(strings.TrimSpace(title+" "+f.Name), unit, 0, look.Plain, value)
	c.Width, c.Spare = 74, f.Spare+1
	// Under Scaled the sides stay as measured, and only their difference is scaled.
	if scale.Mode == panel.Shares || scale.Mode == panel.PerSecond {
		c.Width = 82
		c.Cell = func(row T) grid.Cell {
			return grid.Cell{Text: scale.Format(float64(value(row))*factor, unit), Tip: units.Format(value(row), unit)}
		}
	}
	return c
}

func (f Figure[T]) tone(row T, change float64) look.Tone {
	if f.Change != nil && f.Change(row) == model.WithinNoise {
		return look.Faint
	}
	return look.ChangeTone(change)
}

func (f Figure[T]) difference(rows []T, unit string, scale panel.Scale) grid.Column[T] {
	change := func(row T) float64 { return scale.Change(f.Values(row)) }
	var most float64
	for _, row := range rows {
		most = max(most, math.Abs(change(row)))
	}
	c := grid.Column[T]{
		Title: f.ChangeTitle(), Short: "Change", Tip: "New minus base", Width: 88, Number: true, Unit: unit, Spare: f.Spare,
		Compare: grid.BySize(change),
		Value:   func(row T) tabular.Cell { return tabular.Float(math.Round(change(row)*1000) / 1000) },
		Cell: func(row T) grid.Cell {
			base, next := f.Values(row)
			cell := grid.Cell{Text: scale.FormatChange(base, next, unit), Tone: f.tone(row, change(row))}
			cell.BarTone = cell.Tone
			if most > 0 {
				cell.Bar = math.Abs(change(row)) / most
			}
			if cell.Tone == look.Faint {
				cell.BarTone, cell.Tip = look.Neutral, "Within noise"
			}
			return cell
		},
	}
	if f.Name != "" {
		c.Short = "Δ " + f.Name
	}
	switch scale.Mode {
	case panel.Scaled:
		c.Tip, c.Unit = "New minus base, after scaling the new side so that unchanged code is equal", unit+", scaled"
		if math.Abs(scale.New-1) > 0.05 {
			c.Short = "Scaled Δ"
		}
	case panel.Shares:
		c.Tip, c.Unit = "The share of the new total minus the share of the base total", "percentage points"
		c.Value = func(row T) tabular.Cell { return grid.Percent(change(row)) }
	case panel.PerSecond:
		c.Unit, c.Width = unit+" per second", 96
	}
	return c
}

func (f Figure[T]) ratio(scale panel.Scale) grid.Column[T] {
	ratio := func(row T) float64 { return scale.Ratio(f.Values(row)) }
	return grid.Column[T]{
		Title: f.ChangeTitle() + " %", Short: "%", Tip: "The change as a share of the base figure", Width: 68, Number: true, Spare: f.Spare,
		Compare: grid.BySize(ratio),
		Cell: func(row T) grid.Cell {
			cell := grid.Cell{Text: scale.FormatRatio(f.Values(row)), Tone: f.tone(row, ratio(row))}
			// A function can lose or gain all of one figure without being gone or new.
			if base, next := f.Values(row); f.Name != "" && base == 0 && next != 0 {
				cell.Text = "from 0"
			} else if f.Name != "" && base != 0 && next == 0 {
				cell.Text = "to 0"
			}
			return cell
		},
		Value: func(row T) tabular.Cell {
			if math.IsInf(ratio(row), 0) {
				return tabular.Text("new")
			}
			return grid.Percent(ratio(row))
		},
	}
}

// Total returns the columns for a table with one figure: its value, share and bar, or in a comparison both sides.
func Total[T any](rows []T, h model.Header, scale panel.Scale, values func(T) (base, next int64)) []grid.Column[T] {
	if h.Compared {
		columns := Figure[T]{Values: values}.Columns(rows, h.Type.Unit, scale)
		columns[len(columns)-1].Spare = 2 // here the two sides matter more than their ratio
		return columns
	}
	value := func(row T) int64 { _, next := values(row); return next }
	most := grid.Largest(rows, value)
	return []grid.Column[T]{
		grid.Amount("Total", h.Type.Unit, 0, look.Plain, value),
		grid.Share("Share", h.Total, value),
		{Width: 70, Grow: 1, Spare: grid.Aside, Cell: func(row T) grid.Cell {
			if share := math.Abs(units.Share(value(row), most)); share <= 1 {
				return grid.Cell{Bar: share}
			}
			return grid.Cell{} // cut to fit, the bar would pass for that of the largest of rows
		}},
	}
}
