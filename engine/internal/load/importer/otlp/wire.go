package otlp

import (
	"errors"
	"iter"
	"math"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"

	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/jsonfile"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/support/memory"
)

var errDamaged = errors.New("the OpenTelemetry message is cut off or damaged")

// A decoder reads protobuf. It keeps its first error, after which messages seem empty.
type decoder struct {
	err error
	// mismatch is what it means here that a field is of another wire type than OTLP 1.10 says.
	mismatch error
	unknown  format.Tally
	messages int64
	gauge    memory.Gauge
}

type field struct {
	number protowire.Number
	kind   protowire.Type
	bits   uint64
	data   []byte
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// fields goes through the message that a field holds.
func (d *decoder) fields(of field) iter.Seq[field] {
	return func(yield func(field) bool) {
		d.messages++
		const ofMessage = 16 // bytes of progress; a decoded message takes up to some hundreds
		d.fail(limits.Samples.Check(d.messages))
		d.fail(d.gauge.Check(ofMessage * d.messages))
		for data := d.bytes(of); len(data) > 0 && d.err == nil; {
			number, kind, n := protowire.ConsumeTag(data)
			f, size := field{number: number, kind: kind}, -1
			switch {
			case n < 0:
			case kind == protowire.VarintType:
				f.bits, size = protowire.ConsumeVarint(data[n:])
			case kind == protowire.Fixed64Type:
				f.bits, size = protowire.ConsumeFixed64(data[n:])
			case kind == protowire.BytesType:
				f.data, size = protowire.ConsumeBytes(data[n:])
			case kind == protowire.Fixed32Type:
				_, size = protowire.ConsumeFixed32(data[n:])
			}
			if size < 0 {
				d.fail(errDamaged)
			}
			if size < 0 || !yield(f) {
				return
			}
			data = data[n+size:]
		}
	}
}

func (d *decoder) expect(f field, kind protowire.Type) field {
	if f.kind != kind {
		d.fail(d.mismatch)
	}
	return f
}

func (d *decoder) bytes(f field) []byte   { return d.expect(f, protowire.BytesType).data }
func (d *decoder) number(f field) number  { return number(d.expect(f, protowire.VarintType).bits) }
func (d *decoder) fixed64(f field) number { return number(d.expect(f, protowire.Fixed64Type).bits) }

// numbers adds to a list of a wire type, packed or not.
func (d *decoder) numbers(list []number, f field, kind protowire.Type) []number {
	if f.kind == kind {
		return append(list, number(f.bits))
	}
	consume := protowire.ConsumeVarint
	if kind == protowire.Fixed64Type {
		consume = protowire.ConsumeFixed64
	}
	for data := d.bytes(f); len(data) > 0; {
		bits, n := consume(data)
		if n < 0 {
			d.fail(errDamaged)
			break
		}
		list, data = append(list, number(bits)), data[n:]
	}
	return list
}

func (d *decoder) indices(list []number, f field) []number {
	return d.numbers(list, f, protowire.VarintType)
}

// plain reads a message whose fields, from 1, are all numbers.
func (d *decoder) plain(of field, name string, into ...*number) {
	for f := range d.fields(of) {
		if int(f.number) <= len(into) {
			*into[f.number-1] = d.number(f)
		} else {
			d.unknown.Add("in "+name, 1)
		}
	}
}

func (d *decoder) resourceProfiles(of field) (r resourceProfiles) {
	for f := range d.fields(of) {
		switch f.number {
		case 1:
			r.Resource.Attributes = d.attributesIn(f, 1)
		case 2:
			r.ScopeProfiles = append(r.ScopeProfiles, d.scopeProfiles(f))
		}
	}
	return r
}

func (d *decoder) scopeProfiles(of field) (s scopeProfiles) {
	for f := range d.fields(of) {
		switch f.number {
		case 1:
			s.Scope.Attributes = d.attributesIn(f, 3)
		case 2:
			s.Profiles = append(s.Profiles, d.profile(f))
		}
	}
	return s
}

func (d *decoder) attributesIn(of field, at protowire.Number) (list []attribute) {
	for f := range d.fields(of) {
		if f.number == at {
			list = append(list, d.keyValue(f, 0))
		}
	}
	return list
}

func (d *decoder) profile(of field) (p profile) {
	d.mismatch = errBefore18
	var samples []field // last, since the other fields tell the oldest layouts apart
	for f := range d.fields(of) {
		switch f.number {
		case 1:
			d.plain(f, "sample types", &p.SampleType.TypeStrindex, &p.SampleType.UnitStrindex)
		case 2:
			samples = append(samples, f)
			d.fail(limits.JSONElements.Check(int64(len(samples))))
		case 3:
			p.TimeUnixNano = d.fixed64(f)
		case 4:
			p.DurationNano = d.number(f)
		case 5:
			d.plain(f, "sample types", &p.PeriodType.TypeStrindex, &p.PeriodType.UnitStrindex)
		case 6:
			p.Period = d.number(f)
		case 7, 8, 9, 10: // its id, a count of dropped attributes, and the file that it was converted from
		case 11:
			p.AttributeIndices = d.indices(p.AttributeIndices, f)
		default:
			d.unknown.Add("in profiles", 1)
		}
	}
	d.mismatch = errBefore10
	for _, f := range samples {
		p.Samples = append(p.Samples, d.sample(f))
	}
	d.mismatch = errDamaged
	return p
}

// sample reads the fields that OTLP 1.10 put in a new order. Before, 2 was the values,
// 3 the attributes and 4 the link; so a list in 3, or a bare number in 4, gives that away.
func (d *decoder) sample(of field) (s sample) {
	for f := range d.fields(of) {
		switch f.number {
		case 1:
			s.StackIndex = d.number(f)
		case 2:
			s.AttributeIndices = d.indices(s.AttributeIndices, f)
		case 3:
			s.LinkIndex = d.number(f)
		case 4:
			s.Values = d.indices(s.Values, d.expect(f, protowire.BytesType))
		case 5:
			s.TimestampsUnixNano = d.numbers(s.TimestampsUnixNano, f, protowire.Fixed64Type)
		default:
			d.unknown.Add("in samples", 1)
		}
	}
	return s
}

func (d *decoder) dictionary(of field) *dictionary {
	t := &dictionary{}
	for f := range d.fields(of) {
		switch f.number {
		case 1:
			t.mappings = append(t.mappings, d.mapping(f))
		case 2:
			t.locations = append(t.locations, d.location(f))
		case 3:
			var fn function
			d.plain(f, "functions", &fn.NameStrindex, &fn.SystemNameStrindex, &fn.FilenameStrindex, &fn.StartLine)
			t.functions = append(t.functions, fn)
		case 4:
			t.links = append(t.links, d.link(f))
		case 5:
			t.strings = append(t.strings, string(d.bytes(f)))
		case 6:
			t.attributes = append(t.attributes, d.attribute(f))
		case 7:
			t.stacks = append(t.stacks, d.stack(f))
		default:
			d.unknown.Add("in the dictionary", 1)
		}
		d.fail(t.checkSize())
	}
	return t
}

func (d *decoder) mapping(of field) (m mapping) {
	numbers := []*number{&m.MemoryStart, &m.MemoryLimit, &m.FileOffset, &m.FilenameStrindex}
	for f := range d.fields(of) {
		switch {
		case f.number <= 4:
			*numbers[f.number-1] = d.number(f)
		case f.number == 5:
			m.AttributeIndices = d.indices(m.AttributeIndices, f)
		default:
			d.unknown.Add("in mappings", 1)
		}
	}
	return m
}

func (d *decoder) location(of field) (l location) {
	for f := range d.fields(of) {
		switch f.number {
		case 1:
			l.MappingIndex = d.number(f)
		case 2:
			l.Address = d.number(f)
		case 3:
			var next line
			d.plain(f, "lines", &next.FunctionIndex, &next.Line, &next.Column)
			l.Lines = append(l.Lines, next)
		case 4:
			l.AttributeIndices = d.indices(l.AttributeIndices, f)
		default:
			d.unknown.Add("in locations", 1)
		}
	}
	return l
}

func (d *decoder) link(of field) (l link) {
	for f := range d.fields(of) {
		switch f.number {
		case 1:
			l.TraceID = d.bytes(f)
		case 2:
			l.SpanID = d.bytes(f)
		}
	}
	return l
}

func (d *decoder) stack(of field) (s stack) {
	for f := range d.fields(of) {
		if f.number == 1 {
			s.LocationIndices = d.indices(s.LocationIndices, f)
		} else {
			d.unknown.Add("in stacks", 1)
		}
	}
	return s
}

func (d *decoder) attribute(of field) (a attribute) {
	for f := range d.fields(of) {
		switch {
		case f.number == 1 && f.kind == protowire.BytesType: // the key itself
			d.fail(errBefore18)
		case f.number == 1:
			a.KeyStrindex = d.number(f)
		case f.number == 2:
			a.Value = d.value(f, 0)
		case f.number == 3:
			a.UnitStrindex = d.number(f)
		}
	}
	return a
}

func (d *decoder) keyValue(of field, depth int) (a attribute) {
	for f := range d.fields(of) {
		switch f.number {
		case 1:
			a.Key = string(d.bytes(f))
		case 2:
			a.Value = d.value(f, depth)
		case 3:
			a.KeyStrindex = d.number(f)
		}
	}
	return a
}

func (d *decoder) value(of field, depth int) (v value) {
	const deepest = 100
	if depth > deepest {
		d.fail(errDamaged)
	}
	for f := range d.fields(of) {
		switch f.number {
		case 1:
			v.StringValue = jsonfile.Text(d.bytes(f))
		case 2:
			v.BoolValue = jsonfile.Text(strconv.FormatBool(d.number(f) != 0))
		case 3:
			v.IntValue = new(d.number(f))
		case 4:
			v.DoubleValue = jsonfile.Text(strconv.FormatFloat(math.Float64frombits(uint64(d.fixed64(f))), 'g', -1, 64))
		case 5:
			for element := range d.fields(f) {
				v.ArrayValue.Values = append(v.ArrayValue.Values, d.value(element, depth+1))
			}
		case 6:
			for member := range d.fields(f) {
				v.KvlistValue.Values = append(v.KvlistValue.Values, d.keyValue(member, depth+1))
			}
		case 7:
			v.BytesValue = d.bytes(f)
		case 8:
			v.StringValueStrindex = d.number(f)
		}
	}
	return v
}
