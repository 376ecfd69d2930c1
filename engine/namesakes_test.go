package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

// parsing opens a speedscope file in which a function called parse has 100 samples in each of some files.
func parsing(t *testing.T, files ...string) *engine.Profile {
	t.Helper()
	var frames, samples, weights []string
	for i, file := range files {
		frames = append(frames, fmt.Sprintf(`{"name":"parse","file":%q}`, file))
		samples, weights = append(samples, fmt.Sprintf("[%d]", i)), append(weights, "100")
	}
	text := fmt.Sprintf(`{"shared":{"frames":[%s]},"profiles":[{"type":"sampled","samples":[%s],"weights":[%s]}]}`,
		strings.Join(frames, ","), strings.Join(samples, ","), strings.Join(weights, ","))
	return must(engine.Open(t.Context(), saved(t, []byte(text)), engine.Options{}))
}

func TestAFunctionIsOneRowWhicheverRunsSampledItsNamesake(t *testing.T) {
	var c engine.Collection
	var runs []*engine.Profile
	for _, files := range [][]string{{"/x/a.js"}, {"/x/a.js", "/b.js"}, {"/x/a.js", "/y/a.js"}, {"/x/a.js"}} {
		runs = append(runs, must(c.Add(t.Context(), parsing(t, files...))))
		must(engine.Analyze(runs[0]).Top(t.Context(), model.Query{})) // the collection closes, and opens again for the next
	}
	merged := must(engine.Merge(t.Context(), runs, engine.MergeOptions{}))
	wantFigures(t, must(engine.Analyze(merged).Top(t.Context(), model.Query{})),
		figure{"parse (x/a.js)", 400, 400}, figure{"parse (b.js)", 100, 100}, figure{"parse (y/a.js)", 100, 100})
}

func TestPprofFilesKeepOneRowForAName(t *testing.T) {
	p := fixtures.Stacks("a 1\nb 2\n")
	for _, f := range p.Function {
		f.Name, f.SystemName, f.Filename = "parse", "parse", f.Name+".js"
	}
	var data strings.Builder
	if err := p.Write(&data); err != nil {
		t.Fatal(err)
	}
	opened := must(engine.Open(t.Context(), saved(t, []byte(data.String())), engine.Options{}))
	merged := must(engine.Merge(t.Context(), []*engine.Profile{opened, opened}, engine.MergeOptions{}))
	wantFigures(t, must(engine.Analyze(merged).Top(t.Context(), model.Query{})), figure{"parse", 6, 6})
}
