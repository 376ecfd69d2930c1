package present

import (
	"testing"

	"proflens/internal/describe"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
)

// A breakdown has one finding with an interval, and then many moves without one.
func TestTheOnlyRemarkAmongManyRowsHasRoom(t *testing.T) {
	rows := make([]string, 30)
	rows[1] = "+6.3% to +11.9%"
	remarks := describe.Column[string]{
		Heading: describe.Heading{Title: "95% interval", Role: describe.RemarkRole},
		Cell:    func(row string) describe.Cell { return describe.Cell{Text: row} },
	}
	needed := ink.Type{Size: look.TextSize}.Width(rows[1]) + 2*look.Gap
	if got := Column(remarks, rows).Width; got < needed {
		t.Errorf("the column is %v wide, and its text needs %v", got, needed)
	}
}
