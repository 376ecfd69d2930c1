package panel

import (
	"math"

	"proflens/internal/units"
	"proflens/model"
)

// State is what all panels share.
type State struct {
	// Data changes whenever the Backend does. It is 0 before there is one.
	Data  int
	Query model.Query
	// Selected is a Frame.Function, or empty.
	Selected string
	// Search is the text in the search box, for search.Text or model.Search.
	Search   string
	Compared bool
	// Scale says how to hold the two sides against each other. It follows a new query a moment later.
	Scale Scale
	// Sources changes when the user picks another source folder.
	Sources int
}

// SameView reports whether reports made for one state hold for the other.
func (s State) SameView(other State) bool {
	return s.Data == other.Data && s.Query.Equal(other.Query)
}

// Scaling is a way to make two runs comparable.
type Scaling string

// The scalings.
const (
	Scaled    Scaling = "Scaled" // the new run is shrunk or stretched until its unchanged code equals the base's
	Absolute  Scaling = "Absolute"
	Shares    Scaling = "Shares"
	PerSecond Scaling = "Per second"
)

// A Scale is a Scaling with the factor for each side.
type Scale struct {
	Mode      Scaling
	Base, New float64
}

// Unscaled leaves both sides as they are.
var Unscaled = Scale{Mode: Absolute, Base: 1, New: 1}

// Change is the scaled difference of two values.
func (s Scale) Change(base, next int64) float64 {
	before, after := float64(base)*s.Base, float64(next)*s.New
	// Rounding in the factors must not show as a change.
	if s.Mode != Absolute && math.Abs(after-before) <= 1e-12*math.Abs(before) {
		return 0
	}
	return after - before
}

// Format writes a scaled value.
func (s Scale) Format(value float64, unit string) string {
	switch {
	case s.Mode == Shares:
		return units.Percent(value)
	case s.Mode == PerSecond && value != 0:
		return units.FormatFloat(value, unit) + "/s"
	}
	return units.FormatFloat(value, unit)
}

// FormatChange writes the scaled difference of two values, with its sign.
func (s Scale) FormatChange(base, next int64, unit string) string {
	change := s.Change(base, next)
	return plus(change) + s.Format(change, unit)
}

// Ratio is the change as a share of the base value; infinite where that is 0.
func (s Scale) Ratio(base, next int64) float64 {
	change := s.Change(base, next)
	if change == 0 {
		return 0
	}
	return change / math.Abs(float64(base)*s.Base)
}

// FormatRatio writes Ratio, or "new" or "gone" when one side has nothing.
func (s Scale) FormatRatio(base, next int64) string {
	switch {
	case base == 0 && next != 0:
		return "new"
	case base != 0 && next == 0:
		return "gone"
	}
	ratio := s.Ratio(base, next)
	return plus(ratio) + units.Percent(ratio)
}

func plus(x float64) string {
	if x > 0 {
		return "+"
	}
	return ""
}
