// Package plot draws cost over time: the axis, bars and ranges that the strip, the lanes and the trend share.
package plot

import (
	"math"
	"slices"
	"strings"
	"time"

	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
)

// RulerHeight is the room of an axis's labels.
const RulerHeight = 17

// An Axis lays a stretch of time across a width, in Fyne's units.
type Axis struct {
	From, To    time.Duration
	Left, Width float32
}

// Unit returns the nanoseconds in one unit of width.
func (a Axis) Unit() float64 { return float64(a.To-a.From) / float64(max(a.Width, 1)) }

// X returns where a time lies, kept just outside the axis when it is beyond.
func (a Axis) X(t time.Duration) float32 {
	const outside = 16
	return a.Left + float32(max(-outside, min(float64(t-a.From)/a.Unit(), float64(a.Width+outside))))
}

// Time returns the time at a position, kept within the axis.
func (a Axis) Time(x float32) time.Duration {
	if x >= a.Left+a.Width {
		return a.To
	}
	return a.From + time.Duration(float64(max(x-a.Left, 0))*a.Unit())
}

// Round drops the digits of a time that are finer than the mouse can point, so that a range reads and types well.
func (a Axis) Round(t time.Duration) time.Duration {
	return t.Round(time.Duration(math.Pow(10, max(0, math.Floor(math.Log10(a.Unit()))))))
}

// Pointed returns the rounded time at a position. The ends of the axis stay as they are.
func (a Axis) Pointed(x float32) time.Duration {
	t := a.Time(x)
	if t == a.From || t == a.To {
		return t
	}
	return max(a.From, min(a.Round(t), a.To))
}

// clockSteps are round on a clock, where multiples of ten are not.
var clockSteps = []time.Duration{
	10 * time.Second, 15 * time.Second, 30 * time.Second,
	time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 15 * time.Minute, 30 * time.Minute,
	time.Hour, 2 * time.Hour, 3 * time.Hour, 6 * time.Hour, 12 * time.Hour, day,
}

const day = 24 * time.Hour

// RoundStep returns the shortest round time that is at least so long.
func RoundStep(least time.Duration) time.Duration {
	switch {
	case least > day:
		return day * time.Duration(RoundUp(float64(least)/float64(day)))
	case least > clockSteps[0]:
		at, _ := slices.BinarySearch(clockSteps, least)
		return clockSteps[at]
	}
	return time.Duration(RoundUp(float64(least)))
}

// RoundUp returns the first of 1, 2, 5, 10, 20 and so on that is at least x.
func RoundUp(x float64) float64 {
	for power := 1.0; ; power *= 10 {
		for _, multiple := range []float64{1, 2, 5} {
			if multiple*power >= x {
				return multiple * power
			}
		}
	}
}

var rulerType = ink.Type{Size: look.SmallTextSize}

// Ticks returns round times that are far enough apart for their labels.
func (a Axis) Ticks() []time.Duration {
	const leastRoom = 60
	step := RoundStep(time.Duration(leastRoom * a.Unit()))
	for step < a.To-a.From {
		last := a.To.Truncate(step)
		widest := max(rulerType.Width(Label(last)), rulerType.Width(Label(last-step)))
		if float64(step)/a.Unit() >= float64(widest)+2*look.Gap {
			break
		}
		step = RoundStep(step + step/10 + 1)
	}
	var ticks []time.Duration
	for t := (a.From + step - 1).Truncate(step); t < a.To; t += step {
		ticks = append(ticks, t)
	}
	return ticks
}

// Ruler draws the ticks as lines from top to bottom, with their labels beside the upper ends.
func (a Axis) Ruler(sheet *ink.Sheet, top, bottom float32) {
	colors, t := look.Colors(), rulerType
	t.Color = colors.Muted
	for _, tick := range a.Ticks() {
		x, label := a.X(tick), Label(tick)
		sheet.Box(x, top+3, 1, bottom-top-3, colors.Line)
		if x+4+t.Width(label) <= a.Left+a.Width {
			sheet.Text(label, x+4, top+RulerHeight/2, a.Width, t)
		}
	}
}

// Label writes a time exactly, as --time reads it: "1.5s", "2m", "1m43.25s".
func Label(t time.Duration) string {
	text := t.String()
	switch {
	case t == 0:
		return "0"
	case t%time.Hour == 0:
		return strings.TrimSuffix(text, "0m0s")
	case t%time.Minute == 0:
		return strings.TrimSuffix(text, "0s")
	}
	return text
}

// Moment writes when something began, as precisely as its length calls for.
func Moment(t, length time.Duration) string { return Label(model.RoundTime(t, length)) }

// Length writes how long something took.
func Length(d time.Duration) string { return units.Format(int64(d), "nanoseconds") }

// Between returns the range between two times of a recording, in either order. All of it is the zero range.
func Between(a, b, span time.Duration) model.TimeRange {
	r := model.TimeRange{From: min(a, b), To: max(a, b)}
	r.From = max(0, min(r.From, span-1))
	r.To = max(r.To, r.From+1)
	if r.To >= span {
		r.To = 0
	}
	return r
}

// End returns where a range of a recording ends.
func End(r model.TimeRange, span time.Duration) time.Duration {
	if r.To == 0 {
		return max(span, r.From)
	}
	return r.To
}
