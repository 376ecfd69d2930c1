package importer

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"proflens/fixtures"
)

const perfText = `# captured on: a Monday
Pool 1 77/78 [003] 10.000000:    1000 cpu-clock:ppp: 
	ffffffff81000cb2 [unknown] ([kernel.kallsyms])
	    1234 Map::operator->() const+0x1c (/bin/my app (deleted))
	    1200 main+0x10 (/bin/my app (deleted))

kworker/0:1: 77/79 [000] 10.250000:    3000 cpu-clock:ppp: 
	    1200 main+0x10 (/bin/my app (deleted))
	       0 [unknown] ([unknown])
`

func TestPerfScript(t *testing.T) {
	p := load(t, perfText)
	p.wantTypes("samples/count cpu-clock/nanoseconds")
	p.wantWarnings()
	p.want("cpu-clock", stack, sums{"main;Map::operator->() const;[[kernel.kallsyms]]": 1000, "[unknown];main": 3000})
	p.want("samples", tag("thread"), sums{"Pool 1": 1, "kworker/0:1:": 1})
	p.want("samples", tag("tid"), sums{"78": 1, "79": 1})
	p.want("samples", tag("time"), sums{"0 nanoseconds": 1, "250000000 nanoseconds": 1})
	if got := p.Sample[0].Location[1].Mapping.File; got != "/bin/my app (deleted)" {
		t.Errorf("binary %q", got)
	}
	if p.DurationNanos != int64(250*time.Millisecond) || p.FramesRead != 5 {
		t.Errorf("duration %d, frames %d", p.DurationNanos, p.FramesRead)
	}
}

func TestPerfScriptLayouts(t *testing.T) {
	const chain = "\n\t 10 leaf (/a)\n\t 20 main (/a)\n"
	for name, c := range map[string]struct {
		text, types, thread, stack string
		value                      int64
	}{
		"no period":      {"app 7 1.5: cycles:" + chain, "samples/count cycles/count", "app", "main;leaf", 1},
		"no event":       {"app 7/8 1.5:" + chain, "samples/count", "app", "main;leaf", 1},
		"no time":        {"app 7 90 cycles:u:" + chain, "samples/count cycles/count", "app", "main;leaf", 90},
		"only ids":       {"app 7/8" + chain, "samples/count", "app", "main;leaf", 1},
		"ended thread":   {":-1 -1 [001] 1.5: 9 cycles:" + chain, "samples/count cycles/count", ":-1", "main;leaf", 9},
		"nanoseconds":    {"a 2: b 7 1.123456789: 9 cycles:" + chain, "samples/count cycles/count", "a 2: b", "main;leaf", 9},
		"tracepoint":     {"app 7 [0] 1.5: sched:sched_switch: prev_comm=app prev_pid=7" + chain, "samples/count sched:sched_switch/count", "app", "main;leaf", 1},
		"no call chains": {"     add 7 1.5: 9 cycles:  10 leaf+0x1 (/a)\n     add 7 1.6: 9 cycles:  10 leaf+0x1 (/a)\n", "samples/count cycles/count", "add", "leaf", 18},
		"inlined":        {"app 7 1.5: 9 cycles:\n\t 10 in+0x1 (inlined)\n\t 10 leaf+0x1 (/a)\n\t 20 main (/a)\n", "samples/count cycles/count", "app", "main;leaf+in", 9},
		"source lines":   {"app 7 1.5: 9 cycles:\n\t 10 in\n  a.h:3 (inlined)\n\t 10 leaf (/a)\n  a.c:9\n\t 20 main (/a)\n  a[20]\n", "samples/count cycles/count", "app", "main;leaf+in", 9},
		"java inlining":  {"java 7 1.5: 9 cycles:\n\t 10 A.f->B.g+0x1 (/tmp/perf-7.map)\n", "samples/count cycles/count", "java", "A.f+B.g", 9},
		"other records":  {"app 7 1.4: PERF_RECORD_COMM: app:7/7\napp 7 1.5: 9 cycles:" + chain, "samples/count cycles/count", "app", "main;leaf", 9},
	} {
		t.Run(name, func(t *testing.T) {
			p := load(t, c.text)
			p.wantTypes(c.types)
			p.wantWarningIfAny(map[string]string{"tracepoint": `columns such as "prev_comm=`, "other records": "records that are not samples were left out: 1 PERF_RECORD_COMM"}[name])
			p.want("", stack, sums{c.stack: c.value})
			p.want("", tag("thread"), sums{c.thread: c.value})
		})
	}
}

