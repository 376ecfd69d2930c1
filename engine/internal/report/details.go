package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/view"
	"proflens/model"
)

// Details describes the frame with the given name.
func Details(ctx context.Context, s Sides, name string) (model.Details, error) {
	return MovedDetails(ctx, s, name, func(file string, line, _ int) (string, int) { return file, line })
}

// A Move says on which line to count a recorded place. Lines and columns start at 1, and 0 is unknown.
type Move func(file string, line, column int) (string, int)

// MovedDetails is Details with the lines moved, as by a source map.
func MovedDetails(ctx context.Context, s Sides, name string, move Move) (model.Details, error) {
	var sides [2]*detail
	header, err := s.Each(func(side int, v *view.View) (totals model.Totals, err error) {
		sides[side], err = newDetail(ctx, v, name, move)
		if err != nil {
			return totals, err
		}
		return sides[side].scan(ctx)
	})
	if err != nil {
		return model.Details{}, err
	}
	out := model.Details{Header: header, Frame: model.Frame{Name: name, Function: name}}
	var splits [2]tagSplit
	callers, callees, lines := map[string]model.Cost{}, map[string]model.Cost{}, map[lineKey]model.Cost{}
	for side, d := range slices.Backward(sides[:len(s.Views)]) {
		if d.found {
			out.Found, out.Frame = true, d.v.Frames[d.frame]
		}
		out.Cost = d.own.into(out.Cost, side)
		splits[side] = splitTags(d.v.Tags(), d.bySet)
		d.collect(side, callers, callees, lines)
	}
	out.Tags = slices.DeleteFunc(joinTags(splits), func(t model.Tag) bool { return len(t.Rows) == 0 })
	out.Callers, out.Callees = calls(callers), calls(callees)
	for key, cost := range lines {
		out.Lines = append(out.Lines, model.Line{File: key.file, Line: key.line, Cost: cost})
	}
	slices.SortFunc(out.Lines, func(a, b model.Line) int { return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	return out, nil
}

func calls(costs map[string]model.Cost) (all []model.Call) {
	for name, c := range costs {
		all = append(all, model.Call{Name: name, Total: c.Cum, Base: c.BaseCum})
	}
	slices.SortFunc(all, func(a, b model.Call) int {
		return cmp.Or(larger(a.Total, b.Total), larger(a.Base, b.Base), strings.Compare(a.Name, b.Name))
	})
	return all
}

// A tally counts each sample once.
type tally struct {
	flat, cum int64
	last      int // the sample that was counted last, plus one
}

func (t *tally) add(c *view.Cursor, leaf bool) {
	if leaf {
		t.flat += c.Value
	}
	if t.last != c.Sample+1 {
		t.cum, t.last = t.cum+c.Value, c.Sample+1
	}
}

func (t *tally) join(other tally) {
	t.flat += other.flat
	t.cum += other.cum
}

func (t *tally) empty() bool { return t.flat == 0 && t.cum == 0 }

func (t *tally) into(c model.Cost, side int) model.Cost {
	if side == Base {
		c.BaseFlat, c.BaseCum = t.flat, t.cum
	} else {
		c.Flat, c.Cum = t.flat, t.cum
	}
	return c
}

type lineKey struct {
	file string
	line int
}

// A detail gathers one side's figures for one frame.
type detail struct {
	v     *view.View
	frame uint32
	found bool

	// lineKeys are the frame's source lines. holds marks the locations with the
	// frame, and hits says on which of those lines.
	lineKeys []lineKey
	holds    []bool
	hits     map[uint32][]hit

	*tallies
}

type hit struct {
	line      int // a position in lineKeys
	innermost bool
}

// tallies are a detail's figures, over one part of the samples or over all.
type tallies struct {
	own              tally
	callers, callees []tally // by frame
	lines            []tally // as lineKeys
	bySet            []int64
}

func newDetail(ctx context.Context, v *view.View, name string, move Move) (*detail, error) {
	d := &detail{v: v, holds: make([]bool, v.Locations()), hits: map[uint32][]hit{}}
	d.frame, d.found = frames.Find(v.Frames, name)
	_, fileOf, err := v.Functions(ctx)
	if err != nil || !d.found {
		return d, err
	}
	positions := map[lineKey]int{}
	var lines []view.Line
	for location := range uint32(v.Locations()) {
		lines = v.AppendLines(lines[:0], location)
		for i, l := range lines {
			if l.Frame != d.frame {
				continue
			}
			var key lineKey
			key.file, key.line = move(fileOf(l.Function), int(max(0, l.Line.Line)), int(max(0, l.Column)))
			if _, known := positions[key]; !known {
				positions[key] = len(d.lineKeys)
				d.lineKeys = append(d.lineKeys, key)
			}
			d.holds[location] = true
			d.hits[location] = append(d.hits[location], hit{positions[key], i == 0})
		}
	}
	return d, nil
}

// scan reads the samples on all cores. No sample is in two parts, so their tallies add up.
func (d *detail) scan(ctx context.Context) (model.Totals, error) {
	parts := make([]*tallies, d.v.Parts())
	totals, err := d.v.Scan(ctx, func(part int, c *view.Cursor) { parts[part] = d.read(c) })
	if err != nil {
		return totals, err
	}
	d.tallies = parts[0]
	for _, part := range parts[1:] {
		d.own.join(part.own)
		joinEach(d.callers, part.callers)
		joinEach(d.callees, part.callees)
		joinEach(d.lines, part.lines)
		addCosts(d.bySet, part.bySet)
	}
	return totals, nil
}

func joinEach(sums, others []tally) {
	for i, other := range others {
		sums[i].join(other)
	}
}

func (d *detail) read(c *view.Cursor) *tallies {
	t := &tallies{
		callers: make([]tally, len(d.v.Frames)), callees: make([]tally, len(d.v.Frames)),
		lines: make([]tally, len(d.lineKeys)), bySet: make([]int64, d.v.Catalog.Index.Sets()),
	}
	for c.Next() {
		for depth, location := range c.Locations() {
			if d.holds[location] {
				for _, h := range d.hits[location] {
					t.lines[h.line].add(c, depth == 0 && h.innermost)
					t.own.add(c, depth == 0 && h.innermost)
				}
			}
		}
		if t.own.last != c.Sample+1 {
			continue
		}
		t.bySet[c.Set()] += c.Value
		stack := c.Frames()
		for i := 1; i < len(stack); i++ {
			switch callee, caller := stack[i-1]&^view.Inlined, stack[i]&^view.Inlined; {
			case callee == caller: // as in pprof, a function is not its own caller
			case callee == d.frame:
				t.callers[caller].add(c, false)
			case caller == d.frame:
				t.callees[callee].add(c, false)
			}
		}
	}
	return t
}

func (d *detail) collect(side int, callers, callees map[string]model.Cost, lines map[lineKey]model.Cost) {
	for frame := range d.v.Frames {
		name := d.v.Frames[frame].Name
		if t := &d.callers[frame]; !t.empty() {
			callers[name] = t.into(callers[name], side)
		}
		if t := &d.callees[frame]; !t.empty() {
			callees[name] = t.into(callees[name], side)
		}
	}
	for i, key := range d.lineKeys {
		if t := &d.lines[i]; !t.empty() {
			lines[key] = t.into(lines[key], side)
		}
	}
}
