package verdict

import (
	"cmp"
	"context"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/support/parallel"
)

// A member is one record of a suspect.
type member struct {
	noise.Tally
	samples            float64
	side, sample, cell int32
	// suspects are all that hold the record, each once, from the root down.
	suspects []id
}

// A reader finds the suspects of one side's records.
type reader struct {
	f    *field
	of   []uint32
	last []int // by suspect: the record that it was last seen in, plus one
}

func (f *field) newReader(side int) *reader {
	return &reader{f, f.Table.Of[side], make([]int, len(f.suspects))}
}

func (r *reader) appendSuspects(to []id, c *view.Cursor) (_ []id, cell int32) {
	var s slot
	for _, frame := range slices.Backward(c.Frames()) {
		s = r.f.slots[r.of[frame&^view.Inlined]]
		if s.cum != none && r.last[s.cum] != c.Sample+1 {
			to, r.last[s.cum] = append(to, s.cum), c.Sample+1
		}
	}
	if s.self != none {
		to = append(to, s.self)
	}
	return to, s.cell
}

// A lookup spares passes over the profiles: one pass marks the records of many
// frames, and the members of a frame are kept while they are few.
type lookup struct {
	markOf  map[int]uint32 // by frame
	marks   [2][]uint32    // by sample
	members map[int][]member
	held    int
}

const (
	marksPerPass = 32
	mostHeld     = 500_000
)

// membersOf returns a suspect's records that no cause has taken. Likely lists
// the suspects that may be asked for next, likeliest first.
func (f *field) membersOf(ctx context.Context, s id, likely []id) ([]member, error) {
	frame := f.suspects[s].frame
	all, ok := f.members[frame]
	if !ok {
		if f.markOf[frame] == 0 {
			if err := f.mark(ctx, append([]id{s}, likely...)); err != nil {
				return nil, err
			}
		}
		var err error
		all, err = f.read(ctx, f.markOf[frame])
		if err != nil {
			return nil, err
		}
		f.held += len(all)
		if f.members == nil || f.held > mostHeld {
			f.members, f.held = map[int][]member{}, len(all)
		}
		f.members[frame] = all
	}
	members := make([]member, 0, len(all))
	for _, m := range all {
		if (f.taken[m.side] == nil || !f.taken[m.side][m.sample]) && (!f.suspects[s].self || m.suspects[len(m.suspects)-1] == s) {
			members = append(members, m)
		}
	}
	return members, nil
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
	return parallel.Do(len(f.marks), func(side int) (err error) {
		own := make([]uint32, len(f.Table.Of[side]))
		for frame, at := range f.Table.Of[side] {
			own[frame] = byFrame[at]
		}
		f.marks[side], err = f.Sides.Views[side].Marks(ctx, own)
		return err
	})
}

func (f *field) read(ctx context.Context, mark uint32) ([]member, error) {
	const blockSize = 1 << 14
	var members [2][]member
	err := parallel.Do(len(members), func(side int) error {
		r := f.newReader(side)
		var found []member
		var ids, block []id
		err := f.Sides.Views[side].Visit(ctx, f.marks[side], mark, func(c *view.Cursor) {
			m := member{side: int32(side), sample: int32(c.Sample)}
			m.Tally, m.samples = f.record(side, c)
			ids, m.cell = r.appendSuspects(ids[:0], c)
			if len(block)+len(ids) > cap(block) {
				block = make([]id, 0, max(blockSize, len(ids)))
			}
			block = append(block, ids...)
			m.suspects = block[len(block)-len(ids):]
			found = append(found, m)
		})
		members[side] = found
		return err
	})
	return append(members[0], members[1]...), err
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
