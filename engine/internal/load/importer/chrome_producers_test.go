package importer

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestSummariesOfATraceAreNoWork(t *testing.T) {
	for file, want := range map[string]int64{
		"open-faults/producers/clang-totals.json":         100e3,
		"open-faults/producers/pytorch-session-span.json": 800e3,
		"open-faults/producers/bazel-critical-path.json":  6e6,
		"more-formats/clang19-time-trace.json.gz":         569_486_000,
		"more-formats/pytorch-alexnet.json.gz":            43_492_548_000,
		"more-formats/bazel-tiny.json.gz":                 29_969_223_000,
	} {
		if got := loadCorpus(t, file).total(""); got != want {
			t.Errorf("%s: got %d, want %d", file, got, want)
		}
	}
}

// LLVM writes a span when it ends. Here b.h starts with a.h, and c.h lasts as long as b.h.
const clangText = `{"traceEvents":[
{"ph":"b","ts":10,"cat":"Source","id":0,"name":"Source","args":{"detail":"c.h"}},{"ph":"e","ts":30,"cat":"Source","id":0,"name":"Source"},
{"ph":"b","ts":10,"cat":"Source","id":0,"name":"Source","args":{"detail":"b.h"}},{"ph":"e","ts":30,"cat":"Source","id":0,"name":"Source"},
{"ph":"b","ts":10,"cat":"Source","id":0,"name":"Source","args":{"detail":"a.h"}},{"ph":"e","ts":70,"cat":"Source","id":0,"name":"Source"},
{"ph":"X","ts":70,"dur":20,"name":"ParseClass","args":{"detail":"Shop"}},
{"ph":"X","ts":0,"dur":100,"name":"Total cost"},
{"ph":"X","tid":2,"ts":0,"dur":20,"name":"Total ParseClass","args":{"count":1,"avg ms":0}}]}
`

func TestClangSpansAreToldApartByTheirDetail(t *testing.T) {
	p := load(t, clangText)
	p.wantWarnings()
	p.want("", stack, sums{"Total cost": 80e3, "Total cost;ParseClass: Shop": 20e3})
	p.want("async_time", stack, sums{"Source: a.h": 40e3, "Source: a.h;Source: b.h;Source: c.h": 20e3})
	load(t, `[{"ph":"X","dur":2,"name":"measure","args":{"detail":"{}"}}]`).want("", stack, sums{"measure": 2000})
}

// phases writes events that are given as "phase name pid time [duration], …", in microseconds.
func phases(list string) string {
	var events []string
	for event := range strings.SplitSeq(list, ",") {
		f := append(strings.Fields(event), "0")
		events = append(events, fmt.Sprintf(`{"ph":%q,"name":%q,"pid":%s,"ts":%s,"dur":%s,"id":1}`, f[0], f[1], f[2], f[3], f[4]))
	}
	return "[" + strings.Join(events, ",") + "]"
}

func TestSpansThatNeverEnd(t *testing.T) {
	for events, want := range map[string]sums{
		"X a 1 0 20, B b 1 5, B c 1 10, X later 1 90 10":                     {"a": 5000, "a;b": 5000, "a;b;c": 10e3, "later": 10e3},
		"B a 1 0, B b 1 5, E a 1 20, X later 1 90 10":                        {"a": 5000, "a;b": 15e3, "later": 10e3},
		"X task 1 0 5, B task 1 10, B b 1 15, X task 1 20 5, X task 1 90 10": {"task": 25e3, "task;b": 5000},
		// A recording that stopped within its spans.
		"B walk 1 0, X walk 1 10 5, X walk 1 90 10": {"walk": 85e3, "walk;walk": 15e3},
		"X init 1 0 11, B main 1 10, X f 1 90 10":   {"init": 10e3, "main": 80e3, "main;f": 10e3},
	} {
		load(t, phases(events)).want("", stack, want)
	}
	// The task that lost its end began at 1193012154, and the next at 1193019989.
	lost := loadCorpus(t, "open-faults/producers/chrome-unclosed-span.json.gz").sums("", leaf)
	if got := lost["PrefetchMatchResolver::UnblockInternal"]; got <= 0 || got > 2e6 || lost["RunTask"] > 1e9 {
		t.Errorf("UnblockInternal has %d ns, and RunTask %d", got, lost["RunTask"])
	}
}

