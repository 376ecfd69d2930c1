package symtab

import "math"

// An Anchor places an address by its distance from the start of its function, as perf's text does.
// A profile keeps it as a negative column in the location's outermost line, where no true column can be.
type Anchor struct {
	Offset uint64
	// Returns is set for a return address, which stands for the call before it.
	Returns bool
}

// Column returns the anchor as a profile keeps it, or 0 for one that is too far.
func (a Anchor) Column() int32 {
	if a.Offset >= math.MaxInt32/2 {
		return 0
	}
	column := -1 - 2*int32(a.Offset)
	if a.Returns {
		column--
	}
	return column
}

// AnchorIn is the reverse of Column.
func AnchorIn(column int32) (a Anchor, ok bool) {
	return Anchor{Offset: uint64(^column / 2), Returns: ^column%2 == 1}, column < 0
}
