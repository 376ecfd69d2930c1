// Package describe says once how each report reads: its columns, words, marks and
// scaling. The window's grids, text, CSV, Markdown and the HTML report all draw on it.
//
// A report's description is a list of columns. A column works out a cell only when
// it is asked for one, so describing costs nothing for the rows that are out of sight.
package describe

import (
	"math"

	"proflens/internal/tabular"
	"proflens/internal/units"
	"proflens/model"
)

// A Column is one aspect of the rows of a report.
type Column[T any] struct {
	Heading
	Cell func(T) Cell
	// Size is the figure that sorts the column, by absolute value. Tie, if set, settles equal sizes.
	Size, Tie func(T) float64
	// Value is the figure for spreadsheets, in Unit. Without it they get the cell's text.
	Value func(T) tabular.Cell
}

// A Heading is all that holds for a whole column.
type Heading struct {
	// Short, if set, stands for Title where the column's neighbours say the rest. Tip explains it.
	Title, Short, Tip string
	// Field names the column in the command line's CSV.
	Field string
	Unit  string
	Role  Role
	// Spare ranks the columns for leaving out where room is short, the highest first. 0 always stays.
	Spare int
}

// A Role is the kind of thing that a column holds. Each output derives its layout from it.
type Role int

// The roles. All but the first two hold figures of our own making, never text from a profile.
const (
	NameRole   Role = iota // what the row stands for
	PathRole               // a file or a binary, which only the window has room for
	AmountRole             // a cost
	ShareRole              // a cost as a share of a total
	SideRole               // a cost on one side of a comparison
	ChangeRole             // the difference of two sides
	RatioRole              // that difference as a share
	RemarkRole             // a few figures that qualify others
)

// IsFigure reports whether the column is set to the right.
func (h Heading) IsFigure() bool { return h.Role > PathRole }

// A Cell is one row's entry in a column. Text, Note and Tip may come straight from a profile.
type Cell struct {
	Text string
	Tone Tone
	// Beyond is set on a change that stands out from noise.
	Beyond bool
	// Badge is a word or two of our own after the text, such as "new".
	Badge     string
	BadgeTone Tone
	// Note is a second line. The window shows it on hover, like Tip, which other outputs leave out.
	Note, Tip string
}

// A Tone names a colour by its meaning.
type Tone string

// The tones.
const (
	Plain     Tone = ""
	Muted     Tone = "muted"
	Faint     Tone = "faint"
	Regressed Tone = "regressed"
	Improved  Tone = "improved"
	Warning   Tone = "warning"
)

// Names returns the column that says what each row stands for.
func Names[T any](title string, name func(T) string) Column[T] {
	return Column[T]{
		Heading: Heading{Title: title, Field: "name"},
		Cell:    func(row T) Cell { return Cell{Text: name(row)} },
	}
}

// Amount returns a column of costs.
func Amount[T any](title, field, unit string, value func(T) int64) Column[T] {
	return Column[T]{
		Heading: Heading{Title: title, Field: field, Unit: unit, Role: AmountRole},
		Cell: func(row T) Cell {
			return Cell{Text: units.Format(value(row), unit), Tone: faintAtZero(value(row), Plain)}
		},
		Size:  func(row T) float64 { return float64(value(row)) },
		Value: func(row T) tabular.Cell { return tabular.Int(value(row)) },
	}
}

// Share returns a column of costs as shares of a total.
func Share[T any](title string, total int64, value func(T) int64) Column[T] {
	share := func(row T) float64 { return units.Share(value(row), total) }
	return Column[T]{
		Heading: Heading{Title: title, Short: "%", Role: ShareRole},
		Cell:    func(row T) Cell { return Cell{Text: units.Percent(share(row)), Tone: faintAtZero(value(row), Muted)} },
		Size:    share,
		Value:   func(row T) tabular.Cell { return percent(share(row)) },
	}
}

// Ranked returns the column with another Spare.
func (c Column[T]) Ranked(spare int) Column[T] {
	c.Spare = spare
	return c
}

// Export returns what a spreadsheet gets for a row.
func (c Column[T]) Export(row T) tabular.Cell {
	if c.Value != nil {
		return c.Value(row)
	}
	return tabular.Text(c.Cell(row).Text)
}

func faintAtZero(value int64, otherwise Tone) Tone {
	if value == 0 {
		return Faint
	}
	return otherwise
}

// percent exports a share in percent, to four places.
func percent(share float64) tabular.Cell { return tabular.Float(math.Round(share*1e6) / 1e4) }

func beyondNoise(c model.Change) bool { return c == model.Regressed || c == model.Improved }
