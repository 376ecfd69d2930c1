package timeline

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"sync"
	"time"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/support/parallel"
	"proflens/internal/memo"
	"proflens/model"
)

// Lanes are a whole recording, sorted so that drawing costs the same however many events are in sight.
type Lanes struct {
	*recording
	list   []model.Lane
	laneOf []uint32 // by sample, its innermost lane
	tracks []*track // by lane; an only child has its parent's

	all      *curves
	searches memo.Cache[model.Search, *curves]
	charts   memo.Cache[model.LaneID, *Chart]
}

// curves holds a curve for each lane, made when first drawn.
type curves struct {
	counted []uint32
	of      []func() *curve
}

// NewLanes prepares the lanes of a tag.
func NewLanes(ctx context.Context, s report.Sides, by string) (*Lanes, error) {
	r, err := newRecording(ctx, s)
	if err != nil {
		return nil, err
	}
	l := &Lanes{recording: r}
	l.searches.Size = 2
	l.list, l.laneOf, err = r.split(by, true)
	if err != nil {
		return nil, err
	}
	if err := l.layTracks(ctx); err != nil {
		return nil, err
	}
	l.all = l.newCurves(nil)
	return l, parallel.Queue(ctx, len(l.list), func(lane int) error {
		l.all.of[lane]()
		return nil
	})
}

func (l *Lanes) layTracks(ctx context.Context) error {
	sizes, children := make([]int, len(l.list)), make([]int, len(l.list))
	for sample, count := range l.Counts {
		if l.passing[sample] && count > 0 {
			sizes[l.laneOf[sample]] += int(count)
		}
	}
	for _, lane := range slices.Backward(l.list) {
		if lane.Parent != model.NoLane {
			sizes[lane.Parent] += sizes[lane.ID]
			children[lane.Parent]++
		}
	}
	// An event goes into the track of its innermost lane, and those around that.
	chains := make([][]*track, len(l.list))
	for id, lane := range l.list {
		var chain []*track
		if lane.Parent != model.NoLane {
			chain = chains[lane.Parent]
		}
		if lane.Parent == model.NoLane || children[lane.Parent] > 1 {
			t := &track{byStart: make([]uint32, 0, sizes[id])}
			if l.Durations != nil {
				t.byEnd = make([]uint32, 0, sizes[id])
			}
			chain = append(slices.Clip(chain), t)
		}
		chains[id], l.tracks = chain, append(l.tracks, chain[len(chain)-1])
	}
	tracksOf := func(event uint32) []*track {
		if sample := l.Samples[event]; l.passing[sample] && l.weights.Of(int(event), sample) != 0 && l.Keeps(int(event)) {
			return chains[l.laneOf[sample]]
		}
		return nil
	}
	for event := range uint32(l.Len()) {
		if event%(1<<16) == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		for _, t := range tracksOf(event) {
			t.byStart = append(t.byStart, event)
		}
	}
	if l.Durations != nil {
		for _, event := range events.Order(l.Len(), l.End, l.last) {
			for _, t := range tracksOf(event) {
				t.byEnd = append(t.byEnd, event)
			}
		}
	}
	return ctx.Err()
}

func (l *Lanes) newCurves(counted []uint32) *curves {
	all := &curves{counted: counted, of: make([]func() *curve, len(l.list))}
	shift := max(0, 62-bits.Len64(uint64(l.header.Kept)))
	for id, t := range l.tracks {
		if parent := l.list[id].Parent; parent != model.NoLane && l.tracks[parent] == t {
			all.of[id] = all.of[parent]
			continue
		}
		all.of[id] = sync.OnceValue(func() *curve {
			c := &curve{track: t, r: l.recording, counted: counted, shift: shift}
			c.sum()
			return c
		})
	}
	return all
}

// Header returns the totals.
func (l *Lanes) Header() model.Header { return l.header }

// Span returns the time from the first event to just after the last.
func (l *Lanes) Span() time.Duration { return time.Duration(l.span) }

// List returns the lanes.
func (l *Lanes) List() []model.Lane { return l.list }

func (l *Lanes) check(lanes ...model.LaneID) error {
	if slices.ContainsFunc(lanes, func(id model.LaneID) bool { return id < 0 || int(id) >= len(l.list) }) {
		return errors.New("the lane belongs to another timeline")
	}
	return nil
}

// Draw returns a row for each lane of a window.
func (l *Lanes) Draw(ctx context.Context, w model.LaneWindow) ([]model.LaneRow, error) {
	if err := errors.Join(l.check(w.Lanes...), checkSize(w.Pixels, len(w.Lanes))); err != nil {
		return nil, err
	}
	if w.To <= w.From {
		return nil, fmt.Errorf("%w: the window must end after it starts", view.ErrQuery)
	}
	found, err := l.found(ctx, w.Search)
	if err != nil {
		return nil, err
	}
	edges := make([]edge, w.Pixels+1)
	for i, t := range evenly(int64(w.From), int64(w.To), w.Pixels) {
		edges[i] = edge{t, uint32(l.Before(t))}
	}
	rows := make([]model.LaneRow, len(w.Lanes))
	return rows, parallel.Queue(ctx, len(rows), func(i int) error {
		lane := w.Lanes[i]
		rows[i].Totals = l.all.of[lane]().between(edges)
		if found.of != nil {
			rows[i].Matched = found.of[lane]().between(edges)
		}
		rows[i].Events = l.singles(l.tracks[lane], edges[0], edges[w.Pixels], w.Pixels/pixelsPerEvent, found.counted)
		if started, _ := l.before(l.tracks[lane], edges[0]); started > 0 {
			rows[i].Previous = l.event(l.tracks[lane].byStart[started-1], found.counted)
		}
		return nil
	})
}

// found returns the curves of what a search finds, which are none for an empty one.
func (l *Lanes) found(ctx context.Context, s model.Search) (*curves, error) {
	if s.Text == "" {
		return &curves{}, nil
	}
	return l.searches.Get(ctx, s, func() (*curves, error) {
		counted, err := l.matching(ctx, s)
		return l.newCurves(counted), err
	})
}
