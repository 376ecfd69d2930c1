package importer

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine/internal/store/events"
	"proflens/internal/testinput"
)

// sampledThread writes a CPU profile whose samples are given as "time stack, …", in microseconds.
func sampledThread(samples string) string {
	nodes, ids := []string{`{"id":1,"callFrame":{"functionName":"(root)"}}`}, map[string]int{"": 1}
	var list, deltas []string
	before := 0
	for sample := range strings.SplitSeq(samples, ", ") {
		var at int
		_, _ = fmt.Sscan(sample, &at)
		_, frames, _ := strings.Cut(sample, " ")
		path := ""
		for name := range strings.SplitSeq(frames, ";") {
			parent, url := ids[path], "a.js"
			if path += ";" + name; ids[path] == 0 {
				if ids[path] = len(ids) + 1; name[0] == '(' {
					url = ""
				}
				nodes = append(nodes, fmt.Sprintf(`{"id":%d,"parent":%d,"callFrame":{"functionName":%q,"url":%q}}`, ids[path], parent, name, url))
			}
		}
		list, deltas, before = append(list, fmt.Sprint(ids[path])), append(deltas, fmt.Sprint(at-before)), at
	}
	return fmt.Sprintf(`{"ph":"P","name":"Profile","id":1,"ts":0},{"ph":"P","name":"ProfileChunk","id":1,"args":{"data":{"cpuProfile":{"nodes":[%s],"samples":[%s]},"timeDeltas":[%s]}}}`,
		strings.Join(nodes, ","), strings.Join(list, ","), strings.Join(deltas, ","))
}

// spansAnd joins spans, as complete takes them, with other events.
func spansAnd(spans string, others ...string) string {
	return strings.TrimSuffix(complete(spans), "]") + "," + strings.Join(others, ",") + "]"
}

func TestJavaScriptAndSpansFormOneStack(t *testing.T) {
	const call = "RunTask;FunctionCall;"
	for name, c := range map[string]struct {
		spans, samples string
		want           sums
	}{
		"a forced layout lies under the function that its samples show": {
			"RunTask 0 100, FunctionCall 10 80, Layout 30 40", "0 (program), 15 handler;resize, 35 handler;measure, 55 handler;measure, 75 handler, 95 (program), 200 (idle)",
			sums{"RunTask": 20, call + "handler;resize": 20, call + "handler;measure;Layout": 40, call + "handler;measure": 5, call + "handler": 15},
		},
		"one without a sample lies under the function seen last": {
			"RunTask 0 100, FunctionCall 0 100, Layout 30 5", "0 handler;measure, 100 (idle)",
			sums{call + "handler;measure": 95, call + "handler;measure;Layout": 5},
		},
		"a script does not outlast its call": {
			"RunTask 0 20, FunctionCall 0 10, RunTask 30 20, Paint 35 10", "-5 (idle), 5 handler, 60 (program), 70 (idle)",
			sums{call + "handler": 10, "RunTask": 20, "RunTask;Paint": 10},
		},
		"a second call of the same function is not its callee": {
			"RunTask 0 40, FunctionCall 0 20, FunctionCall 20 20", "-5 (idle), 5 handler, 25 handler, 40 (idle)", sums{call + "handler": 40},
		},
		"an event that a script dispatches lies between it and the listener": {
			"RunTask 0 60, FunctionCall 0 60, EventDispatch 20 20, FunctionCall 22 18", "0 handler;click, 25 handler;click;listener, 45 handler, 60 (idle)",
			sums{call + "handler;click": 25, call + "handler;click;EventDispatch": 2, call + "handler;click;EventDispatch;FunctionCall;listener": 18, call + "handler": 15},
		},
		"a call has no script while the profiler is off": {
			"RunTask 0 500, FunctionCall 0 500", "100 handler, 110 handler", sums{call + "handler": 20, "RunTask;FunctionCall": 480},
		},
		"a collection lies under the function that allocated": {
			"MinorGC 20 20", "0 main;fill, 25 (garbage collector), 50 main, 60 (garbage collector), 70 (program), 80 (idle)",
			sums{"main;fill": 30, "main;fill;MinorGC": 20, "main": 10, "main;(garbage collector)": 10, "(program)": 10},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := load(t, spansAnd(c.spans, sampledThread(c.samples)))
			for frames := range c.want {
				c.want[frames] *= 1000
			}
			p.want("", stack, c.want)
			p.wantOneThingAtATime()
		})
	}
}

