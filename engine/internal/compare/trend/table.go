// Package trend follows a series of profiles over time. docs/trend.md has the method.
//
// Read adds up each point. Find (search.go) then splits snapshots into the runs between restarts
// (restarts.go), and tests what grows within them (leaks.go). It fits a shape to what is left of each frame
// (shape.go), and has the points before and after each change compared as a diff, which names it (changes.go).
package trend

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"sync"

	"proflens/engine/internal/compare/sampling"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/internal/snapshot"
	"proflens/model"
)

// Views calls work with the position and the view of each of the given points, none of which may be a gap.
// The calls come in any order and on several cores. All views of one call give a frame the same number.
type Views func(points []int, work func(point int, v *view.View) error) error

// A Table is a trend, together with the data that Find needs to add its findings.
type Table struct {
	model.Trend
	views Views
	// minSampleValue is the smallest value of one sample. Samples differ in a heap, where one of
	// a small object stands for many objects.
	minSampleValue float64
	// counts, processes and counters are indexed by point. The counts have no ByRecord.
	counts    []sampling.Counts
	processes []Process
	counters  []*counters
	// allocated holds, by point, the total of the alloc_ type that matches an inuse_ sample type. It is 0 for other types.
	allocated []int64
}

// A Point is one profile of a series, and the process that wrote it.
type Point struct {
	model.SeriesPoint
	Process Process
}

// A reader fills a table from the views of its points.
type reader struct {
	*Table
	by string

	mu     sync.Mutex
	frames []model.Frame
	// peaks hold each frame's largest cum, and rowOf its position in Rows or -1.
	peaks []int64
	rowOf []int
	tags  []model.Tag // by point
}

// Read returns the table of the given points, without findings.
func Read(ctx context.Context, t model.SampleType, points []Point, views Views, options model.TrendOptions) (*Table, error) {
	n := len(points)
	table := &Table{views: views, counts: make([]sampling.Counts, n), counters: make([]*counters, n), allocated: make([]int64, n)}
	table.minSampleValue = math.Inf(1)
	r := &reader{Table: table, by: options.By, tags: make([]model.Tag, n)}
	r.Type, r.Snapshot = t, snapshot.Is(t.Name)
	var present []int
	for i, p := range points {
		r.Points, r.processes = append(r.Points, model.TrendPoint{SeriesPoint: p.SeriesPoint}), append(r.processes, p.Process)
		if p.Gap == "" {
			present = append(present, i)
		}
	}
	read := func(point int, v *view.View) error { return r.read(ctx, point, v) }
	if err := views(present, read); err != nil {
		return nil, err
	}
	// There were too many frames to give each a row, so the first pass only found their peaks. Read again for the largest.
	if r.rowOf == nil && r.frames != nil {
		r.keepLargest(max(minRows, maxCells/len(points)))
		if err := views(present, read); err != nil {
			return nil, err
		}
	}
	r.sortRows()
	const defaultLayers = 8
	r.makeLayers(cmp.Or(max(0, options.Layers), defaultLayers))
	return r.Table, nil
}

func (r *reader) read(ctx context.Context, point int, v *view.View) error {
	var costs view.Costs
	sides := report.Sides{Type: r.Type, Views: []*view.View{v}}
	header, err := sides.Each(func(int, *view.View) (totals model.Totals, err error) {
		costs, totals, err = v.Costs(ctx)
		return totals, err
	})
	if err != nil {
		return err
	}
	counts := sampling.Of(v.Catalog.Index, v.Column.Position)
	counts.Weight *= float64(v.Column.Factor)
	lightest := minSampleValue(v.Values, counts)
	counts.ByRecord = nil
	r.Points[point].Totals, r.counts[point] = header.Totals, counts
	r.counters[point] = countersOf(v.Catalog.Index)
	if at := allocatedColumn(v.Catalog.Index, v.Column.Position); at >= 0 {
		r.allocated[point] = v.Catalog.Index.Totals[at] * v.Column.Factor
	}
	r.add(point, v.Frames, costs, header.Notes, lightest)
	if r.by == "" {
		return nil
	}
	tags, err := report.Tags(ctx, sides)
	r.tags[point] = model.Tag{Untagged: header.Kept}
	if at := slices.IndexFunc(tags.Tags, func(t model.Tag) bool { return t.Key == r.by }); at >= 0 {
		r.tags[point] = tags.Tags[at]
	}
	return err
}

// minSampleValue returns the smallest value of one sample, or infinity if there are no samples.
func minSampleValue(values []int64, counts sampling.Counts) float64 {
	lightest := cmp.Or(counts.Weight, math.Inf(1))
	for record, samples := range counts.ByRecord {
		if samples > 0 {
			lightest = min(lightest, float64(values[record])/float64(samples))
		}
	}
	return lightest
}

