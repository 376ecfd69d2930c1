package perfdata_test

import (
	"bytes"
	"debug/elf"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"proflens/engine"
	"proflens/internal/testinput"
	"proflens/model"
)

func openMapped(t *testing.T, name string) *engine.Profile {
	t.Helper()
	const folder = "open-faults/producers/"
	return symbolize(t, open(t, testinput.Path(t, folder+name)), testinput.Path(t, folder+"perf-4242.map"))
}

func wantCounts(t *testing.T, p *engine.Profile, q model.Query, want map[string]int64) {
	t.Helper()
	got := cumulative(t, p, q)
	for name, count := range want {
		if got[name] != count {
			t.Errorf("%v gives %q %d, want %d", q.Args(), name, got[name], count)
		}
	}
}

func TestOneEventOnTwoKindsOfCoreIsOneType(t *testing.T) {
	p := openMapped(t, "hybrid.perf.data.gz")
	if got := fmt.Sprint(p.Info().SampleTypes, p.Info().DefaultType); got != "[{samples count} {cycles count}] 1" {
		t.Errorf("the types are %s", got)
	}
	q := model.Query{SampleType: "cycles"}
	wantCounts(t, p, q, map[string]int64{"": 1000e6, "crunch": 985e6})
	wantCounts(t, p, q.With(model.Filter{Kind: model.TagFocus, Text: "core=cpu_atom"}), map[string]int64{"": 15e6})
}

func TestWaitsOffTheCPU(t *testing.T) {
	p, q := openMapped(t, "offcpu-new.perf.data.gz"), model.Query{SampleType: "offcpu-time"}
	wantCounts(t, p, q.With(model.Filter{Kind: model.TagFocus, Text: "thread=demo"}), map[string]int64{"": 2.6e9, "wait_for_disk": 2e9, "wait_for_lock": 0.6e9})
	// The wait for the disk ended at 3 s.
	q.Time = model.TimeRange{From: time.Second, To: 2 * time.Second}
	wantCounts(t, p, q, map[string]int64{"": 1e9, "wait_for_disk": 1e9})

	p = openMapped(t, "offcpu-old.perf.data.gz")
	if got := p.Info().Duration.Round(10 * time.Millisecond); got != time.Second {
		t.Errorf("the recording lasts %v", got)
	}
	wantCounts(t, p, model.Query{SampleType: "cpu-clock", Time: model.TimeRange{To: time.Second}}, map[string]int64{"": 1e9})
	wantCounts(t, p, model.Query{SampleType: "offcpu-time"}, map[string]int64{"wait_for_disk": 2e9})
	wantWarning(t, p, "no time for 1 of the samples")
}

// withEvent starts a recording whose event has another layout and set of registers, and a name.
func withEvent(name string, layout, registers uint64) *writer {
	const attrSize, sampleIDAll, id, updateName = 128, 1 << 18, 5, 2
	w := &writer{data: append([]byte("PERFILE2"), words(16)...)}
	w.record(64, 0, words(pair(1, attrSize), 0, 1, layout, 0, sampleIDAll, 0, 0, 0, 0, registers, 0, 0, 0, 0, 0, id))
	w.record(78, 0, words(updateName, id), padded(name))
	return w
}

func TestAWaitBelongsToItsThreadInEitherOrderOfIDs(t *testing.T) {
	for _, ids := range []uint64{pair(7, 8), pair(8, 7)} {
		w := withEvent("offcpu-time", 0x507, 0)
		w.exec(1, 7, "server")
		w.mmap(2, 7, 0x1000, 0x1000, 0, "/none/server", "aa")
		w.record(7, 0, words(pair(7, 7), pair(8, 7), 3), stamp(3, 7))
		w.record(3, 0, words(pair(7, 8)), padded("worker"), stamp(4, 7))
		raw := words(ids, 500, 2, userMark, 0x1100, 0)
		w.record(9, 1, words(0, 0, 1000, 1), words(uint64(len(raw) + 4))[:4], raw, make([]byte, 4))
		s := parsed(read(t, w.data)).Sample[0]
		if got := fmt.Sprint(s.Label, s.Value, s.Location[0].Mapping.File); got != "map[pid:[7] process:[server] thread:[worker] tid:[8]] [1 500 0]/none/server" {
			t.Errorf("got %s", got)
		}
	}
}

