package session

import (
	"slices"
	"testing"
)

func TestACorrectionIsRememberedForItsProgram(t *testing.T) {
	r := newRig(t)
	r.dropFiles(r.profile("first", "main.main;sort.Slice 5"))
	r.pick("Which code is mine…")
	r.answer("sort", "")
	r.pick("Open…", r.file("other.folded", "other::main;std::rt::start;x::y 1\n"))
	if mine := r.query().Mine; len(mine) > 0 {
		t.Errorf("another program has %q", mine)
	}
	r.pick("Open…", r.profile("second", "main.main;sort.Slice 9"))
	if mine := r.query().Mine; !slices.Equal(mine, []string{"sort"}) {
		t.Errorf("a later recording has %q", mine)
	}
}
