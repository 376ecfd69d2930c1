package symtab

import (
	"encoding/binary"
	"errors"
	"unsafe"

	"proflens/engine/internal/symbols/region"
)

// Version changes whenever the encoding does, or the names that a binary gives.
const Version = 2

// ErrDamaged means that bytes are not an encoded table.
var ErrDamaged = errors.New("damaged symbol table")

type header struct{ version, detail, base, text, stext, codeSize, units uint64 }

// Encode returns the table as columns in this machine's byte order. Each has
// its length in front, and is padded to eight bytes.
func (t *Table) Encode() []byte {
	l := t.Layout
	out := put(nil, []header{{Version, uint64(t.Detail), l.Base, l.Text, l.Stext, l.CodeSize, uint64(len(t.units))}})
	out = putRegions(put(out, l.Segments), t.unitAt)
	for _, u := range append([]*Unit{t.symbols}, t.units...) {
		out = putRegions(putRegions(putRegions(out, u.owns), u.scopeAt), u.placeAt)
		out = put(put(put(out, u.scopes), u.places), u.text)
	}
	return out
}

func putRegions(out []byte, t region.Table) []byte { return put(put(out, t.Starts), t.Values) }

func put[T any](out []byte, column []T) []byte {
	size := len(column) * int(unsafe.Sizeof(*new(T)))
	out = binary.NativeEndian.AppendUint64(out, uint64(len(column)))
	out = append(out, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(column))), size)...)
	return append(out, make([]byte, -size&7)...)
}

// Decode returns a table that uses data in place. It checks every reference,
// so that no search can leave its column or loop.
func Decode(data []byte) (*Table, error) {
	d := &decoder{data: data, ok: uintptr(unsafe.Pointer(unsafe.SliceData(data)))%8 == 0}
	headers := take[header](d)
	if len(headers) != 1 || headers[0].version != Version {
		return nil, ErrDamaged
	}
	h := headers[0]
	t := &Table{Detail: Detail(h.detail), Layout: Layout{take[Segment](d), h.base, h.text, h.stext, h.codeSize}}
	t.unitAt = d.regions()
	t.symbols = d.unit()
	d.checkValues(t.symbols.scopeAt, len(t.symbols.text))
	for i := uint64(0); i < h.units && d.ok; i++ {
		u := d.unit()
		d.checkUnit(u)
		t.units = append(t.units, u)
	}
	d.checkValues(t.unitAt, len(t.units))
	if !d.ok || len(d.data) > 0 {
		return nil, ErrDamaged
	}
	return t, nil
}

type decoder struct {
	data []byte
	ok   bool
}

func (d *decoder) require(condition bool) { d.ok = d.ok && condition }

func take[T any](d *decoder) []T {
	d.require(len(d.data) >= 8)
	if !d.ok {
		return nil
	}
	count, rest, each := binary.NativeEndian.Uint64(d.data), d.data[8:], uint64(unsafe.Sizeof(*new(T)))
	d.require(count <= uint64(len(rest)&^7)/each)
	if !d.ok {
		return nil
	}
	d.data = rest[(count*each+7)&^7:]
	if count == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&rest[0])), count)
}

func (d *decoder) regions() region.Table {
	t := region.Table{Starts: take[uint64](d), Values: take[uint32](d)}
	d.require(len(t.Starts) == len(t.Values))
	return t
}

func (d *decoder) unit() *Unit {
	return &Unit{d.regions(), d.regions(), d.regions(), take[scope](d), take[place](d), take[byte](d)}
}

func (d *decoder) checkValues(t region.Table, count int) {
	for _, v := range t.Values {
		d.require(v == region.None || int64(v) < int64(count))
	}
}

func (d *decoder) checkUnit(u *Unit) {
	d.checkValues(u.scopeAt, len(u.scopes))
	d.checkValues(u.placeAt, len(u.places))
	text := uint32(len(u.text))
	for i, s := range u.scopes {
		d.require(s.name < text && s.call.file < text && (s.caller == region.None || s.caller < uint32(i)))
	}
	for _, p := range u.places {
		d.require(p.file < text)
	}
}
