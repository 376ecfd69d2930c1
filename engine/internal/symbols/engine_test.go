package symbols_test

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

type cost struct{ flat, cum int64 }

func top(t testing.TB, p *engine.Profile, sampleType string) map[string]cost {
	t.Helper()
	rows := map[string]cost{}
	for _, row := range must(engine.Analyze(p).Top(t.Context(), model.Query{SampleType: sampleType})).Rows {
		rows[row.Name] = cost{row.Flat, row.Cum}
	}
	return rows
}

// parseTop reads what pprof -top prints for a sample type without a unit.
func parseTop(text []byte) map[string]cost {
	rows := map[string]cost{}
	_, table, _ := strings.Cut(string(text), "cum%\n")
	for line := range strings.Lines(table) {
		f := strings.Fields(line)
		name := strings.TrimSuffix(strings.TrimSuffix(strings.Join(f[5:], " "), " (inline)"), " (partial-inline)")
		rows[name] = cost{must(strconv.ParseInt(f[0], 10, 64)), must(strconv.ParseInt(f[3], 10, 64))}
	}
	return rows
}

func symbolize(t testing.TB, p *engine.Profile, options engine.SymbolOptions) (*engine.Profile, model.Symbols) {
	t.Helper()
	named, outcome, err := p.Symbolize(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return named, outcome
}

func read(t testing.TB, p *profile.Profile) *engine.Profile {
	return must(engine.Read(t.Context(), "profile", bytes.NewReader(fixtures.Bytes(p)), engine.Options{}))
}

func TestARecordingByGperftools(t *testing.T) {
	dir := buildCPP(t, "")
	profiler := gperftools(t)
	path := filepath.Join(dir, "cpu.prof")
	run(t, dir, []string{"LD_PRELOAD=" + profiler, "CPUPROFILE=" + path, "CPUPROFILE_FREQUENCY=1000"}, dir+"/server", "work")

	bare := must(engine.Open(t.Context(), path, engine.Options{}))
	if rows := top(t, bare, "samples"); rows["[server]"].cum == 0 {
		t.Fatalf("before symbols: %v", rows)
	}
	named, _ := symbolize(t, bare, engine.SymbolOptions{})
	got := top(t, named, "samples")
	pprof, env := pprofWith(t, "addr2line")
	want := parseTop(run(t, dir, env, pprof, "-top", "-trim=false", "-sample_index=samples", path))
	// The C library is left out: addr2line chooses other aliases there.
	for _, name := range []string{"main", "Serve", "acme::Checksum", "acme::Scramble", "acme::Mixer::Add", "acme::Rotate"} {
		if got[name] != want[name] {
			t.Errorf("%s: got %v, want %v", name, got[name], want[name])
		}
	}
	if got["Serve"].cum == 0 || got["acme::Scramble"].cum == 0 {
		t.Errorf("the program or its library has no samples: %v", got)
	}

	var before, after bytes.Buffer
	must(bare.WriteTo(&before))
	must(named.WriteTo(&after))
	if !bytes.Equal(before.Bytes(), after.Bytes()) || top(t, bare, "samples")["Serve"].cum != 0 {
		t.Error("the symbols changed the profile that they were made for")
	}
}

// twoBinaries has a sample of 3 in Serve, and one of 1 in Scramble called from there.
func twoBinaries(t *testing.T, dir string) *profile.Profile {
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}}}
	for i, part := range []*profile.Profile{sweep(dir+"/server", 1, "Serve"), sweep(dir+"/libcodec.so", 1, "Scramble")} {
		l := part.Location[0]
		l.ID, l.Mapping.ID = uint64(i+1), uint64(i+1)
		p.Location, p.Mapping = append(p.Location, l), append(p.Mapping, l.Mapping)
	}
	p.Sample = []*profile.Sample{
		{Location: p.Location[:1], Value: []int64{3}},
		{Location: []*profile.Location{p.Location[1], p.Location[0]}, Value: []int64{1}},
	}
	return p
}

