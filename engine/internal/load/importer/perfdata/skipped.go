package perfdata

import (
	"slices"
	"strings"

	"proflens/engine/internal/symbols/region"
	"proflens/model"
)

// withSkippedCaller adds the function that called into the C library to the stack of a wait. On x86-64 that library mostly
// keeps no frame pointer, so the chain skips the very function that waited, and its caller would take the blame.
// The caller's own instruction still says what it called.
func (set *frameSet) withSkippedCaller(locations []uint32) []uint32 {
	if set.header.arch != "x86_64" {
		return locations
	}
	var leaf *binary
	for i, location := range locations {
		at := set.addresses[location]
		switch {
		case set.frameAt(location).Kernel:
		case at.mapping == nil || at.mapping.kind != userFile:
			return locations
		case leaf == nil:
			leaf = at.mapping.binary
		case at.mapping.binary != leaf:
			callee, ok := set.unwinder.calledFrom(at)
			if !ok {
				return locations
			}
			added := set.sites.find(at.mapping, callee).location
			set.addresses[added] = siteKey{at.mapping, callee}
			return slices.Insert(slices.Clone(locations), i, added)
		}
	}
	return locations
}

// calledFrom takes the last byte of a call. It returns its target if that is stated, and is no stub for another binary's function.
func (u *unwinder) calledFrom(at siteKey) (callee uint64, ok bool) {
	const call, size = 0xe8, 5
	m := at.mapping
	if m.rules == nil && m.lack == nil {
		u.open(&amd64, m.binary)
	}
	if m.lack != nil {
		return 0, false
	}
	last, ok := m.file.Address(model.Mapping{Start: m.start, Limit: m.limit, Offset: m.offset}, at.addr)
	if !ok || last < size {
		return 0, false
	}
	code, err := m.file.Bytes(region.Range{Start: last + 1 - size, End: last + 1})
	if err != nil || len(code) != size || code[0] != call {
		return 0, false
	}
	distance := 1 + uint64(int32(order.Uint32(code[1:])))
	section := m.file.Code.SectionAt(last + distance)
	callee = at.addr + distance
	return callee, section.Present() && section.Code && !strings.Contains(section.Name, "plt") && m.start <= callee && callee < m.limit
}
