package assembly

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/symbols"
	"proflens/engine/internal/symbols/disasm"
	"proflens/engine/internal/symbols/region"
	"proflens/engine/internal/symbols/symtab"
	"proflens/model"
)

// A reader lists the sites of one binary.
type reader struct {
	*listing
	*symbols.Binary
	id     string
	decode disasm.Decoder

	routines []model.Routine
	// left has the sites that are in no routine, by reason.
	left map[error][]site
}

// A body is a routine in the making. The addresses of its sites are the binary's own.
type body struct {
	symbol string
	extent region.Range
	sites  []site
	weight int64
	code   []disasm.Instruction
}

func (r *reader) read(ctx context.Context, sites []site) error {
	if r.decode == nil {
		return errMachine
	}
	points := make([]point, len(sites))
	for i, s := range sites {
		points[i] = s.point
	}
	addrs, err := r.place(ctx, points)
	if err != nil {
		return err
	}
	bodies, err := r.bodies(sites, addrs)
	if err != nil {
		return err
	}
	if err := r.Read(ctx, r.wanted(bodies)); err != nil {
		return err
	}
	for _, b := range bodies {
		r.routines = append(r.routines, r.routine(b))
	}
	return nil
}

// place returns the binary's own address of each point, or 0, and reads what the binary says of them.
func (r *reader) place(ctx context.Context, points []point) ([]uint64, error) {
	if err := r.Read(ctx, nil); err != nil {
		return nil, err
	}
	addrs := make([]uint64, len(points))
	var anchored []symbols.Anchored
	for i, p := range points {
		m := r.mapping(p.mapping)
		if p.anchored {
			anchored = append(anchored, symbols.Anchored{Address: p.address, Function: p.outermost, Anchor: p.anchor})
		} else if addr, ok := r.Address(m.Mapping, p.address); ok && !isUnplaced(m) {
			addrs[i] = addr
		}
	}
	if len(anchored) > 0 {
		placed, err := r.Place(anchored)
		if err != nil {
			return nil, err
		}
		for i, p := range points {
			if p.anchored {
				addrs[i], placed = placed[0], placed[1:]
			}
		}
	}
	return addrs, r.Read(ctx, addrs)
}

// bodies sorts the sites into the functions that hold them, and decodes those, costliest first.
func (r *reader) bodies(sites []site, addrs []uint64) ([]*body, error) {
	var bodies []*body
	byStart := map[uint64]*body{}
	for i, s := range sites {
		symbol, extent := r.Function(addrs[i])
		if addrs[i] == 0 || extent.Start >= extent.End {
			r.left[errNoCode] = append(r.left[errNoCode], s)
			continue
		}
		b := byStart[extent.Start]
		if b == nil {
			b = &body{symbol: symbol, extent: extent}
			byStart[extent.Start], bodies = b, append(bodies, b)
		}
		s.address = addrs[i]
		b.sites, b.weight = append(b.sites, s), b.weight+view.Abs(s.cum)
	}
	slices.SortFunc(bodies, func(a, b *body) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.extent.Start, b.extent.Start))
	})

	var decoded []*body
	for _, b := range bodies {
		size := b.extent.End - b.extent.Start
		if size > r.room {
			r.left[errNoRoom] = append(r.left[errNoRoom], b.sites...)
			continue
		}
		code, err := r.Bytes(b.extent)
		if err != nil {
			return nil, err
		}
		r.room -= size
		b.code, decoded = r.decode.All(code, b.extent.Start), append(decoded, b)
	}
	return decoded, nil
}

// wanted lists the addresses that have to be read: all the instructions, and in Go the functions that they call.
func (r *reader) wanted(bodies []*body) (addrs []uint64) {
	for _, b := range bodies {
		for _, in := range b.code {
			addrs = append(addrs, in.Address)
			if r.Code.Go && in.Target != 0 {
				addrs = append(addrs, in.Target)
			}
		}
	}
	return addrs
}

func (r *reader) routine(b *body) model.Routine {
	out := model.Routine{Name: r.Name(b.symbol), Binary: r.Path, Inlined: true, Unverified: !r.Verified}
	costs := make([]cost, len(b.code))
	var inlinedAs []string
	for _, s := range b.sites {
		at, exact := slices.BinarySearchFunc(b.code, s.address, func(in disasm.Instruction, addr uint64) int { return cmp.Compare(in.Address, addr) })
		if !exact {
			at = max(at-1, 0)
		}
		if !r.Verified && !symbols.Fits(b.code[at], s.address, s.anchor) {
			r.left[errInside] = append(r.left[errInside], s)
			continue
		}
		costs[at] = cost{costs[at].flat + s.flat, costs[at].cum + s.cum}
		out.Flat, out.Cum = out.Flat+s.flat, out.Cum+s.cum
		out.Inlined = out.Inlined && s.inlinedAs != nil
		inlinedAs = append(inlinedAs, s.inlinedAs...)
	}
	slices.Sort(inlinedAs)
	inlinedAs = slices.Compact(inlinedAs)
	isInlined := func(f symtab.Frame) bool {
		return slices.Contains(inlinedAs, f.Function) || r.Name(f.Function) == r.out.Function
	}

	for i, in := range b.code {
		frames := r.Frames(in.Address)
		if out.Inlined && costs[i] == (cost{}) && !slices.ContainsFunc(frames, isInlined) {
			continue
		}
		listed := model.Instruction{Address: in.Address, Size: in.Size, Text: in.Text, Flat: costs[i].flat, Cum: costs[i].cum, Origin: r.origin(frames)}
		listed.IsCall = in.Flow == disasm.Call
		r.nameTarget(&listed, in, b.extent)
		out.Instructions = append(out.Instructions, listed)
	}
	return out
}

func (r *reader) nameTarget(listed *model.Instruction, in disasm.Instruction, own region.Range) {
	if in.Flow == disasm.Jump && own.Start <= in.Target && in.Target < own.End {
		listed.Target = in.Target
		return
	}
	target, symbol := in.Target, ""
	if in.Slot != 0 {
		slot := r.Slot(in.Slot)
		target, symbol = slot.Address, slot.Name
	}
	extent := region.Range{Start: target}
	if target != 0 {
		symbol, extent = r.Function(target)
	}
	switch {
	case symbol == "":
		return
	case target > extent.Start:
		listed.Text += fmt.Sprintf(" <%s+%#x>", r.Name(symbol), target-extent.Start)
	default:
		listed.Text += " <" + r.Name(symbol) + ">"
	}
	listed.Callee = r.Name(strings.TrimSuffix(symbol, "@plt"))
}

func (r *reader) origin(frames []symtab.Frame) []model.CodeLine {
	lines := make([]model.CodeLine, len(frames))
	for i, f := range frames {
		lines[i] = model.CodeLine{Function: r.Name(f.Function), File: f.File, Line: int(f.Line)}
		if f.Line <= 0 {
			continue
		}
		key := [2]string{f.File, r.id}
		source, known := r.sources[key]
		if !known {
			source = r.Source(f.File, r.id)
			r.sources[key] = source
		}
		if int(f.Line) <= len(source) {
			lines[i].Text = source[f.Line-1]
		}
	}
	return lines
}
