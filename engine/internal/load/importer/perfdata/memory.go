package perfdata

import "math/rand/v2"

// A memory is the code that a process has mapped at one moment; nil is none. It
// is a tree (a treap) of the addresses at which the mapping changes. A change
// copies only the nodes on its way, so that every earlier state stays whole
// and a fork costs nothing.
type memory struct {
	from uint64
	// mapping holds the addresses up to the next node, and is nil for a gap.
	mapping      *mapping
	lower, upper *memory
	rank         uint32
}

// at returns the mapping that holds an address, or nil.
func (m *memory) at(addr uint64) (found *mapping) {
	for m != nil {
		if m.from <= addr {
			found, m = m.mapping, m.upper
		} else {
			m = m.lower
		}
	}
	return found
}

// with returns the memory in which a mapping covers whatever was from start up to end.
func (m *memory) with(start, end uint64, mapped *mapping) *memory {
	if start >= end {
		return m
	}
	first := &memory{from: start, mapping: mapped, rank: rand.Uint32()}
	after := &memory{from: end, mapping: m.at(end), rank: rand.Uint32()}
	return join(join(m.below(start), join(first, after)), m.above(end))
}

func (m *memory) below(addr uint64) *memory {
	if m == nil {
		return nil
	}
	if m.from >= addr {
		return m.lower.below(addr)
	}
	return m.withChildren(m.lower, m.upper.below(addr))
}

func (m *memory) above(addr uint64) *memory {
	if m == nil {
		return nil
	}
	if m.from <= addr {
		return m.upper.above(addr)
	}
	return m.withChildren(m.lower.above(addr), m.upper)
}

// join makes one tree of two, where all of the first lies below the second.
func join(low, high *memory) *memory {
	switch {
	case low == nil:
		return high
	case high == nil:
		return low
	case low.rank > high.rank:
		return low.withChildren(low.lower, join(low.upper, high))
	}
	return high.withChildren(join(low, high.lower), high.upper)
}

func (m *memory) withChildren(lower, upper *memory) *memory {
	if lower == m.lower && upper == m.upper {
		return m
	}
	return &memory{m.from, m.mapping, lower, upper, m.rank}
}
