package importer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
)

// firefoxText is as samply writes it, and firefoxSharedText the same profile in version 70.
const firefoxText = `{"meta":{"interval":1,"preprocessedProfileVersion":49,"sampleUnits":{"time":"ms","threadCPUDelta":"µs"}},
"libs":[{"name":"app","path":"/opt/app","codeId":"ABCD"}],
"threads":[{"name":"GeckoMain","processName":"app","pid":"5","tid":5,"stringArray":["main","inlined","0x1200","a.c"],
"frameTable":{"func":[0,1,2],"address":[4352,4352,4608],"inlineDepth":[0,1,0],"line":[3,9,null]},
"funcTable":{"name":[0,1,2],"resource":[0,0,0],"fileName":[3,3,null]},"resourceTable":{"lib":[0]},
"stackTable":{"prefix":[null,0,1],"frame":[0,1,2]},"markers":{"length":0},
"samples":{"stack":[1,2,null],"time":[10,11.5,14],"weight":[1,3,1],"weightType":"samples","threadCPUDelta":[null,250,1000]}}]}
`

const firefoxSharedText = `{"threads":[{"name":"GeckoMain","processName":"app","pid":"5","tid":5,
"samples":{"stack":[1,2,null],"timeDeltas":[10,1.5,2.5],"weight":[1,3,1],"weightType":"samples","threadCPUDelta":[null,250000,1000000]}}],
"shared":{"stringArray":["main","inlined","0x1200","a.c"],"sources":{"filename":[3]},
"frameTable":{"func":[0,1,2],"address":[4352,4352,4608],"lib":[0,0,0],"inlineDepth":[0,1,0],"line":[3,9,null]},
"funcTable":{"name":[0,1,2],"resource":[-1,-1,-1],"source":[0,0,null]},"stackTable":{"prefixOffset":[0,1,1],"frame":[0,1,2]}},
"libs":[{"name":"app","path":"/opt/app","codeId":"ABCD"}],
"meta":{"interval":1,"preprocessedProfileVersion":70,"sampleUnits":{"time":"ms","threadCPUDelta":"ns"}}}
`

func TestFirefox(t *testing.T) {
	for _, text := range []string{firefoxText, firefoxSharedText} {
		p := load(t, text)
		p.wantWarnings()
		p.wantTypes("samples/count cpu/nanoseconds")
		p.want("", func(s *profile.Sample) string {
			return fmt.Sprint(tag("thread")(s), " ", s.NumLabel["time"][0], " ", stack(s))
		},
			sums{"app 0 main+inlined": 1, "app 1500000 main+inlined;[app]": 3, "app 4000000 ": 1})
		p.want("cpu", stack, sums{"main+inlined;[app]": 250e3, "": 1e6})
		bare, named := p.Sample[1].Location[0], p.Sample[1].Location[1].Line[0]
		if bare.Address != 0x1200 || bare.Mapping.BuildID != "abcd" || named.Line != 9 || named.Function.Filename != "a.c" {
			t.Errorf("got\n%s", p.Profile)
		}
	}
}

func TestFirefoxWeightsAndAllocations(t *testing.T) {
	p := load(t, strings.NewReplacer(`"weight":[1,3,1],"weightType":"samples"`, `"weight":[0.5,3,0],"weightType":"tracing-ms"`,
		`"markers":{"length":0}`, `"markers":{"length":4},"nativeAllocations":{"stack":[0,0],"time":[1,2],"weight":[64,-16]}`).Replace(firefoxText))
	p.wantWarnings("what a profile cannot show was left out: 4 markers")
	p.want("", stack, sums{"main+inlined": 0.5e6, "main+inlined;[app]": 3e6})
	p.want("malloc_space", stack, sums{"main": 64})
	p.want("freed_space", stack, sums{"main": 16})
	load(t, strings.Replace(firefoxSharedText, ":70", ":71", 1)).wantWarnings("version 71 ")
}

func TestDamagedFirefox(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{":49", ":24", "version 24 of the Firefox Profiler's format"},
		{"[null,0,1]", "[null,2,1]", "stack 1 does not come after its caller"},
		{`"prefix"`, `"parent"`, "does not come after its caller"},
		{"[1,2,null]", "[1,7,null]", "stack 7, but there are 3"},
		{`"func":[0,1,2]`, `"func":[0,1,5]`, "frame 2 is missing"},
		{"[1,3,1]", "[1,3]", "3 samples, but a column of 2"},
		{"[1,3,1]", "[1,3,1e30]", "more than a 64-bit integer holds"},
		{`"weightType":"samples"`, `"weightType":"joules"`, "unknown weight type"},
	} {
		wantError(t, strings.NewReader(strings.Replace(firefoxText, c.old, c.new, 1)), c.want)
	}
}

// The figures are the sums of the file's own columns.
func TestRealSamplyRecording(t *testing.T) {
	p := loadCorpus(t, "corpus/firefox/samply-ls.json.gz")
	p.want("", tag("thread"), sums{"ls": 13_083})
	p.want("cpu", tag("pid"), sums{"18693": 153216e3})
}

func FuzzFirefox(f *testing.F) { fuzz(f, firefoxText, firefoxSharedText) }
