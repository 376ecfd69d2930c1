package describe

import (
	"testing"

	"proflens/model"
)

func TestASummarySaysWhatTheFiltersKeep(t *testing.T) {
	h := single
	h.Samples = 1
	wantText(t, Summary(h), "cpu: 200 ms in 1 sample record")
	h.Kept, h.Samples = 50, 1200
	wantText(t, Summary(h), "cpu: 25.0% of 200 ms in 1,200 sample records")
	h = cpu
	h.Kept = 40
	wantText(t, Summary(h), "cpu: base 100 ms, new 10.0% of 400 ms")
}

func TestTheNounForFramesFollowsTheGranularity(t *testing.T) {
	wantText(t, Nouns(model.Query{}, 0), "functions")
	wantText(t, Nouns(model.Query{Granularity: model.Files}, 1), "file")
	wantText(t, Nouns(model.Query{Granularity: model.Addresses}, 2), "addresses")
}

func TestASideOfSeveralRunsIsNamedAfterTheFirst(t *testing.T) {
	wantText(t, Runs([]model.Info{{Name: "1.pb"}, {Name: "2.pb"}, {Name: "3.pb"}}), "1.pb and 2 more")
}
