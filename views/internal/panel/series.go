package panel

import (
	"context"

	"proflens/model"
)

// A Span is the points of a series from First up to, and without, End.
type Span struct{ First, End int }

// Len counts the points.
func (s Span) Len() int { return s.End - s.First }

// A Series is profiles over time, of which the other panels show some. All its functions but Trend run on the UI thread.
type Series struct {
	// Trend stacks by a tag or a store's label; by functions, or not at all, where by is empty.
	Trend func(ctx context.Context, q model.Query, by string) (model.Trend, error)
	// Version stays the same for as long as the points do. 0 says nothing about that.
	Version int
	// Keys are offered to stack by, beside the trend's own TagKeys.
	Keys []string
	// Shown is open in the other panels, and Base, unless it is empty, is what they compare it with.
	Shown, Base Span
	// Open shows one point, or merges several.
	Open    func(Span)
	Compare func(base, next Span)
	// OpenValue and CompareValues do the same for the values of a store's label. They are nil for files.
	OpenValue     func(key, value string)
	CompareValues func(key, base, next string)
}

// SetSeries replaces the series, and nothing else that is open.
func (h *Host) SetSeries(s *Series) { set(h, &h.backend.Series, s) }
