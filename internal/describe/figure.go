package describe

import (
	"cmp"
	"math"
	"strings"

	"proflens/internal/tabular"
	"proflens/model"
)

// A Figure is a cost that each row has, on both sides of a comparison.
type Figure[T any] struct {
	// Name is "flat" or "cum", or empty where a table has one figure.
	Name   string
	Values func(T) (base, next int64)
	// Tested, if set, says whether the difference stands out from noise.
	Tested func(T) model.Change
}

// Compared are the columns of a figure in a comparison.
type Compared[T any] struct{ Base, New, Change, Ratio Column[T] }

// All returns the columns in their order.
func (c Compared[T]) All() []Column[T] { return []Column[T]{c.Base, c.New, c.Change, c.Ratio} }

// ChangeTitle is the title of the column of differences.
func (f Figure[T]) ChangeTitle() string { return f.titled("Change") }

func (f Figure[T]) titled(word string) string { return strings.TrimSpace(word + " " + f.Name) }

func (f Figure[T]) base(row T) int64 {
	base, _ := f.Values(row)
	return base
}

func (f Figure[T]) next(row T) int64 {
	_, next := f.Values(row)
	return next
}

// Columns returns the cost and its share of a total, or in a comparison both sides and the change.
func (f Figure[T]) Columns(h model.Header, total int64, scale Scale) []Column[T] {
	if h.Compared {
		return f.Compare(h.Type.Unit, scale).All()
	}
	field := cmp.Or(f.Name, "total")
	title := strings.ToUpper(field[:1]) + field[1:]
	share := title + " %"
	if f.Name == "" {
		share = "Share"
	}
	return []Column[T]{Amount(title, field, h.Type.Unit, f.next), Share(share, total, f.next).Ranked(1)}
}

// Compare returns the columns for a comparison. The change is the last to be left out.
func (f Figure[T]) Compare(unit string, scale Scale) Compared[T] {
	c := Compared[T]{
		Base:   side(Amount(f.titled("Base"), strings.TrimSuffix("base_"+f.Name, "_"), unit, f.base), scale, scale.Base),
		New:    side(Amount(f.titled("New"), cmp.Or(f.Name, "total"), unit, f.next), scale, scale.New),
		Change: f.change(unit, scale),
		Ratio:  f.ratio(scale),
	}
	c.Base.Spare, c.New.Spare, c.Ratio.Spare = 1, 1, 2
	return c
}

func side[T any](c Column[T], scale Scale, factor float64) Column[T] {
	c.Role = SideRole
	// Under Scaled the sides stay as measured, and only their difference is scaled.
	if scale.Mode == model.Shares || scale.Mode == model.PerSecond {
		measured := c.Cell
		c.Cell = func(row T) Cell {
			cell := measured(row)
			return Cell{Text: scale.Format(c.Size(row)*factor, c.Unit), Tone: cell.Tone, Tip: cell.Text}
		}
	}
	return c
}

// marked returns a cell in the tone of a change, which is faint where the test found none.
func (f Figure[T]) marked(row T, text string, change float64) Cell {
	var tested model.Change
	if f.Tested != nil {
		tested = f.Tested(row)
	}
	cell := Cell{Text: text, Tone: Muted, Beyond: beyondNoise(tested)}
	if cell.Beyond {
		cell.Tip = "Beyond noise"
	}
	switch {
	case tested == model.WithinNoise:
		cell.Tone, cell.Tip = Faint, "Within noise"
	case tested == model.Moved:
		cell.Tip = "This cost only moved: the other side has it in another frame"
	case tested == model.Regressed, tested == "" && change > 0:
		cell.Tone = Regressed
	case tested == model.Improved, change < 0:
		cell.Tone = Improved
	}
	return cell
}

func (f Figure[T]) change(unit string, scale Scale) Column[T] {
	change := func(row T) float64 { return scale.Change(f.Values(row)) }
	c := Column[T]{
		Heading: Heading{Title: f.ChangeTitle(), Tip: cmp.Or(scale.Sentence(), "New minus base"), Unit: unit, Role: ChangeRole},
		Size:    change,
		Value:   func(row T) tabular.Cell { return tabular.Float(math.Round(change(row)*1000) / 1000) },
		Cell: func(row T) Cell {
			base, next := f.Values(row)
			return f.marked(row, scale.FormatChange(base, next, unit), change(row))
		},
	}
	if f.Name != "" {
		c.Short = f.titled("Δ")
	}
	switch scale.Mode {
	case model.Scaled:
		c.Short, c.Unit = f.titled("Scaled Δ"), unit+", scaled"
	case model.Shares:
		c.Unit = "percentage points"
		c.Value = func(row T) tabular.Cell { return percent(change(row)) }
	case model.PerSecond:
		c.Unit = unit + " per second"
	}
	return c
}

func (f Figure[T]) ratio(scale Scale) Column[T] {
	ratio := func(row T) float64 { return scale.Ratio(f.Values(row)) }
	return Column[T]{
		Heading: Heading{Title: f.ChangeTitle() + " %", Short: "%", Tip: "The change as a share of the base figure", Role: RatioRole},
		Size:    ratio,
		Cell: func(row T) Cell {
			format := scale.FormatRatio
			if f.Name != "" {
				format = scale.FormatPartRatio
			}
			cell := f.marked(row, format(f.Values(row)), ratio(row))
			cell.Beyond = false // the change beside it has the mark
			return cell
		},
		Value: func(row T) tabular.Cell {
			if math.IsInf(ratio(row), 0) {
				return tabular.Text(New)
			}
			return percent(ratio(row))
		},
	}
}