func TestTheLinkRegisterGivesTheCallerOfALeaf(t *testing.T) {
	need(t, "go")
	dir := t.TempDir()
	write(t, filepath.Join(dir, "main.go"), []byte("package main\nvar sink int\n//go:noinline\nfunc leaf(n int) int { return n*n*31 + n }\n"+
		"//go:noinline\nfunc parse(n int) { sink += leaf(n) }\nfunc main() { parse(sink) }\n"))
	t.Setenv("GOARCH", "arm64")
	t.Setenv("CGO_ENABLED", "0")
	run(t, dir, "go", "build", "-o", "demo", "main.go")
	file := must(elf.Open(filepath.Join(dir, "demo")))
	defer file.Close()
	middle := map[string]uint64{}
	for _, s := range must(file.Symbols()) {
		middle[s.Name] = s.Value + s.Size/8*4
	}
	leaf, parse, main := middle["main.leaf"], middle["main.parse"], middle["main.main"]

	const linkRegister, abi64 = 1 << 30, 2
	w := withEvent("cpu-clock", 0x1127, linkRegister)
	w.mmap(1, 7, 0x10000, 0x100000, 0, "/none/demo", "")
	add := func(link uint64, chain ...uint64) {
		w.record(9, user, words(chain[0], pair(7, 7), 10, 1, uint64(1+len(chain)), userMark), words(chain...), words(abi64, link))
	}
	add(parse, leaf, main)
	add(parse|0x2a<<48, leaf, main) // a signed address
	add(leaf, parse, main)          // parse has saved the register, which is stale
	path := write(t, filepath.Join(t.TempDir(), "perf.data"), w.data)
	wantWarning(t, open(t, path), "In 3 of 3 samples (100%) the caller of the innermost function may be missing")

	binary := filepath.Join(dir, "demo")
	p := symbolize(t, must(engine.Open(t.Context(), path, engine.Options{Binaries: []string{binary}})), binary)
	want := map[string]int64{"": 3, "main.main": 3, "main.parse": 3, "main.leaf": 2}
	if got := cumulative(t, p, model.Query{}); !maps.Equal(got, want) || len(p.Info().Warnings) > 0 {
		t.Errorf("got %v, with %q", got, p.Info().Warnings)
	}
}

func TestSimpleperfsRecordingsNameTheirFunctions(t *testing.T) {
	p := open(t, testinput.Path(t, "more-formats/simpleperf-symbols.perf.data"))
	wantCounts(t, p, model.Query{}, map[string]int64{"": 935, "main": 572, "func2": 360})

	p = open(t, testinput.Path(t, "more-formats/simpleperf-tracepoint.perf.data"))
	switches, cycles := cumulative(t, p, model.Query{SampleType: "sched:sched_switch"}), cumulative(t, p, model.Query{SampleType: "cpu-cycles"})
	if all := cumulative(t, p, model.Query{})[""]; all != 45 || switches[""]+cycles[""] != 5642467 || switches["__schedule"] != switches[""] {
		t.Errorf("%d samples, with %v and %v", all, switches, cycles)
	}
}

// simpleperfRecording has a table in each layout, for a library whose code lies at 0x5000 of its addresses and 0x1000 of its file.
// One of its records is longer by extra times 64 KiB.
func simpleperfRecording(extra int) (older, newer []byte) {
	w := newWriter(0)
	w.mmap(1, 7, 0x70000, 0x2000, 0x1000, "/none/lib.so", "")
	w.data = append(append(w.data, words(pair(32769, extra|8<<16))...), make([]byte, extra<<16)...) // a record with 32 bits of size
	w.sample(2, 7, 0x70010, 0x70100)
	w.sample(3, 7, 0x70020, 0x70100)
	feature := func(number uint64, table []byte) []byte {
		with := &writer{data: slices.Clone(w.data[:headSize])}
		with.record(80, 0, words(number), words(uint64(len(table)))[:4], table)
		return append(with.data, w.data[headSize:]...)
	}
	number := func(field protowire.Number, n uint64) []byte {
		return protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.VarintType), n)
	}
	inner := func(field protowire.Number, parts ...[]byte) []byte {
		return protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), slices.Concat(parts...))
	}
	short := func(n uint64) []byte { return words(n)[:4] }
	older = slices.Concat([]byte("/none/lib.so\x00"), short(2), words(0x5000), short(2),
		words(0x5100), short(0x20), []byte("outer\x00"), words(0x5000), short(0x20), []byte("_Z5inneri\x00"), words(0x1000))
	newer = slices.Concat(inner(1, []byte("/none/lib.so")), number(2, 2), number(3, 0x5000), inner(6, number(1, 0x1000)),
		inner(4, number(1, 0x5100), number(2, 0x20), inner(3, []byte("outer"))), inner(4, number(1, 0x5000), number(2, 0x20), inner(3, []byte("_Z5inneri"))))
	return feature(128, older), feature(132, newer)
}

