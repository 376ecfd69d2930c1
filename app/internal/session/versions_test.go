package session

import (
	"testing"

	"proflens/app/internal/document"
)

func TestARevisionStaysWithItsRecording(t *testing.T) {
	r := newRig(t)
	want := func(base, next string) {
		t.Helper()
		if got := r.doc.Places.Versions; got.BaseRev != base || got.Rev != next {
			t.Errorf("the revisions are %+v, want %q and %q", got, base, next)
		}
	}
	a, b := r.profile("a.pb", "f 1"), r.profile("b.pb", "f 2")
	r.loads.open(document.Plan{Base: document.Inputs(a), New: document.Inputs(b)})
	r.settle()
	r.pick("Revision that ran…")
	r.answer("v1", " v2 ")
	want("v1", "v2")
	r.pick("Swap the sides")
	want("v2", "v1")
	r.loads.open(document.Plan{New: document.Inputs(r.profile("c.pb", "f 3"))})
	r.settle()
	want("", "")
}
