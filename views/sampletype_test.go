package views

import (
	"testing"

	"github.com/google/pprof/profile"

	"proflens/app/documenttest"
	"proflens/fixtures"
)

func TestAnEmptyDefaultTypeGivesWayToOneInItsUnit(t *testing.T) {
	heap := fixtures.Stacks("main 1")
	heap.SampleType = []*profile.ValueType{{Type: "alloc_objects", Unit: "count"}, {Type: "alloc_space", Unit: "bytes"}, {Type: "inuse_space", Unit: "bytes"}}
	heap.Sample[0].Value = []int64{2, 64, 0}
	r := newRig(t, documenttest.Open(t, documenttest.Plan{New: [][]byte{fixtures.Bytes(heap)}}))
	r.wantTable([]string{"Function", "Flat"}, "main 64")
	if got := r.status.notes.Text; got != "The default sample type, inuse_space, has no values" {
		t.Errorf("the note is %q", got)
	}
	r.tabs.travel(-1)
	r.loop.Wait()
	if r.Query().SampleType != "" {
		t.Errorf("back from there, the sample type is %q", r.Query().SampleType)
	}
}
