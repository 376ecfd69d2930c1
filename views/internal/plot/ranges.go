package plot

import (
	"image/color"
	"time"

	"proflens/model"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// Ranges are what is marked in a recording. A zero range is not.
type Ranges struct {
	// Span is the length of the recording.
	Span             time.Duration
	Selected, Second model.TimeRange
	// Swapped is set where the selected range is the base of a comparison.
	Compared, Swapped bool
}

// RangesOf returns the ranges that all panels share.
func RangesOf(host *panel.Host, span time.Duration) Ranges {
	r, recording := Ranges{Span: span}, host.Contents().Recording
	r.Selected, r.Second = host.Ranges()
	r.Compared = host.Contents().ComparesTimes()
	r.Swapped = r.Compared && recording.Base == r.Selected
	return r
}

// A mark is a range as it is drawn.
type mark struct {
	left, right float32
	title       string
	tone        color.NRGBA
}

func (r Ranges) marks(a Axis) []mark {
	colors := look.Colors()
	var marks []mark
	add := func(t model.TimeRange, title string, tone color.NRGBA) {
		if t != (model.TimeRange{}) {
			marks = append(marks, mark{a.X(t.From), a.X(End(t, r.Span)), title, tone})
		}
	}
	add(r.Second, "Base", colors.Muted)
	switch {
	case r.Swapped:
		add(r.Selected, "Base", colors.Muted)
	case r.Compared || len(marks) > 0:
		add(r.Selected, "New", colors.Accent)
	default:
		add(r.Selected, "", colors.Accent)
	}
	return marks
}

// Shade tints the ground of the ranges. It goes under the bars.
func (r Ranges) Shade(sheet *ink.Sheet, a Axis, top, bottom float32, ground color.NRGBA) {
	for _, m := range r.marks(a) {
		if left, right := max(m.left, a.Left), min(m.right, a.Left+a.Width); left < right {
			sheet.Box(left, top, right-left, bottom-top, look.Mix(ground, m.tone, 0.17))
		}
	}
}

// Outline draws the edges of the ranges, with grips if they can be moved, and names the sides of a comparison.
func (r Ranges) Outline(sheet *ink.Sheet, a Axis, top, bottom float32, grips bool) {
	for _, m := range r.marks(a) {
		for _, x := range []float32{m.left, m.right} {
			if x < a.Left-0.5 || x > a.Left+a.Width+0.5 {
				continue
			}
			sheet.Box(x-0.5, top, 1, bottom-top, m.tone)
			if grips {
				sheet.Box(x-2.5, (top+bottom)/2-7, 5, 14, m.tone)
			}
		}
		if m.title != "" && m.right > a.Left && m.left < a.Left+a.Width {
			Tag(sheet, m.title, max(m.left, a.Left), a.Left+a.Width, top, m.tone)
		}
	}
}

// Tag writes a word on a small plate that starts at x, or ends at limit if that comes first.
func Tag(sheet *ink.Sheet, word string, x, limit, top float32, tone color.NRGBA) {
	t := ink.Type{Size: look.SmallTextSize - 1, Color: look.Colors().Surface}
	width := t.Width(word) + 8
	x = min(x, limit-width)
	sheet.Box(x, top, width, 13, tone)
	sheet.Text(word, x+4, top+6, width, t)
}

// Words describes a range with its length.
func Words(r model.TimeRange, span time.Duration) string {
	end, length := "the end", End(r, span)-r.From
	if r.To != 0 {
		end = Moment(r.To, length)
	}
	return Moment(r.From, length) + " to " + end + " · " + Length(length)
}
