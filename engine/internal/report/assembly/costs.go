// Package assembly puts a function's cost on its machine instructions. Gather
// reads the profile, and a Lister then reads the binaries.
package assembly

import (
	"context"
	"slices"

	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/store/index"
	"proflens/engine/internal/symbols/symtab"
	"proflens/model"
)

// Costs are a function's, by address. They do not point into the profile.
type Costs struct {
	model.Totals
	model.Frame
	Found bool
	sites []site
}

// A point is what the profile says of one address.
type point struct {
	// mapping is a position, or index.None.
	mapping uint32
	address uint64
	// outermost is the function that anchor counts from, if anchored.
	outermost string
	anchor    symtab.Anchor
	anchored  bool
}

// A site is a point at which the function has a cost.
type site struct {
	point
	// inlinedAs has the function's recorded names, where it is inlined into another.
	inlinedAs []string
	flat, cum int64
}

type cost struct{ flat, cum int64 }

// Gather reads the costs of the frame with a name.
func Gather(ctx context.Context, v *view.View, name string) (Costs, error) {
	frame, found := frames.Find(v.Frames, name)
	c := Costs{Frame: model.Frame{Name: name, Function: name}, Found: found}
	if found {
		c.Frame = v.Frames[frame]
	}
	// holders has the locations with the frame, and slot each one's position there plus one.
	var holders []holder
	slot := make([]int32, v.Locations())
	var lines []view.Line
	for location := range uint32(len(slot)) {
		lines = v.AppendLines(lines[:0], location)
		if h, ok := holderOf(location, lines, frame); ok && found {
			holders = append(holders, h)
			slot[location] = int32(len(holders))
		}
	}

	parts := make([][]cost, v.Parts())
	totals, err := v.Scan(ctx, func(part int, cursor *view.Cursor) { parts[part] = tally(cursor, holders, slot) })
	if err != nil {
		return Costs{}, err
	}
	c.Totals = totals
	x := v.Catalog.Index
	for i, h := range holders {
		var sum cost
		for _, part := range parts {
			sum = cost{sum.flat + part[i].flat, sum.cum + part[i].cum}
		}
		if sum != (cost{}) {
			c.sites = append(c.sites, h.site(x, sum))
		}
	}
	return c, nil
}

// At returns some locations without any cost, for reading the functions around them.
func At(x *index.Index, locations []uint32) (c Costs) {
	for _, location := range locations {
		lines := x.LinesOf(location)
		c.sites = append(c.sites, holder{location: location, function: lines[len(lines)-1].Function}.site(x, cost{}))
	}
	return c
}

// A holder is a location with the frame. Function is that of the frame's outermost line there.
type holder struct {
	location, function uint32
	innermost          bool
}

func holderOf(location uint32, lines []view.Line, frame uint32) (holder, bool) {
	for _, l := range slices.Backward(lines) {
		if l.Frame == frame {
			return holder{location, l.Function, lines[0].Frame == frame}, true
		}
	}
	return holder{}, false
}

// tally counts each sample at its innermost holder.
func tally(c *view.Cursor, holders []holder, slot []int32) []cost {
	costs := make([]cost, len(holders))
	for c.Next() {
		for depth, location := range c.Locations() {
			if i := slot[location] - 1; i >= 0 {
				costs[i].cum += c.Value
				if depth == 0 && holders[i].innermost {
					costs[i].flat += c.Value
				}
				break
			}
		}
	}
	return costs
}

func (h holder) site(x *index.Index, c cost) site {
	s := site{point: point{mapping: index.None}, flat: c.flat, cum: c.cum}
	if int(h.location) >= len(x.Locations) { // one that the view has made up
		return s
	}
	s.point = pointAt(x, h.location)
	if lines := x.LinesOf(h.location); lines[len(lines)-1].Function != h.function {
		s.inlinedAs = x.NamesOf(h.function)
	}
	return s
}

func pointAt(x *index.Index, location uint32) point {
	lines := x.LinesOf(location)
	p := point{mapping: x.Locations[location].Mapping, address: x.Locations[location].Address}
	p.anchor, p.anchored = x.AnchorOf(location)
	if p.anchored {
		p.outermost = x.String(x.Functions[lines[len(lines)-1].Function].Name)
	}
	return p
}
