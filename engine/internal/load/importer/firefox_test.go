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

// firefoxFlagsText is that profile in version 75, where flags say which cells have a value.
var firefoxFlagsText = strings.NewReplacer(":70", ":75", `"inlineDepth":[0,1,0],"line":[3,9,null]`, `"flags":[18,19,2],"line":[3,9,0],"originalLocation":[0,0,0]`,
	`"resource":[-1,-1,-1],"source":[0,0,null]`, `"flags":[8,8,0],"resource":[0,0,0],"source":[0,0,0],"originalLocation":[0,0,0]`).Replace(firefoxSharedText)

func TestFirefox(t *testing.T) {
	for _, text := range []string{firefoxText, firefoxSharedText, firefoxFlagsText} {
		p := load(t, text)
		p.wantWarnings()
		p.wantTypes("samples/count cpu/nanoseconds")
		p.want("", func(s *profile.Sample) string {
			return fmt.Sprint(tag("thread")(s), " ", s.NumLabel["time"][0], " ", stack(s))
		},
			sums{"app 0 main+inlined": 1, "app 500000 main+inlined;[app]": 3, "app 4000000 ": 1})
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
	load(t, strings.Replace(firefoxSharedText, ":70", ":76", 1)).wantWarnings("version 76 ")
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
	p.want("samples", tag("thread"), sums{"ls": 13_083})
	// Each stands for 0.25 ms.
	wantNear(t, "wall time", p.total(""), 13_083*250e3, 0.005)
	p.want("cpu", tag("pid"), sums{"18693": 153216e3})
}

func TestFirefoxFlagsMeanWhatNullDid(t *testing.T) {
	older, newer := loadCorpus(t, "open-faults/producers/firefox-v70.json"), loadCorpus(t, "open-faults/producers/firefox-v75.json")
	newer.wantWarnings()
	if older.String() != newer.String() {
		t.Errorf("got\n%s\nwant\n%s", newer.Profile, older.Profile)
	}
}

func TestCPUTimeFromBeforeTheRecordingIsLeftOut(t *testing.T) {
	load(t, strings.Replace(firefoxText, "[null,250,", "[600000000,250,", 1)).want("cpu", stack, sums{"main+inlined;[app]": 250e3, "": 1e6})
}

func TestTheDifferenceOfAComparisonIsNoThread(t *testing.T) {
	const difference = `{"name":"Diff","processType":"comparison","samples":{"stack":[1,2],"time":[10,11],"weight":[-1,1]}}`
	load(t, strings.Replace(firefoxSharedText, `"threads":[`, `"threads":[`+difference+",", 1)).want("", tag("thread"), sums{"app": 5})
	loadCorpus(t, "open-faults/producers/firefox-comparison.json").want("", leaf, sums{"parse": 4, "emit": 6})
}

func TestASampleThatStandsForManyCoversTheirTime(t *testing.T) {
	stretch := func(s *profile.Sample) string {
		return fmt.Sprint(s.NumLabel["time"][0]/1e3, "+", s.NumLabel["duration"][0]/1e3)
	}
	for _, c := range []struct {
		product, times, weights, weightType string
		want                                sums
	}{
		{"app", "0,100,101", "1,100,1", "samples", sums{"0+0": 1, "1000+99000": 100, "101000+0": 1}},
		{"app", "0,900,901", "1,100,1", "samples", sums{"0+0": 1, "801000+99000": 100, "901000+0": 1}},
		{"Ruby/Vernier", "0,400,500", "800,200,2", "samples", sums{"0+400000": 800, "400000+100000": 200, "500000+1000": 2}},
		{"app", "0,5,6", "2,1,3", "tracing-ms", sums{"0+2000": 2e6, "5000+1000": 1e6, "6000+3000": 3e6}},
		{"app", "0,5,6", "20,10,30", "bytes", sums{"0+0": 20, "5000+0": 10, "6000+0": 30}},
	} {
		load(t, strings.NewReplacer(`"interval":1`, `"interval":1,"product":"`+c.product+`"`, "10,11.5,14", c.times, "1,3,1", c.weights,
			`"weightType":"samples"`, `"weightType":"`+c.weightType+`"`).Replace(firefoxText)).want("", stretch, c.want)
	}
	p := loadCorpus(t, "more-formats/vernier-gvl-sleep.json.gz")
	wantNear(t, "samples", p.total(""), 8126, 0)
	wantNear(t, "period", p.Period, 500e3, 0)
	wantNear(t, "duration", p.DurationNanos, 4070e6, 0.005)
}

// samplyText has a worker that waits for work, and a thread that computes for 2 ms, sleeps for 200 ms and waits 100 ms for a lock.
const samplyText = `{"meta":{"interval":1,"preprocessedProfileVersion":60,"sampleUnits":{"time":"ms","threadCPUDelta":"µs"}},
"libs":[{"name":"app","path":"/none/app"},{"name":"libsystem_kernel.dylib","path":"/usr/lib/system/libsystem_kernel.dylib"}],
"shared":{"stringArray":["serve","compute","nap","nanosleep","update","__psynch_mutexwait","worker","__psynch_cvwait"],
"frameTable":{"func":[0,1,2,3,4,5,6,7],"lib":[0,0,0,1,0,1,0,1]},"funcTable":{"name":[0,1,2,3,4,5,6,7]},
"stackTable":{"prefix":[null,0,0,2,0,4,null,6],"frame":[0,1,2,3,4,5,6,7]}},
"threads":[{"pid":"5","tid":6,"samples":{"stack":[1,1,1,3,3,5,5,1],"time":[0,1,2,3,202,203,302,303],"weight":[1,1,1,1,199,1,99,1],
"threadCPUDelta":[0,1000,990,400,0,100,0,500]}},
{"pid":"5","tid":7,"samples":{"stack":[7,7],"time":[0,303],"weight":[1,303],"threadCPUDelta":[0,0]}}]}`

func leafAndStatus(s *profile.Sample) string { return leaf(s) + " " + tag("status")(s) }

func TestSamplysWaits(t *testing.T) {
	p := load(t, samplyText)
	p.wantTypes("samples/count cpu/nanoseconds wall/nanoseconds")
	p.want("", leafAndStatus, sums{"compute running": 3e6, "nap sleep": 199.6e6, "update sync": 100.4e6, "worker idle": 303e6})
	load(t, strings.Replace(samplyText, `"interval"`, `"stackwalk":1,"interval"`, 1)).wantTypes("samples/count cpu/nanoseconds")
}

// On Linux, samply takes no sample of a thread that waits.
func TestAGapInSamplysSamplesIsAWaitOfNoFunction(t *testing.T) {
	p := load(t, strings.NewReplacer("[1,2,null]", "[1,1,1]", "10,11.5,14", "10,11,212", "1,3,1", "1,1,1", "250,1000", "1000,1000").Replace(firefoxText))
	p.want("", leaf, sums{"inlined": 3})
	p.want("wall", leafAndStatus, sums{"inlined running": 2e6, "[waiting, no stack] other": 200e6})
}

func FuzzFirefox(f *testing.F) {
	fuzz(f, samplyText, firefoxText, firefoxSharedText, firefoxFlagsText, strings.Replace(firefoxText, `"interval":1`, `"product":"Vernier"`, 1))
}
