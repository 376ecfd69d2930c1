package merge

import (
	"encoding/binary"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/store/index"
	"proflens/engine/internal/store/spool"
)

// A Member is all of a profile that a Collection's rows do not say.
type Member struct {
	// number counts the members before it.
	number   int
	header   builder.Header
	mappings []uint32 // positions among the collection's
	events   *events.Table

	samples int
	// packed has each sample's row as the step from the one before, and then a
	// column for each sample type, in multiples of its first entry. Most take a byte.
	packed spool.Piece
}

func newMember(x *index.Index, rows []uint32, costs *spool.Spool) *Member {
	m := &Member{header: HeaderOf(x), samples: len(rows), events: x.Events}
	if x.Events != nil && x.Keeper != nil {
		m.events = x.Events.Clone()
	}
	packed := make([]byte, 0, 2*len(rows)*(1+len(x.Values)))
	var previous int64
	for _, row := range rows {
		packed = binary.AppendVarint(packed, int64(row)-previous)
		previous = int64(row)
	}
	for _, column := range x.Values {
		unit := commonDivisor(column)
		packed = binary.AppendVarint(packed, unit)
		for _, value := range column {
			packed = binary.AppendVarint(packed, value/unit)
		}
	}
	m.packed = costs.Put(packed)
	return m
}

func commonDivisor(values []int64) int64 {
	var divisor int64
	for i := 0; i < len(values) && divisor != 1; i++ {
		for rest := max(values[i], -values[i]); rest != 0; {
			divisor, rest = rest, divisor%rest
		}
	}
	return max(divisor, 1)
}

// Memory returns the size of the costs and times.
func (m *Member) Memory() int64 {
	if m.events == nil {
		return m.packed.Size()
	}
	return m.packed.Size() + m.events.Memory()
}

// Unpack returns the member as an index, given that of its collection from after it was added.
func (m *Member) Unpack(shared *index.Index) (*index.Index, error) {
	rows, values, err := m.columns()
	if err != nil {
		return nil, err
	}
	x := shared.WithRows(rows, values)
	x.Events = m.events
	setHeader(x, m.header)
	return x, nil
}

func (m *Member) columns() (rows []uint32, values [][]int64, err error) {
	packed, err := m.packed.Bytes()
	if err != nil {
		return nil, nil, err
	}
	next := func() int64 {
		value, size := binary.Varint(packed)
		packed = packed[size:]
		return value
	}
	rows = make([]uint32, m.samples)
	var row int64
	for sample := range rows {
		row += next()
		rows[sample] = uint32(row)
	}
	for range m.header.SampleTypes {
		unit, column := next(), make([]int64, m.samples)
		for sample := range column {
			column[sample] = next() * unit
		}
		values = append(values, column)
	}
	return rows, values, nil
}
