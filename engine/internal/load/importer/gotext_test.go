package importer

import (
	"bytes"
	"context"
	"encoding/binary"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"

	"github.com/google/pprof/profile"
)

const debug1Text = `goroutine profile: total 3
2 @ 0x11 0x21 0x31
# labels: {"route":"/a \"b\"", "user":"é"}
#	0x10	time.Sleep+0xbe		/go/src/time.go:188
#	0x20	main.Map[go.shape.struct { a int }]+0x29	C:/my app/main.go:5

1 @ 0x41 0x31
#	0x40	main.main+0x1	C:/my app/main.go:9
`

func TestGoDebug1(t *testing.T) {
	p := load(t, debug1Text)
	p.wantWarnings()
	p.want("goroutine", stack, sums{"main.Map[go.shape.struct { a int }];time.Sleep": 2, "main.main": 1})
	p.want("goroutine", tag("route"), sums{`/a "b"`: 2, "": 1})
	if line := p.Sample[1].Location[0].Line[0]; line.Function.Filename != "C:/my app/main.go" || line.Line != 9 {
		t.Errorf("main is at %s:%d", line.Function.Filename, line.Line)
	}
}

func TestGoDebug1WithADamagedSample(t *testing.T) {
	p := load(t, strings.Replace(debug1Text, "1 @ 0x41", "1 ? 0x41", 1))
	p.want("goroutine", stack, sums{"main.Map[go.shape.struct { a int }];time.Sleep": 2})
	p.wantWarnings("line 7 ", "line 8 ", "the header promises a count of 3")
}

const debug2Text = `goroutine 1 [chan receive, 2 minutes, locked to thread]:
main.(*T).wait(0xc000, {0x1, 0x2})
	/app/main.go:12 +0x1d
main.inlined(...)
	/app/main.go:20
...7 frames elided...
main.main()
	/app/main.go:30 +0x2 fp=0xc0 sp=0xc1 pc=0x45

goroutine 9 gp=0xc000 m=nil [select labels:{"job": "a, b"}]:
main.loop()
	/app/main.go:40 +0x1d
created by main.main in goroutine 1
	/app/main.go:29 +0x35
`

func TestGoDebug2(t *testing.T) {
	const elided = "Go did not print the whole stack of some goroutines: 1 with frames elided"
	p := load(t, debug2Text)
	p.wantWarnings(elided)
	p.want("goroutine", stack, sums{"main.main;main.inlined;main.(*T).wait": 1, "main.loop": 1})
	p.want("", tag("state"), sums{"chan receive": 1, "select": 1})
	p.want("", tag("waiting"), sums{"120 seconds": 1, "": 1})
	p.want("", tag("created by"), sums{"main.main": 1, "": 1})
	p.want("", tag("job"), sums{"a, b": 1, "": 1})

	load(t, "{\"level\":\"info\"}\npanic: boom\n\n"+debug2Text+"exit status 2\n").wantWarnings("line 1 ", "line 2 ", "line 18 ", elided)
}

var kept [][]byte

//go:noinline
func allocate() { kept = append(kept, make([]byte, 64<<20)) }

//go:noinline
func parked(ready *sync.WaitGroup, release <-chan struct{}) {
	ready.Done()
	<-release
}

// The text that this Go version writes must give what its protobuf gives.
func TestGoTextOfThisProcess(t *testing.T) {
	allocate()
	runtime.GC()
	var ready sync.WaitGroup
	ready.Add(3)
	for range 3 {
		go pprof.Do(t.Context(), pprof.Labels("job", "x"), func(ctx context.Context) { parked(&ready, ctx.Done()) })
	}
	ready.Wait()
	for _, c := range []struct {
		name                 string
		debug                int
		sampleType, function string
	}{{"heap", 1, "inuse_space", ".allocate"}, {"goroutine", 1, "", ".parked"}, {"goroutine", 2, "", ".parked"}} {
		var text, proto bytes.Buffer
		if pprof.Lookup(c.name).WriteTo(&text, c.debug) != nil || pprof.Lookup(c.name).WriteTo(&proto, 0) != nil {
			t.Fatal("cannot write the profile")
		}
		want, err := profile.Parse(&proto)
		if err != nil {
			t.Fatal(err)
		}
		cum := func(p imported) int64 {
			return p.sums(c.sampleType, func(s *profile.Sample) string {
				if strings.Contains(stack(s), c.function) {
					return "in"
				}
				return "out"
			})["in"]
		}
		got := load(t, text.String())
		got.wantWarnings()
		if got, want := cum(got), cum(imported{Profile: want, t: t}); got != want || got == 0 {
			t.Errorf("%s, debug=%d: %s has %d, want %d", c.name, c.debug, c.function, got, want)
		}
	}
}

func words(values ...uint64) string {
	var data []byte
	for _, v := range values {
		data = binary.LittleEndian.AppendUint64(data, v)
	}
	return string(data)
}

var gperftoolsProfile = words(0, 3, 0, 1000, 0, 4, 1, 0x10, 2, 2, 0x20, 0x30, 0, 1, 0)

func TestACutOffCPUProfileOpensWithAWarning(t *testing.T) {
	whole, cut := load(t, gperftoolsProfile), load(t, gperftoolsProfile[:11*8+3])
	whole.wantWarnings()
	cut.wantWarnings("the CPU profile is cut off")
	if whole.total("samples") != 6 || cut.total("samples") != 4 {
		t.Errorf("%d and %d samples, want 6 and 4", whole.total("samples"), cut.total("samples"))
	}
}
