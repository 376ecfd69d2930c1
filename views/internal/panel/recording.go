package panel

import (
	"cmp"
	"context"
	"time"

	"proflens/model"
)

// A Recording answers queries about the times of a profile's samples. While two
// of its ranges are compared, it still stands for the whole.
type Recording struct {
	Info     model.Info
	Activity func(ctx context.Context, q model.Query, buckets int, s model.Search) (model.Activity, error)
	Lanes    func(ctx context.Context, q model.Query, by string) (Lanes, error)

	// New and Base are the ranges that are compared. One that is zero means the rest, unless both are.
	New, Base model.TimeRange
	// Compare opens a comparison of two ranges, on the UI thread. Where files are compared, they are of the new side.
	Compare func(next, base model.TimeRange)
}

// Lanes are a whole recording, prepared for drawing at any zoom. Header, Span and List are instant.
type Lanes interface {
	Header() model.Header
	Span() time.Duration
	List() []model.Lane
	Draw(context.Context, model.LaneWindow) ([]model.LaneRow, error)
	At(ctx context.Context, lane model.LaneID, at, reach time.Duration) (model.Moment, error)
	Chart(context.Context, model.LaneID) (Tree, error)
}

// Compared reports whether the sides of the comparison are ranges of the recording, which may be nil.
func (r *Recording) Compared() bool {
	return r != nil && cmp.Or(r.New, r.Base) != model.TimeRange{}
}

// Ranges returns the selected range of time, and the one that it is compared with. Either may be zero.
func (h *Host) Ranges() (selected, second model.TimeRange) {
	switch r := h.backend.Recording; {
	case !r.Compared():
		return h.state.Query.Time, model.TimeRange{}
	case r.New == model.TimeRange{}:
		return r.Base, r.New
	default:
		return r.New, r.Base
	}
}

// SelectRange makes a range that of all panels. In a comparison of ranges it takes the place of the selected one.
func (h *Host) SelectRange(selected model.TimeRange) {
	if _, second := h.Ranges(); h.backend.Recording.Compared() && selected != (model.TimeRange{}) {
		h.compareRanges(selected, second)
		return
	}
	if h.backend.Recording.Compared() {
		h.Status("A comparison needs a range. Close it to see the whole recording.")
		return
	}
	q := h.state.Query
	q.Time = selected
	h.SetQuery(q)
}

// CanCompareRange reports whether there is a range for CompareRange.
func (h *Host) CanCompareRange() bool {
	selected, _ := h.Ranges()
	return h.backend.Recording != nil && selected != model.TimeRange{}
}

// CompareRange compares the selected range with a second one, or for a zero one with the rest.
func (h *Host) CompareRange(second model.TimeRange) {
	if selected, _ := h.Ranges(); h.CanCompareRange() {
		h.compareRanges(selected, second)
	}
}

func (h *Host) compareRanges(selected, second model.TimeRange) {
	r := h.backend.Recording
	before := func(a, b model.TimeRange) bool { return a.To != 0 && a.To <= b.From }
	switch none := (model.TimeRange{}); {
	case second != none && !before(selected, second) && !before(second, selected):
		h.Status("The two ranges overlap, so they cannot be compared.")
	case r.Compared() && r.New == none && second == none: // the sides were swapped
		r.Compare(second, selected)
	default:
		r.Compare(selected, second)
	}
}

// Busy reports whether any panel waits for a result.
func (h *Host) Busy() bool { return h.busy > 0 }
