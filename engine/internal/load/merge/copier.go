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
	// events are nil without times. Rows has each timed sample's row plus one, or 0 until it is copied.
	events *events.Selection
	rows   []builder.Row

	lines  []builder.Line
	labels []builder.Label
}

// A Target is a profile being made from several indexes.
type Target struct {
	*builder.Builder
	binaries map[binary]builder.Mapping
}

// A binary is what makes two mappings the same, wherever they were loaded. This is pprof's rule.
type binary struct {
	name          string
	pages, offset uint64
}

func binaryOf(x *index.Index, m index.Mapping) binary {
	const page = 4096
	return binary{cmp.Or(x.String(m.BuildID), x.String(m.File)), (m.Limit - m.Start + page - 1) / page, m.Offset}
}

// NewTarget starts a profile that holds the binaries of the indexes, each at its first load address.
func NewTarget(header builder.Header, indexes ...*index.Index) *Target {
	t := &Target{builder.New(), map[binary]builder.Mapping{}}
	t.Header = header
	for _, x := range indexes {
		for _, m := range x.Mappings {
			first, ok := t.binaries[binaryOf(x, m)]
			if !ok {
				first = builder.Mapping{
					Start: m.Start, Limit: m.Limit, Offset: m.Offset, File: x.String(m.File), BuildID: x.String(m.BuildID),
					HasFunctions: true, HasFilenames: true, HasLineNumbers: true, HasInlineFrames: true,
				}
			}
			// A binary has symbols only if it has them in every file, or the rest could not be symbolized.
			first.HasFunctions = first.HasFunctions && m.Has&index.HasFunctions != 0
			first.HasFilenames = first.HasFilenames && m.Has&index.HasFilenames != 0
			first.HasLineNumbers = first.HasLineNumbers && m.Has&index.HasLineNumbers != 0
			first.HasInlineFrames = first.HasInlineFrames && m.Has&index.HasInlineFrames != 0
			t.binaries[binaryOf(x, m)] = first
		}
	}
	return t
}

// From returns a Copier of one of the target's indexes, which adds the extra labels to every sample.
func (t *Target) From(x *index.Index, extra ...builder.Label) *Copier {
	c := &Copier{x: x, b: t.Builder, extra: extra, labelSets: make([]builder.Labels, x.Sets())}
	if x.Events != nil {
		c.WithEvents(x.Events.All())
	}
	// All mappings are copied, in order, since the first is taken for the main binary.
	for _, m := range x.Mappings {
		first := t.binaries[binaryOf(x, m)]
		c.mappings, c.shifts = append(c.mappings, t.Mapping(first)), append(c.shifts, first.Start-m.Start)
	}
	return c
}

func (c *Copier) copyLabels() {
	for set := range uint32(c.x.Sets()) {
		c.Labels(set)
	}
}

// copyLocations copies those that some sample has. Going in the index's order
// spares the processor's cache.
func (c *Copier) copyLocations() {
	used := make([]bool, len(c.x.Locations))
	for _, location := range c.x.Stacks {
		used[location] = true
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
	starts := c.x.StackStarts
	all := slices.Clone(c.x.Stacks[starts[first]:starts[end]])
	for i, location := range all {
		all[i] = c.locations[location]
	}
	stacks := make([][]uint32, 0, end-first)
	for sample := first; sample < end; sample++ {
		stacks = append(stacks, all[starts[sample]-starts[first]:starts[sample+1]-starts[first]])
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
			Name: x.String(f.Name), SystemName: x.String(f.SystemName), File: x.String(f.File), StartLine: int64(f.StartLine),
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
		copied := builder.Label{Key: c.x.String(l.Key)}
		if l.Unit == index.TextUnit {
			copied.Text = c.x.String(index.StringID(l.Value))
		} else {
			copied.Number, copied.Unit = l.Value, c.x.String(l.Unit)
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
