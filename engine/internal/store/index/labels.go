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

// labelSet returns the set of a sample, given its fields from the first label to the last.
func (d *decoder) labelSet(sample *fields, encoded []byte) (uint32, error) {
	set, isNew := d.sets.number(encoded)
	if !isNew {
		return set, nil
	}
	d.labels = d.labels[:0]
	f := fields{data: encoded}
	for f.next() {
		if f.number != sampleLabel {
			continue
		}
		d.labels = append(d.labels, d.label(&f))
		if err := limits.SampleLabels.Check(int64(len(d.labels))); err != nil {
			return 0, err
		}
	}
	sample.end(&f)
	d.x.addSet(d.labels)
	return set, limits.Labels.Check(int64(len(d.x.Labels)))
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
