package perfdata_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"proflens/engine"
	"proflens/model"
)

func TestPerfScriptGetsTheLinesAndInstructionsOfItsRecording(t *testing.T) {
	l := newLab(t)
	l.build("-O0")
	recording := engine.Analyze(symbolize(t, open(t, l.record("-e cpu-clock -F 2000 -g ./work 100 alone"))))
	bare := open(t, write(t, l.path("perf.txt"), l.perf("script --no-inline")))
	text := symbolize(t, bare)
	if before, after := cumulative(t, bare, model.Query{}), cumulative(t, text, model.Query{}); !maps.Equal(before, after) {
		t.Errorf("the functions had %v, and now have %v", before, after)
	}

	q := model.Query{SampleType: "samples", NoInlines: true}
	instructions := func(a *engine.Analysis, function string) model.Disassembly {
		return must(a.Disassemble(t.Context(), q, function, model.DisassemblyOptions{}, engine.CodeOptions{}))
	}
	sameCost := func(a, b model.Instruction) bool { return a.Address == b.Address && a.Flat == b.Flat && a.Cum == b.Cum }
	for _, function := range []string{"spin", "descend", "work", "main"} {
		want, got := must(recording.Details(t.Context(), q, function)).Lines, must(engine.Analyze(text).Details(t.Context(), q, function)).Lines
		if len(want) == 0 || want[0].Line == 0 || !slices.Equal(got, want) {
			t.Errorf("%s has the lines %v, want %v", function, got, want)
		}
		theirs, ours := instructions(recording, function), instructions(engine.Analyze(text), function)
		if len(ours.Routines) != 1 || !slices.EqualFunc(ours.Routines[0].Instructions, theirs.Routines[0].Instructions, sameCost) {
			t.Errorf("%s has the instructions %+v, want %+v", function, ours, theirs)
		}
	}

	// The user vouches for another build, in which the functions lie elsewhere.
	l.build()
	other, outcome, err := bare.Symbolize(t.Context(), engine.SymbolOptions{Paths: []string{l.path("work")}})
	if err != nil {
		t.Fatal(err)
	}
	refused := slices.ContainsFunc(outcome.Binaries, func(b model.Binary) bool { return strings.Contains(b.Problem, "is another build") })
	if lines := must(engine.Analyze(other).Details(t.Context(), q, "spin")).Lines; !refused || lines[0].Line != 0 {
		t.Errorf("from another build, got %v and %+v", lines, outcome.Binaries)
	}
	if err := os.Remove(l.path("work")); err != nil {
		t.Fatal(err)
	}
	if lines := must(engine.Analyze(symbolize(t, bare)).Details(t.Context(), q, "spin")).Lines; len(lines) != 1 || lines[0].Cum == 0 {
		t.Errorf("without the binary, got %v", lines)
	}
}
