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
	var sides [2]*detail
	header, err := s.Each(func(side int, v *view.View) (totals model.Totals, err error) {
		sides[side], err = newDetail(ctx, v, name)
		if err != nil {
			return totals, err
		}
		return v.ScanInOrder(ctx, sides[side].read)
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

	own              tally
	callers, callees []tally // by frame
	bySet            []int64
	lines            map[lineKey]*tally
	// holds marks the locations with the frame, and hits says on which lines.
	holds []bool
	hits  map[uint32][]hit
}

type hit struct {
	line      *tally
	innermost bool
}

func newDetail(ctx context.Context, v *view.View, name string) (*detail, error) {
	d := &detail{
		v: v, callers: make([]tally, len(v.Frames)), callees: make([]tally, len(v.Frames)),
		bySet: make([]int64, v.Catalog.Index.Sets()), lines: map[lineKey]*tally{},
		holds: make([]bool, v.Locations()), hits: map[uint32][]hit{},
	}
	d.frame, d.found = frames.Find(v.Frames, name)
	_, fileOf, err := v.Functions(ctx)
	if err != nil || !d.found {
		return d, err
	}
	var lines []view.Line
	for location := range uint32(v.Locations()) {
		lines = v.AppendLines(lines[:0], location)
		for i, l := range lines {
			if l.Frame != d.frame {
				continue
			}
			key := lineKey{fileOf(l.Function), int(max(0, l.Line.Line))}
			if d.lines[key] == nil {
				d.lines[key] = &tally{}
			}
			d.holds[location], d.hits[location] = true, append(d.hits[location], hit{d.lines[key], i == 0})
		}
	}
	return d, nil
}

func (d *detail) read(c *view.Cursor) {
	for c.Next() {
		for depth, location := range c.Locations() {
			if d.holds[location] {
				for _, h := range d.hits[location] {
					h.line.add(c, depth == 0 && h.innermost)
					d.own.add(c, depth == 0 && h.innermost)
				}
			}
		}
		if d.own.last != c.Sample+1 {
			continue
		}
		d.bySet[c.Set()] += c.Value
		stack := c.Frames()
		for i := 1; i < len(stack); i++ {
			switch callee, caller := stack[i-1]&^view.Inlined, stack[i]&^view.Inlined; {
			case callee == caller: // as in pprof, a function is not its own caller
			case callee == d.frame:
				d.callers[caller].add(c, false)
			case caller == d.frame:
				d.callees[callee].add(c, false)
			}
		}
	}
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
	for key, t := range d.lines {
		if !t.empty() {
			lines[key] = t.into(lines[key], side)
		}
	}
}
