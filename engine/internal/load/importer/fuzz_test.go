package importer

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
)

// fuzz checks that an input is refused, or converted to something that pprof reads.
func fuzz(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		result, err := convert(t.Context(), bytes.NewReader(input))
		if err != nil {
			return
		}
		if _, err := profile.ParseData(result.Data); err != nil {
			t.Errorf("pprof cannot read the %s: %v", result.Format, err)
		}
	})
}

func FuzzPerfScript(f *testing.F) {
	fuzz(f, perfText, "app 7 9 cycles:\n\t 10 in\n  a.h:3 (inlined)\n\t 10 a->b (/p.map)\n  a[20]\n", "  a 7 1.5: 9 cycles:  10 f+0x1 (/a)\n")
}

func FuzzFolded(f *testing.F) {
	fuzz(f, foldedText, twoColumnText, "a.py:f:1;f (b (1)/a.py:2);g (x:3) 1\n", "# austin: 3\n# mode: cpu\na;b [1]\na 1.5\n")
}

func FuzzV8(f *testing.F) {
	fuzz(f, v8Text, strings.Replace(v8Text, `"hitCount":3`, `"positionTicks":[{"line":11,"ticks":2},{"line":12,"ticks":1}]`, 1))
}

func FuzzSpeedscope(f *testing.F) { fuzz(f, speedscopeText) }

func FuzzGoroutines(f *testing.F) { fuzz(f, debug2Text) }

func FuzzLegacy(f *testing.F) {
	fuzz(f, debug1Text, gperftoolsProfile, "--- symbol\n0x10 f--g\n---\n--- profile\n"+words(0, 3, 0, 1, 0, 4, 1, 0x10),
		"heap profile: 1: 8 [2: 16] @ heap/2\n1: 8 [2: 16] @ 0x11\n#\t0x10\tf+0x1\ta.go:1\nMAPPED_LIBRARIES:\n0-ff r-xp 0 0:0 1 /a\n",
		"--- mutex:\ncycles/second=10\n5 1 @ 0x11\n",
		"--- heapz 1 ---\nformat = java\nresolution = bytes\n8 1 @ 0x1\n 0x1 f (A.java:1)\n",
		"--- threadz 1 ---\n--- Thread 7f (name: a/1) stack: ---\n  PC: 0x11: f\n--- Memory map: ---\n")
}

func FuzzJFR(f *testing.F) { fuzz(f, readFile(f, "testdata/checkpoints.jfr.gz")) }

func FuzzV8Heap(f *testing.F) { fuzz(f, v8HeapText) }

func FuzzJemalloc(f *testing.F) { fuzz(f, jemallocText, symbolsText+jemallocText) }
