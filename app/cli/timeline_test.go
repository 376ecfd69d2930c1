package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"runtime"
	"runtime/trace"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/fixtures"
)

func inTimedFolder(t *testing.T) {
	_, sample := fixtures.Sample()
	inFolder(t, map[string]*profile.Profile{
		"sample": sample,
		"plain":  fixtures.Stacks("main 1"),
		"timed": fixtures.Stacks(`
			main;a 1 thread=io-1 time=5000:milliseconds
			main;b 2 thread=io-2 time=6000:milliseconds
			main;a 4 thread=ui   time=6500:milliseconds
			main;c 8 thread=io-1 time=7999:milliseconds`),
	})
}

func TestTimeline(t *testing.T) {
	inTimedFolder(t)
	for args, want := range map[string]string{
		"--buckets 3 --time :3s --format json":  `"start":0,"step":1000000000,"lanes":[{"name":"io-%d","total":11,"totals":[1,2,8]},{"name":"ui","total":4,"totals":[0,4,0]}]}`,
		"--buckets 1 --time 1s:2s --format csv": "lane,from,to,total\nui,1000000000,2000000000,4\nio-%d,1000000000,2000000000,2\n",
		"--buckets 3 --time :3s --by thread":    "▁·█ io-1",
		"--buckets 3 --time :3s":                "The busiest step is --time 2s:3s.",
		"--buckets 3 --focus ^b$ --format json": `"lanes":[{"name":"io-%d","total":2,"totals":[0,2,0]}]`,
		"--time 9s:":                            "No sample that has a time passes the filters.",
	} {
		got := cli(t, strings.Fields("timeline timed "+args)...)
		if flat := func(s string) string { return strings.Join(strings.Fields(s), " ") }; !strings.Contains(flat(got.out), flat(want)) {
			t.Errorf("timeline %s gives %+v, want %s", args, got, want)
		}
	}
}

func TestTimelineReportsTheCollectionsOfAGoTrace(t *testing.T) {
	t.Chdir(t.TempDir())
	var recorded bytes.Buffer
	if err := trace.Start(&recorded); err != nil {
		t.Skip(err)
	}
	for range 3 {
		runtime.GC()
	}
	trace.Stop()
	if err := os.WriteFile("gc.trace", recorded.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	var out timelineJSON
	got := cli(t, "timeline", "gc.trace", "--by", "status", "--sample_index", "wall", "--format", "json")
	if err := json.Unmarshal([]byte(got.out), &out); err != nil {
		t.Fatalf("%v in %+v", err, got)
	}
	// Each collection stops the program twice.
	if p := out.GCPauses; out.Collections.Count < 3 || p.Count < 6 || p.Longest <= 0 || p.Total <= p.Longest || out.Heap == nil || out.Heap.Max <= 0 {
		t.Errorf("three collections give %s", got.out)
	}
	if !slices.ContainsFunc(out.Lanes, func(l laneJSON) bool { return l.Name == "running" }) {
		t.Errorf("the lanes are %+v", out.Lanes)
	}
	wantResult(t, cli(t, "timeline", "gc.trace"), exitDone, "Concurrent collections: ")
}

func TestInfoDescribesARange(t *testing.T) {
	inTimedFolder(t)
	wantResult(t, cli(t, "info", "timed", "--time", "1s:2s", "--format", "json"), exitDone, `"samples":2,`)
}

func TestRangesAreCompared(t *testing.T) {
	inTimedFolder(t)
	for args, want := range map[string][2]int64{
		"diff timed --time 1s:2s":                      {9, 6},
		"diff timed --time 1s:2s --base_time :1s":      {1, 6},
		"diff timed --base_time 1s:2s":                 {6, 9},
		"diff timed timed --time 1s:2s":                {6, 6},
		"diff timed timed --time 2s: --base_time rest": {14, 16},
	} {
		var d diffJSON
		got := cli(t, strings.Fields(args+" --format json")...)
		if err := json.Unmarshal([]byte(got.out), &d); err != nil || [2]int64{d.BaseTotal, d.NewTotal} != want {
			t.Errorf("%s gives %+v, want the totals %v", args, got, want)
		}
	}
}

func TestTheVerdictNamesTheSamplesSpike(t *testing.T) {
	inTimedFolder(t)
	var d diffJSON
	got := cli(t, "diff", "sample", "--time", "36s:39s", "--format", "json")
	if err := json.Unmarshal([]byte(got.out), &d); err != nil || len(d.Findings) == 0 {
		t.Fatalf("there is no finding in %+v", got)
	}
	if f := d.Findings[0]; f.Direction != "regressed" || !slices.Contains(append(f.Chain, f.Name), "photos/index.Rebuild") {
		t.Errorf("the first finding is %+v", f)
	}
}

func TestMistakesWithTime(t *testing.T) {
	inTimedFolder(t)
	for args, message := range map[string]string{
		"timeline plain":                           "does not record when",
		"top plain --time 1s:":                     "does not record when",
		"diff plain --time 1s:":                    "plain: ",
		"diff timed --time 9s:":                    "has no samples",
		"diff timed --time :9s":                    "has no samples",
		"diff timed --base_time rest":              "must name a range",
		"top timed --base timed --base_time 1s:2s": "does not go with --base",
		"timeline timed --by colour":               "not one of the tags",
		"timeline timed --buckets -1":              "at least one bucket",
	} {
		wantResult(t, cli(t, strings.Fields(args)...), exitBadUsage, "", message)
	}
}
