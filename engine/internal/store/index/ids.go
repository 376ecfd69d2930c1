package index

import "fmt"

// References come before or after what they refer to, so they are first kept as
// 32-bit keys. Ids 1 to 2³¹ have the key id-1, which in most profiles is already
// the position. The others are numbered from 2³¹ as they appear.
const firstOdd = 1 << 31

// ids resolves the references to one kind of record.
type ids struct {
	kind    string
	defined []uint32 // the key of each record
	highest uint32   // the highest key referred to, plus one
	odd     map[uint64]uint32
	oddIDs  []uint64
}

func (t *ids) key(id uint64) uint32 {
	if id-1 < firstOdd {
		return uint32(id - 1)
	}
	return t.oddKey(id)
}

// refer is key for a reference, which inOrder then checks.
func (t *ids) refer(id uint64) uint32 {
	key := t.key(id)
	t.highest = max(t.highest, key+1)
	return key
}

func (t *ids) oddKey(id uint64) uint32 {
	key, ok := t.odd[id]
	if !ok {
		if t.odd == nil {
			t.odd = map[uint64]uint32{}
		}
		key = firstOdd + uint32(len(t.oddIDs))
		t.odd[id], t.oddIDs = key, append(t.oddIDs, id)
	}
	return key
}

func (t *ids) id(key uint32) uint64 {
	if key < firstOdd {
		return uint64(key) + 1
	}
	return t.oddIDs[key-firstOdd]
}

// zeros counts the records that have the reserved id 0.
func (t *ids) zeros() (n int) {
	if zero, ok := t.odd[0]; ok {
		for _, key := range t.defined {
			if key == zero {
				n++
			}
		}
	}
	return n
}

// inOrder reports whether every key referred to is already a position.
func (t *ids) inOrder() bool {
	for position, key := range t.defined {
		if key != uint32(position) {
			return false
		}
	}
	return int(t.highest) <= len(t.defined)
}

// positions finds records by key: through arrays where keys are dense, else a map.
type positions struct {
	dense, odd []uint32 // positions plus one
	sparse     map[uint32]uint32
}

func (t *ids) positions() (*positions, error) {
	p := &positions{dense: make([]uint32, 4*len(t.defined)), odd: make([]uint32, len(t.oddIDs)), sparse: map[uint32]uint32{}}
	for position, key := range t.defined {
		switch next := uint32(position) + 1; {
		case p.find(key) != None:
			return nil, fmt.Errorf("duplicate %s id %d", t.kind, t.id(key))
		case int(key) < len(p.dense):
			p.dense[key] = next
		case key >= firstOdd:
			p.odd[key-firstOdd] = next
		default:
			p.sparse[key] = next
		}
	}
	return p, nil
}

// find returns the position of the record with a key, or None.
func (p *positions) find(key uint32) uint32 {
	switch {
	case int(key) < len(p.dense):
		return p.dense[key] - 1
	case key >= firstOdd:
		return p.odd[key-firstOdd] - 1
	}
	return p.sparse[key] - 1
}
