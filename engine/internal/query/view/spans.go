package view

import (
	"context"
	"fmt"

	"proflens/engine/internal/query/tracks"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/store/index"
	"proflens/model"
)

// errNoSpans is a question about spans, put to a profile that has not even times.
var errNoSpans = fmt.Errorf("%w: the profile has no spans. %s", ErrQuery, model.WhereSpansComeFrom)

// Tracks returns the index of the events by track and by span.
func (c *Catalog) Tracks() (*tracks.Index, error) {
	t := c.Index.Events
	if t == nil {
		return nil, errNoSpans
	}
	return c.tracks.Quick(t, func() *tracks.Index { return tracks.New(t) }), nil
}

type narrowing struct {
	of   *events.Table
	pick model.SpanPick
}

// narrowToSpans gives the view a catalog with only what was done for the spans that the query picks.
func (v *View) narrowToSpans(ctx context.Context) error {
	c, pick := v.Catalog, v.Query.Spans
	if pick == (model.SpanPick{}) {
		return nil
	}
	byTrack, err := c.Tracks()
	if err != nil {
		return err
	}
	narrowed, err := c.narrowed.Get(ctx, narrowing{byTrack.Table, pick}, func() (*index.Index, error) {
		table := byTrack.Narrow(byTrack.Pick(pick))
		if table == nil {
			return nil, fmt.Errorf("%w: the profile has no %s with samples", ErrQuery, pick.Words())
		}
		x, _ := c.Index.During(table.All(), 0)
		x.Events = table
		return x, nil
	})
	if err == nil {
		v.Catalog = c.WithValues(narrowed)
	}
	return err
}
