package engine_test

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/internal/testinput"
	"proflens/model"
)

// A plantedCause is a way to run a program, and what makes its slow requests slow then. An empty name is any.
type plantedCause struct {
	cause, env     string
	name, waitsFor string
	status         model.Status
}

var plantedCauses = []struct {
	program, span string
	causes        []plantedCause
}{
	{"latency", "book", []plantedCause{
		{cause: "lock", name: "main.reserve", status: model.Sync, waitsFor: "main.reindex"},
		{cause: "pool", name: "main.loadEvent", status: model.Sync, waitsFor: "main.exportSales"},
		{cause: "network", name: "main.charge", status: model.Network},
		{cause: "sleep", name: "main.retry", status: model.Sleep},
		{cause: "child", name: "main.retry", status: model.Sleep},
		{cause: "none"},
	}},
	{"storefront", "show", []plantedCause{
		{cause: "gc", env: "GOGC=10", status: model.GC},
		{cause: "pause", env: "GOGC=20 GODEBUG=gcstoptheworld=1", status: model.GC},
		{cause: "cpu", status: model.Ready, waitsFor: "main.hashFor"},
		{cause: "rwlock", name: "main.lookUpPrice", status: model.Sync, waitsFor: "main.reloadPrices"},
		{cause: "compute", name: "main.hashFor", status: model.Running},
		{cause: "upstream", name: "main.askWarehouse", status: model.Network},
		{cause: "none"},
	}},
	{"pipeline", "upload", []plantedCause{
		{cause: "worker", name: "main.scan", status: model.Sync, waitsFor: "main.updateSignatures"},
		{cause: "replica", name: "main.backOff", status: model.Sleep},
		{cause: "connection", name: "main.(*pool).acquire", status: model.Sync, waitsFor: "main.vacuum"},
		{cause: "none"},
	}},
}

func buildTraced(t *testing.T, program string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), program+".exe")
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", path, ".")
	build.Dir, build.Env = filepath.Join("testdata", program), append(os.Environ(), "CGO_ENABLED=0")
	if program == "latency" {
		build.Dir = testinput.Path(t, program)
	}
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return path
}

// record returns a new trace, and the count, median and p99 that the program measured itself.
func (c plantedCause) record(t *testing.T, program string) (path string, own [3]float64) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "requests.trace")
	run := exec.CommandContext(t.Context(), program, c.cause, path)
	run.Env = append(os.Environ(), strings.Fields(c.env)...)
	if _, err := fmt.Sscan(string(must(run.Output())), &own[0], &own[1], &own[2]); err != nil {
		t.Fatal(err)
	}
	return path, own
}

func (c plantedCause) check(g model.SpanGroup, own [3]float64) error {
	near := func(got time.Duration, want float64) bool { return math.Abs(float64(got)/want-1) < 0.05 }
	if float64(g.Count) != own[0] || !near(g.P50, own[1]) || !near(g.P99, own[2]) {
		return fmt.Errorf("%d spans with a median of %v and a p99 of %v, but the program says %v", g.Count, g.P50, g.P99, own)
	}
	var first model.Cause
	if len(g.Causes) > 0 {
		first = g.Causes[0]
	}
	if first.Status != c.status || first.WaitsFor != c.waitsFor || first.Name != cmp.Or(c.name, first.Name) {
		return fmt.Errorf("got %+v", g.Explanation)
	}
	return nil
}

func spansNamed(t *testing.T, p *engine.Profile, name string) model.SpanGroup {
	t.Helper()
	return must(engine.Analyze(p).Spans(t.Context(), model.Query{Spans: model.SpanPick{Name: name}})).Names[0]
}

// With $RUNS, each cause is recorded so often, and must be found in 19 of 20. Otherwise
// one of five tries must find it, since the other tests take the CPU from the program.
func TestRecordedCausesOfSlowRequests(t *testing.T) {
	runs, _ := strconv.Atoi(os.Getenv("RUNS"))
	for _, p := range plantedCauses {
		t.Run(p.program, func(t *testing.T) {
			program := buildTraced(t, p.program)
			for _, c := range p.causes {
				found, needed := 0, max((19*runs+19)/20, 1)
				for run := 0; run < cmp.Or(runs, 5) && (runs > 0 || found == 0); run++ {
					path, own := c.record(t, program)
					if err := c.check(spansNamed(t, must(engine.Open(t.Context(), path, engine.Options{})), p.span), own); err != nil {
						t.Logf("%s: %v", c.cause, err)
					} else {
						found++
					}
				}
				if t.Logf("%s: right in %d runs", c.cause, found); found < needed {
					t.Errorf("%s: want at least %d", c.cause, needed)
				}
			}
		})
	}
}

