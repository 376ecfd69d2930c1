package importer

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine/internal/load/limits"
	"proflens/internal/testinput"
)

const spansText = `[
{"ph":"X","name":"parse","cat":"front","pid":1,"tid":"7","ts":1700000000000002.001,"dur":3},
{"ph":"B","name":"build","pid":1,"tid":7,"ts":1700000000000000},
{"ph":"E","pid":1,"tid":7,"ts":1700000000000010},
{"ph":"b","name":"fetch","cat":"net","id":"0x1","pid":1,"tid":8,"ts":1700000000000001},
{"ph":"e","name":"fetch","cat":"net","id":"0x1","pid":1,"tid":7,"ts":1700000000000021},
{"ph":"M","name":"thread_name","pid":1,"tid":7,"args":{"name":"compiler-1"}},
{"ph":"M","name":"process_name","pid":1,"args":{"name":"cc"}}
]
`

func TestTraceEventSpans(t *testing.T) {
	p := load(t, spansText)
	p.wantWarnings()
	p.wantTypes("span_time/nanoseconds async_time/nanoseconds")
	p.want("", func(s *profile.Sample) string {
		return fmt.Sprint(tag("process")(s), " ", tag("thread")(s), " ", s.NumLabel["time"][0], " ", stack(s), " ", tag("category")(s))
	}, sums{"cc compiler-1 0 build ": 2001, "cc compiler-1 2001 build;parse front": 3000, "cc compiler-1 5001 build ": 4999})
	p.want("async_time", tag("thread"), sums{"thread 8": 20_000})
}

func TestTraceEventsAsProgramsLeaveThem(t *testing.T) {
	events := strings.TrimSuffix(spansText, "\n]\n")
	for text, warning := range map[string]string{
		events: "", events + ",\n": "", events + ",\n]\n": "", events + ",{}]": "", "[{}," + spansText[1:]: "",
		`{"displayTimeUnit":"ms","traceEvents":` + events + ",]}":          "",
		`{"traceEvents":` + events:                                         "the JSON is cut off in line 8",
		events + `,{"ph":"X","na`:                                          "the JSON is cut off in line 8",
		events + `,{"ph":"C","name":"heap"},{"ph":"i"}]`:                   "events that a profile cannot show were left out: 1 counter values, 1 instants",
		events + `,{"ph":"E","pid":1,"tid":9,"ts":1}]`:                     "the trace has flaws: 1 ends of spans that never began",
		`{"systemTraceEvents":"# tracer","traceEvents":` + spansText + "}": `unknown fields were left out, 1 in all: "systemTraceEvents"`,
	} {
		p := load(t, text)
		p.wantWarningIfAny(warning)
		p.want("", stack, sums{"build": 7000, "build;parse": 3000})
	}
	wantError(t, strings.NewReader(events+",]\n"+spansText), "line 8: the JSON has a comma with no value after it")
	wantError(t, strings.NewReader(`[{"ph":"i","name":"a"}]`), "no CPU samples and no spans that last. It has: 1 instants")
	wantError(t, strings.NewReader("["+strings.Repeat(`{"ph":"B"},`, 10_001)+`{"ph":"X","ts":5,"dur":1}]`), limits.Error{Limit: limits.OpenSpans}.Error())
}

// complete writes spans that are given as "name start duration, …", in microseconds.
func complete(spans string) string {
	var events []string
	for span := range strings.SplitSeq(spans, ",") {
		f := strings.Fields(span)
		events = append(events, fmt.Sprintf(`{"ph":"X","name":%q,"ts":%s,"dur":%s}`, f[0], f[1], f[2]))
	}
	return "[" + strings.Join(events, ",") + "]"
}

func TestSpansThatDoNotNestAreNoStack(t *testing.T) {
	const outlast = "the trace has flaws: 1 spans outlast"
	for _, c := range []struct {
		spans, warning string
		want           sums
	}{
		{"a 0 10, b 5 10, c 13 2", outlast, sums{"a": 10_000, "b": 8000, "b;c": 2000}},
		{"p 0 100, a 10 20, b 20 20, c 35 20", outlast, sums{"p": 60_000, "p;a": 20_000, "b": 20_000, "p;c": 20_000}},
		{"a 0 50, b 10 50, c 20 50, d 30 10", "the trace has flaws: 4 spans lie where many overlap", sums{"a": 50_000, "b": 50_000, "c": 50_000, "d": 10_000}},
		// One microsecond is the producer's rounding.
		{"a 0 10, child 5 6", "", sums{"a": 5000, "a;child": 5000}},
		{"a 0 10, next 9 6", "", sums{"a": 9000, "next": 6000}},
	} {
		p := load(t, complete(c.spans))
		p.wantWarningIfAny(c.warning)
		p.want("", stack, c.want)
	}
}

