package view

import (
	"context"
	"path"
	"slices"
	"strings"

	"proflens/engine/internal/query/owners"
	"proflens/model"
)

// A standIn is the frame of a stack whose own frames are all hidden as somebody else's code. It says what the stack was doing.
type standIn struct {
	name  string
	owner model.Owner
	// rank says how well it describes a stack. Of equals, the one nearest the root counts.
	rank int
}

// standIns are those that a view may need.
type standIns struct {
	all []standIn
	// ofLocation holds a position in all for each location of the index.
	ofLocation []uint32
}

// hides reports whether a query charges an owner's code to its callers.
func hides(q model.Query, owner model.Owner) bool {
	return q.OnlyMine && owner != model.Program || q.HideRuntime && owner.IsPlatform()
}

// threadStarters are packages that every thread starts in, so that they say nothing of its work.
var threadStarters = []string{"java.lang", "java.util.concurrent", "System.Threading", "threading.py", "std::thread", "std::rt", "std::sys", "std::panicking", "core::ops", "alloc::boxed"}

func standInFor(code owners.Code, o model.Origin) standIn {
	name := func(text string) string { return "(" + text + ")" }
	startsThreads := slices.ContainsFunc(threadStarters, func(starter string) bool { return strings.HasPrefix(o.Package, starter) })
	switch {
	case o.Owner == model.GarbageCollection:
		return standIn{name(string(o.Owner)), o.Owner, 8}
	case o.Owner == model.Dependencies && o.Module != model.NoModule:
		return standIn{name("in " + o.Module), o.Owner, 7}
	case o.Owner == model.StandardLibrary && code.Binary != "" && o.Module == path.Base(code.Binary), o.Owner == model.StandardLibrary && startsThreads:
		return standIn{name(string(o.Owner)), o.Owner, 1}
	case o.Owner == model.StandardLibrary || o.Owner == model.Dependencies:
		return standIn{name("in " + o.Package), o.Owner, 6}
	case code.Function == "(idle)":
		return standIn{code.Function, o.Owner, 5}
	case o.Owner == model.Runtime && owners.IsCompiler(code.Function):
		return standIn{name("JIT compiler"), o.Owner, 5}
	case o.Owner == model.Runtime && owners.IsScheduler(code.Function):
		return standIn{name("scheduler"), o.Owner, 5}
	case o.Owner == model.Runtime && owners.IsAllocator(code.Function):
		return standIn{name("memory allocation"), o.Owner, 5}
	case o.Owner == model.Kernel:
		return standIn{name(string(o.Owner)), o.Owner, 3}
	case o.Owner == model.Runtime:
		return standIn{name("other work of the runtime"), o.Owner, 4}
	}
	return standIn{name("unknown code"), model.UnknownOwner, 0}
}

// findStandIns gives each location the stand-in of its best line, if the query hides anybody's code.
func (v *View) findStandIns(ctx context.Context) error {
	if !v.Query.HideRuntime && !v.Query.OnlyMine {
		return nil
	}
	t, err := v.originTable(ctx)
	if err != nil {
		return err
	}
	s, positions := &v.standIns, map[standIn]uint32{}
	ofCode := make([]uint32, len(t.origins))
	s.all = []standIn{standInFor(owners.Code{}, model.Origin{})}
	for i, o := range t.origins {
		if !hides(v.Query, o.Owner) {
			continue
		}
		next := standInFor(t.code(i), o)
		if positions[next] == 0 {
			positions[next], s.all = uint32(len(s.all)), append(s.all, next)
		}
		ofCode[i] = positions[next]
	}
	x := v.Catalog.Index
	s.ofLocation = make([]uint32, len(x.Locations))
	for location := range s.ofLocation {
		for _, at := range t.OfLine[x.LineStarts[location]:x.LineStarts[location+1]] {
			s.ofLocation[location] = s.better(s.ofLocation[location], ofCode[at])
		}
	}
	return nil
}

// better picks one of two stand-ins, of which outer is nearer the root.
func (s *standIns) better(inner, outer uint32) uint32 {
	if s.all[outer].rank >= s.all[inner].rank {
		return outer
	}
	return inner
}

// withStandIn returns a stack that has a frame to charge: work such as garbage collection has no caller of the program's.
func (c *Cursor) withStandIn(stack []uint32) []uint32 {
	v := c.v
	var best uint32
	tagLeaves := 0
	for i, location := range stack {
		switch {
		case location >= v.madeLocation(v.firstTagPlace()):
			if i == tagLeaves && i < len(v.Query.TagLeaves) {
				tagLeaves++
			}
		case !v.foreign[location]:
			return stack
		case int(location) < len(v.standIns.ofLocation):
			best = v.standIns.better(best, v.standIns.ofLocation[location])
		}
	}
	c.scratch = slices.Insert(append(c.scratch[:0], stack...), tagLeaves, v.madeLocation(firstStandInPlace+int(best)))
	return c.scratch
}