// Whatever the samples say, each span has exactly its own time in the joined stacks.
func TestJoinedStacksKeepTheTimesOfSpans(t *testing.T) {
	names := []string{"RunTask", "FunctionCall", "Layout", "MinorGC", "EventDispatch"}
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 4))
		var spans, samples []string
		now := 0
		var call func(depth int)
		call = func(depth int) {
			start := now
			for calls := random.IntN(4 - depth); calls > 0; calls-- {
				now += 2 + random.IntN(20)
				call(depth + 1)
			}
			now += 2 + random.IntN(20)
			spans = append(spans, fmt.Sprint(names[random.IntN(len(names))], " ", start, " ", now-start))
		}
		for range 5 {
			call(0)
			now += random.IntN(30)
		}
		stacks := []string{"a", "a;b", "a;b;c", "d;b", "(idle)", "(program)", "(garbage collector)"}
		for at := random.IntN(30); at < now; at += 1 + random.IntN(30) {
			samples = append(samples, fmt.Sprint(at, " ", stacks[random.IntN(len(stacks))]))
		}
		p := load(t, spansAnd(strings.Join(spans, ","), sampledThread(strings.Join(append(samples, fmt.Sprint(now+30, " (idle)")), ", "))))
		onlySpans := func(s *profile.Sample) string {
			return strings.Join(slices.DeleteFunc(strings.Split(stack(s), ";"), func(name string) bool { return !slices.Contains(names, name) }), ";")
		}
		joined := p.sums("busy_time", onlySpans)
		if delete(joined, ""); !maps.Equal(joined, p.sums("span_time", stack)) {
			t.Fatalf("seed %d: got %v, want %v", seed, joined, p.sums("span_time", stack))
		}
		p.wantOneThingAtATime()
	}
}

// spanTimes returns, by name, the durations of the spans that ended, and the time of their tracks' events within them.
func (p imported) spanTimes() (durations, explained sums) {
	durations, explained = sums{}, sums{}
	table := p.Events
	for _, s := range table.Marks.Spans {
		if s.Track == events.NoTrack {
			continue
		}
		name := table.Marks.Text(s.Name)
		durations[name] += s.Duration
		explained[name] += 0
		for event, end := table.Near(s.Start, s.Start+s.Duration); event < end; event++ {
			if table.Track(event) == s.Track {
				explained[name] += table.Part(event, table.Duration(event), s.Start, s.Start+s.Duration)
			}
		}
	}
	return durations, explained
}

func TestEverySpanHasATrackThatExplainsIt(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 5))
		var written []string
		want := sums{}
		for i := range 2 + random.IntN(40) {
			name, start, duration := fmt.Sprint("s", i), 10*random.IntN(300), 10*random.IntN(1<<random.IntN(9))+10*max(1-i, 0)
			event := fmt.Sprintf(`{"name":%q,"tid":%d,"id":%d,"ph":"%%s","ts":%%d,"dur":%d}`, name, random.IntN(2), random.IntN(2), duration)
			if want[name] = int64(duration) * 1000; random.IntN(2) == 0 {
				written = append(written, fmt.Sprintf(event, "X", start))
			} else {
				written = append(written, fmt.Sprintf(event, "b", start), fmt.Sprintf(event, "e", start+duration))
			}
		}
		p := load(t, "["+strings.Join(written, ",")+`,{"name":"unended","ph":"B","tid":9,"ts":5}]`)
		p.wantOneThingAtATime()
		if durations, explained := p.spanTimes(); !maps.Equal(durations, want) || !maps.Equal(explained, want) || len(p.Events.Marks.Spans) != len(want)+1 {
			t.Fatalf("seed %d: spans of %v, with events of %v, want %v", seed, durations, explained, want)
		}
	}
}

