package index

import (
	"cmp"

	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/support/memory"
)

func (d *decoder) sample(record *fields) error {
	d.stack, d.values, d.labels = d.stack[:0], d.values[:0], d.labels[:0]
	f := record.message()
	for f.next() {
		switch f.number {
		case 1:
			d.stack = f.numbers(d.stack)
		case 2:
			d.values = f.numbers(d.values)
		case 3:
			d.labels = append(d.labels, d.label(&f))
			if int64(len(d.labels)) > limits.SampleLabels.Max {
				return limits.SampleLabels.Check(int64(len(d.labels)))
			}
		}
	}
	record.end(&f)
	if err := d.checkSample(len(record.data)); err != nil {
		return err
	}

	x := &d.x
	if x.Samples() == 0 {
		x.Values = make([][]int64, len(d.values))
	}
	if len(d.values) == len(x.Values) {
		for t, v := range d.values {
			x.Values[t] = append(sampleRoom(d, x.Values[t], 1), int64(v))
		}
	} else if d.oddSample == 0 {
		d.oddSample, d.oddValues = x.Samples(), len(d.values)
	}
	d.addStack()
	x.LabelSets = append(sampleRoom(d, x.LabelSets, 1), 0)
	d.sets.put(x, x.Samples()-1, d.labels)
	return nil
}

func (d *decoder) checkSample(size int) error {
	// Such samples take far more memory than bytes, and a profiler would have merged them.
	if len(d.stack) == 0 || size < 16 {
		d.emptySamples++
	}
	d.deepest = max(d.deepest, int64(len(d.stack)))
	return cmp.Or(
		limits.Samples.Check(int64(d.x.Samples())+1),
		limits.EmptySamples.Check(d.emptySamples),
		limits.Depth.Check(int64(len(d.stack))),
		limits.Frames.Check(int64(len(d.x.Stacks)+len(d.stack))),
		limits.SampleTypes.Check(int64(len(d.values))),
		limits.Entries.Check(int64(len(d.locations.oddIDs))),
		limits.Labels.Check(int64(len(d.x.Labels)+len(d.labels))))
}

func (d *decoder) addStack() {
	x := &d.x
	start, end := len(x.Stacks), len(x.Stacks)+len(d.stack)
	x.Stacks = sampleRoom(d, x.Stacks, len(d.stack))[:end]
	keys, highest := x.Stacks[start:], d.locations.highest
	for i, id := range d.stack {
		key := d.locations.key(id)
		keys[i], highest = key, max(highest, key+1)
	}
	d.locations.highest = highest
	x.StackStarts = append(sampleRoom(d, x.StackStarts, 1), uint32(end))
}

// sampleRoom is room for the columns that grow with the samples. Once a fair
// part has been seen, it sizes them for the whole profile.
func sampleRoom[T any](d *decoder, column []T, n int) []T {
	const fairPart = 256 << 10
	const trusted = 8 << 20 // elements to reserve on a file's own word
	if len(column)+n <= cap(column) {
		return column
	}
	if d.done < fairPart || d.expected <= d.done {
		return room(column, n)
	}
	whole := int(1.05 * float64(len(column)) * float64(d.expected) / float64(d.done))
	if len(column) < trusted {
		whole = min(whole, trusted)
	}
	return memory.Grow(column, n+max(whole, len(column)*5/4))
}

func (d *decoder) label(sample *fields) Label {
	var l Label
	var text StringID
	f := sample.message()
	for f.next() {
		switch f.number {
		case 1:
			l.Key = d.string(f.uint())
		case 2:
			text = d.string(f.uint())
		case 3:
			l.Value = f.int()
		case 4:
			l.Unit = d.string(f.uint())
		}
	}
	sample.end(&f)
	if text != 0 { // as in pprof, the text wins over a number
		l.Unit, l.Value = TextUnit, int64(text)
	}
	return l
}
