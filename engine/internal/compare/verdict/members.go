package verdict

import (
	"cmp"
	"context"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/runtimes"
	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/support/parallel"
)

// A member is one record of a run.
type member struct {
	noise.Tally
	samples           float32
	side, run, record int32
	// leaf is the frame that the record's flat cost belongs to.
	leaf int32
	// suspects are all that hold the record, each once, from the root down.
	suspects []id
}

// A reader turns the records of one run into members.
type reader struct {
	f          *field
	side, run  int
	of         []uint32   // by frame of the run's view: the position in the joined table
	last       []int      // by suspect: the record that it was last seen in, plus one
	lastCall   []lastCall // by callee
	ids, block []id
}

type lastCall struct{ caller, call id }

func (f *field) newReader(side, run int) *reader {
	r := &reader{f: f, side: side, run: run, of: f.Table.Of[side], last: make([]int, len(f.suspects))}
	r.lastCall = make([]lastCall, len(f.suspects))
	if len(f.Runs[side]) > 1 {
		own := f.Runs[side][run].View.Frames
		r.of = make([]uint32, len(own))
		for i, frame := range own {
			at, found := frames.Find(f.Table.Frames, frame.Name)
			if !found {
				at = uint32(len(f.Table.Frames))
			}
			r.of[i] = at
		}
	}
	return r
}

func (r *reader) member(c *view.Cursor) member {
	const blockSize = 1 << 14
	m := member{side: int32(r.side), run: int32(r.run), record: int32(c.Sample)}
	m.Tally, m.samples = r.weigh(c)
	m.leaf = r.walk(c)
	if len(r.block)+len(r.ids) > cap(r.block) {
		r.block = make([]id, 0, max(blockSize, len(r.ids)))
	}
	r.block = append(r.block, r.ids...)
	m.suspects = r.block[len(r.block)-len(r.ids):]
	return m
}

// weigh returns the tally of the cursor's record, and how many samples it holds.
func (r *reader) weigh(c *view.Cursor) (noise.Tally, float32) {
	own := r.f.Runs[r.side][r.run].Counts
	weight := float64(c.Value) / r.f.weight[r.side]
	samples := float64(c.Value) / cmp.Or(own.Weight, r.f.weight[r.side])
	if own.ByRecord != nil {
		samples = max(1, float64(own.ByRecord[c.Sample]))
	}
	if r.side == report.Base {
		return noise.Tally{Base: weight, Square: weight * weight / samples}, float32(samples)
	}
	return noise.Tally{New: weight, Square: weight * weight / samples}, float32(samples)
}

// walk collects the suspects of a stack in r.ids, and returns its leaf. The stack
// ends before an interrupt, and at the frame that enters the runtime's own work.
func (r *reader) walk(c *view.Cursor) (leaf int32) {
	f := r.f
	r.ids, leaf = r.ids[:0], int32(len(f.slots)-1)
	caller := id(none)
	for _, own := range slices.Backward(c.Frames()) {
		frame := int32(r.of[own&^view.Inlined])
		if f.countedAs != nil {
			frame = f.countedAs[frame]
		}
		if frame == none {
			continue
		}
		s := f.slots[frame].cum
		if s == none {
			leaf = frame
			continue
		}
		role := f.suspects[s].role
		if role == runtimes.Interrupt && len(r.ids) > 0 {
			break
		}
		if f.calls != nil && caller != none && caller != s {
			r.note(r.callOf(caller, s), c)
		}
		r.note(s, c)
		leaf, caller = frame, s
		if role.Activity() != "" {
			break
		}
	}
	if s := f.slots[leaf].self; s != none {
		r.ids = append(r.ids, s)
	}
	return leaf
}

func (r *reader) note(s id, c *view.Cursor) {
	if r.last[s] != c.Sample+1 {
		r.ids, r.last[s] = append(r.ids, s), c.Sample+1
	}
}

// callOf returns the suspect of a call, and makes it when it is first seen.
func (r *reader) callOf(caller, callee id) id {
	// Most frames have the caller that they had last time.
	if last := r.lastCall[callee]; last.caller == caller && last.call != 0 {
		return last.call
	}
	s, ok := r.f.calls[[2]id{caller, callee}]
	if !ok {
		from := r.f.suspects[caller]
		s = r.f.add(suspect{frame: from.frame, part: call, role: from.role})
		r.f.calls[[2]id{caller, callee}], r.last = s, append(r.last, 0)
	}
	r.lastCall[callee] = lastCall{caller, s}
	return s
}

// A lookup finds members in a field that has not been surveyed. One pass marks
// the records of many frames, and the members of a frame are kept while they are few.
type lookup struct {
	markOf  map[int]uint32 // by frame
	marked  [2][]uint32    // by record
	members map[int][]member
	held    int
}

const (
	marksPerPass = 32
	mostHeld     = 500_000
)

// membersOf returns a suspect's records that no cause has taken. Likely lists
// the suspects that may be asked for next, likeliest first.
func (f *field) membersOf(ctx context.Context, s id, likely []id) (members []member, err error) {
	all := f.records
	if all == nil {
		all, err = f.lookUp(ctx, s, likely)
	}
	for _, m := range all {
		if taken := f.taken[m.side][m.run]; (taken == nil || !taken[m.record]) && slices.Contains(m.suspects, s) {
			members = append(members, m)
		}
	}
	return members, cmp.Or(err, ctx.Err())
}

// lookUp returns the records that hold a suspect's frame.
func (f *field) lookUp(ctx context.Context, s id, likely []id) ([]member, error) {
	frame := f.suspects[s].frame
	if all, ok := f.members[frame]; ok {
		return all, nil
	}
	if f.markOf[frame] == 0 {
		if err := f.mark(ctx, append([]id{s}, likely...)); err != nil {
			return nil, err
		}
	}
	var sides [2][]member
	err := parallel.Do(len(sides), func(side int) error {
		r := f.newReader(side, 0)
		var found []member
		err := f.Runs[side][0].View.Visit(ctx, f.marked[side], f.markOf[frame], func(c *view.Cursor) {
			found = append(found, r.member(c))
		})
		sides[side] = found
		return err
	})
	if err != nil {
		return nil, err
	}
	all := append(sides[0], sides[1]...)
	f.held += len(all)
	if f.members == nil || f.held > mostHeld {
		f.members, f.held = map[int][]member{}, len(all)
	}
	f.members[frame] = all
	return all, nil
}

func (f *field) mark(ctx context.Context, suspects []id) error {
	f.markOf = map[int]uint32{}
	byFrame := make([]uint32, len(f.slots))
	for _, s := range suspects {
		if frame := f.suspects[s].frame; len(f.markOf) < marksPerPass {
			byFrame[frame] = cmp.Or(byFrame[frame], 1<<len(f.markOf))
			f.markOf[frame] = byFrame[frame]
		}
	}
	return parallel.Do(len(f.marked), func(side int) (err error) {
		own := make([]uint32, len(f.Table.Of[side]))
		for frame, at := range f.Table.Of[side] {
			own[frame] = byFrame[at]
		}
		f.marked[side], err = f.Runs[side][0].View.Marks(ctx, own)
		return err
	})
}

// split separates the members that a suspect holds from the others.
func split(members []member, s id) (inside, outside []member) {
	for _, m := range members {
		if slices.Contains(m.suspects, s) {
			inside = append(inside, m)
		} else {
			outside = append(outside, m)
		}
	}
	return inside, outside
}

func tallyOf(members []member) (t noise.Tally) {
	for _, m := range members {
		t = t.Plus(m.Tally)
	}
	return t
}
