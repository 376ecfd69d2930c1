package symbols_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"proflens/engine/internal/symbols"
	"proflens/engine/internal/symbols/region"
	"proflens/model"
)

func TestWhereBinariesAreFound(t *testing.T) {
	binary := buildGo(t, "linux/amd64")
	p := sweep(binary, 4, "main.work")
	id := p.Mapping[0].BuildID
	p.Mapping[0].File = "/opt/acme/bin/work"
	resolve(t, request(p)).bare(t, "not found")

	for _, place := range []string{"work", "opt/acme/bin/work", id + "/anything", id[:2] + "/" + id[2:] + ".debug"} {
		folder := t.TempDir()
		path := copyFile(t, binary, filepath.Join(folder, place))
		found := func(r symbols.Request) {
			t.Helper()
			got := resolve(t, r)
			got.has(t, work)
			if got.binaries[0] != (model.Binary{File: "/opt/acme/bin/work", Source: path}) {
				t.Errorf("%s: got %+v", place, got.binaries)
			}
		}
		found(request(p, folder))
		found(request(p, path))
		beside := request(p)
		beside.Beside = folder
		found(beside)
		t.Setenv("PPROF_BINARY_PATH", t.TempDir()+string(os.PathListSeparator)+folder)
		found(request(p))
		t.Setenv("PPROF_BINARY_PATH", t.TempDir())
	}

	p.Mapping[0].File = `C:\acme\work`
	resolve(t, request(p, filepath.Dir(binary))).has(t, work)
}

func TestAnotherBuildIsNeverUsed(t *testing.T) {
	right, wrong := buildGo(t, "linux/amd64"), buildGo(t, "linux/amd64", "-ldflags=-s -w")
	p := sweep(right, 4, "main.work")
	p.Mapping[0].File = wrong
	resolve(t, request(p)).bare(t, "build id does not match")
	resolve(t, request(p, filepath.Dir(right))).has(t, work)

	p.Mapping[0].File = "/gone/server"
	resolve(t, request(p, wrong)).bare(t, "build id does not match")

	// The user is told even when the right one turns up elsewhere.
	p.Mapping[0].File = right
	got := resolve(t, request(p, wrong))
	got.has(t, work)
	got.problem(t, "build id does not match: "+wrong)
}

func TestADeletedFileIsTrustedOnlyByItsID(t *testing.T) {
	p := sweep(buildGo(t, "linux/amd64"), 4, "main.work")
	p.Mapping[0].File += " (deleted)"
	resolve(t, request(p)).has(t, work)
	p.Mapping[0].BuildID = ""
	resolve(t, request(p)).bare(t, "was replaced while the program ran")
}

func TestWhatTheProfilerLeftBareIsNotGuessedAt(t *testing.T) {
	p := sweep(buildGo(t, "linux/amd64"), 4, "main.work")
	m := p.Mapping[0]
	m.HasFunctions = true
	resolve(t, request(p)).has(t, work)
	m.BuildID = ""
	resolve(t, request(p)).bare(t, "the profiler found no symbol")
	resolve(t, request(p, m.File)).has(t, work)
	m.Start, m.Limit = 0, math.MaxUint64
	resolve(t, request(p, m.File)).bare(t, "where it was loaded")
}

func TestAGivenProgramStandsForTheMainBinary(t *testing.T) {
	dir := buildCPP(t, "")
	p := sweepServer(dir)
	p.Mapping[0].File, p.Mapping[0].BuildID = "/gone/renamed", ""
	resolve(t, request(p, dir+"/server")).has(t, serve)
	resolve(t, request(p, dir+"/libcodec.so")).bare(t, "not found")
}

func TestLocationsWithoutAMapping(t *testing.T) {
	binary := buildGo(t, "linux/amd64")
	r := request(sweep(binary, 4, "main.work"))
	for i := range r.Locations {
		r.Locations[i].Mapping = region.None
	}
	resolve(t, r).has(t, work)

	r.Mappings = nil
	resolve(t, r).bare(t, "does not name the binary")
	r.Paths = []string{binary}
	resolve(t, r).has(t, work)
}

func TestPerfMaps(t *testing.T) {
	folder := t.TempDir()
	path := write(t, filepath.Join(folder, "perf-987654321.map"), []byte("5000 100 JS:~fib\n5000 100 JS:*fib\n"))
	jit := func(file string) symbols.Request {
		return symbols.Request{
			Mappings:  []symbols.Mapping{{Mapping: model.Mapping{File: file, Start: 0x4000, Limit: 0x6000, Offset: 0x4000}}},
			Locations: []symbols.Location{{Address: 0x5010}},
			Beside:    folder,
		}
	}
	resolve(t, jit(path)).has(t, "JS:*fib")
	resolve(t, jit("/gone/perf-987654321.map")).has(t, "JS:*fib")
	resolve(t, jit("/gone/perf-987654322.map")).bare(t, "no perf-PID.map")

	anonymous := jit("//anon")
	resolve(t, anonymous).bare(t, "no perf-PID.map")
	anonymous.PID = "987654321"
	resolve(t, anonymous).has(t, "JS:*fib")
	anonymous.PID, anonymous.Paths = "", []string{path}
	resolve(t, anonymous).has(t, "JS:*fib")
}

func TestAUselessPathIsReported(t *testing.T) {
	text := write(t, filepath.Join(t.TempDir(), "notes.txt"), []byte("not a binary at all"))
	got := resolve(t, request(sweep(buildGo(t, "linux/amd64"), 4, "main.work"), text))
	if last := got.binaries[len(got.binaries)-1]; last.File != text || !strings.Contains(last.Problem, "not an ELF") {
		t.Errorf("got %+v", got.binaries)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := symbols.Resolve(ctx, request(sweep(buildGo(t, "linux/amd64"), 4, "main.work")))
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestIsBinary(t *testing.T) {
	dir := t.TempDir()
	copyFile(t, buildGo(t, "darwin/arm64"), dir+"/work.dSYM/Contents/Resources/DWARF/work")
	for path, want := range map[string]bool{
		buildGo(t, "linux/amd64"):   true,
		buildGo(t, "windows/amd64"): true,
		dir + "/work.dSYM":          true,
		write(t, dir+"/fat", universal(buildGo(t, "darwin/arm64"))):       true,
		write(t, dir+"/perf-7.map", []byte("1 2 f\n")):                    true,
		write(t, dir+"/a.class", []byte("\xca\xfe\xba\xbe\x00\x00\x00A")): false,
		write(t, dir+"/stacks", bytes.Repeat([]byte("MZ;main 1\n"), 20)):  false,
		dir:              false,
		dir + "/missing": false,
	} {
		if got := symbols.IsBinary(path); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}
