package index

import "proflens/engine/internal/load/limits"

// Until finish, the Mapping of a Location and the Function of a Line hold keys.

func (d *decoder) location(record *fields) error {
	x := &d.x
	var id uint64
	l := Location{Mapping: None}
	first := len(x.Lines)
	f := record.message()
	for f.next() {
		switch f.number {
		case 1:
			id = f.uint()
		case 2:
			l.Mapping = d.mappings.key(f.uint())
		case 3:
			l.Address = f.uint()
		case 4:
			x.Lines = append(roomFor(d, fieldLocation, x.Lines, 1), d.line(&f))
		case 5:
			l.Folded = uint32(min(f.uint(), 1))
		}
	}
	record.end(&f)
	if len(x.Lines) == first {
		x.Lines = append(roomFor(d, fieldLocation, x.Lines, 1), Line{Function: None})
	}
	d.mostLines = max(d.mostLines, int64(len(x.Lines)-first))
	x.Locations = append(roomFor(d, fieldLocation, x.Locations, 1), l)
	x.LineStarts = append(roomFor(d, fieldLocation, x.LineStarts, 1), uint32(len(x.Lines)))
	d.locations.defined = append(roomFor(d, fieldLocation, d.locations.defined, 1), d.locations.key(id))
	return limits.Entries.Check(int64(len(x.Lines)))
}

func (d *decoder) line(location *fields) Line {
	var v [3]uint64
	location.integers(v[:])
	return Line{Function: d.functions.refer(v[0]), Line: int64(v[1]), Column: int32(v[2])}
}

func (d *decoder) function(record *fields) error {
	var v [5]uint64
	record.integers(v[:])
	fn := Function{Name: d.string(v[1]), SystemName: d.string(v[2]), File: d.string(v[3]), StartLine: int32(v[4])}
	d.x.Functions = append(roomFor(d, fieldFunction, d.x.Functions, 1), fn)
	d.functions.defined = append(roomFor(d, fieldFunction, d.functions.defined, 1), d.functions.key(v[0]))
	return limits.Entries.Check(int64(len(d.x.Functions)))
}

func (d *decoder) mapping(record *fields) {
	var id uint64
	var m Mapping
	f := record.message()
	for f.next() {
		switch f.number {
		case 1:
			id = f.uint()
		case 2:
			m.Start = f.uint()
		case 3:
			m.Limit = f.uint()
		case 4:
			m.Offset = f.uint()
		case 5:
			m.File = d.string(f.uint())
		case 6:
			m.BuildID = d.string(f.uint())
		case 7, 8, 9, 10:
			bit := HasFunctions << (f.number - 7)
			m.Has = m.Has&^bit | bit*Has(min(f.uint(), 1))
		}
	}
	record.end(&f)
	if id == 0 {
		d.warn("A mapping has the reserved id 0, and was left out.")
		return
	}
	d.x.Mappings = append(d.x.Mappings, m)
	d.mappings.defined = append(d.mappings.defined, d.mappings.key(id))
}

func (d *decoder) valueType(record *fields) ValueType {
	var v [2]uint64
	record.integers(v[:])
	return ValueType{Type: d.string(v[0]), Unit: d.string(v[1])}
}