func TestOverlappingSpansTakeOneFrameEach(t *testing.T) {
	const n, duration = 20_000, 15_000
	var whole, halves []string
	for i := range n {
		whole = append(whole, fmt.Sprint("r", i, " ", i, " ", duration))
		halves = append(halves, fmt.Sprintf(`{"ph":"B","name":"r%d","ts":%d},{"ph":"E","name":"r%[1]d","ts":%[3]d}`, i, i, i+duration))
	}
	for _, text := range []string{complete(strings.Join(whole, ",")), "[" + strings.Join(halves, ",") + "]"} {
		load(t, text).want("", func(s *profile.Sample) string { return fmt.Sprint(len(s.Location), s.Value) }, sums{"1 [15000000]": n * duration * 1000})
	}
}

func TestASpanKeepsItsDurationAndItsCallersHoldIt(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 2))
		var spans []string
		times, want := map[string][2]int{}, map[string]int64{}
		for i := range 1 + random.IntN(40) {
			name, start, duration := fmt.Sprint("s", i), 10*random.IntN(300), 10*(1+random.IntN(1<<random.IntN(9)))
			spans, times[name], want[name] = append(spans, fmt.Sprint(name, " ", start, " ", duration)), [2]int{start, start + duration}, int64(duration)*1000
		}
		cum := map[string]int64{}
		for _, s := range load(t, complete(strings.Join(spans, ","))).Sample {
			names := strings.Split(stack(s), ";")
			for i, name := range names {
				cum[name] += s.Value[0]
				if outer, inner := times[names[max(i-1, 0)]], times[name]; outer[0] > inner[0] || outer[1] < inner[1] {
					t.Fatalf("seed %d: %v is a stack of %v", seed, names, spans)
				}
			}
		}
		if !maps.Equal(cum, want) {
			t.Fatalf("seed %d: got %v, want %v", seed, cum, want)
		}
	}
}

func TestNestedSpansInAnyOrderGiveTheirStacks(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 1))
		var events []string
		want, now := sums{}, 0
		var call func(tid int, callers []string)
		call = func(tid int, callers []string) {
			name, start := fmt.Sprint("f", random.IntN(4)), now
			frames := append(callers[:len(callers):len(callers)], name)
			for calls := random.IntN(5 - len(callers)); calls >= 0; calls-- {
				own := 1 + random.IntN(9)
				now += own
				want[fmt.Sprint(tid, " ", strings.Join(frames, ";"))] += int64(own) * 1000
				if calls > 0 {
					call(tid, frames)
				}
			}
			event := fmt.Sprintf(`{"name":%q,"tid":%d,"ph":"%%s","ts":%%d,"dur":%d}`, name, tid, now-start)
			if random.IntN(2) == 0 {
				events = append(events, fmt.Sprintf(event, "X", start))
			} else {
				events = append(events, fmt.Sprintf(event, "B", start), fmt.Sprintf(event, "E", now))
			}
		}
		for tid := range 3 {
			now = random.IntN(20)
			call(tid, nil)
		}
		random.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
		p := load(t, "["+strings.Join(events, ",")+"]")
		p.wantWarnings()
		p.want("", func(s *profile.Sample) string { return tag("tid")(s) + " " + stack(s) }, want)
	}
}

const devToolsChunk = `{"ph":"P","name":"ProfileChunk","id":"0x1","pid":1,"tid":9,"ts":1500,"args":{"data":{"cpuProfile":{"nodes":[
 {"id":1,"callFrame":{"functionName":"(root)"}},{"id":2,"parent":1,"callFrame":{"functionName":"(idle)"}},
 {"id":3,"parent":1,"callFrame":{"functionName":"work","url":"a.js","lineNumber":4}}],"samples":[3,3]},"timeDeltas":[50,100],"lines":[7,8]}}},
`

const devToolsText = `{"metadata":{"source":"DevTools"},"traceEvents":[
{"ph":"P","name":"ProfileChunk","id":"0x1","pid":1,"tid":9,"ts":2000,"args":{"data":{"cpuProfile":{"samples":[2,3]},"timeDeltas":[200,300]}}},
{"ph":"P","name":"Profile","id":"0x1","pid":1,"tid":2,"ts":1001,"args":{"data":{"startTime":1000}}},
` + devToolsChunk + `{"ph":"X","name":"RunTask","pid":1,"tid":2,"ts":1000,"dur":400},
{"ph":"M","name":"thread_name","pid":1,"tid":2,"args":{"name":"CrRendererMain"}}]}
`

