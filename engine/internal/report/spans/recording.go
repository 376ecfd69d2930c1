package spans

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"proflens/engine/internal/query/tracks"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/store/index"
	"proflens/model"
)

// noFrame stands for a function that is not known.
const noFrame = index.None

// A recording tells what each event of a profile was. It is safe for concurrent use.
type recording struct {
	*tracks.Index
	view    *view.View
	origins *view.FrameOrigins
	// statuses go by label set, and are nil where the profile has none.
	statuses []model.Status
	// asyncType is the position of the sample type of asynchronous spans, or -1.
	asyncType int
	// stops and collections are the pauses in which the program stood still, and those in which it went on.
	stops, collections pauses
	stalls             func() pauses

	lock    sync.Mutex
	stackOf func(sample int) []uint32
	stacks  map[uint32]stack
}

// A stack has positions in the view's frames, from the root.
type stack []uint32

func newRecording(ctx context.Context, v *view.View) (*recording, error) {
	byTrack, err := v.Catalog.Tracks()
	if err != nil {
		return nil, err
	}
	r := &recording{Index: byTrack, view: v, statuses: v.Statuses(), stackOf: v.Stacks(), stacks: map[uint32]stack{}}
	r.asyncType = v.Catalog.Index.FindType(model.AsyncType)
	for _, p := range r.Marks.Pauses {
		if p.Kind == events.ConcurrentGC {
			r.collections.add(p)
		} else {
			r.stops.add(p)
		}
	}
	r.stalls = sync.OnceValue(r.findStalls)
	r.origins, err = v.Origins(ctx)
	return r, err
}

// statusOf is empty for an event that says nothing of it.
func (r *recording) statusOf(event int) model.Status {
	if r.statuses == nil {
		return ""
	}
	return r.statuses[r.view.Catalog.Index.LabelSets[r.Samples[event]]]
}

// presumedStatus is that of an event without one. An asynchronous span does not hold its thread, so it says nothing of running.
func (r *recording) presumedStatus(event int) model.Status {
	if r.asyncType >= 0 && r.Weights[r.asyncType].Of(event, r.Samples[event]) != 0 {
		return model.Other
	}
	return model.Running
}

func (r *recording) stack(sample uint32) stack {
	if sample == events.NoSample {
		return nil
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	s, known := r.stacks[sample]
	if !known {
		for _, frame := range slices.Backward(r.stackOf(int(sample))) {
			if frame &^= view.Inlined; r.view.Frames[frame].Name != model.NoStack {
				s = append(s, frame)
			}
		}
		r.stacks[sample] = s
	}
	return s
}

// shared returns the callers that two stacks have in common.
func (s stack) shared(other stack) stack {
	n := 0
	for n < len(s) && n < len(other) && s[n] == other[n] {
		n++
	}
	return s[:n]
}

func (s stack) leaf() uint32 {
	if len(s) == 0 {
		return noFrame
	}
	return s[len(s)-1]
}

// innermost returns the last frame of a stack whose owner passes a test, or noFrame.
func (r *recording) innermost(s stack, test func(model.Owner) bool) uint32 {
	for _, frame := range slices.Backward(s) {
		if test(r.origins.Of(frame).Owner) {
			return frame
		}
	}
	return noFrame
}

// ownFunction returns the innermost function of the program in a stack, or noFrame.
func (r *recording) ownFunction(s stack) uint32 {
	return r.innermost(s, func(o model.Owner) bool { return o == model.Program })
}

// function names a stack: by the program's function, or by that of the wait on whose behalf it ran, or by a library's.
func (r *recording) function(s stack, onBehalfOf uint32) uint32 {
	library := r.innermost(s, func(o model.Owner) bool { return !o.IsPlatform() })
	for _, frame := range []uint32{r.ownFunction(s), onBehalfOf, library} {
		if frame != noFrame {
			return frame
		}
	}
	return s.leaf()
}

func (r *recording) name(frame uint32) string {
	if frame == noFrame {
		return ""
	}
	return r.view.Frames[frame].Name
}

// waitsForLock reports whether a stack ends in taking a mutex.
func (r *recording) waitsForLock(s stack) bool {
	return strings.Contains(r.name(s.leaf()), "Mutex)")
}

// pauses are in order of their start.
type pauses struct {
	all     []events.Pause
	longest int64
}

func (ps *pauses) add(p events.Pause) {
	ps.all, ps.longest = append(ps.all, p), max(ps.longest, p.Duration)
}

// during returns those that concern a window's track, and overlap its time.
func (ps pauses) during(w tracks.Window) (found []events.Pause) {
	first, _ := slices.BinarySearchFunc(ps.all, w.From-ps.longest, func(p events.Pause, t int64) int { return cmp.Compare(p.Start, t) })
	for _, p := range ps.all[first:] {
		if p.Start >= w.To {
			break
		}
		if p.Start+p.Duration > w.From && p.Concerns(w.Track) {
			found = append(found, p)
		}
	}
	return found
}