func TestRecordedSpansSurviveTheCacheAndAMerge(t *testing.T) {
	path, _ := plantedCause{cause: "connection", env: "PAD=1"}.record(t, buildTraced(t, "pipeline"))
	options := engine.Options{CacheDir: t.TempDir()}
	fresh := must(engine.Open(t.Context(), path, options))
	want := spansNamed(t, fresh, "upload")
	if err := fresh.Bake(t.Context()); err != nil {
		t.Fatal(err)
	}
	cached := must(engine.Open(t.Context(), path, options))
	if got := spansNamed(t, cached, "upload"); !cached.Info().FromCache || !reflect.DeepEqual(got, want) {
		t.Errorf("from the cache (%v): got %+v, want %+v", cached.Info().FromCache, got.Explanation, want.Explanation)
	}

	merged := must(engine.Merge(t.Context(), []*engine.Profile{fresh, cached}, engine.MergeOptions{}))
	if got := spansNamed(t, merged, "upload"); got.Count != 2*want.Count || got.P50 != want.P50 || got.Outcome != want.Outcome {
		t.Errorf("merged with itself: got %d spans and %+v, want %+v", got.Count, got.Explanation, want.Explanation)
	}
	// The goroutines of the two files have the same names, and must stay apart.
	one := model.Query{SampleType: model.WallType, Spans: model.SpanPick{Number: want.Slowest[0].Number}}
	alone, inMerge := must(engine.Analyze(fresh).Header(t.Context(), one)), must(engine.Analyze(merged).Header(t.Context(), one))
	if alone.Total != inMerge.Total || alone.Total < int64(want.Max) {
		t.Errorf("the slowest request took %v, and has %d ns alone and %d in the merge", want.Max, alone.Total, inMerge.Total)
	}
}

func workers(duration time.Duration) *profile.Profile {
	p := fixtures.Stacks(`
		main.worker;wait 900 status=idle
		main.worker;main.job;lock 70 status=sync
		main.worker;main.job 30 status=running`)
	p.SampleType[len(p.SampleType)-1].Type, p.DefaultSampleType, p.DurationNanos = model.WallType, "", int64(duration)
	return p
}

func TestFilesWithIdleTimeAreNoRangesOfOneRecording(t *testing.T) {
	if s := must(compared(t, workers(time.Second), workers(2*time.Second)).Scaling(t.Context(), model.Query{})); s.Scaled {
		t.Errorf("equal work is scaled by %v, because %s", s.Factor, s.Reason)
	}
}

func TestIdleTimeIsSetApartUnlessItIsAskedFor(t *testing.T) {
	a := analyzed(t, workers(time.Second))
	for name, c := range map[string]struct {
		q                 model.Query
		total, kept, idle int64
	}{
		"by default":        {model.Query{}, 100, 100, 900},
		"with idle time":    {model.Query{Idle: true}, 1000, 1000, 0},
		"only idle time":    {filtered(model.TagFocus, "status=idle"), 1000, 900, 0},
		"with other status": {filtered(model.TagFocus, "status=sync"), 100, 70, 900},
	} {
		if h := must(a.Top(t.Context(), c.q)).Header; h.Total != c.total || h.Kept != c.kept || h.Idle != c.idle {
			t.Errorf("%s: got %+v", name, h.Totals)
		}
	}
	if rows := must(a.Tags(t.Context(), model.Query{})).Tags[0].Rows; len(rows) != 3 || rows[0].Total != 900 {
		t.Errorf("the tag has %v", rows)
	}
	want := []model.StatusCost{{Status: model.Sync, Total: 70}, {Status: model.Running, Total: 30}}
	if got := must(a.Summary(t.Context(), model.Query{})).Statuses; !reflect.DeepEqual(got, want) {
		t.Errorf("the summary has %v", got)
	}
}
