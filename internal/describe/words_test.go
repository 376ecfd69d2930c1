package describe

import (
	"testing"

	"proflens/model"
)

func TestTotalsSayWhatTheFiltersKeep(t *testing.T) {
	h := single
	wantText(t, Totals(h), "CPU time: 200 ms")
	h.Kept = 50
	wantText(t, Totals(h), "CPU time after filters: 25.0% of 200 ms")
	h = cpu
	h.Kept = 40
	wantText(t, Totals(h), "CPU time after filters: base 100 ms, new 10.0% of 400 ms")
}

func TestAQuantityNamesWhatItCounts(t *testing.T) {
	wantText(t, Quantity(828, model.SampleType{Name: "goroutine", Unit: "count"}), "828 goroutines")
	wantText(t, Quantity(1, model.SampleType{Name: "events", Unit: "count"}), "1 event")
	wantText(t, Quantity(1, model.SampleType{Name: "branches", Unit: "count"}), "branches: 1")
	wantText(t, Quantity(20, model.SampleType{Name: "other_wait", Unit: "ms"}), "20.0 ms of time in other waits")
}

func TestTheNounForFramesFollowsTheGranularity(t *testing.T) {
	wantText(t, Nouns(model.Query{}, 0), "functions")
	wantText(t, Nouns(model.Query{Granularity: model.Files}, 1), "file")
	wantText(t, Nouns(model.Query{Granularity: model.Addresses}, 2), "addresses")
}

func TestASideOfSeveralRunsIsNamedAfterTheFirst(t *testing.T) {
	wantText(t, Runs([]model.Info{{Name: "1.pb"}, {Name: "2.pb"}, {Name: "3.pb"}}), "1.pb and 2 more")
}

func TestASavedDiffIsNotTakenForFiltered(t *testing.T) {
	h := model.Header{Type: model.SampleType{Name: "samples", Unit: "count"}, Totals: model.Totals{Total: 30, SavedNew: 70, Kept: 100}}
	for kept, want := range map[int64]string{100: "Samples: 30", 30: "Samples after filters: 30.0% of 100"} {
		if h.Kept = kept; Totals(h) != want {
			t.Errorf("got %q, want %q", Totals(h), want)
		}
	}
}
