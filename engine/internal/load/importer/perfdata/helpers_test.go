package perfdata_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/internal/testinput"
	"proflens/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func need(t testing.TB, programs ...string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux")
	}
	for _, program := range programs {
		testinput.Program(t, program)
	}
}

// run returns what a program prints.
func run(t testing.TB, dir, program string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, &stderr)
	}
	return out
}

func write(t testing.TB, path string, data []byte) string {
	t.Helper()
	if err := os.WriteFile(path, data, 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

// A lab is a folder in which perf records. perf's cache of binaries is the lab's own.
type lab struct {
	testing.TB
	dir string
}

var mayRecord = sync.OnceValue(func() error {
	return exec.Command("perf", "stat", "-e", "cpu-clock", "true").Run()
})

func newLab(t testing.TB) lab {
	t.Helper()
	need(t, "perf", "gcc")
	l := lab{t, t.TempDir()}
	if err := mayRecord(); err != nil {
		testinput.Lacks(t, "a kernel that lets perf record: "+err.Error())
	}
	t.Setenv("PERF_BUILDID_DIR", l.path("cache"))
	return l
}

func (l lab) path(name string) string { return filepath.Join(l.dir, name) }

// build compiles testdata/work.c as "work".
func (l lab) build(flags ...string) {
	l.Helper()
	run(l, "testdata", "gcc", append([]string{"-O2", "-g", "-pthread", "-Wl,--build-id", "work.c", "-o", l.path("work")}, flags...)...)
}

func (l lab) perf(args string) []byte {
	l.Helper()
	return run(l, l.dir, "perf", append([]string{"--buildid-dir", l.path("cache")}, strings.Fields(args)...)...)
}

// record returns the path of a new recording.
func (l lab) record(args string) string {
	l.Helper()
	if err := os.RemoveAll(l.path("perf.data")); err != nil {
		l.Fatal(err)
	}
	piped := l.perf("record -q --no-bpf-event -o perf.data " + args)
	if len(piped) > 0 {
		write(l, l.path("perf.data"), piped)
	}
	return l.path("perf.data")
}

func open(t testing.TB, path string) *engine.Profile {
	t.Helper()
	p, err := engine.Open(t.Context(), path, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func read(t testing.TB, data []byte) *engine.Profile {
	t.Helper()
	p, err := engine.Read(t.Context(), "piped", bytes.NewReader(data), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func symbolize(t testing.TB, p *engine.Profile, paths ...string) *engine.Profile {
	t.Helper()
	named, _, err := p.Symbolize(t.Context(), engine.SymbolOptions{Paths: paths})
	if err != nil {
		t.Fatal(err)
	}
	return named
}

// parsed returns a profile as the importer wrote it.
func parsed(p *engine.Profile) *profile.Profile {
	var data bytes.Buffer
	must(p.WriteTo(&data))
	return must(profile.ParseData(data.Bytes()))
}

// cumulative returns how many samples pass through each function, and the total under "".
func cumulative(t testing.TB, p *engine.Profile, q model.Query) map[string]int64 {
	t.Helper()
	if q.SampleType == "" {
		q.SampleType = "samples"
	}
	top, err := engine.Analyze(p).Top(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int64{}
	for _, row := range top.Rows {
		counts[row.Name] += row.Cum
		counts[""] += row.Flat
	}
	return counts
}

func warns(p *engine.Profile, words string) bool {
	return slices.ContainsFunc(p.Info().Warnings, func(w string) bool { return strings.Contains(w, words) })
}

func wantWarning(t testing.TB, p *engine.Profile, words string) {
	t.Helper()
	if !warns(p, words) {
		t.Errorf("no warning says %q: %q", words, p.Info().Warnings)
	}
}
