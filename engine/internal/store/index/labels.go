package index

import (
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/support/intern"
)

// labelSets gives equal lists of labels one number. It tells them apart by
// a key, such as their encoding, so that a list is decoded only the first time.
type labelSets struct{ keys intern.Bytes }

// number returns the set of a key, which is 0 for an empty one. The caller must add a new set to the index.
func (t *labelSets) number(key []byte) (set uint32, isNew bool) {
	if len(key) == 0 {
		return 0, false
	}
	set, isNew = t.keys.Add(key)
	return set + 1, isNew
}

func (x *Index) addSet(labels []Label) {
	x.Labels = append(room(x.Labels, len(labels)), labels...)
	x.LabelStarts = append(room(x.LabelStarts, 1), uint32(len(x.Labels)))
}

// waitingLabels are those of the latest samples, still encoded. Finding a set misses
// the processor's cache twice in a row, so many are found at once, and their misses overlap.
type waitingLabels struct {
	// encoded has each sample's fields from its first label to its last, and offsets where its record begins.
	encoded [][]byte
	offsets []int
}

// addLabels gives the next sample its set, at the latest in flushLabels.
func (d *decoder) addLabels(encoded []byte) error {
	const atOnce = 64
	w := &d.waiting
	if w.encoded, w.offsets = append(w.encoded, encoded), append(w.offsets, d.done); len(w.encoded) < atOnce {
		return nil
	}
	return d.flushLabels()
}

func (d *decoder) flushLabels() error {
	w, x := &d.waiting, &d.x
	if d.sets.keys.Large() {
		d.sets.keys.Warm(w.encoded)
	}
	x.LabelSets = roomFor(d, fieldSample, x.LabelSets, len(w.encoded))
	for i, encoded := range w.encoded {
		set, isNew := d.sets.number(encoded)
		if x.LabelSets = append(x.LabelSets, set); isNew {
			if err := d.decodeSet(encoded, w.offsets[i]); err != nil {
				return err
			}
		}
	}
	w.encoded, w.offsets = w.encoded[:0], w.offsets[:0]
	return nil
}

func (d *decoder) decodeSet(encoded []byte, offset int) error {
	d.labels = d.labels[:0]
	f := fields{data: encoded}
	for f.next() {
		if f.number != sampleLabel {
			continue
		}
		d.labels = append(d.labels, d.label(&f))
		if err := limits.SampleLabels.Check(int64(len(d.labels))); err != nil {
			return err
		}
	}
	if f.err != nil {
		return malformedAt(offset)
	}
	d.x.addSet(d.labels)
	return limits.Labels.Check(int64(len(d.x.Labels)))
}

func (d *decoder) label(sample *fields) Label {
	var v [4]uint64
	sample.integers(v[:])
	key, text, number, unit := d.string(v[0]), d.string(v[1]), int64(v[2]), d.string(v[3])
	if text != 0 { // as in pprof, the text wins over a number
		return Label{Key: key, Unit: TextUnit, Value: int64(text)}
	}
	return Label{Key: key, Unit: unit, Value: number}
}
