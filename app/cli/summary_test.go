package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/fixtures"
)

func TestSummaryAndTree(t *testing.T) {
	heap := fixtures.Stacks("main.main;main.load;bytes.growSlice 3\nmain.main;main.index 1")
	heap.SampleType = []*profile.ValueType{{Type: "alloc_objects", Unit: "count"}, {Type: "alloc_space", Unit: "bytes"}, {Type: "inuse_space", Unit: "bytes"}}
	heap.DefaultSampleType, heap.DurationNanos = "alloc_space", 2e9
	for _, s := range heap.Sample {
		s.Value = []int64{7 * s.Value[0], s.Value[0] << 26, s.Value[0] << 24}
	}
	inFolder(t, map[string]*profile.Profile{"p": fixtures.Stacks(work), "heap": heap, "chain": fixtures.Stacks("a;b;c;d 5\na;b;c;e 4")})
	for args, want := range map[string]string{
		"summary heap":                   "128 MB/s allocated for 2.00 s.",
		"summary heap --format markdown": "The profile also holds 64.0 MB of memory in use",
		"summary heap --focus index":     "which is 25.0% of the profile",
		"summary heap --format json":     `"hot_spots":[{"name":"main.load","total":201326592,"flat":0,`,
		"summary heap --format csv":      "owner,standard library,201326592\n",
		"summary heap --mine bytes":      "100%  Program",
		"top heap":                       "objects",
		"top heap --format json":         `"package":"bytes","module":"std","owner":"standard library"`,
		"tree chain":                     "c (3 frames from a)\n",
		"tree chain --format json":       `"roots":[{"name":"a","flat":0,"cum":9,"children":[{"name":"b",`,
		"tree p --format csv":            "1,main,1,16\n2,work,5,15\n3,leaf,10,10\n",
		"tree p --inverted --format csv": "1,leaf,",
	} {
		wantOutput(t, args, want)
	}
}

func TestSummaryTurnsFromAnEmptyDefaultType(t *testing.T) {
	p := fixtures.Stacks("main.main 3")
	p.SampleType, p.DefaultSampleType = []*profile.ValueType{{Type: "cpu", Unit: "seconds"}, {Type: "lock_time", Unit: "seconds"}}, ""
	p.Sample[0].Value = []int64{3, 0}
	inFolder(t, map[string]*profile.Profile{"p": p})
	for args, want := range map[string]string{
		"summary p --format json":                          `{"sample_type":"cpu","unit":"seconds","total":3,`,
		"summary p --format json --sample_index lock_time": `"total":0,`,
		"top p --format json":                              `"sample_type":"lock_time"`,
	} {
		wantOutput(t, args, want)
	}
}

func TestSummaryAndTreeFitOnAScreen(t *testing.T) {
	var stacks strings.Builder
	for i := range 500 {
		fmt.Fprintf(&stacks, "main;f%d;g%d;h%d %d\n", i%7, i%61, i, i+1)
	}
	inFolder(t, map[string]*profile.Profile{"p": fixtures.Stacks(stacks.String())})
	for _, args := range []string{"summary p", "tree p", "tree p --inverted", "tree p --base p", "tree p --format markdown", "summary p --format markdown"} {
		if got := cli(t, strings.Fields(args)...); got.status != 0 || strings.Count(got.out, "\n") >= 40 || strings.Count(got.out, "\n") < 15 {
			t.Errorf("%s gives %+v", args, got)
		}
	}
}