func TestAMeasureWithinATaskHasItsThreadsStacksAndMessages(t *testing.T) {
	const measure = `{"ph":"b","name":%q,"cat":"blink.user_timing","id":%[1]q,"ts":%d},{"ph":"e","name":%[1]q,"cat":"blink.user_timing","id":%[1]q,"ts":%[3]d}`
	p := load(t, spansAnd("RunTask 0 1000, RunTask 5000 1000", sampledThread("0 handler, 1000 (idle)"), fmt.Sprintf(measure, "job", 10, 900), fmt.Sprintf(measure, "fetch", 10, 5500),
		`{"ph":"I","name":"TimeStamp","ts":20,"args":{"data":{"message":"cache miss"}}},{"ph":"I","name":"parsed","cat":"blink.user_timing","ts":950}`,
		`{"ph":"I","name":"between tasks","cat":"blink.user_timing","ts":3000}`))
	p.wantWarnings("events that a profile cannot show were left out: 1 instants")
	marks := &p.Events.Marks
	var logs []string
	for _, l := range marks.Logs {
		logs = append(logs, marks.Text(marks.Spans[l.Span].Name)+": "+marks.Text(l.Message))
	}
	if got := strings.Join(logs, ", "); got != "RunTask: cache miss, job: cache miss, RunTask: parsed" {
		t.Errorf("logs: %s", got)
	}
	for _, s := range marks.Spans {
		if name := marks.Text(s.Name); (s.Track == marks.Spans[0].Track) == (name == "fetch") {
			t.Errorf("%s is on track %d, and the thread on %d", name, s.Track, marks.Spans[0].Track)
		}
	}
}

func (p imported) pauses() (all []string) {
	for _, pause := range p.Events.Marks.Pauses {
		all = append(all, fmt.Sprint(p.Events.Marks.Text(pause.Name), " ", pause.Start/1000, " ", pause.Duration/1000))
	}
	return all
}

func TestV8Collections(t *testing.T) {
	samples := sampledThread("0 main, 10 (garbage collector), 20 (garbage collector), 30 main, 40 (garbage collector), 50 (idle)")
	const nodes = `{"nodes":[{"id":1,"callFrame":{"functionName":"main"}},{"id":2,"callFrame":{"functionName":"(garbage collector)"}}],`
	bySamples := []string{"(garbage collector) 10 20", "(garbage collector) 40 10"}
	for _, text := range []string{spansAnd("RunTask 0 50", samples), nodes + `"startTime":0,"endTime":50,"samples":[1,2,2,1,2],"timeDeltas":[0,10,10,10,10]}`} {
		if got := load(t, text).pauses(); !slices.Equal(got, bySamples) {
			t.Errorf("got %q, want %q", got, bySamples)
		}
	}
	p := load(t, spansAnd("RunTask 0 50", samples,
		`{"ph":"X","name":"MinorGC","ts":8,"dur":15,"args":{"usedHeapSizeBefore":900,"usedHeapSizeAfter":200}}`,
		`{"ph":"b","name":"time::job","id":0,"ts":1},{"ph":"e","name":"time::job","id":0,"ts":900}`,
		`{"ph":"X","name":"work","tid":2,"ts":0,"dur":50},{"ph":"I","name":"UpdateCounters","tid":2,"ts":30,"args":{"data":{"jsHeapSizeUsed":50}}}`))
	p.wantWarnings()
	marks := &p.Events.Marks
	if got := fmt.Sprint(p.pauses(), marks.Heap); got != "[MinorGC 8 15] [{8000 900} {23000 200} {30000 250}]" {
		t.Fatalf("got %s", got)
	}
	for _, s := range marks.Spans {
		if name := marks.Text(s.Name); marks.Pauses[0].Concerns(s.Track) == (name == "work") {
			t.Errorf("the pause concerns the tracks from %d to %d, and %s is on %d", marks.Pauses[0].First, marks.Pauses[0].Last, name, s.Track)
		}
	}
}

func TestJoinedStacksOfRealRecordings(t *testing.T) {
	for _, path := range testinput.Glob(t, "corpus/chrome/devtools-*") {
		p := load(t, readFile(t, path))
		p.wantOneThingAtATime()
		durations, explained := p.spanTimes()
		if p.DefaultSampleType == "busy_time" {
			wantNear(t, path+": the time of calls", explained["FunctionCall"]+explained["EvaluateScript"], durations["FunctionCall"]+durations["EvaluateScript"], 0.001)
		} else if len(durations) > 0 {
			t.Errorf("%s has spans, and the default %s", path, p.DefaultSampleType)
		}
	}
}
