package stacks

import (
	"proflens/internal/tabular"
	"proflens/model"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// ChangeColumn returns a column of scaled differences, grey where they are within noise.
// It exports them unscaled, like the two sides.
func ChangeColumn[T any](title, unit string, scale panel.Scale, sides func(T) (base, next int64, tested model.Change)) grid.Column[T] {
	change := func(row T) float64 {
		base, next, _ := sides(row)
		return scale.Change(base, next)
	}
	return grid.Column[T]{
		Title: title, Tip: "After less before: " + string(scale.Mode), Width: 88, Number: true, Unit: unit,
		Cell: func(row T) grid.Cell {
			base, next, tested := sides(row)
			cell := grid.Cell{Text: scale.FormatChange(base, next, unit), Tone: look.ChangeTone(change(row)), Tip: scale.FormatRatio(base, next)}
			switch {
			case base == 0 && next == 0:
				return grid.Cell{}
			case tested == model.WithinNoise:
				cell.Tone, cell.Tip = look.Faint, cell.Tip+", within noise"
			}
			return cell
		},
		Compare: grid.BySize(change),
		Value: func(row T) tabular.Cell {
			base, next, _ := sides(row)
			return tabular.Int(next - base)
		},
	}
}
