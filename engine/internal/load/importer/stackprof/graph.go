package stackprof

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"unique"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/callgraph"
)

// fromGraph converts a profile that was recorded without raw, and so has callees but no stacks.
func (d *dump) fromGraph(ctx context.Context) (b *builder.Builder, total int64, err error) {
	g := callgraph.New()
	samples := g.Type(samplesType)
	ids := slices.Sorted(maps.Keys(d.frames))
	functions := map[int64]callgraph.ID{}
	for _, id := range ids {
		f := d.frames[id].function()
		functions[id] = g.AddFunction(callgraph.Function{Name: f.Name, File: f.File, StartLine: f.StartLine, Cum: d.frames[id].total})
	}
	for _, id := range ids {
		f := d.frames[id]
		add := func(callee callgraph.ID, line, count int64) {
			g.AddCost(g.At(callgraph.Site{Function: functions[id], Callee: callee, File: unique.Make(f.function().File), Line: line}), samples, count, 1)
		}
		unplaced := f.self
		for _, line := range f.lines {
			count := min(line.count, unplaced)
			add(callgraph.None, line.key, count)
			unplaced -= count
		}
		add(callgraph.None, 0, unplaced)
		total += f.self
		for _, edge := range f.callees {
			callee, ok := functions[edge.key]
			if !ok {
				return nil, 0, fmt.Errorf("a frame of stackprof calls the frame %d, which is not among its frames", edge.key)
			}
			add(callee, 0, edge.count)
		}
	}
	b, err = g.Build(ctx)
	return b, total, err
}
