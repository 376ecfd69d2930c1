package perfdata

import (
	"context"
	"slices"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/waits"
	"proflens/engine/internal/symbols"
	"proflens/engine/internal/symbols/symtab"
	"proflens/model"
)

// waitSites are the stacks at which threads left the CPU or woke others.
type waitSites struct {
	b           *builder.Builder
	frames      map[stackID][]*waits.Frame
	known       map[waitKey]*waits.Site
	interrupted map[stackID]builder.Stack
}

type waitKey struct {
	stack           stackID
	uninterruptible bool
}

func (ws *waitSites) waitAt(stack stackID, state taskState) *waits.Site {
	key := waitKey{stack, state == uninterruptible}
	if ws.known[key] == nil {
		ws.known[key] = waits.NewSite(ws.b, ws.frames[stack], key.uninterruptible)
	}
	return ws.known[key]
}

func (ws *waitSites) interruptedAt(stack stackID) builder.Stack {
	trimmed, known := ws.interrupted[stack]
	if !known {
		trimmed = waits.Interrupted(ws.b, ws.frames[stack])
		ws.interrupted[stack] = trimmed
	}
	return trimmed
}

// A frameSet has one frame for each location.
type frameSet struct {
	*converter
	addresses map[uint32]siteKey
	known     map[uint32]*waits.Frame
	// wanted are those to be named, in a fixed order.
	wanted   []*waits.Frame
	isWanted map[*waits.Frame]bool
}

func (c *converter) nameWaitSites(ctx context.Context, tasks []*task) (waitSites, error) {
	ws := waitSites{b: c.b, frames: map[stackID][]*waits.Frame{}, known: map[waitKey]*waits.Site{}, interrupted: map[stackID]builder.Stack{}}
	set := frameSet{converter: c, addresses: map[uint32]siteKey{}, known: map[uint32]*waits.Frame{}, isWanted: map[*waits.Frame]bool{}}
	for key, s := range c.sites.known {
		set.addresses[s.location] = key
	}
	named := map[stackID]bool{}
	add := func(stack stackID, state taskState) {
		if ws.frames[stack] == nil {
			ws.frames[stack] = set.of(c.schedule.stacks[stack].locations)
		}
		// Threads are preempted anywhere, and there the names of the program's code do not matter.
		if frames := ws.frames[stack]; !named[stack] && (state != preempted || len(frames) > 0 && frames[len(frames)-1].Kernel) {
			named[stack] = true
			set.want(frames)
		}
	}
	for _, t := range tasks {
		for _, st := range t.steps {
			if st.stack != 0 && st.kind != sampled {
				add(st.stack, st.state)
			}
		}
	}
	for _, sum := range c.schedule.sums {
		add(sum.stack, blocked)
	}
	request := c.unwinder.request()
	request.CodeOnly = false
	lacks, err := waits.Name(ctx, request, set.wanted)
	c.unwinder.lacksBinaries = c.unwinder.lacksBinaries || lacks
	return ws, err
}

func (set *frameSet) of(locations []uint32) []*waits.Frame {
	if set.schedule.byFramePointers {
		locations = set.withSkippedCaller(locations)
	}
	frames := make([]*waits.Frame, len(locations))
	for i, location := range locations {
		frames[i] = set.frameAt(location)
	}
	return frames
}

func (set *frameSet) frameAt(location uint32) *waits.Frame {
	if set.known[location] == nil {
		set.known[location] = set.newFrame(location)
	}
	return set.known[location]
}

func (set *frameSet) newFrame(location uint32) *waits.Frame {
	const lowestKernelAddress = 0xff00 << 48
	key := set.addresses[location]
	f, m := &waits.Frame{Location: location, Address: key.addr}, key.mapping
	if m == nil || m.kind == unknownCode {
		f.Kernel = key.addr >= lowestKernelAddress // perf cannot map a kernel that hides its addresses
		return f
	}
	f.MappingID = m.id
	f.Kernel = slices.Contains([]binaryKind{kernelImage, kernelModule, kernelProgram}, m.kind)
	f.Mapping = symbols.Mapping{Mapping: model.Mapping{Start: m.start, Limit: m.limit, Offset: m.offset, File: m.path, BuildID: set.binaries.buildID(m.binary)}}
	if name, _ := set.header.simpleperf.function(m, key.addr); name != "" {
		f.Lines = []symtab.Frame{{Function: name}}
	} else if m.kind == kernelProgram {
		f.Lines = []symtab.Frame{{Function: m.path}}
	}
	return f
}

func (set *frameSet) want(frames []*waits.Frame) {
	for _, f := range frames {
		if !set.isWanted[f] {
			set.isWanted[f], set.wanted = true, append(set.wanted, f)
		}
	}
}
