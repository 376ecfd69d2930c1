package index

import (
	"google.golang.org/protobuf/encoding/protowire"

	"proflens/engine/internal/load/limits"
)

// The fields of the Sample message.
const (
	sampleLocation = iota + 1
	sampleValue
	sampleLabel
)

func (d *decoder) sample(record *fields) error {
	x, start := &d.x, len(d.x.Stacks)
	d.values = d.values[:0]
	f := record.message()
	labelsFrom, labelsTo := len(f.data), len(f.data)
	for at := 0; f.next(); at = f.at {
		switch f.number {
		case sampleLocation:
			d.addLocations(&f)
		case sampleValue:
			d.values = f.numbers(d.values)
		case sampleLabel:
			labelsFrom, labelsTo = min(labelsFrom, at), f.at
		}
	}
	record.end(&f)
	sample := len(x.StackStarts) - 1
	if err := d.checkSample(sample, len(f.data), len(x.Stacks)-start); err != nil {
		return err
	}

	if sample == 0 {
		x.Values = make([][]int64, len(d.values))
	}
	if len(d.values) == len(x.Values) {
		for t, v := range d.values {
			x.Values[t] = append(roomFor(d, fieldSample, x.Values[t], 1), int64(v))
		}
	} else if d.oddSample == 0 {
		d.oddSample, d.oddValues = sample, len(d.values)
	}
	x.StackStarts = append(roomFor(d, fieldSample, x.StackStarts, 1), uint32(len(x.Stacks)))
	return d.addLabels(f.data[labelsFrom:labelsTo])
}

func (d *decoder) checkSample(sample, size, depth int) error {
	// Such samples take far more memory than bytes, and a profiler would have merged them.
	if depth == 0 || size < 16 {
		d.emptySamples++
	}
	d.deepest = max(d.deepest, int64(depth))
	for _, err := range [...]error{ // cmp.Or takes several times as long
		limits.Samples.Check(int64(sample) + 1),
		limits.EmptySamples.Check(d.emptySamples),
		limits.Depth.Check(int64(depth)),
		limits.Frames.Check(int64(len(d.x.Stacks))),
		limits.SampleTypes.Check(int64(len(d.values))),
		limits.Entries.Check(int64(len(d.locations.oddIDs))),
	} {
		if err != nil {
			return err
		}
	}
	return nil
}

// addLocations appends the location ids of the current field, packed or not, to the stacks as keys.
func (d *decoder) addLocations(f *fields) {
	if f.kind != protowire.BytesType {
		d.addLocation(f.uint())
		return
	}
	b := f.bytes()
	d.x.Stacks = roomFor(d, fieldSample, d.x.Stacks, len(b))
	for b = d.addShortLocations(b); len(b) > 0; b = d.addShortLocations(b) {
		id, end := varint(b, 0)
		if end < 0 {
			f.err = errMalformed
			return
		}
		d.addLocation(id)
		b = b[end:]
	}
}

func (d *decoder) addLocation(id uint64) {
	d.x.Stacks = append(roomFor(d, fieldSample, d.x.Stacks, 1), d.locations.refer(id))
}

// addShortLocations is addLocation for packed ids of up to three bytes, which are most of a profile's bytes.
// The stacks must have room. It returns what is left from the first other id on.
func (d *decoder) addShortLocations(b []byte) []byte {
	keys, n, at, highest := d.x.Stacks[:cap(d.x.Stacks)], len(d.x.Stacks), 0, d.locations.highest
	for at < len(b) {
		var id uint32
		next := at
		switch {
		case b[at] < 0x80:
			id, next = uint32(b[at]), at+1
		case at+1 < len(b) && b[at+1] < 0x80:
			id, next = uint32(b[at]&0x7f)|uint32(b[at+1])<<7, at+2
		case at+2 < len(b) && b[at+2] < 0x80:
			id, next = uint32(b[at]&0x7f)|uint32(b[at+1]&0x7f)<<7|uint32(b[at+2])<<14, at+3
		}
		if id == 0 {
			break
		}
		keys[n], highest = id-1, max(highest, id)
		n, at = n+1, next
	}
	d.x.Stacks, d.locations.highest = keys[:n], highest
	return b[at:]
}
