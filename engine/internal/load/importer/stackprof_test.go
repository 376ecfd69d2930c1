package importer

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/internal/testinput"
	"proflens/model"
)

const stackprofText = `{"version":1.2,"mode":"wall","interval":1000,"samples":6,"gc_samples":2,"missed_samples":0,
"frames":{"10":{"name":"<main>","file":"app.rb"},"4000000000":{"name":"Object#work","file":"app.rb","line":3},"1":{"name":"(garbage collection)","file":"","line":null}},
"raw":[2,10,4000000000,2,1,1,2,1,10,1],
"raw_lines":[2,9,4,2,1,0,2,1,8,1],
"raw_sample_timestamps":[5000,6000,7000,7000,9500],
"raw_timestamp_deltas":[990,990,990,1000,990]}
`

// stackprofDump is Marshal's form of
// {gc_samples: 0, frames: {2**32 => {name: "f", file: s = "a.rb"}, -200 => {name: "g", file: s}}, raw: [2, 2**32, -200, 300]}.
const stackprofDump = "\x04\x08{\x08:\x0fgc_samplesi\x00:\x0bframes{\x07" +
	"l+\x08\x00\x00\x00\x00\x01\x00{\x07:\x09nameI\"\x06f\x06:\x06ET:\x09fileI\"\x09a.rb\x06;\x08T" +
	"i\xff\x38{\x07;\x07I\"\x06g\x06;\x08T;\x09@\x0a" +
	":\x08raw[\x09i\x07l+\x08\x00\x00\x00\x00\x01\x00i\xff\x38i\x02\x2c\x01"

func TestStackprof(t *testing.T) {
	p := load(t, stackprofText)
	p.wantWarnings()
	p.wantTypes("samples/count")
	p.want("samples", stack, sums{"<main>;Object#work": 2, "(garbage collection)": 2, "<main>": 1, "": 1})
	p.want("samples", leafSource, sums{"app.rb:4": 2, "app.rb:8": 1, "": 3})
	p.want("samples", tag("time"), sums{
		"0 nanoseconds": 1, "1000000 nanoseconds": 1, "2000000 nanoseconds": 1, "3000000 nanoseconds": 1, "4500000 nanoseconds": 1, "": 1,
	})
	if p.Period != 1e6 {
		t.Errorf("the period is %d", p.Period)
	}

	p = load(t, stackprofDump)
	p.want("samples", stack, sums{"f;g": 300})
	p.want("samples", leafSource, sums{"a.rb:0": 300})
}

const stackprofGraph = `{"mode":"cpu","samples":11,"gc_samples":0,"frames":{
"1":{"name":"main","file":"a.rb","total_samples":10,"samples":1,"edges":{"2":9},"lines":{"8":[10,1]}},
"2":{"name":"walk","file":"a.rb","total_samples":9,"samples":5,"edges":{"2":20,"3":4},"lines":{"3":[24,2],"4":[3,3]}},
"3":{"name":"Integer#to_s","file":"<cfunc>","total_samples":4,"samples":4}}}`

func TestStackprofWithoutRawSamples(t *testing.T) {
	p := load(t, stackprofGraph)
	p.wantTypes("samples/count")
	p.want("samples", leaf, sums{"main": 1, "walk": 5, "Integer#to_s": 4, "": 1})
	p.want("samples", leafSource, sums{"a.rb:8": 1, "a.rb:3": 2, "a.rb:4": 3, "": 5})
	if main, walk := p.cum("samples", "main"), p.cum("samples", "walk"); main != 10 || walk != 9 {
		t.Errorf("main has %d in all, and walk %d", main, walk)
	}
	if !slices.Contains(p.Comments, model.EstimatedPaths) {
		t.Errorf("the comments are %q", p.Comments)
	}
}

func TestStackprofFaults(t *testing.T) {
	for length := len("\x04\x08{\x08:\x0fgc_samplesi\x00"); length < len(stackprofDump); length++ {
		wantError(t, strings.NewReader(stackprofDump[:length]), "cut off")
	}
	wantError(t, strings.NewReader(strings.Replace(stackprofText, `"raw":[2,10,`, `"raw":[2,11,`, 1)), "the frame 11")
	wantError(t, strings.NewReader(strings.Replace(stackprofText, `"raw":[2,`, `"raw":[20,`, 1)), "the depth 20")
	wantError(t, repeating("\x04\x08{\x06:\x0fgc_samples", "[\x06"), "nested")
}

func TestPublicStackprofFiles(t *testing.T) {
	for name, want := range map[string]int64{"stackprof-wall.json": 1554, "stackprof-object.json": 103} {
		p := load(t, readFile(t, testinput.Path(t, "more-formats/"+name)))
		p.wantWarnings()
		p.want("samples", func(s *profile.Sample) string { return strconv.FormatBool(len(s.Location) > 0) }, sums{"true": want})
	}
}

func TestRecordedStackprof(t *testing.T) {
	s := newStudio(t, "ruby", "stackprof")
	s.run("ruby work.rb")
	reportRow := regexp.MustCompile(`(?m)^ *(\d+) +\(.*?%\) +(\d+) +\(.*?%\) +(.+)$`)
	for _, mode := range []string{"wall", "cpu", "object", "graph"} {
		p := s.load(mode + ".dump")
		p.wantWarnings()
		if !bytes.Equal(p.Data, s.load(mode+".json").Data) {
			t.Errorf("%s: the dump and the JSON differ", mode)
		}
		report := s.run("stackprof --text --limit 1000 " + mode + ".dump")
		wantNear(t, "samples against stackprof", p.total("samples"), s.figure(report, "Samples:"), 0)
		flat, inRows := sums{}, int64(0)
		for _, row := range reportRow.FindAllStringSubmatch(report, -1) {
			if self, _ := strconv.ParseInt(row[2], 10, 64); self > 0 {
				flat[row[3]] += self
				inRows += self
			}
			if row[3] == "Object#work" {
				holds := func(s *profile.Sample) string {
					return strconv.FormatBool(slices.Contains(strings.Split(stack(s), ";"), row[3]))
				}
				if got := strconv.FormatInt(p.sums("samples", holds)["true"], 10); got != row[1] {
					t.Errorf("%s: Object#work has %s in all, want %s", mode, got, row[1])
				}
			}
		}
		if stackless := p.total("samples") - inRows; stackless > 0 {
			flat[""] = stackless // the report has no row for them
		}
		p.want("samples", leaf, flat)
	}
}

func FuzzStackprof(f *testing.F) { fuzz(f, stackprofText, stackprofDump, stackprofGraph) }
