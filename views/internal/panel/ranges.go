package panel

import (
	"proflens/model"
)

// SelectRange makes a range that of all panels. In a comparison of ranges it takes the place of the selected one.
func (h *Host) SelectRange(selected model.TimeRange) {
	if _, second := h.Ranges(); h.Contents().ComparesTimes() && selected != (model.TimeRange{}) {
		h.compareRanges(selected, second)
		return
	}
	if h.Contents().ComparesTimes() {
		h.Status("A comparison needs a range. Close it to see the whole recording.")
		return
	}
	q := h.State().Query
	q.Time = selected
	h.SetQuery(q)
}

// CanCompareRange reports whether there is a range for CompareRange.
func (h *Host) CanCompareRange() bool {
	selected, _ := h.Ranges()
	return h.Contents().Recording != nil && selected != model.TimeRange{}
}

// CompareRange compares the selected range with a second one, or for a zero one with the rest.
func (h *Host) CompareRange(second model.TimeRange) {
	if selected, _ := h.Ranges(); h.CanCompareRange() {
		h.compareRanges(selected, second)
	}
}

func (h *Host) compareRanges(selected, second model.TimeRange) {
	r := h.Contents().Recording
	before := func(a, b model.TimeRange) bool { return a.To != 0 && a.To <= b.From }
	switch none := (model.TimeRange{}); {
	case second != none && !before(selected, second) && !before(second, selected):
		h.Status("The two ranges overlap, so they cannot be compared.")
	case h.Contents().ComparesTimes() && r.New == none && second == none: // the sides were swapped
		h.App.CompareTimes(second, selected)
	default:
		h.App.CompareTimes(selected, second)
	}
}
