package describe

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"proflens/internal/units"
	"proflens/model"
)

// A Scale is a mode other than AutoScaling, with the factor for each side.
type Scale struct {
	Mode      model.ScalingMode
	Base, New float64
	// Reason says why AutoScaling chose this scale, as a phrase. It is empty where the user chose.
	Reason string
}

// Unscaled leaves both sides as they are.
var Unscaled = Scale{Mode: model.Absolute, Base: 1, New: 1}

// Sides are the facts about a comparison that a scale is made from.
type Sides struct {
	Header  model.Header
	Scaling model.Scaling
	// Base and New are the runs.
	Base, New []model.Info
}

// Scale returns the factors for a mode. Where the sides do not allow it, it returns those for Auto, and the cause.
func (s Sides) Scale(mode model.ScalingMode) (Scale, error) {
	auto := Unscaled
	if s.Scaling.Scaled && s.Scaling.Factor > 0 {
		auto = Scale{Mode: model.Scaled, Base: 1, New: 1 / s.Scaling.Factor}
	}
	auto.Reason = s.Scaling.Reason
	switch {
	case !s.Header.Compared:
		return Unscaled, nil
	case mode == model.Absolute:
		return Unscaled, nil
	case cmp.Or(mode, model.AutoScaling) == model.AutoScaling:
		return auto, nil
	case s.Scaling.Snapshot:
		return auto, errors.New("snapshots are compared as measured")
	}
	var base, next float64
	var lack string
	switch mode {
	case model.Scaled:
		base, next, lack = 1, s.Scaling.Unchanged, "the sides have no code in common to scale by"
	case model.Shares:
		base, next, lack = float64(s.Header.Base.Total), float64(s.Header.Total), "one side is empty"
	case model.PerSecond:
		base, next, lack = Duration(s.Base).Seconds(), Duration(s.New).Seconds(), "a profile does not record its duration"
	default:
		lack = fmt.Sprintf("%q is not a way to scale", mode)
	}
	if base <= 0 || next <= 0 {
		return auto, errors.New(lack)
	}
	return Scale{Mode: mode, Base: 1 / base, New: 1 / next}, nil
}

// Duration adds up the runs, and is 0 unless each has a duration.
func Duration(runs []model.Info) time.Duration {
	var sum time.Duration
	for _, run := range runs {
		if run.Duration <= 0 {
			return 0
		}
		sum += run.Duration
	}
	return sum
}

// Label names the scale in a few words.
func (s Scale) Label() string {
	switch s.Mode {
	case model.Scaled:
		return "Scaled: new " + s.operation()
	case model.Shares:
		return "Shares"
	case model.PerSecond:
		return "Per second"
	}
	return "As measured"
}

// operation writes the factor as a number of at least 1, so that it never rounds to nothing.
func (s Scale) operation() string {
	sign, factor := "÷", 1/s.New
	if s.New > 1 {
		sign, factor = "×", s.New
	}
	if factor < 100 {
		return fmt.Sprintf("%s %.2f", sign, factor)
	}
	return sign + " " + units.FormatFloat(factor, "")
}

// Sentence says what a change means under the scale. It is empty for plain new minus base.
func (s Scale) Sentence() string {
	switch {
	case s.Mode == model.Scaled && s.Reason != "":
		return "Changes are scaled (new " + s.operation() + ", minus base), because " + s.Reason + "."
	case s.Mode == model.Scaled:
		return "Changes are scaled (new " + s.operation() + ", minus base), so that unchanged code is equal."
	case s.Mode == model.Shares:
		return "Figures are shares of each side's own total."
	case s.Mode == model.PerSecond:
		return "Figures are per second of each side's recording."
	}
	return ""
}

// Change is the scaled difference of two values.
func (s Scale) Change(base, next int64) float64 {
	before, after := float64(base)*s.Base, float64(next)*s.New
	// Rounding in the factors must not show as a change.
	if s.Mode != model.Absolute && math.Abs(after-before) <= 1e-12*math.Abs(before) {
		return 0
	}
	return after - before
}

// Format writes a scaled value.
func (s Scale) Format(value float64, unit string) string {
	switch {
	case s.Mode == model.Shares:
		return units.Percent(value)
	case s.Mode == model.PerSecond && value != 0:
		return units.FormatFloat(value, unit) + "/s"
	}
	return units.FormatFloat(value, unit)
}

// FormatChange writes the scaled difference of two values, with its sign.
func (s Scale) FormatChange(base, next int64, unit string) string {
	change := s.Change(base, next)
	if change > 0 {
		return "+" + s.Format(change, unit)
	}
	return s.Format(change, unit)
}

// Ratio is the change as a share of the base value; infinite where that is 0.
func (s Scale) Ratio(base, next int64) float64 {
	change := s.Change(base, next)
	if change == 0 {
		return 0
	}
	return change / math.Abs(float64(base)*s.Base)
}

// FormatRatio writes Ratio, or New or Gone when one side has nothing.
func (s Scale) FormatRatio(base, next int64) string {
	format := units.Growth
	if base < 0 {
		format = units.SignedPercent // a factor of a negative value would mislead
	}
	return cmp.Or(presence(base != 0, next != 0), format(s.Ratio(base, next)))
}

// FormatPartRatio is FormatRatio for a flat or a line, which can lose or gain all its cost without being gone or new.
func (s Scale) FormatPartRatio(base, next int64) string {
	switch text := s.FormatRatio(base, next); text {
	case New:
		return "from 0"
	case Gone:
		return units.Percent(-1)
	default:
		return text
	}
}

// Phrase writes a change for running text, where no column's title can say that it is scaled: "+30 ms (+12.0%)".
func (s Scale) Phrase(base, next int64, unit string) string {
	word := presence(base != 0, next != 0)
	switch {
	case s.Mode == model.Scaled && word != "":
		return word
	case s.Mode == model.Scaled:
		// A scaled difference beside the two figures would look like a wrong sum.
		return s.FormatRatio(base, next) + " after scaling"
	case s.Change(base, next) == 0:
		return "no change"
	case s.Mode == model.Shares:
		return s.FormatChange(base, next, unit) + " of the total"
	}
	return s.FormatChange(base, next, unit) + " (" + s.FormatRatio(base, next) + ")"
}

// FlatPhrase is Phrase for a function's flat. A function that both sides have is neither new nor gone, even where its flat is 0.
func (s Scale) FlatPhrase(c model.Cost, unit string) string {
	switch {
	case presence(c.BaseFlat != 0, c.Flat != 0) == "" || c.BaseCum == 0 || c.Cum == 0 || s.Mode == model.Shares:
		return s.Phrase(c.BaseFlat, c.Flat, unit)
	case s.Mode == model.Scaled:
		return s.FormatChange(c.BaseFlat, c.Flat, unit) + " after scaling"
	}
	return s.FormatChange(c.BaseFlat, c.Flat, unit)
}
