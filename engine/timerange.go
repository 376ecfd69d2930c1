package engine

import (
	"context"
	"fmt"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/store/index"
	"proflens/model"
)

// During returns a range of a recording as a profile of that duration, such as
// for Compare. It shares p's stacks, and its times count from its own first sample.
func (p *Profile) During(ctx context.Context, r model.TimeRange) (*Profile, error) {
	return p.part(ctx, r, r.Words(), func(x *index.Index, s events.Selection) *index.Index {
		during, _ := x.During(s, 0)
		during.Events = s.Cut()
		return during
	})
}

// Outside is During for all that a range leaves of a recording. Its times may still count from p's first sample.
func (p *Profile) Outside(ctx context.Context, r model.TimeRange) (*Profile, error) {
	return p.part(ctx, r, "without "+r.Words(), func(x *index.Index, s events.Selection) *index.Index {
		rest := x.Outside(s)
		rest.Events = s.Without(s.From, s.To)
		return rest
	})
}

func (p *Profile) part(ctx context.Context, r model.TimeRange, words string, cut func(*index.Index, events.Selection) *index.Index) (*Profile, error) {
	info := p.info
	info.Name, info.Path = fmt.Sprintf("%s (%s)", info.Name, words), ""
	part, err := p.revalue(ctx, info, func(x *index.Index) (*index.Index, error) {
		selection, err := view.Select(x, r)
		if err != nil {
			return nil, err
		}
		return cut(x, selection), nil
	})
	if err != nil {
		return nil, named(p.info.Name, err)
	}
	if part.info.Samples == 0 {
		return nil, fmt.Errorf("%w: %s has no samples; the recording lasts %v", ErrQuery, info.Name, model.RoundTime(p.info.Times.Span, p.info.Times.Span))
	}
	return part, nil
}
