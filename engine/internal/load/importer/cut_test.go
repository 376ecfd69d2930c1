package importer

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"proflens/internal/testinput"
)

func saysCut(p imported) bool {
	return slices.ContainsFunc(p.Warnings, func(w string) bool { return strings.Contains(w, "cut off") })
}

func TestCutFilesSaySo(t *testing.T) {
	for _, name := range []string{"cut.perf.txt.gz", "cut.heapz"} {
		if p := load(t, readFile(t, testinput.Path(t, "open-faults/producers/"+name))); !saysCut(p) {
			t.Errorf("%s gives %q", name, p.Warnings)
		}
	}
}

func TestPerfScriptCutAnywhereInventsNoStack(t *testing.T) {
	for want, sample := range map[string]string{
		"main;parse;leaf": "app 7 1.5: 9 cycles:\n\t    10 leaf+0x1 (/bin/a)\n\t    20 parse+0x2 (/bin/a)\n\t    30 main+0x3 (/bin/a)\n\n",
		"leaf":            "     app 7 1.5: 9 cycles:    10 leaf+0x1 (/bin/a)\n",
	} {
		for size := range len(sample) + 1 {
			p := load(t, sample+sample+sample[:size])
			whole, begun := size >= len(strings.TrimSpace(sample))+strings.Index(sample, "app"), strings.TrimSpace(sample[:size]) != ""
			count := int64(2)
			if whole {
				count++
			}
			if got := p.sums("samples", stack); len(got) != 1 || got[want] != count || saysCut(p) != (begun && !whole) {
				t.Errorf("ending in %q gives %v, with %q", sample[:size], got, p.Warnings)
			}
		}
	}
}

func TestAJavaProfileCutAnywhereSaysSo(t *testing.T) {
	const start = "--- heapz 1 ---\nformat = java\nresolution = bytes\n  8 1 @ 0x00000001 0x00000002\n"
	const rest = "  16 1 @ 0x00000003 0x00000002\n\n 0x00000001 f (A.java:1)\n 0x00000002 main (A.java:2)\n 0x00000003 g (A.java:3)"
	for size := range len(rest) + 1 {
		if name := len(rest) - len(" (A.java:3)"); size == name || size == name+1 {
			continue // a name may stand alone
		}
		if p := load(t, start+rest[:size]); saysCut(p) != (size < len(rest)) {
			t.Errorf("ending in %q gives %q", rest[:size], p.Warnings)
		}
	}
}

func TestPerfScriptJoinsTheKindsOfCore(t *testing.T) {
	for want, events := range map[string][2]string{
		"cycles":              {"cpu_atom/cycles/P", "cpu_core/cycles/P"},
		"instructions":        {"cpu_atom/instructions:Pu/", "cpu_core/instructions:Pu/"},
		"cpu_cycles":          {"armv8_cortex_a53/cpu_cycles/", "armv8_cortex_a72/cpu_cycles/"},
		"mem-loads/ldlat=30/": {"cpu_atom/mem-loads,ldlat=30/P", "cpu_core/mem-loads,ldlat=30/P"},
	} {
		p := load(t, fmt.Sprintf("a 1 1.0: 5 %s:\n\t1 f (/a)\n\na 1 1.1: 7 %s:\n\t2 g (/a)\n\n", events[0], events[1]))
		p.wantTypes("samples/count " + want + "/count")
		core := func(i int) string { return events[i][:strings.Index(events[i], "/")] }
		p.want("", tag("core"), sums{core(0): 5, core(1): 7})
	}
	p := load(t, "a 1 1.0: 5 cpu_atom/r3c/:\n\t1 f (/a)\n\na 1 1.1: 7 cpu_core/r3c/:\n\t2 g (/a)\n\n")
	p.wantTypes("samples/count cpu_atom/r3c//count cpu_core/r3c//count")
}

func TestPerfScriptsWaitsCoverTheirTime(t *testing.T) {
	p := load(t, "a 1 5.0: 2000000000 offcpu-time:\n\t1 f (/a)\n\na 1 18446744069.414584: 7 offcpu-time:\n\t2 g (/a)\n\n")
	p.want("offcpu-time", stack, sums{"f": 2e9, "g": 7})
	p.wantWarnings("perf recorded no time for 1 ")
	if p.DurationNanos != 2e9 {
		t.Errorf("it lasts %d ns", p.DurationNanos)
	}
}
