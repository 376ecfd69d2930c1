package otlp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/limits"
)

var errNoDictionary = errors.New("this OpenTelemetry data has no dictionary: it holds profiles in an older layout, that of OTLP 1.6 or earlier, or else traces, metrics or logs")

// A converter adds up all messages of a file.
type converter struct {
	b   *builder.Builder
	end int64
	// unknown counts fields that OTLP 1.10 does not have, and unused what a profile has no place for.
	unknown, unused, undescribed format.Tally
	warnings                     []string
}

func newConverter() *converter {
	return &converter{b: builder.New(), unknown: format.Tally{}, unused: format.Tally{}, undescribed: format.Tally{}}
}

func (c *converter) finish() (format.Output, error) {
	b := c.b
	if len(b.SampleTypes) == 0 {
		return format.Output{}, errors.New("the OpenTelemetry data holds no profiles")
	}
	b.DefaultType = b.SampleTypes[0].Type
	if b.TimeNanos > 0 {
		b.DurationNanos = max(c.end-b.TimeNanos, 0)
	}
	b.Comments = c.undescribed.Note("Attributes of frames and scopes, which are not kept")
	return format.Output{Builder: b, Warnings: slices.Concat(c.warnings, c.unknown.Note("unknown fields were left out"), c.unused.Note("left out"))}, nil
}

// A message resolves the references into one dictionary. It keeps the first that is broken.
type message struct {
	*converter
	*dictionary
	err error
	// These are by position in the dictionary, and zero until they are needed.
	locationIDs []uint32
	stored      map[number]builder.Stack

	// named is set for JSON, whose fields cannot be mistaken for one another.
	named bool
	// current is set by a sample that no older layout could have written.
	current bool
	// ofSamples and ofOthers mark the attributes that samples use, and that anything else does.
	ofSamples, ofOthers map[number]bool
}

func (c *converter) startMessage(tables *dictionary) *message {
	tables = cmp.Or(tables, &dictionary{})
	return &message{
		converter: c, dictionary: tables, locationIDs: make([]uint32, len(tables.locations)), stored: map[number]builder.Stack{},
		ofSamples: map[number]bool{}, ofOthers: map[number]bool{},
	}
}

func (t *dictionary) checkSize() error {
	return cmp.Or(limits.Metadata.Check(int64(len(t.mappings))), limits.OTLPAttributes.Check(int64(len(t.attributes))),
		limits.Entries.Check(int64(len(t.locations)+len(t.functions)+len(t.links)+len(t.strings)+len(t.stacks))))
}

// entry returns an entry of a table. Position 0 ought to be an empty one, but some
// producers leave that out: their table is empty, or has its first real entry there.
func entry[T any](m *message, table []T, at number, what string) (found T) {
	if at >= 0 && at < number(len(table)) {
		return table[at]
	}
	if at != 0 && m.err == nil {
		m.err = fmt.Errorf("the OpenTelemetry profile refers to %s %d, but there are %d", what, at, len(table))
	}
	return found
}

func (m *message) text(at number) string { return entry(m, m.strings, at, "string") }

func (m *message) add(r *resourceProfiles) error {
	if first := m.text(0); first != "" {
		return fmt.Errorf("the OpenTelemetry profile has %.40q as its first string, which must be empty: a text that is not set cannot be told from it", first)
	}
	ofResource := m.withLabels(nil, r.Resource.Attributes)
	for _, scope := range r.ScopeProfiles {
		m.leaveOut(scope.Scope.Attributes)
		for i := range scope.Profiles {
			if err := m.addProfile(&scope.Profiles[i], ofResource); err != nil {
				return err
			}
		}
	}
	return m.err
}

func (m *message) addProfile(p *profile, inherited []builder.Label) error {
	sampleType := m.describe(p)
	inherited = m.withLabels(inherited, m.attributesAt(p.AttributeIndices, m.ofOthers))
	for i := range p.Samples {
		s := &p.Samples[i]
		if m.hasOlderLayout(s) {
			return errBefore10
		}
		labels := m.withLink(m.withLabels(inherited, m.attributesAt(s.AttributeIndices, m.ofSamples)), s.LinkIndex)
		m.addSample(s, m.stack(s.StackIndex), m.b.Labels(labels...), sampleType)
		if err := cmp.Or(m.err, m.b.Err()); err != nil {
			return err
		}
	}
	return limits.SampleTypes.Check(int64(len(m.b.SampleTypes)))
}

// describe takes what a profile says about itself, and returns the position of its sample type.
func (m *message) describe(p *profile) int {
	b := m.b
	if start := int64(p.TimeUnixNano); start > 0 {
		b.TimeNanos, m.end = min(cmp.Or(b.TimeNanos, start), start), max(m.end, start+int64(p.DurationNano))
	}
	if len(b.SampleTypes) == 0 {
		b.PeriodType, b.Period = builder.ValueType{Type: m.text(p.PeriodType.TypeStrindex), Unit: m.unit(p.PeriodType.UnitStrindex)}, int64(p.Period)
	}
	t := builder.ValueType{Type: cmp.Or(m.text(p.SampleType.TypeStrindex), "samples"), Unit: cmp.Or(m.unit(p.SampleType.UnitStrindex), "count")}
	if !slices.Contains(b.SampleTypes, t) {
		b.SampleTypes = append(b.SampleTypes, t)
	}
	return slices.Index(b.SampleTypes, t)
}