func TestPerfScriptHasATypeForEachEvent(t *testing.T) {
	p := load(t, "a 1 1.0: 5 cycles:u:\n\t1 f (/a)\na 1 1.1: 7 cycles:k:\n\t2 g (/a)\na 1 1.2: 2 instructions:P:\n\t1 f (/a)\n")
	p.wantTypes("samples/count cycles:u/count cycles:k/count instructions/count")
	p.want("", stack, sums{"f": 5})
	p.want("cycles:k", stack, sums{"g": 7})
	p.want("samples", stack, sums{"f": 2, "g": 1})
}

func TestPerfScriptKeepsTheFramesOfADamagedSampleOutOfTheLast(t *testing.T) {
	p := load(t, "a 1 1.0: 5 cycles:\n\t1 f (/a)\n\t?? what\n\t2 main (/a)\n\ngarbage\n\t1 f (/a)\n\na 1 1.1: 5 cycles:\n\t2 main (/a)\n")
	p.want("samples", stack, sums{"main;f": 1, "main": 1})
	p.wantWarnings("line 3 ", "line 6 ", "line 7 ")
}

func TestALongRecordingOfRecurringStacksStaysSmall(t *testing.T) {
	var text strings.Builder
	n, err := fixtures.WritePerfScript(&text, fixtures.Stacks("main;a 1 thread=A\nmain;b 1 thread=B"), 3<<20)
	if err != nil {
		t.Fatal(err)
	}
	p := load(t, text.String())
	p.want("samples", stack, sums{"main;a": int64(n+1) / 2, "main;b": int64(n) / 2})
	if len(p.Data) > 1000 || p.FramesStored != 3 {
		t.Errorf("%d samples became %d bytes, with %d frames stored", n, len(p.Data), p.FramesStored)
	}
	// Samples are 1 ms apart, so each second holds a thousand.
	seconds := p.sums("samples", func(s *profile.Sample) string { return fmt.Sprint(s.NumLabel["time"][0] / 1e9) })
	for second := range n / 1000 {
		if got := seconds[fmt.Sprint(second)]; got != 1000 {
			t.Fatalf("second %d has %d samples", second, got)
		}
	}
}

func TestTimeCountsFromTheEarliestSample(t *testing.T) {
	load(t, "a 1 2.0: cycles:\n\t1 late (/a)\na 1 1.5: cycles:\n\t1 early (/a)\n").
		want("samples", tag("time"), sums{"0 nanoseconds": 1, "500000000 nanoseconds": 1})
}

func TestPerfScriptTellsOfLostEvents(t *testing.T) {
	load(t, perfText+"\napp 7 11.0: PERF_RECORD_LOST lost 1200\n").wantWarnings("records that are not samples", "perf lost 1,200 events")
}

func TestPerfScriptHeaderIsNoSample(t *testing.T) {
	const header = "# ========\n# time of first sample : 10.000000\n# event : name = cycles:u, , size = 128\n#    0 [8G]: 0-63\n# node0 cpu list : 0-3\n#\n"
	for _, text := range []string{"a 1 1.0: 5 cycles:\n\t1 f (/a)\n\n#b 2 1.1: 5 cycles:\n\t1 f (/a)\n", "a 1 5 cycles:\n\t1 f (/a)\n\n#b 2 5 cycles:\n\t1 f (/a)\n"} {
		p := load(t, header+text)
		p.wantWarnings()
		p.want("cycles", tag("thread"), sums{"a": 5, "#b": 5})
	}
}