func (r *reader) add(point int, frames []model.Frame, costs view.Costs, notes []string, lightest float64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.minSampleValue = min(r.minSampleValue, lightest)
	if r.frames == nil {
		r.frames, r.peaks, r.Notes = frames, make([]int64, len(frames)), notes
		if len(frames)*len(r.Points) <= maxCells {
			r.keepLargest(len(frames))
		}
	}
	for frame, cum := range costs.Cum {
		r.peaks[frame] = max(r.peaks[frame], view.Abs(cum), view.Abs(costs.Flat[frame]))
	}
	for frame, at := range r.rowOf {
		if at >= 0 {
			r.Rows[at].Flat[point], r.Rows[at].Cum[point] = costs.Flat[frame], costs.Cum[frame]
		}
	}
}

// keepLargest makes rows for the maxRows frames with the highest peaks.
func (r *reader) keepLargest(maxRows int) {
	order := make([]int, len(r.frames))
	for frame := range order {
		order[frame] = frame
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(r.peaks[b], r.peaks[a]) })
	r.rowOf = slices.Repeat([]int{-1}, len(r.frames))
	for i, frame := range order {
		if i < maxRows {
			r.rowOf[frame] = i
			r.Rows = append(r.Rows, model.TrendRow{Frame: r.frames[frame], Flat: make([]int64, len(r.Points)), Cum: make([]int64, len(r.Points))})
		} else if r.peaks[frame] != 0 {
			r.More++
		}
	}
}

func peak(values []int64) int64 { return max(slices.Max(values), -slices.Min(values)) }

// sortRows puts the rows with the highest peaks first, and drops those without any cost.
func (r *reader) sortRows() {
	type sized struct {
		model.TrendRow
		flat, cum int64
	}
	var all []sized
	for _, row := range r.Rows {
		if s := (sized{row, peak(row.Flat), peak(row.Cum)}); s.flat != 0 || s.cum != 0 {
			all = append(all, s)
		}
	}
	slices.SortFunc(all, func(a, b sized) int {
		return cmp.Or(cmp.Compare(b.flat, a.flat), cmp.Compare(b.cum, a.cum), cmp.Compare(a.Name, b.Name))
	})
	r.Rows = make([]model.TrendRow, len(all))
	for i, s := range all {
		r.Rows[i] = s.TrendRow
	}
}

// makeLayers splits the bars into at most maxLayers functions or tag values, followed by the remainder.
func (r *reader) makeLayers(maxLayers int) {
	if r.by != "" {
		r.Layers = r.tagLayers(maxLayers)
	} else {
		for _, row := range r.Rows[:min(maxLayers, len(r.Rows))] {
			if peak(row.Flat) != 0 {
				r.Layers = append(r.Layers, model.Layer{Name: row.Name, Function: row.Function, Values: row.Flat})
			}
		}
	}
	rest := model.Layer{Name: "(other)", Rest: true, Values: make([]int64, len(r.Points))}
	for i, p := range r.Points {
		rest.Values[i] = p.Kept
		for _, layer := range r.Layers {
			// A sample with several values of the tag is in several layers.
			rest.Values[i] = max(0, rest.Values[i]-view.Abs(layer.Values[i]))
		}
	}
	if len(r.Points) > 0 && peak(rest.Values) != 0 {
		r.Layers = append(r.Layers, rest)
	}
}

// TakeLayers replaces the layers with those of a table of the same points, in which other code is charged to the program.
func (t *Table) TakeLayers(charged *Table) {
	same := func(a, b model.Layer) bool { return a.Name == b.Name && slices.Equal(a.Values, b.Values) }
	t.Layers, t.Charged = charged.Layers, !slices.EqualFunc(t.Layers, charged.Layers, same)
	for i, layer := range t.Layers {
		// A layer such as "(in net/http)" stands for stacks without the program's code, and is no function that could be selected.
		if !slices.ContainsFunc(t.Rows, func(row model.TrendRow) bool { return row.Function == layer.Function }) {
			t.Layers[i].Function = ""
		}
	}
}

func (r *reader) tagLayers(maxLayers int) (layers []model.Layer) {
	peaks := map[string]int64{}
	untagged := model.Layer{Name: "(untagged)", Values: make([]int64, len(r.Points))}
	for point, tag := range r.tags {
		untagged.Values[point] = tag.Untagged
		for _, row := range tag.Rows {
			peaks[row.Value] = max(peaks[row.Value], view.Abs(row.Total))
		}
	}
	values := slices.SortedFunc(maps.Keys(peaks), func(a, b string) int { return cmp.Or(cmp.Compare(peaks[b], peaks[a]), cmp.Compare(a, b)) })
	values = values[:min(maxLayers, len(values))]
	for _, value := range values {
		layers = append(layers, model.Layer{Name: value, Values: make([]int64, len(r.Points))})
	}
	for point, tag := range r.tags {
		for _, row := range tag.Rows {
			if at := slices.Index(values, row.Value); at >= 0 {
				layers[at].Values[point] = row.Total
			}
		}
	}
	if len(r.Points) > 0 && peak(untagged.Values) != 0 {
		layers = append(layers, untagged)
	}
	return layers
}
