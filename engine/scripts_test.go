package engine_test

import (
	"slices"
	"testing"

	"proflens/engine"
	"proflens/model"
)

func TestHidingTheRuntimeLeavesAPythonProgramsOwnFunctions(t *testing.T) {
	for file, want := range map[string][]string{
		"py315.gecko.json.gz": {"<GC>", "<module> (app.py)", "__init__", "diffs", "dump", "trees", "waiter"},
		"pyspy-raw.txt.gz":    {"(no stack)", "<module> (<string>)", "<module> (app.py)", "<module> (certifi/__init__.py)", "<module> (core.py)", "diffs", "dump", "trees", "waiter"},
	} {
		var got []string
		for _, row := range must(engine.Analyze(openShared(t, "open-faults/producers/"+file)).Top(t.Context(), model.Query{HideRuntime: true})).Rows {
			got = append(got, row.Name)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}

func TestARangeWithinOneOfVerniersSamples(t *testing.T) {
	q := model.Query{Time: model.TimeRange{From: 100e6, To: 300e6}}
	wantFigures(t, must(engine.Analyze(openShared(t, "open-faults/producers/vernier-weights.json")).Top(t.Context(), q)),
		figure{"Kernel#sleep", 400, 400}, figure{"run", 0, 400})
}
