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
	// layers has, for each lane, a track for each status or else just one. An only child has its parent's.
	layers [][]track

	bands map[bandKey]*band
	// threads has the sorted events.Tracks of each lane. It is nil where every pause concerns all lanes.
	threads [][]events.Track
	heap    heapCurve

	all      *curves
	searches memo.Cache[model.Search, *curves]
	origins  memo.Cache[struct{}, *view.FrameOrigins]
	charts   memo.Cache[model.LaneID, *Chart]
}

// curves holds a curve for each layer of each lane, made when first drawn. An empty layer has none.
type curves struct {
	counted []uint32
	of      []func() []*curve
}

// NewLanes prepares the lanes of a tag.
func NewLanes(ctx context.Context, s report.Sides, by string) (*Lanes, error) {
	r, err := newRecording(ctx, s)
	if err != nil {
		return nil, err
	}
	r.splitByStatus()
	l := &Lanes{recording: r, bands: newBands(r.Marks.Pauses), heap: newHeapCurve(r.Marks.Heap)}
	l.searches.Size = 2
	l.list, l.laneOf, err = r.split(by, true)
	if err != nil {
		return nil, err
	}
	if err := l.layTracks(ctx); err != nil {
		return nil, err
	}
	l.sumStatuses()
	l.findThreads()
	l.all = l.newCurves(nil)
	return l, parallel.Queue(ctx, len(l.list), func(lane int) error {
		l.all.of[lane]()
		return nil
	})
}

// shows reports whether an event is in the lanes.
func (l *Lanes) shows(event uint32) bool {
	sample := l.Samples[event]
	return l.passing[sample] && l.weights.Of(int(event), sample) != 0 && l.Keeps(int(event))
}

func (l *Lanes) layTracks(ctx context.Context) error {
	count := l.layerCount()
	sizes, children := make([]int, len(l.list)*count), make([]int, len(l.list))
	for sample, events := range l.Counts {
		if l.passing[sample] && events > 0 {
			sizes[int(l.laneOf[sample])*count+l.layer(uint32(sample))] += int(events)
		}
	}
	for id, lane := range slices.Backward(l.list) {
		if lane.Parent != model.NoLane {
			for layer := range count {
				sizes[int(lane.Parent)*count+layer] += sizes[id*count+layer]
			}
			children[lane.Parent]++
		}
	}
	// An event goes into the layers of its innermost lane, and those around that.
	chains := make([][][]track, len(l.list))
	var filled []*track
	for id, lane := range l.list {
		var chain [][]track
		if lane.Parent != model.NoLane {
			chain = chains[lane.Parent]
		}
		if lane.Parent == model.NoLane || children[lane.Parent] > 1 {
			layers := make([]track, count)
			for layer, size := range sizes[id*count:][:count] {
				if size > 0 {
					layers[layer].byStart, filled = make([]uint32, 0, size), append(filled, &layers[layer])
				}
			}
			chain = append(slices.Clip(chain), layers)
		}
		chains[id], l.layers = chain, append(l.layers, chain[len(chain)-1])
	}
	for event := range uint32(l.Len()) {
		if event%(1<<16) == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if sample := l.Samples[event]; l.shows(event) {
			for _, layers := range chains[l.laneOf[sample]] {
				t := &layers[l.layer(sample)]
				t.byStart = append(t.byStart, event)
			}
		}
	}
	if l.Durations == nil {
		return ctx.Err()
	}
	return parallel.Queue(ctx, len(filled), func(i int) error {
		filled[i].orderEnds(l.recording)
		return nil
	})
}

func (l *Lanes) newCurves(counted []uint32) *curves {
	all := &curves{counted: counted, of: make([]func() []*curve, len(l.list))}
	shift := max(0, 62-bits.Len64(uint64(l.header.Kept)))
	for id, layers := range l.layers {
		if parent := l.list[id].Parent; parent != model.NoLane && &l.layers[parent][0] == &layers[0] {
			all.of[id] = all.of[parent]
			continue
		}
		all.of[id] = sync.OnceValue(func() []*curve {
			made := make([]*curve, len(layers))
			for i := range layers {
				if len(layers[i].byStart) > 0 {
					made[i] = &curve{track: &layers[i], r: l.recording, counted: counted, shift: shift}
					made[i].sum()
				}
			}
			return made
		})
	}
	return all
}

// between returns a lane's cost between each edge and the next: in all, and in each layer that has events.
func (c *curves) between(lane model.LaneID, edges []edge) (totals []int64, byLayer [][]int64) {
	layers := c.of[lane]()
	totals, byLayer = make([]int64, len(edges)-1), make([][]int64, len(layers))
	for i, layer := range layers {
		if layer != nil {
			byLayer[i] = layer.between(edges)
			for pixel, cost := range byLayer[i] {
				totals[pixel] += cost
			}
		}
	}
	return totals, byLayer
}

// frameOrigins returns the origin of each of the view's frames.
func (l *Lanes) frameOrigins(ctx context.Context) (*view.FrameOrigins, error) {
	return l.origins.Get(ctx, struct{}{}, func() (*view.FrameOrigins, error) { return l.view.Origins(ctx) })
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

func (l *Lanes) checkWindow(w model.LaneWindow) error {
	if w.To <= w.From {
		return fmt.Errorf("%w: the window must end after it starts", view.ErrQuery)
	}
	return errors.Join(l.check(w.Lanes...), checkSize(w.Pixels, len(w.Lanes)))
}

// Draw returns a row for each lane of a window.
func (l *Lanes) Draw(ctx context.Context, w model.LaneWindow) ([]model.LaneRow, error) {
	if err := l.checkWindow(w); err != nil {
		return nil, err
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
		totals, byLayer := l.all.between(lane, edges)
		rows[i].Totals = totals
		if found.of != nil {
			rows[i].Matched, _ = found.between(lane, edges)
		}
		if l.layerOf != nil {
			rows[i].ByStatus = byLayer
			return nil
		}
		t := &l.layers[lane][0]
		rows[i].Events = l.singles(t, edges[0], edges[w.Pixels], w.Pixels/pixelsPerEvent, found.counted)
		if started, _ := l.before(t, edges[0]); started > 0 {
			rows[i].Previous = l.event(t.byStart[started-1], found.counted)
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
