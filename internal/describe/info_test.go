package describe

import (
	"testing"
	"time"

	"proflens/model"
)

func TestTheFactsOfAFile(t *testing.T) {
	nanoseconds := model.SampleType{Name: "cpu", Unit: "nanoseconds"}
	facts := Facts(model.Info{
		Format: "pprof", SampleTypes: []model.SampleType{{Name: "samples", Unit: "count"}, nanoseconds}, DefaultType: 1,
		PeriodType: nanoseconds, Period: 10e6, Time: time.Date(2024, 5, 6, 7, 8, 9, 0, time.UTC), Duration: 30 * time.Second,
		Samples: 1200, Locations: 30, Functions: 20, FramesRead: 9000, FramesStored: 4000, Size: 2 << 10, Memory: 3 << 20,
		DropFrames: "malloc", Comments: []string{"one", "", "two"}, Warnings: []string{"cut short"},
		Mappings: []model.Mapping{{File: "/bin/app", Start: 0x1000, Limit: 0x2000, Offset: 0x10}},
		Phases:   []model.Phase{{Name: "inflate", Took: 2 * time.Millisecond}, {Name: "decode", Took: 15 * time.Millisecond}},
	})
	wantTable(t, Tabulate(Info(), facts, 0), `
		Property       | Value
		Format         | pprof
		Sample types   | samples/count, cpu/nanoseconds (default)
		Period         | 10.0 ms cpu
		Recorded       | 2024-05-06T07:08:09Z
		Duration       | 30.0 s
		Sample records | 1,200
		Locations      | 30
		Functions      | 20
		Frames         | 9,000 read, 4,000 stored
		Memory         | 3.00 MB, of which the profile itself is 2.00 kB
		Drop frames    | malloc
		Comment        | one
		Comment        | two
		Mapping        | 1000-2000 +10 /bin/app
		Warning        | cut short
		Load time      | inflate 2.00 ms, decode 15.0 ms`)
	for _, f := range facts {
		wantEqual(t, f.Label+" is toned as a warning", f.Tone == Warning, f.Label == "Warning")
	}
}

func TestFactsLeaveOutWhatAFileDoesNotRecord(t *testing.T) {
	wantCSV(t, Records(Info(), Facts(model.Info{}), "field"), "field", "samples", "locations", "functions", "frames", "memory")
}

func TestSymbolsThatAreMissingOrInDoubtAreWarnings(t *testing.T) {
	for _, c := range []struct {
		binary model.Binary
		want   Fact
	}{
		{model.Binary{File: "/bin/app", Source: "/debug/app"}, Fact{Label: "app", Value: "from /debug/app"}},
		{model.Binary{File: "app", Source: "./app", Doubt: "it has no build id"}, Fact{Label: "app", Value: "from ./app, but it has no build id", Tone: Warning}},
		{model.Binary{File: `C:\lib\z.dll`, Problem: "another build"}, Fact{Label: "z.dll", Value: "another build", Tone: Warning}},
		{model.Binary{File: "libc.so"}, Fact{Label: "libc.so", Value: "not found", Tone: Warning}},
	} {
		wantEqual(t, c.binary.File, SymbolFacts([]model.Binary{c.binary})[0], c.want)
	}
}
