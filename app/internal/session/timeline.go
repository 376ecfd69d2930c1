package session

import (
	"context"
	"slices"

	"proflens/app/internal/document"
	"proflens/engine"
	"proflens/model"
	"proflens/views"
)

// recording returns the times of what is open, or nil unless every run has them.
func (s *session) recording() *views.Recording {
	doc := s.doc
	runs := []*engine.Profile{doc.Shown}
	if len(doc.Base) > 0 {
		runs = document.Profiles(doc.All())
	}
	if slices.ContainsFunc(runs, func(p *engine.Profile) bool { return p.Info().Times.Span == 0 }) {
		return nil
	}
	return &views.Recording{
		Info: doc.Shown.Info(), Activity: doc.Recording.Activity,
		New: doc.NewTime, Base: doc.BaseTime, Compare: s.compareTimes,
		Lanes: func(ctx context.Context, q model.Query, by string) (views.Lanes, error) {
			s.lanesBy.Store(&by)
			prepared, err := doc.Recording.Lanes(ctx, q, by)
			return lanes{prepared}, err
		},
	}
}

type lanes struct{ *engine.Lanes }

func (l lanes) Chart(ctx context.Context, lane model.LaneID) (views.Tree, error) {
	return l.Lanes.Chart(ctx, lane)
}

func (s *session) compareTimes(next, base model.TimeRange) {
	s.change(s.plan().CompareTimes(next, base))
}

// laneFlags returns what gives the timeline command the panel's lanes.
func (s *session) laneFlags() []string {
	if by := s.lanesBy.Load(); by != nil && *by != "" {
		return []string{"--by=" + *by}
	}
	return nil
}
