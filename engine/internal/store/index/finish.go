package index

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"proflens/engine/internal/load/limits"
)

// finish checks what the records say about each other, and turns keys into positions.
func (d *decoder) finish(data []byte) (*Index, []string, error) {
	switch {
	case len(data) == 0:
		return nil, nil, errors.New("it is empty")
	case d.done < len(data) && onlyZeros(data[d.done:]):
		return nil, nil, fmt.Errorf("it holds only zeros from byte %d on, as a file does that was not fully written", d.done)
	case d.done < len(data):
		return nil, nil, fmt.Errorf("the profile is truncated: it ends inside the record at byte %d", d.done)
	}
	d.x.Bytes = slices.Clip(data)
	for _, step := range []func() error{d.checkValues, d.checkStrings, d.linkMappings, d.linkFunctions, d.linkLocations, d.checkInlined, d.sum} {
		if err := step(); err != nil {
			if d.typeRuns > 1 && d.emptyStrings > 1 {
				err = errors.New("several profiles were concatenated into this file: keep them as separate files, and merge those")
			}
			return nil, nil, err
		}
	}
	d.addEvents()
	x := d.x // a copy, so that the decoder's tables can be freed
	return &x, d.warnings, nil
}

func (d *decoder) warn(text string) {
	if !slices.Contains(d.warnings, text) {
		d.warnings = append(d.warnings, text)
	}
}

func (d *decoder) checkValues() error {
	x := &d.x
	types := len(x.SampleTypes)
	mismatch := func(sample, values int) error {
		return fmt.Errorf("value count mismatch: sample %d has %d values for %d sample types", sample+1, values, types)
	}
	switch {
	case types == 0:
		return errors.New("the profile has no sample types")
	case x.Samples() == 0:
		x.Values = make([][]int64, types)
	case len(x.Values) != types:
		return mismatch(0, len(x.Values))
	case d.oddSample != 0:
		return mismatch(d.oddSample, d.oddValues)
	}
	return nil
}

func (d *decoder) checkStrings() error {
	x := &d.x
	if d.highestString >= uint64(len(x.Strings)) {
		return fmt.Errorf("string index %d is out of range: the string table has %d entries", int64(d.highestString), len(x.Strings))
	}
	if x.Strings[0].Length != 0 {
		d.warn("The first entry of the string table must be empty, and was read as empty.")
		x.Strings[0].Length = 0
	}
	return nil
}

// linkMappings leaves a location without a mapping where the id is unknown, as pprof does.
func (d *decoder) linkMappings() error {
	mappings, err := d.mappings.positions()
	if err != nil {
		return err
	}
	for i := range d.x.Locations {
		if l := &d.x.Locations[i]; l.Mapping != None {
			l.Mapping = mappings.find(l.Mapping)
		}
	}
	return nil
}

func (d *decoder) linkFunctions() error {
	if d.functions.inOrder() {
		return nil
	}
	switch zeros := d.functions.zeros(); {
	case zeros > 0 && zeros == len(d.functions.defined) && (zeros > 1 || d.x.Lines != nil && d.x.Lines[0].Function == 0):
		d.warn("Every function has the reserved id 0, so they were numbered in order.")
		for i := range d.functions.defined {
			d.functions.defined[i] = uint32(i)
		}
	case zeros > 0:
		d.warn("A function has the reserved id 0, which was read as any other id.")
	}
	functions, err := d.functions.positions()
	if err != nil {
		return err
	}
	for l := range d.x.Locations {
		lines := d.x.LinesOf(uint32(l))
		for i := range lines {
			key := lines[i].Function
			if key == None {
				continue
			}
			lines[i].Function = functions.find(key)
			if lines[i].Function != None {
				continue
			}
			if id := d.functions.id(key); id != 0 || len(lines) > 1 {
				return fmt.Errorf("location %d refers to function id %d, which is missing", d.locations.id(d.locations.defined[l]), id)
			}
			d.warn("A location names function id 0, and is shown as a bare address.")
			lines[i] = Line{Function: None}
		}
	}
	return nil
}

func (d *decoder) linkLocations() error {
	if d.locations.inOrder() {
		return nil
	}
	if d.locations.zeros() > 0 {
		d.warn("A location has the reserved id 0, which was read as any other id.")
	}
	locations, err := d.locations.positions()
	if err != nil {
		return err
	}
	for i, key := range d.x.Stacks {
		d.x.Stacks[i] = locations.find(key)
		if d.x.Stacks[i] == None {
			return fmt.Errorf("a sample refers to location id %d, which is missing", d.locations.id(key))
		}
	}
	return nil
}

// checkInlined holds the stacks to their limits with inlined frames counted,
// which multiply. It reads them only if they could be over.
func (d *decoder) checkInlined() error {
	x := &d.x
	if d.deepest*d.mostLines <= limits.Depth.Max && int64(len(x.Stacks))*d.mostLines <= limits.Frames.Max {
		return nil
	}
	var all int64
	for sample := range x.Samples() {
		var depth int64
		for _, location := range x.Stack(sample) {
			depth += int64(len(x.LinesOf(location)))
		}
		all += depth
		if err := cmp.Or(limits.Depth.Check(depth), limits.Frames.Check(all)); err != nil {
			return err
		}
	}
	return nil
}

// sum finds the totals. No figure in any report can exceed them, so none can wrap.
func (d *decoder) sum() error {
	x := &d.x
	for t, values := range x.Values {
		var total uint64
		for _, v := range values {
			if v < 0 {
				v = -v
			}
			total += uint64(v)
			if total > math.MaxInt64 {
				return fmt.Errorf("the sum of sample type %q overflows int64", x.String(x.SampleTypes[t].Type))
			}
		}
		x.Totals = append(x.Totals, int64(total))
	}
	return nil
}
