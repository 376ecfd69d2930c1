// Package export writes what a view shows as data for other tools.
package export

import (
	"context"
	"slices"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/callchain"
	"proflens/engine/internal/load/merge"
	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/store/index"
	"proflens/model"
)

// A Side is a view, and where its profile keeps each of the sample types to write.
type Side struct {
	*view.View
	Columns []merge.Column
}

// Pprof returns the samples and frames that pass the filters, under the names
// shown, with all sample types. A second side is the base of a comparison, and is
// written as pprof saves one: negated, with the tag pprof::base.
func Pprof(ctx context.Context, sides []Side, types []model.SampleType, shown string) (*builder.Builder, error) {
	first := sides[0].Catalog.Index
	header := merge.HeaderOf(first)
	header.SampleTypes, header.DefaultType = nil, shown
	for _, t := range types {
		header.SampleTypes = append(header.SampleTypes, builder.ValueType{Type: t.Name, Unit: t.Unit})
	}
	if len(sides) > 1 || !stillToDrop(sides[0].View) {
		header.DropFrames, header.KeepFrames = "", ""
	}
	if removesFrames(sides[0].Query) && !slices.Contains(header.Comments, callchain.Trimmed) {
		header.Comments = append(header.Comments, callchain.Trimmed)
	}
	var indexes []*index.Index
	for _, side := range sides {
		indexes = append(indexes, side.Catalog.Index)
		if slices.Contains(merge.HeaderOf(side.Catalog.Index).Comments, model.EstimatedPaths) && !slices.Contains(header.Comments, model.EstimatedPaths) {
			header.Comments = append(header.Comments, model.EstimatedPaths)
		}
	}
	target := merge.NewTarget(header, indexes...)
	for i, side := range sides {
		var extra []builder.Label
		if i > 0 {
			extra = []builder.Label{{Key: "pprof::base", Text: "true"}}
			side.Columns = slices.Clone(side.Columns)
			for c := range side.Columns {
				side.Columns[c].Factor *= -1
			}
		}
		w := sideWriter{Side: side, b: target.Builder, copier: target.From(side.Catalog.Index, extra...)}
		if err := w.write(ctx); err != nil {
			return nil, err
		}
	}
	return target.Builder, nil
}

func removesFrames(q model.Query) bool {
	return q.HideRuntime || slices.ContainsFunc(q.Filters, func(f model.Filter) bool {
		return slices.Contains([]model.FilterKind{model.Hide, model.Show, model.ShowFrom, model.PruneFrom}, f.Kind)
	})
}

// stillToDrop reports whether drop_frames has work left once bare addresses get
// names. Otherwise it has been applied, and could only take frames that the view shows.
func stillToDrop(v *view.View) bool {
	if len(v.Query.TagRoots)+len(v.Query.TagLeaves) > 0 || v.Query.ShortNames {
		return false
	}
	return slices.ContainsFunc(v.Catalog.Index.Lines, func(l index.Line) bool { return l.Function == index.None })
}

type sideWriter struct {
	Side
	b      *builder.Builder
	copier *merge.Copier
	name   func(function uint32) string
	lines  []view.Line
}

// noStack stands for the location that a view gives a sample without frames.
const noStack = index.None

func (w *sideWriter) write(ctx context.Context) (err error) {
	w.name, _, err = w.Functions(ctx)
	if err != nil {
		return err
	}
	if w.Events != nil {
		w.copier.WithEvents(*w.Events)
	}
	// A cursor skips the samples that lack the type shown, but they may have another.
	w.Values = slices.Repeat([]int64{1}, len(w.Values))
	locations := make([]uint32, w.Locations())
	_, err = w.ScanInOrder(ctx, func(c *view.Cursor) {
		var stack []uint32
		for c.Next() {
			stack = stack[:0]
			for _, location := range c.Locations() {
				if locations[location] == 0 {
					locations[location] = w.location(location)
				}
				if locations[location] != noStack {
					stack = append(stack, locations[location])
				}
			}
			w.copier.AddSample(w.b.Stack(stack), c.Sample, w.Columns)
		}
	})
	w.copier.AddEvents(w.Columns)
	return err
}

func (w *sideWriter) location(location uint32) uint32 {
	x := w.Catalog.Index
	w.lines = w.AppendLines(w.lines[:0], location)
	if int(location) >= len(x.Locations) {
		made := w.Frames[w.lines[0].Frame]
		if made.Function == model.NoStack && made.File == "" {
			return noStack
		}
		if made.Function == frames.Placeholder("") {
			made.Function = "" // a missing tag, which pprof counts with the other unknown frames
		}
		return w.b.Frame(builder.Function{Name: made.Function, File: made.File}, 0)
	}
	var lines []builder.Line
	for _, line := range w.lines {
		if line.Function == index.None {
			continue
		}
		f := x.Functions[line.Function]
		function := w.b.Function(builder.Function{
			Name: w.name(line.Function), SystemName: x.String(f.SystemName), File: x.String(f.File), StartLine: int64(f.StartLine),
		})
		lines = append(lines, builder.Line{Function: function, Line: line.Line.Line, Column: int64(line.Column)})
	}
	return w.copier.Place(location, lines)
}
