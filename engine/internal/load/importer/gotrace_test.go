package importer

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"runtime/trace"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/pprof/profile"
)

func TestRecordedGoTrace(t *testing.T) {
	s := newStudio(t, "go")
	s.run("CGO_ENABLED=0 go build -o server traced/main.go")
	own := s.run("./server work.trace 500 10100")
	data := readFile(t, s.file("work.trace"))
	p := load(t, data)
	p.wantWarnings("the first 10,000 goroutines are threads of their own")

	t.Run("waits equal go tool trace", func(t *testing.T) {
		for _, kind := range []string{"sched", "sync", "syscall", "net"} {
			parsed, err := profile.ParseData([]byte(s.run("CGO_ENABLED=0 go tool trace -pprof=" + kind + " work.trace")))
			if err != nil {
				t.Fatal(err)
			}
			want := imported{Profile: parsed, t: t}
			wantNear(t, kind, p.total(kind), want.total("delay"), 0)
			p.want(kind, leaf, want.sums("delay", leaf))
		}
	})

	wall := len(p.SampleType) - 1
	for name, types := range map[string][2]int{"by kind of wait": {0, wall}, "in wall time": {wall, wall + 1}} {
		t.Run("a goroutine does one thing at a time, all its life, "+name, func(t *testing.T) {
			ends, lived := sums{}, sums{}
			for _, sample := range p.Sample {
				thread, at, duration := tag("thread")(sample), sample.NumLabel["time"][0], sample.NumLabel["duration"][0]
				value := slices.Max(sample.Value[types[0]:types[1]])
				if duration == 0 || value == 0 {
					continue
				}
				if end, seen := ends[thread]; at < end || seen && at > end && strings.HasPrefix(thread, "goroutine") || value != duration {
					t.Fatalf("%s has %v from %d for %d, after a stretch up to %d", thread, sample.Value, at, duration, end)
				}
				ends[thread] = at + duration
				lived[thread] += duration
			}
			if length := s.figure(own, "length"); lived["goroutine 1"] < length*99/100 || lived["goroutine 1"] != p.DurationNanos {
				t.Errorf("main lived %d ns by its own clock, and %d in a trace of %d", length, lived["goroutine 1"], p.DurationNanos)
			}
			if len(ends) > 10_100 {
				t.Errorf("%d threads", len(ends))
			}
		})
	}

	t.Run("statuses", func(t *testing.T) {
		got := p.sums("wall", func(s *profile.Sample) string { return tag("threadpool")(s) + " " + tag("status")(s) })
		for _, want := range []string{"main.worker idle", "main.contend sync", "main.handle running", "main.contend sleep", "main.client network", "main.checkout running"} {
			if got[want] == 0 {
				t.Errorf("no time is %q in %v", want, got)
			}
		}
		// A goroutine that waits once for its turn is no worker, and nor is one that waits for a lock.
		if got["main.handle idle"]+got["main.contend idle"] != 0 || got["main.contend sleep"] < 3*10*2e6 {
			t.Errorf("got %v", got)
		}
	})

	t.Run("pools, tasks and regions", func(t *testing.T) {
		workers := map[string]bool{}
		for _, sample := range p.Sample {
			if tag("threadpool")(sample) == "main.worker" {
				workers[tag("thread")(sample)] = true
			}
		}
		if len(workers) != 4 {
			t.Errorf("the workers are %v", workers)
		}
		where := func(s *profile.Sample) string {
			return strings.Join([]string{tag("threadpool")(s), tag("task")(s), tag("region")(s), tag("state")(s)}, " ")
		}
		waits := p.sums("other_wait", where)
		if waits["main.checkout checkout price,rest sleep"] < 49e6 || waits["main.checkout   sleep"] == 0 {
			t.Errorf("waits: %v", waits)
		}
		if p.sums("running", where)["main.checkout checkout price running"] == 0 {
			t.Errorf("running: %v", p.sums("running", where))
		}
	})

	t.Run("running goes to functions only by CPU samples", func(t *testing.T) {
		sampled := p.sums("samples", stack)
		for place := range p.sums("running", stack) {
			if strings.Contains(place, ";") && sampled[place] == 0 {
				t.Errorf("%s has running time, but no sample", place)
			}
		}
		running := p.sums("running", func(s *profile.Sample) string { return tag("region")(s) + " " + leaf(s) })
		if running["price main.spin"] == 0 {
			t.Errorf("running: %v", running)
		}
	})

	t.Run("cut", func(t *testing.T) {
		cut := load(t, data[:len(data)-100])
		if !strings.HasPrefix(cut.Warnings[len(cut.Warnings)-1], "the trace is cut off") || cut.total("net") == 0 || cut.DurationNanos >= p.DurationNanos {
			t.Errorf("%d ns of %d, with the warnings %q", cut.DurationNanos, p.DurationNanos, cut.Warnings)
		}
		wantError(t, io.MultiReader(strings.NewReader(data), iotest.ErrReader(io.ErrClosedPipe)), io.ErrClosedPipe.Error())
	})
}

