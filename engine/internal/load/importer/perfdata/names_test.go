package perfdata_test

import (
	"bytes"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"proflens/engine"
	"proflens/engine/internal/load/importer/perfdata"
	"proflens/engine/internal/symbols"
	"proflens/model"
)

func wantNames(t *testing.T, p *engine.Profile, names ...string) {
	t.Helper()
	counts := cumulative(t, p, model.Query{})
	for _, name := range names {
		if counts[name] == 0 {
			t.Errorf("no sample has %s: %v", name, counts)
		}
	}
}

func TestNamesComeFromTheBuildThatRan(t *testing.T) {
	l := newLab(t)
	l.build()
	file := l.record("-e cpu-clock -F 2000 --call-graph dwarf ./work 100 alone")
	kept := write(t, filepath.Join(t.TempDir(), "work"), must(os.ReadFile(l.path("work"))))
	l.build("-O1")

	t.Run("from perf's cache, with lines and inlined calls", func(t *testing.T) {
		p := symbolize(t, open(t, file))
		wantNames(t, p, "main", "spin", "mix", "handler")
		lines := must(engine.Analyze(p).Details(t.Context(), model.Query{}, "mix")).Lines
		if len(lines) != 1 || filepath.Base(lines[0].File) != "work.c" || lines[0].Line != 21 {
			t.Errorf("mix is at %+v, want work.c:21", lines)
		}
		// wide's frame is larger than perf's copy of the stack.
		counts := cumulative(t, p, model.Query{})
		if counts["wide"] == 0 || counts[perfdata.Unfinished] < counts["wide"] || counts["main"]+counts[perfdata.Unfinished] < counts[""]*9/10 {
			t.Errorf("got %v", counts)
		}
		wantWarning(t, p, "deeper than perf's copy of the stack")
	})

	t.Setenv("PERF_BUILDID_DIR", t.TempDir())
	t.Run("not from a later build", func(t *testing.T) {
		p := symbolize(t, open(t, file))
		if counts := cumulative(t, p, model.Query{}); counts["spin"] > 0 || counts["[work]"] == 0 {
			t.Errorf("got %v", counts)
		}
		wantWarning(t, p, "the build id does not match")
	})
	t.Run("from debuginfod", func(t *testing.T) {
		t.Setenv("DEBUGINFOD_CACHE_PATH", t.TempDir())
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/buildid/"+must(symbols.FileID(kept))+"/executable" {
				http.ServeFile(w, r, kept)
			} else {
				http.NotFound(w, r)
			}
		}))
		defer server.Close()
		ctx := must(engine.NewDebuginfod(server.URL, nil)).Attach(t.Context())
		p, _, err := must(engine.Open(ctx, file, engine.Options{})).Symbolize(ctx, engine.SymbolOptions{})
		if err != nil {
			t.Fatal(err)
		}
		wantNames(t, p, "main", "spin", "mix")
	})
	t.Run("from a file that the user gives", func(t *testing.T) {
		p := must(engine.Open(t.Context(), file, engine.Options{Binaries: []string{kept}, CacheDir: t.TempDir()}))
		wantNames(t, symbolize(t, p, kept), "main", "spin", "mix")
	})
}

func TestWithoutBuildIDsOnlyTheFileThatRanIsUsed(t *testing.T) {
	l := newLab(t)
	l.build()
	file := l.record("-e cpu-clock -F 2000 -g -B -N ./work 50 alone")

	// A crash leaves the size of the records at 0, and no features after them.
	data := must(os.ReadFile(file))
	const offsetAt, sizeAt = 40, 48
	end := order.Uint64(data[offsetAt:]) + order.Uint64(data[sizeAt:])
	order.PutUint64(data[sizeAt:], 0)
	crashed := open(t, write(t, l.path("crashed.data"), data[:end-13]))
	wantWarning(t, crashed, "cut short")
	wantNames(t, symbolize(t, crashed), "spin")
	if got, all := cumulative(t, crashed, model.Query{})[""], cumulative(t, open(t, file), model.Query{})[""]; got < all-1 {
		t.Errorf("%d of %d samples are left", got, all)
	}

	l.build("-O1")
	if counts := cumulative(t, symbolize(t, open(t, file)), model.Query{}); counts["spin"] > 0 || counts["[work]"] == 0 {
		t.Errorf("after a new build, got %v", counts)
	}
}

func TestANamesakeWithoutABuildIDServesNeitherUnwindingNorNames(t *testing.T) {
	l := newLab(t)
	l.build("-Wl,--build-id=none")
	file := l.record("-e cpu-clock -F 2000 --call-graph dwarf ./work 50 alone")
	want := cumulative(t, symbolize(t, open(t, file)), model.Query{})

	other := newLab(t)
	other.build("-Wl,--build-id=none", "-O0")
	moved := write(t, other.path("moved.data"), must(os.ReadFile(file)))
	if got := cumulative(t, symbolize(t, open(t, moved)), model.Query{}); got["main"] == 0 || !maps.Equal(got, want) {
		t.Errorf("beside another build, got %v, want %v", got, want)
	}
}

func TestEachProcessHasItsOwnMapOfGeneratedCode(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the generated code is x86-64")
	}
	l := newLab(t)
	l.build()
	p := symbolize(t, open(t, l.record("-e cpu-clock -F 2000 --call-graph dwarf ./work 30 generated")))
	wantNames(t, p, "in_parent", "in_child")
	if counts := cumulative(t, p, model.Query{}); counts["main"] < (counts["in_parent"]+counts["in_child"])*9/10 {
		t.Errorf("the callers of generated code are missing: %v", counts)
	}
}

func TestKernelFramesHavePerfsNames(t *testing.T) {
	l := newLab(t)
	addresses := map[string][]string{}
	for line := range strings.Lines(string(must(os.ReadFile("/proc/kallsyms")))) {
		fields := strings.Fields(line)
		addresses[fields[2]] = append(addresses[fields[2]], fields[0])
	}
	if slices.Equal(addresses["_text"], []string{"0000000000000000"}) {
		t.Skip("the kernel hides its symbols from this user")
	}
	file := l.record("-e cpu-clock:k -F 2000 -N dd if=/dev/urandom of=/dev/null bs=512 count=30000")
	// A function may have several names.
	theirs := map[string]int64{}
	for name := range bytes.FieldsSeq(l.perf("script -F ip,sym")) {
		if at := addresses[string(name)]; at != nil {
			theirs[at[0]]++
		}
	}
	var same, all int64
	for name, count := range cumulative(t, symbolize(t, open(t, file)), model.Query{}) {
		if at := addresses[name]; at != nil {
			same += min(count, theirs[at[0]])
		}
	}
	for _, count := range theirs {
		all += count
	}
	if all == 0 || same*100 < all*99 {
		t.Errorf("%d of %d samples have perf's name", same, all)
	}
}

func TestAFolderIsOneRecording(t *testing.T) {
	l := newLab(t)
	l.build()
	folder := l.record("-e cpu-clock -F 2000 --threads ./work 30 alone")
	for _, dir := range []string{folder, l.dir} {
		if got := must(engine.ListFolder(dir)); !slices.Equal(got, []string{folder}) {
			t.Errorf("%s lists %q", dir, got)
		}
	}
	wantNames(t, symbolize(t, must(engine.Open(t.Context(), folder, engine.Options{CacheDir: t.TempDir()}))), "spin")
}
