package index

import "proflens/engine/internal/store/spool"

// setAside is what a lean index lacks.
type setAside struct {
	bytes   spool.Piece
	strings []Span
}

// Lean returns an index whose Bytes hold only the strings, since no report reads the
// rest. That waits in a temporary file. It returns x where there is little to gain.
func (x *Index) Lean() *Index {
	const leastGain = 8 << 20
	var size uint64
	for _, span := range x.Strings {
		size += span.Length
	}
	if x.Keeper != nil || uint64(len(x.Bytes))-size < leastGain {
		return x
	}
	lean := *x
	lean.aside = &setAside{new(spool.Spool).Put(x.Bytes), x.Strings}
	lean.Bytes, lean.Strings = make([]byte, 0, size), make([]Span, len(x.Strings))
	for i, span := range x.Strings {
		lean.Strings[i] = Span{uint64(len(lean.Bytes)), span.Length}
		lean.Bytes = append(lean.Bytes, x.Borrow(StringID(i))...)
	}
	return &lean
}

// Whole undoes Lean.
func (x *Index) Whole() (*Index, error) {
	if !x.IsLean() {
		return x, nil
	}
	whole := *x
	var err error
	whole.Bytes, err = x.aside.bytes.Bytes()
	whole.Strings, whole.aside = x.aside.strings, nil
	return &whole, err
}

// IsLean reports whether Bytes are less than the pristine bytes.
func (x *Index) IsLean() bool { return x.aside != nil }

// Size returns the length of the pristine bytes.
func (x *Index) Size() int64 {
	if x.IsLean() {
		return x.aside.bytes.Size()
	}
	return int64(len(x.Bytes))
}