func TestGoTraceWithoutSamplesNamesOnlyStartingFunctions(t *testing.T) {
	p := loadCorpus(t, "open-faults/producers/shop.trace.gz")
	p.want("running", stack, p.sums("running", tag("threadpool")))
	if regions := p.sums("running", tag("region")); len(regions) < 2 || p.DefaultSampleType != "wall" {
		t.Errorf("the regions are %v, and the default is %s", regions, p.DefaultSampleType)
	}
}

func TestGoTraceRegionsEndInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var data bytes.Buffer
	if err := trace.Start(&data); err != nil {
		t.Skip(err)
	}
	var names []string
	open, want := map[string]*trace.Region{}, map[string]bool{}
	for step := range 60 {
		if len(names) == 0 || len(names) < 6 && random.IntN(2) == 0 {
			name := fmt.Sprint("r", step)
			names, open[name] = append(names, name), trace.StartRegion(t.Context(), name)
		} else {
			i := random.IntN(len(names))
			open[names[i]].End()
			names = slices.Delete(names, i, i+1)
		}
		want[strings.Join(names, ",")] = true
	}
	trace.Stop()
	p := load(t, data.String())
	p.wantWarnings()
	got := map[string]bool{}
	for regions := range p.sums("running", tag("region")) {
		got[regions] = true
	}
	if want[""] = true; !maps.Equal(got, want) {
		t.Errorf("the open regions are %v, want %v", got, want)
	}

	recorded := loadCorpus(t, "open-faults/producers/go-region-order.trace")
	recorded.wantWarnings()
	wantNear(t, "duration", recorded.DurationNanos, 140e6, 0.05)
}

func TestGoTraceOfALaterGoIsNamed(t *testing.T) {
	wantError(t, strings.NewReader("go 1.99 trace\x00\x00\x00"), "go 1.99")
}

func TestGoTraceCutWithinItsFirstGeneration(t *testing.T) {
	data := briefTrace(t)
	whole, opened := load(t, data), 0
	for _, missing := range []int{1, 50, len(data) / 10, len(data) / 4, len(data) / 2} {
		result, err := convert(t.Context(), strings.NewReader(data[:len(data)-missing]))
		if err != nil {
			continue // all that is left may depend on a thread that is lost
		}
		opened++
		cut := load(t, data[:len(data)-missing])
		if !strings.Contains(strings.Join(result.Warnings, "\n"), "the trace is cut off") || cut.DurationNanos > whole.DurationNanos {
			t.Errorf("without %d bytes: %d ns of %d, with the warnings %q", missing, cut.DurationNanos, whole.DurationNanos, result.Warnings)
		}
		if missing <= 50 {
			cut.want("running", tag("thread"), whole.sums("running", tag("thread")))
			wantNear(t, "sync", cut.total("sync")+1, whole.total("sync")+1, 0)
		}
	}
	if opened < 3 {
		t.Errorf("%d of the cuts open", opened)
	}
}

// briefTrace records this process for a moment.
func briefTrace(t testing.TB) string {
	var seed bytes.Buffer
	if err := trace.Start(&seed); err != nil {
		t.Skip(err)
	}
	ctx, task := trace.NewTask(context.Background(), "task")
	done := make(chan struct{})
	go trace.WithRegion(ctx, "region", func() { close(done) })
	<-done
	task.End()
	trace.Stop()
	return seed.String()
}

func FuzzGoTrace(f *testing.F) {
	fuzz(f, briefTrace(f), "go 1.21 trace\x00\x00\x00\x41\x00\x01\x02\x64")
}

func TestAWaitThatBeganBeforeTheTraceEndsWhereOthersDo(t *testing.T) {
	waits := loadCorpus(t, "open-faults/producers/shop.trace.gz").sums("wall", func(s *profile.Sample) string { return tag("status")(s) + " " + leaf(s) })
	if waits["sync runtime.gopark"] != 0 || waits["sync runtime.chansend1"] < 700e9 {
		t.Errorf("got %v", waits)
	}
}