func TestALostEndAddsNoTimeToTheSpanAroundIt(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 3))
		var events []string
		var want int64
		for task := range 5 {
			start, duration := 1000*task, 100+10*random.IntN(80)
			events, want = append(events, fmt.Sprint("X task 1 ", start, " ", duration)), want+int64(duration)*1000
			for range random.IntN(4) {
				events = append(events, fmt.Sprint("B f", random.IntN(3), " 1 ", start+10+10*random.IntN(8)))
			}
		}
		random.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
		if got := load(t, phases(strings.Join(events, ","))).total(""); got != want {
			t.Fatalf("seed %d: got %d, want %d, of %v", seed, got, want, events)
		}
	}
}

func TestAPlainAsyncIDHoldsAcrossProcesses(t *testing.T) {
	const crossing = "b request 1 0, e request 2 5, X later 1 90 10"
	for events, want := range map[string]sums{
		crossing: {"request": 5000},
		"b request 1 0, b handle 2 2, e handle 2 5, e request 1 10": {"request": 7000, "request;handle": 3000},
		// Each process counts its own ids.
		"b request 1 0, b request 2 2, e request 2 5, e request 1 10": {"request": 13e3},
	} {
		load(t, phases(events)).want("async_time", stack, want)
	}
	load(t, strings.ReplaceAll(phases(crossing), `"id":1`, `"id2":{"local":1}`)).want("async_time", stack, sums{"request": 100e3})
}

func TestDotNetStatesInATraceAreTags(t *testing.T) {
	p := load(t, phases("B Hash 1 0, B CPU_TIME 1 0, E CPU_TIME 1 3, E Hash 1 3, B Wait 1 3, X UNMANAGED_CODE_TIME 1 3 7, E Wait 1 10"))
	p.want("", stack, sums{"Hash": 3000, "Wait": 7000})
	p.want("", tag("state"), sums{"CPU_TIME": 3000, "UNMANAGED_CODE_TIME": 7000})
	loadCorpus(t, "open-faults/producers/dotnet-chromium.json").want("", leaf, sums{"App!App.Hash()": 3e6, "App!App.Wait()": 7e6})
}

const eventLinesText = `{"name":"a","ph":"X","ts":0,"dur":7}
{"name":"b","ph":"X","ts":8,"dur":7}
`

func TestTraceEventsAsJSONLines(t *testing.T) {
	for text, warning := range map[string]string{eventLinesText: "", "\ufeff\n" + eventLinesText: "", eventLinesText + `{"name":"c","p`: "the JSON is cut off in line 3"} {
		p := load(t, text)
		p.wantWarningIfAny(warning)
		p.want("", stack, sums{"a": 7000, "b": 7000})
	}
	wantError(t, strings.NewReader(strings.Replace(eventLinesText, "7", "NaN", 1)), "line 1: invalid character 'N'")
}

func TestStrayCommasAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"[," + spansText[1:]:                            "line 1: the JSON has a comma with no value before it",
		"[\n\n," + spansText[1:]:                        "line 3: the JSON has a comma with no value before it",
		strings.Replace(spansText, "3},", "3},,", 1):    "line 2: the JSON has a comma with no value before it",
		"{," + v8Text[1:]:                               "line 1: the JSON has a comma with no value before it",
		strings.ReplaceAll(eventLinesText, "\n", ",\n"): "line 1: a comma follows a whole JSON object",
	} {
		wantError(t, strings.NewReader(text), want)
	}
}
