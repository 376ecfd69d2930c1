package symbols_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"proflens/engine"
	"proflens/internal/testinput"
	"proflens/model"
)

// rebuilt has neverRan where the first build has hot. Given an argument, it removes itself as a linker would.
const rebuilt = `
#include <unistd.h>
volatile long sink;
#ifdef SECOND
__attribute__((noinline)) void neverRan(long n) { for (long i = 0; i < n; i++) { sink += i * 7 + (sink >> 3) + 100000; sink ^= 0x1234567; } }
#endif
__attribute__((noinline)) void hot(long n) { for (long i = 0; i < n; i++) sink += i % 13; }
__attribute__((noinline)) void outer(long n) { hot(n); hot(n); hot(n); hot(n); sink++; }
int main(int argc, char **argv) { outer(40000000); return argc > 1 ? unlink(argv[0]) : 0; }
`

func gperftools(t *testing.T) string {
	t.Helper()
	library := strings.TrimSpace(string(run(t, "", nil, need(t, "g++"), "-print-file-name=libprofiler.so")))
	if !filepath.IsAbs(library) {
		testinput.Lacks(t, "libgoogle-perftools-dev")
	}
	return library
}

func TestNamesAndDisassemblyAgreeOnARebuild(t *testing.T) {
	profiler := gperftools(t)
	dir := filepath.Join(t.TempDir(), "my programs")
	source, program := write(t, filepath.Join(dir, "p.c"), []byte(rebuilt)), filepath.Join(dir, "p")
	build := func(flags ...string) {
		run(t, dir, nil, "gcc", append(flags, "-O1", "-g", source, "-o", program)...)
	}
	record := func(name string, args ...string) string {
		run(t, dir, []string{"LD_PRELOAD=" + profiler, "CPUPROFILE=" + name, "CPUPROFILE_FREQUENCY=1000"}, program, args...)
		return filepath.Join(dir, name)
	}
	touch := func(path string, after time.Duration) {
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(after)); err != nil {
			t.Fatal(err)
		}
	}
	// want checks both verdicts. An empty reason means that the binary serves.
	want := func(why, path, reason string, given ...string) {
		t.Helper()
		options := engine.SymbolOptions{Paths: given}
		named, outcome := symbolize(t, must(engine.Open(t.Context(), path, engine.Options{})), options)
		hottest := must(engine.Analyze(named).Top(t.Context(), model.Query{})).Rows[0].Name
		d := must(engine.Analyze(named).Disassemble(t.Context(), model.Query{}, hottest, model.DisassemblyOptions{}, engine.CodeOptions{Symbols: options}))
		if reason == "" && (hottest != "hot" || len(d.Routines) != 1 || len(d.Omissions) > 0) {
			t.Errorf("%s: the hottest is %s, with %+v and %+v", why, hottest, outcome, d.Omissions)
		}
		if b := outcome.Binaries[0]; reason != "" && (!strings.HasPrefix(hottest, "[p") || !b.Mismatch || !strings.Contains(b.Problem, reason) ||
			len(d.Routines) > 0 || d.Omissions[0].Reason != b.Problem) {
			t.Errorf("%s: the hottest is %s, with %+v and %+v", why, hottest, b, d.Omissions)
		}
	}

	build()
	path := record("cpu.prof")
	want("the build that ran", path, "")
	elsewhere := t.TempDir()
	kept := copyFile(t, path, filepath.Join(elsewhere, "cpu.prof"))
	touch(copyFile(t, program, filepath.Join(elsewhere, "p")), time.Hour)
	touch(program, time.Minute)
	want("a newer file", path, "is newer than the profile")
	want("a newer file in a given folder", path, "is newer than the profile", dir)
	want("a newer file that is given", path, "", program)

	replaced := record("replaced.prof", "remove")
	build("-DSECOND")
	run(t, dir, nil, need(t, "objcopy"), "--only-keep-debug", program, program+".debug")
	want("a rebuild", path, "is newer than the profile")
	touch(replaced, time.Minute)
	want("a rebuild during the recording", replaced, "was replaced while the program ran")
	touch(path, time.Minute)
	want("a rebuild, and the profile copied since", path, "is another build")
	want("a copy of the right build beside the profile", kept, "")

	_, outcome := symbolize(t, must(engine.Open(t.Context(), path, engine.Options{})), engine.SymbolOptions{Paths: []string{program}})
	for _, b := range outcome.Binaries {
		if b.File == program && (b.Source != program || !strings.Contains(b.Doubt, "is another build")) {
			t.Errorf("another build that is given: %+v", b)
		}
	}

	want("both builds given, as for a comparison", path, "", program, filepath.Join(elsewhere, "p"))

	// The search goes on past a namesake.
	copyFile(t, filepath.Join(elsewhere, "p"), filepath.Join(dir, "right"))
	copyFile(t, program, filepath.Join(elsewhere, "p"))
	copyFile(t, filepath.Join(dir, "right"), program)
	touch(kept, time.Minute)
	want("another build beside the profile", kept, "")
}