func TestDevToolsRecording(t *testing.T) {
	p := load(t, devToolsText)
	p.wantWarnings()
	p.wantTypes("samples/count cpu/nanoseconds wall_samples/count wall/nanoseconds span_time/nanoseconds busy_time/nanoseconds")
	p.want("cpu", func(s *profile.Sample) string {
		return fmt.Sprint(tag("thread")(s), " ", s.NumLabel["time"][0]/1000, " ", leafLine(s))
	},
		sums{"CrRendererMain 50 work:7": 100e3, "CrRendererMain 150 work:8": 200e3, "CrRendererMain 650 work:5": 200e3})
	p.want("wall", leaf, sums{"work": 500e3, "(idle)": 300e3})

	lost := load(t, strings.Replace(devToolsText, devToolsChunk, "", 1))
	lost.wantWarnings("the trace has flaws: 2 frames that its CPU profiles refer to are missing")
	lost.want("samples", leaf, sums{"(lost)": 2})

	second := `{"ph":"P","name":"Profile","id":"0x2","pid":1,"tid":2,"ts":1000},` + strings.Replace(devToolsChunk, "0x1", "0x2", 1)
	twice := load(t, strings.Replace(devToolsText, devToolsChunk, devToolsChunk+second, 1))
	twice.wantWarnings("the trace has flaws: 2 samples of a second profiler")
	twice.want("cpu", leaf, sums{"work": 500e3})
}

const hermesText = `{"traceEvents":[],"samples":[{"ts":"10","tid":"1","weight":"1","sf":2},{"ts":"30","tid":"1","sf":1},{"ts":"35","tid":"1","sf":2}],
"stackFrames":{"1":{"name":"[root]"},"2":{"name":"f","parent":1}}}`

func TestSamplesBesideTraceEvents(t *testing.T) {
	p := load(t, hermesText)
	p.want("", stack, sums{"[root];f": 20_000, "[root]": 5000})
	p.want("wall_samples", stack, sums{"[root];f": 2, "[root]": 1})
	wantError(t, strings.NewReader(strings.Replace(hermesText, `"parent":1`, `"parent":2`, 1)), "its own caller")
}

func TestEveryThreadOfARealRecordingHasItsSamples(t *testing.T) {
	for _, path := range testinput.Glob(t, "corpus/chrome/devtools-*") {
		text := readFile(t, path)
		var events []struct {
			Name     string
			ID       json.RawMessage
			Pid, Tid int
			Args     struct{ Data json.RawMessage }
		}
		if err := json.NewDecoder(strings.NewReader(text[listStart(text):])).Decode(&events); err != nil {
			t.Fatal(err)
		}
		threads, want := map[string]string{}, sums{}
		for _, e := range events {
			if e.Name == "Profile" {
				threads[fmt.Sprint(e.Pid, string(e.ID))] = fmt.Sprint(e.Tid)
			}
		}
		for _, e := range events {
			var data struct{ CPUProfile struct{ Samples []int } }
			if e.Name == "ProfileChunk" && json.Unmarshal(e.Args.Data, &data) == nil {
				want[threads[fmt.Sprint(e.Pid, string(e.ID))]] += int64(len(data.CPUProfile.Samples))
			}
		}
		if len(want) == 0 {
			t.Fatalf("%s has no samples", path)
		}
		load(t, text).want("wall_samples", tag("tid"), want)
	}
	loadCorpus(t, "corpus/chrome/events-partial.json").
		want("", stack, sums{"alpha": 2000, "alpha;beta": 3000, "alpha;beta;gamma": 5000, "alpha;beta;epsilon": 4000})
	loadCorpus(t, "corpus/chrome/events-multiprocess.json").want("", tag("process"), sums{"p0": 2000, "p1": 2000, "": 2000, "p3": 2000})
}

// listStart finds the events of a trace, bare or in an object.
func listStart(text string) int {
	key := max(strings.Index(text, `"traceEvents"`), 0)
	return key + strings.IndexByte(text[key:], '[')
}

func FuzzChrome(f *testing.F) {
	fuzz(f, spansAnd("RunTask 0 90, FunctionCall 5 80, MinorGC 20 9", sampledThread("0 (idle), 9 a;b, 25 (garbage collector), 40 a")),
		spansText, devToolsText, hermesText, clangText, eventLinesText, phases("X a 1 0 9, B a 1 10, B b 1 12, X a 1 20 5, b r 1 0, b r 2 1, e r 2 5"))
}

func TestManyOperationsInAnyOrderKeepTheirOwnSpans(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	var events []string
	want := sums{}
	for id := range 3000 {
		start, outer, inner := random.IntN(1000), 2+random.IntN(50), 2+random.IntN(50)
		// The category and the id would be equal for many operations if they were only joined.
		text := fmt.Sprint(10_000 + id/2)
		event := fmt.Sprintf(`{"ph":%%q,"name":%%q,"cat":%q,"id":%q,"tid":%d,"ts":%%d}`, text[:1+id%2], text[1+id%2:], id%3)
		events = append(events, fmt.Sprintf(event, "b", "request", start), fmt.Sprintf(event, "b", "query", start+outer),
			fmt.Sprintf(event, "e", "query", start+outer+inner), fmt.Sprintf(event, "e", "request", start+2*outer+inner))
		want[fmt.Sprint(id%3, " request")] += int64(2*outer) * 1000
		want[fmt.Sprint(id%3, " request;query")] += int64(inner) * 1000
	}
	random.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
	p := load(t, "["+strings.Join(events, ",")+"]")
	p.wantWarnings()
	p.want("", func(s *profile.Sample) string { return tag("tid")(s) + " " + stack(s) }, want)
}
