package importer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
)

// With objects as large as the period, 1 - 1/e of them are sampled.
const jemallocText = `heap_v2/1000
  t*: 4: 4000 [0: 0]
  t0: 3: 3000 [0: 0] main
  t1: 1: 1000 [0: 0]
@ 0x7011 0x1011 0x1021
  t*: 4: 4000 [0: 0]
  t0: 3: 3000 [0: 0]
  t1: 1: 1000 [0: 0]

MAPPED_LIBRARIES:
1000-2000 r-xp 00000000 08:01 11 /opt/server
7000-8000 r-xp 00000000 08:01 12 /usr/lib/libjemalloc.so.2
`

const symbolsText = "--- symbol\nbinary=/opt/server\n0x1010 fill--Cursor::operator--\n0x0000000000001020 main\n---\n--- heap\n"

func TestJemalloc(t *testing.T) {
	p := load(t, jemallocText)
	p.wantWarnings()
	p.wantTypes("inuse_objects/count inuse_space/bytes")
	p.want("", tag("thread"), sums{"main": 4746, "t1": 1582})
	p.want("inuse_objects", func(s *profile.Sample) string {
		return fmt.Sprintf("%s %#x", stack(s), s.Location[0].Address)
	}, sums{"[server];[server] 0x1010": 6})

	load(t, symbolsText+jemallocText).want("", stack, sums{"main;fill+Cursor::operator--": 6328})
	load(t, strings.ReplaceAll(jemallocText, "000 [0: 0]", "000 [1: 1000000]")).want("alloc_space", stack, sums{"[server];[server]": 1e6})
	load(t, jemallocText[:strings.Index(jemallocText, "MAPPED")]).wantWarnings("the profile lacks the list of mapped libraries")

	damaged := load(t, strings.Replace(jemallocText, "\nMAPPED", "? 0x1011\n  t*: 9: 9000 [0: 0]\nMAPPED", 1))
	damaged.wantWarnings("line 9 ", "line 10 ")
	damaged.want("", stack, sums{"[server];[server]": 6328})
}

func TestACutOffHeapProfileOpensWithAWarning(t *testing.T) {
	load(t, "heap profile: 5: 50 [5: 50] @ heapprofile\n 2: 20 [2: 20] @ 0x11\n").wantWarnings("the header promises a count of 5, but the samples add up to 2")
}

func TestMutexFractionOfEveryGo(t *testing.T) {
	const text = "--- mutex:\ncycles/second=2000000000\nsampling period=%d\n4000 %d @ 0x11\n"
	for _, c := range []struct {
		fraction, count, delay int64
		warning                string
	}{{100, 300, 2000, ""}, {100, 3, 200_000, "the values were multiplied"}, {0, 300, 2000, ""}} {
		p := load(t, fmt.Sprintf(text, c.fraction, c.count))
		p.wantWarningIfAny(c.warning)
		if p.total("contentions") != 300 || p.total("delay") != c.delay {
			t.Errorf("%+v gives %d contentions and %d ns", c, p.total("contentions"), p.total("delay"))
		}
	}
}