// hasOlderLayout looks at a sample whose wire types fit both layouts. An older one that has no
// attributes and no link seems to have no values, and has those where its attributes should be.
func (m *message) hasOlderLayout(s *sample) bool {
	if m.named || len(s.Values) > 0 || s.LinkIndex != 0 || len(s.TimestampsUnixNano) > 0 && len(s.AttributeIndices) != len(s.TimestampsUnixNano) && len(s.AttributeIndices) != 1 {
		m.current = true
		return false
	}
	for i, at := range s.AttributeIndices {
		if at <= 0 || at >= number(len(m.attributes)) || i > int(limits.SampleLabels.Max) || slices.Contains(s.AttributeIndices[:i], at) {
			return !m.current
		}
	}
	return !m.current && len(s.TimestampsUnixNano) == 0 && len(s.AttributeIndices) > 0
}

// checkLayout is the last resort: if values were taken for attributes, they are those of frames or profiles.
func (m *message) checkLayout() error {
	for at := range m.ofSamples {
		if m.ofOthers[at] && !m.current {
			return errBefore10
		}
	}
	return nil
}

func (m *message) addSample(s *sample, stack builder.Stack, labels builder.Labels, sampleType int) {
	times := s.TimestampsUnixNano
	if len(s.Values) > 0 && len(s.Values) != len(times) {
		if len(times) > 0 {
			m.unused.Add("timestamps of samples that have another number of values", int64(len(times)))
		}
		row := m.b.SampleOf(stack, labels)
		for _, value := range s.Values {
			m.b.Add(row, sampleType, int64(value))
		}
		return
	}
	if len(times) == 0 {
		m.unused.Add("samples with neither values nor timestamps", 1)
	}
	for i, at := range times {
		value := number(1)
		if len(s.Values) > 0 {
			value = s.Values[i]
		}
		m.b.Add(m.b.EventOf(stack, labels, int64(at), 0), sampleType, int64(value))
	}
}

func (m *message) stack(at number) builder.Stack {
	stored, ok := m.stored[at]
	if ok {
		return stored
	}
	var locations []uint32
	for _, position := range entry(m, m.stacks, at, "stack").LocationIndices {
		locations = append(locations, m.location(position))
	}
	stored = m.b.Stack(locations)
	m.stored[at] = stored
	return stored
}

func (m *message) location(at number) uint32 {
	if known := entry(m, m.locationIDs, at, "location"); known != 0 {
		return known
	}
	given := entry(m, m.locations, at, "location")
	m.leaveOut(m.attributesAt(given.AttributeIndices, m.ofOthers))
	l := builder.Location{Mapping: m.mapping(given.MappingIndex), Address: uint64(given.Address)}
	for _, line := range given.Lines {
		f := entry(m, m.functions, line.FunctionIndex, "function")
		name, system, file := m.text(f.NameStrindex), m.text(f.SystemNameStrindex), m.text(f.FilenameStrindex)
		if name+system+file == "" {
			continue
		}
		// A name that stands alone may still be mangled.
		id := m.b.Function(builder.Function{Name: cmp.Or(name, system), SystemName: cmp.Or(system, name), File: file, StartLine: int64(f.StartLine)})
		l.Lines = append(l.Lines, builder.Line{Function: id, Line: int64(line.Line), Column: int64(line.Column)})
	}
	id := m.b.Location(l)
	if at >= 0 && at < number(len(m.locationIDs)) {
		m.locationIDs[at] = id
	}
	return id
}

func (m *message) mapping(at number) uint32 {
	given := entry(m, m.mappings, at, "mapping")
	if at == 0 && given.FilenameStrindex == 0 && given.MemoryLimit == 0 && len(given.AttributeIndices) == 0 {
		return 0
	}
	ids := map[string]string{}
	for _, a := range m.attributesAt(given.AttributeIndices, m.ofOthers) {
		ids[m.key(a)] = m.format(a.Value)
	}
	if given.MemoryStart == 0 && given.FileOffset == 0 {
		given.MemoryLimit = 0 // the eBPF profiler's way to say that addresses are the binary's own
	}
	const prefix = "process.executable.build_id."
	return m.b.Mapping(builder.Mapping{
		Start: uint64(given.MemoryStart), Limit: uint64(given.MemoryLimit), Offset: uint64(given.FileOffset), File: m.text(given.FilenameStrindex),
		BuildID: cmp.Or(ids[prefix+"gnu"], ids[prefix+"go"], unverified(m.text(given.FilenameStrindex))),
	})
}
