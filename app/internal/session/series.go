package session

import (
	"context"
	"errors"
	"slices"

	"proflens/app/internal/document"
	"proflens/model"
	"proflens/views"
)

// series returns what the Trend panel needs, and nil without a series.
func (s *session) series() *views.Series {
	series := s.doc.Series
	if series == nil {
		return nil
	}
	side := func(span views.Span) []document.Input { return series.Side(document.Span(span)) }
	v := &views.Series{
		Trend: func(ctx context.Context, q model.Query, by string) (model.Trend, error) {
			s.trendBy.Store(&by)
			return series.Trend(ctx, q, model.TrendOptions{By: by})
		},
		Keys: series.Labels(), Version: s.seriesVersion,
		Shown: views.Span(series.Locate(s.doc.New)), Base: views.Span(series.Locate(s.doc.Base)),
		Open: func(span views.Span) {
			if w := s.watch; w != nil && w.Has(series) {
				w.followed = document.Span(span) == series.Latest()
			}
			s.pickFromSeries(side(span))
		},
		Compare: func(base, next views.Span) { s.pickFromSeries(side(base), side(next)) },
	}
	if series.OfStore() {
		v.OpenValue = func(key, value string) { s.pickFromSeries(series.WithValue(key, value)) }
		v.CompareValues = func(key, base, next string) {
			s.pickFromSeries(series.WithValue(key, base), series.WithValue(key, next))
		}
	}
	return v
}

// pickFromSeries opens one side, or compares two.
func (s *session) pickFromSeries(sides ...[]document.Input) {
	switch {
	case s.doc == nil:
	case slices.ContainsFunc(sides, func(side []document.Input) bool { return len(side) == 0 }):
		s.workspace.Fail(errors.New("there is no profile for that time: its capture failed"))
	case len(sides) == 1:
		s.change(s.doc.Showing(nil, sides[0]))
	default:
		s.change(s.doc.Showing(sides[0], sides[1]))
	}
}

// setSeries changes the series, and nothing else that is open.
func (s *session) setSeries(series *document.Series) {
	s.setDocument(s.doc.WithSeries(series))
	s.workspace.SetSeries(s.series())
}

// seriesInputs returns what gives the series again. For a watch that is a folder with all its captures, if there is one.
func (s *session) seriesInputs() []document.Input {
	if folder := s.captures.FolderOf(s.doc.Series); folder != "" {
		return document.Inputs(folder)
	}
	return s.doc.Series.Inputs
}

// seriesNotice says what has become of many snapshots.
func (s *session) seriesNotice(fresh bool) views.Notice {
	types, standard := s.doc.Analysis.SampleTypes()
	overlap, latest := s.doc.Overlap(types[standard]), s.doc.LatestOnly()
	switch {
	case overlap != "" && !s.doc.Compared():
		return views.Notice{Text: overlap + "."}
	case latest != "" && s.doc.Compared():
		return views.Notice{Text: latest + "."}
	case !fresh || latest == "":
		return views.Notice{}
	}
	return views.Notice{
		Text:   latest + ".",
		Action: "Show the trend", Do: func() {
			s.workspace.Advise(views.Notice{})
			s.workspace.TurnTo("trend")
		},
	}
}