func TestBothLayoutsOfSimpleperfsTables(t *testing.T) {
	older, newer := simpleperfRecording(3)
	for _, data := range [][]byte{older, newer} {
		want := map[string]int64{"": 2, "outer": 2, "inner": 1, "[lib.so]": 1}
		if got := cumulative(t, read(t, data), model.Query{}); !maps.Equal(got, want) {
			t.Errorf("got %v", got)
		}
	}
}

func TestSimpleperfsPerfMapNeedsNoMapping(t *testing.T) {
	w, short := newWriter(0), func(n int) []byte { return words(uint64(n))[:4] }
	table := slices.Concat([]byte("perf-7.map\x00"), short(4), words(0), short(1), words(0x9000), short(0x20), []byte("compiled\x00"))
	w.record(80, 0, words(128), short(len(table)), table)
	w.mmap(1, 7, 0x1000, 0x1000, 0, "/none/vm", "")
	w.sample(2, 7, 0x9010, 0x1100)
	wantCounts(t, read(t, w.data), model.Query{}, map[string]int64{"compiled": 1, "[vm]": 1})
}

func TestBrokenStacksAreTold(t *testing.T) {
	wantWarning(t, open(t, testinput.Path(t, "open-faults/producers/lua54-fp.pb.gz")), "17.5% of the total is in broken stacks")
	for name, c := range map[string]struct {
		chain []uint64
		want  string
	}{
		"no caller":                 {[]uint64{0x1100}, "At least 25.0% of the total is in broken stacks"},
		"a stray caller":            {[]uint64{0x1100, 0x99}, "At least 25.0% of the total is in broken stacks"},
		"a stray address past main": {[]uint64{0x1100, 0x1200, 0x99}, ""},
	} {
		w := newWriter(0)
		w.mmap(1, 7, 0x1000, 0x1000, 0, "/none/a", "aa")
		for time := range uint64(3) {
			w.sample(10+time, 7, 0x1100, 0x1200)
		}
		w.sample(20, 7, c.chain...)
		if p := read(t, w.data); warns(p, c.want) != (c.want != "") {
			t.Errorf("%s gives %q", name, p.Info().Warnings)
		}
	}
	whole := newWriter(0)
	whole.mmap(1, 7, 0x1000, 0x1000, 0, "/none/a", "aa")
	whole.mmap(2, 7, 0x2000, 0x1000, 0, "/none/b", "bb")
	whole.record(80, 0, words(11, pair(2, 4)), []byte("perf"), words(6)[:4], []byte("record"))
	whole.sample(10, 7, 0x1100, 0x2200)
	whole.sample(11, 7, 0x1100, 0x1200, 0x2200)
	var exported bytes.Buffer
	if err := engine.Analyze(read(t, whole.data)).WritePprof(t.Context(), &exported, model.Query{}.With(model.Filter{Kind: model.Hide, Text: "/none/b"})); err != nil {
		t.Fatal(err)
	}
	if p := read(t, exported.Bytes()); warns(p, "broken") {
		t.Errorf("an export with hidden frames gives %q", p.Info().Warnings)
	}
	flat := newWriter(0)
	flat.mmap(1, 7, 0x1000, 0x1000, 0, "/none/a", "aa")
	flat.sample(10, 7, 0x1100)
	if p := read(t, flat.data); warns(p, "broken") {
		t.Errorf("a recording without stacks gives %q", p.Info().Warnings)
	}
}

func TestOnlyWaitsForWorkAreLeftOutOfTheBrokenStacks(t *testing.T) {
	p := parsed(open(t, testinput.Path(t, "open-faults/producers/lua54-fp.pb.gz")))
	for _, sampleType := range p.SampleType {
		sampleType.Type = model.WallType
	}
	p.DefaultSampleType = ""
	for _, s := range p.Sample {
		s.Label = map[string][]string{model.StatusKey: {"idle"}}
	}
	p.Sample[0].Label[model.StatusKey] = []string{"busy"} // which is no status, so the tag is the program's own
	var data bytes.Buffer
	if err := p.Write(&data); err != nil {
		t.Fatal(err)
	}
	wantWarning(t, read(t, data.Bytes()), "17.5% of the total is in broken stacks")
}
