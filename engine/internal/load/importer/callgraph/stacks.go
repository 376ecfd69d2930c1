package callgraph

import (
	"cmp"
	"context"
	"slices"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/limits"
	"proflens/model"
)

// Build writes the graph as a profile. If it has calls, the profile is marked as estimated, and counts them.
func (g *Graph) Build(ctx context.Context) (*builder.Builder, error) {
	if g.err != nil {
		return nil, g.err
	}
	g.records = nil
	out := writer{shape: newShape(g), b: builder.New(), frames: make([]uint32, len(g.sites))}
	for _, c := range g.columns {
		out.b.SampleTypes = append(out.b.SampleTypes, c.ValueType)
	}
	out.b.DefaultType = g.columns[0].Type
	for sampleType := range g.columns {
		if err := out.writeCosts(ctx, sampleType); err != nil {
			return nil, err
		}
	}
	if g.calls > 0 || slices.ContainsFunc(g.Functions, func(f Function) bool { return f.Calls > 0 }) {
		out.writeCalls()
	}
	if g.calls > 0 || slices.ContainsFunc(g.sites, func(s Site) bool { return s.Callee != None }) {
		out.b.Comments = append(out.b.Comments, model.EstimatedPaths)
	}
	return out.b, out.b.Err()
}

type writer struct {
	*shape
	b *builder.Builder
	// frames has each record's location, once it has one.
	frames []uint32
	work   int64
}

func (out *writer) writeCosts(ctx context.Context, sampleType int) error {
	w := newWalker(out.shape, out.balance(sampleType))
	var stack []uint32
	for {
		amount := w.next()
		if err := cmp.Or(out.b.Err(), ctx.Err(), limits.GraphSteps.Check(out.work+w.work)); err != nil || amount == 0 {
			out.work += w.work
			return err
		}
		stack = stack[:0]
		for _, s := range slices.Backward(w.path) {
			stack = append(stack, out.frame(w.record(s)))
		}
		if leaf := w.record(w.path[len(w.path)-1]); out.columns[sampleType].costs[leaf] < 0 {
			amount = -amount
		}
		out.b.Add(out.b.Sample(stack, 0), sampleType, amount)
	}
}

// writeCalls gives each count a stack of just the caller and the callee, so that nothing about it is estimated.
func (out *writer) writeCalls() {
	b, sampleType := out.b, len(out.b.SampleTypes)
	b.SampleTypes = append(b.SampleTypes, builder.ValueType{Type: model.CallCounts.Name, Unit: model.CallCounts.Unit})
	entry := func(id ID) uint32 { return out.location(id, out.Functions[id].File, out.Functions[id].StartLine) }
	for r, count := range out.counts {
		if count > 0 {
			b.Add(b.Sample([]uint32{entry(out.sites[r].Callee), out.frame(Record(r))}, 0), sampleType, count)
		}
	}
	for id, count := range out.outsideCalls {
		if count > 0 {
			b.Add(b.Sample([]uint32{entry(ID(id))}, 0), sampleType, count)
		}
	}
}

func (out *writer) frame(r Record) uint32 {
	if out.frames[r] == 0 {
		site := out.sites[r]
		out.frames[r] = out.location(site.Function, site.File.Value(), site.Line)
	}
	return out.frames[r]
}

func (out *writer) location(id ID, file string, line int64) uint32 {
	f := &out.Functions[id]
	function := out.b.Function(builder.Function{Name: f.Name, SystemName: f.Name, File: file, StartLine: f.StartLine})
	l := builder.Location{Lines: []builder.Line{{Function: function, Line: line}}}
	if f.Binary != "" {
		l.Mapping = out.b.Mapping(builder.Mapping{File: f.Binary, HasFunctions: true, HasFilenames: true, HasLineNumbers: true})
	}
	return out.b.Location(l)
}
