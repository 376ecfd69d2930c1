package gotrace

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"golang.org/x/exp/trace"

	"proflens/engine/internal/load/builder"
)

// Goroutines of one pool take turns on a processor that is sampled once a period. Whatever the
// lengths of their runs, each function gets about its true time, and the total is exact.
func TestRunsOfAnyLengthGoToTheirFunctions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, longest := range [][2]time.Duration{{1e6, 1e6}, {2e6, 30e6}, {8e6, 15e6}} {
		f := newFollower(builder.New(slices.Clone(sampleTypes)...))
		g := &goroutine{hasRun: true}
		f.name(g, f.stacks.intern([]trace.StackFrame{{Func: "start"}}))
		want, nextSample := map[string]int64{}, trace.Time(samplePeriod)
		for f.now < trace.Time(30*time.Second) {
			which := min(random.IntN(10), 1) ^ 1
			name := []string{"short", "long"}[which]
			run := stretch{sampleType: running, from: f.now, to: f.now + 1 + trace.Time(random.Int64N(int64(longest[which])))}
			for ; nextSample < run.to; nextSample += trace.Time(samplePeriod) {
				g.samples = append(g.samples, cpuSample{nextSample, f.stacks.intern([]trace.StackFrame{{Func: "start"}, {Func: name}})})
			}
			f.endRun(g, run)
			f.now = run.to
			want[name] += int64(run.to - run.from)
		}
		f.placeRuns()
		data, err := f.b.Bytes(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		p, err := profile.ParseData(data)
		if err != nil {
			t.Fatal(err)
		}
		got := map[string]int64{}
		for _, s := range p.Sample {
			got[s.Location[0].Line[0].Function.Name] += s.Value[running]
		}
		if got["short"]+got["long"]+got["start"] != int64(f.now) || math.Abs(float64(got["long"]-want["long"])) > 0.02*float64(f.now) || got["start"] > 1 {
			t.Errorf("with runs of up to %v: got %v, want %v", longest, got, want)
		}
	}
}