func TestBinariesCanArriveOneByOne(t *testing.T) {
	dir := buildCPP(t, "")
	recorded := twoBinaries(t, dir)
	recorded.Mapping[0].File, recorded.Mapping[1].File = "/gone/server", "/gone/libcodec.so"
	p := read(t, recorded)
	for _, step := range []struct {
		paths   []string
		same    bool
		lacking float64
		rows    map[string]cost
	}{
		{nil, true, 1, map[string]cost{"[server]": {3, 4}, "[libcodec.so]": {1, 1}}},
		{[]string{dir + "/server"}, false, 0.25, map[string]cost{"Serve": {3, 4}, "[libcodec.so]": {1, 1}}},
		{[]string{dir + "/libcodec.so"}, false, 0, map[string]cost{"Serve": {3, 4}, "acme::Scramble": {1, 1}}},
		{[]string{dir}, true, 0, map[string]cost{"Serve": {3, 4}, "acme::Scramble": {1, 1}}},
	} {
		next, outcome := symbolize(t, p, engine.SymbolOptions{Paths: step.paths})
		if rows := top(t, next, ""); !maps.Equal(rows, step.rows) || outcome.Lacking != step.lacking || (next == p) != step.same {
			t.Errorf("with %v: got %v and %+v; the same profile: %v", step.paths, rows, outcome, next == p)
		}
		p = next
	}
}

func TestADebugFileImprovesOnEarlierNames(t *testing.T) {
	dir := buildCPP(t, "")
	recorded := sweepServer(dir)
	full := copyFile(t, dir+"/server", t.TempDir()+"/server")
	run(t, dir, nil, need(t, "objcopy"), "--strip-debug", "server")
	p, _ := symbolize(t, read(t, recorded), engine.SymbolOptions{})
	better, _ := symbolize(t, p, engine.SymbolOptions{Paths: []string{full}})
	if before, after := top(t, p, ""), top(t, better, ""); len(before) != 2 || after["acme::Rotate"].flat == 0 {
		t.Errorf("got %v, then %v", before, after)
	}
}

func TestDropFramesApplyAfterSymbols(t *testing.T) {
	recorded := twoBinaries(t, buildCPP(t, ""))
	recorded.DropFrames = "acme::Scramble"
	p, _ := symbolize(t, read(t, recorded), engine.SymbolOptions{})
	if got, want := top(t, p, ""), (map[string]cost{"Serve": {4, 4}}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestThePIDLabelFindsThePerfMapBesideTheProfile(t *testing.T) {
	recorded := fixtures.Stacks("main;jit 1 pid=987654321")
	leaf := recorded.Sample[0].Location[0]
	leaf.Mapping, leaf.Address = nil, 0x10
	leaf.Line[0].Function.Name, leaf.Line[0].Function.SystemName = "", "" // as Go's runtime leaves them
	path := save(t, recorded)
	write(t, filepath.Join(filepath.Dir(path), "perf-987654321.map"), []byte("10 8 py::fib\n"))
	p, _ := symbolize(t, must(engine.Open(t.Context(), path, engine.Options{})), engine.SymbolOptions{})
	if got, want := top(t, p, ""), (map[string]cost{"main": {0, 1}, "py::fib": {1, 1}}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAProfileWithAllItsNamesCostsNothing(t *testing.T) {
	p := read(t, fixtures.Stacks("main;work 1"))
	ctx, options := t.Context(), engine.SymbolOptions{Paths: []string{os.DevNull}}
	allocations := testing.AllocsPerRun(10, func() {
		if same, outcome, err := p.Symbolize(ctx, options); same != p || outcome.Binaries != nil || err != nil {
			t.Errorf("got %+v, %v", outcome, err)
		}
	})
	if allocations > 1 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestAMergeIsNamedAndExportedWithItsSymbols(t *testing.T) {
	recorded := twoBinaries(t, buildCPP(t, ""))
	runs := []*engine.Profile{read(t, recorded)}
	for _, l := range recorded.Location { // the second run is loaded elsewhere
		l.Address, l.Mapping.Start, l.Mapping.Limit = l.Address+1<<20, l.Mapping.Start+1<<20, l.Mapping.Limit+1<<20
	}
	merged := must(engine.Merge(t.Context(), append(runs, read(t, recorded)), engine.MergeOptions{}))
	named, _ := symbolize(t, merged, engine.SymbolOptions{})
	var file bytes.Buffer
	if err := engine.Analyze(named).WritePprof(t.Context(), &file, model.Query{}); err != nil {
		t.Fatal(err)
	}
	want := map[string]cost{"Serve": {6, 8}, "acme::Scramble": {2, 2}}
	for _, p := range []*engine.Profile{named, must(engine.Read(t.Context(), "export", &file, engine.Options{}))} {
		if got := top(t, p, ""); !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", p.Info().Name, got, want)
		}
	}
}
