package merge

import (
	"cmp"
	"slices"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/store/index"
)

// A Copier writes the parts of one index to a builder, each once and only when it is used.
type Copier struct {
	x *index.Index
	b *builder.Builder
	// The builder's ids by the index's positions; 0 until copied.
	mappings, functions, locations []uint32
	shifts                         []uint64 // what moves a mapping's addresses to where its copy lies
	labelSets                      []builder.Labels
	extra                          []builder.Label
	// events are nil without times. Rows then has each sample's row plus one, or 0 until it is copied.
	events *events.Selection
	rows   []builder.Row
	// afterTrack is added to the numbers of the tracks, so that those of two files stay apart.
	afterTrack events.Track

	lines  []builder.Line
	labels []builder.Label
}

// A Target is a profile being made from several indexes.
type Target struct {
	*builder.Builder
	binaries map[binaryKey]*placed
}

// placed is a binary as the target has it. The id is 0 until it is copied.
type placed struct {
	index.Mapping
	file, buildID string
	id            uint32
}

// A binaryKey is what makes two mappings the same, wherever they were loaded. This is pprof's rule.
type binaryKey struct {
	name          string
	pages, offset uint64
}

func binaryOf(x *index.Index, m index.Mapping) binaryKey {
	const page = 4096
	return binaryKey{cmp.Or(x.String(m.BuildID), x.String(m.File)), (m.Limit - m.Start + page - 1) / page, m.Offset}
}

// NewTarget starts a profile that holds the binaries of the indexes, each at its first load address.
func NewTarget(header builder.Header, indexes ...*index.Index) *Target {
	t := &Target{builder.New(), map[binaryKey]*placed{}}
	t.Header = header
	for _, x := range indexes {
		t.expect(x)
	}
	return t
}

// expect notes the binaries of an index that is to be copied.
func (t *Target) expect(x *index.Index) {
	for _, m := range x.Mappings {
		key := binaryOf(x, m)
		if t.binaries[key] == nil {
			t.binaries[key] = &placed{Mapping: m, file: x.String(m.File), buildID: x.String(m.BuildID)}
		}
		// A binary has symbols only if it has them in every file, or the rest could not be symbolized.
		t.binaries[key].Has &= m.Has
	}
}

// From returns a Copier of one of the target's indexes, which adds the extra labels to every sample.
func (t *Target) From(x *index.Index, extra ...builder.Label) *Copier {
	c := t.copier(x)
	c.start(x, extra)
	// All mappings are copied, in order, since the first is taken for the main binary.
	for position := range x.Mappings {
		t.copyMapping(c, uint32(position))
	}
	return c
}

func (t *Target) copier(x *index.Index) *Copier {
	return &Copier{
		x: x, b: t.Builder, labelSets: make([]builder.Labels, x.Sets()),
		mappings: make([]uint32, len(x.Mappings)), shifts: make([]uint64, len(x.Mappings)),
	}
}

// start turns to the samples of an index that has the copier's locations and label sets.
func (c *Copier) start(x *index.Index, extra []builder.Label) {
	if !slices.Equal(extra, c.extra) {
		clear(c.labelSets)
	}
	c.x, c.extra, c.events = x, extra, nil
	if x.Events != nil {
		c.WithEvents(x.Events.All())
	}
}

func (t *Target) copyMapping(c *Copier, position uint32) {
	m := c.x.Mappings[position]
	p := t.binaries[binaryOf(c.x, m)]
	if p.id == 0 {
		p.id = t.Mapping(builder.Mapping{
			Start: p.Start, Limit: p.Limit, Offset: p.Offset, File: p.file, BuildID: p.buildID,
			HasFunctions: p.Has&index.HasFunctions != 0, HasFilenames: p.Has&index.HasFilenames != 0,
			HasLineNumbers: p.Has&index.HasLineNumbers != 0, HasInlineFrames: p.Has&index.HasInlineFrames != 0,
		})
	}
	c.mappings[position], c.shifts[position] = p.id, p.Start-m.Start
}

func (c *Copier) copyLabels() {
	for _, set := range c.x.LabelSets {
		c.Labels(set)
	}
}

// copyLocations copies those that some sample has. Going in the index's order
// spares the processor's cache.
func (c *Copier) copyLocations() {
	used := make([]bool, len(c.x.Locations))
	for sample := range c.x.Samples() {
		for _, location := range c.x.Stack(sample) {
			used[location] = true
		}
	}
	c.functions, c.locations = make([]uint32, len(c.x.Functions)), make([]uint32, len(used))
	for location := range uint32(len(used)) {
		if used[location] {
			c.locations[location] = c.location(location)
		}
	}
}

// renumber returns the stacks of a run of samples, as the builder's locations.
func (c *Copier) renumber(first, end int) [][]uint32 {
	size := 0
	for sample := first; sample < end; sample++ {
		size += len(c.x.Stack(sample))
	}
	free, stacks := make([]uint32, size), make([][]uint32, 0, end-first)
	for sample := first; sample < end; sample++ {
		stack := c.x.Stack(sample)
		for i, location := range stack {
			free[i] = c.locations[location]
		}
		stacks, free = append(stacks, free[:len(stack)]), free[len(stack):]
	}
	return stacks
}

func (c *Copier) location(location uint32) uint32 {
	c.lines = c.lines[:0]
	for _, line := range c.x.LinesOf(location) {
		if line.Function != index.None {
			c.lines = append(c.lines, builder.Line{Function: c.function(line.Function), Line: line.Line, Column: int64(line.Column)})
		}
	}
	return c.Place(location, c.lines)
}

// Place copies a location's address, and gives it lines that the builder has already.
func (c *Copier) Place(location uint32, lines []builder.Line) uint32 {
	l := c.x.Locations[location]
	copied := builder.Location{Address: l.Address, Lines: lines, Folded: l.Folded != 0}
	if l.Mapping != index.None {
		copied.Mapping, copied.Address = c.mappings[l.Mapping], l.Address+c.shifts[l.Mapping]
	}
	return c.b.Location(copied)
}

func (c *Copier) function(function uint32) uint32 {
	if c.functions[function] == 0 {
		x, f := c.x, c.x.Functions[function]
		c.functions[function] = c.b.Function(builder.Function{
			Name: x.Borrow(f.Name), SystemName: x.Borrow(f.SystemName), File: x.Borrow(f.File), StartLine: int64(f.StartLine),
		})
	}
	return c.functions[function]
}

// Labels copies a label set, sorted by key so that the order in the file does not matter.
func (c *Copier) Labels(set uint32) builder.Labels {
	if c.labelSets[set] != 0 || set == 0 && len(c.extra) == 0 {
		return c.labelSets[set]
	}
	c.labels = c.labels[:0]
	for _, l := range c.x.LabelsOf(set) {
		copied := builder.Label{Key: c.x.Borrow(l.Key)}
		if l.Unit == index.TextUnit {
			copied.Text = c.x.Borrow(index.StringID(l.Value))
		} else {
			copied.Number, copied.Unit = l.Value, c.x.Borrow(l.Unit)
		}
		c.labels = append(c.labels, copied)
	}
	for _, l := range c.extra {
		// A file that was merged before keeps the tag that it got then.
		if !slices.ContainsFunc(c.labels, func(own builder.Label) bool { return own.Key == l.Key }) {
			c.labels = append(c.labels, l)
		}
	}
	slices.SortStableFunc(c.labels, func(a, b builder.Label) int { return strings.Compare(a.Key, b.Key) })
	c.labelSets[set] = c.b.Labels(c.labels...)
	return c.labelSets[set]
}
