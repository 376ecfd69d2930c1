package symbols_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"proflens/engine"
)

// recordCompiler builds Go's compiler with DWARF, has it profile itself at
// work, and takes the names out of the profile.
func recordCompiler(b *testing.B) *profile.Profile {
	dir, env := b.TempDir(), []string{dwarf4}
	compiler := filepath.Join(dir, "compile")
	run(b, dir, env, "go", "build", "-pgo=off", "-o", compiler, "cmd/compile")
	imports := run(b, dir, env, "go", "list", "-pgo=off", "-export", "-deps", "-f", "{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}", "cmd/compile")
	write(b, filepath.Join(dir, "imports"), imports)

	var runs []*profile.Profile
	for _, pkg := range []string{"go/types", "cmd/compile/internal/ssa"} {
		files := strings.Split(strings.TrimSpace(string(run(b, dir, nil, "go", "list", "-f", "{{range .GoFiles}}{{$.Dir}}/{{.}}\n{{end}}", pkg))), "\n")
		run(b, dir, env, compiler, append([]string{"-std", "-p", pkg, "-importcfg", "imports", "-cpuprofile", "cpu", "-o", "out"}, files...)...)
		runs = append(runs, must(profile.ParseData(must(os.ReadFile(filepath.Join(dir, "cpu"))))))
	}
	p := must(profile.Merge(runs))
	for _, l := range p.Location {
		l.Line = nil
	}
	for _, m := range p.Mapping {
		m.HasFunctions = false
	}
	p.Function = nil
	return p.Compact()
}

// BenchmarkSymbolizeBesidePprof times both from the files to the top table, ours
// without its cache, and pprof with the faster of the symbolizers that are installed.
func BenchmarkSymbolizeBesidePprof(b *testing.B) {
	symbolizers := []string{filepath.Base(need(b, "addr2line"))}
	if _, err := exec.LookPath("llvm-symbolizer"); err == nil {
		symbolizers = append(symbolizers, "llvm-symbolizer")
	}
	recording := recordCompiler(b)
	compiler := recording.Mapping[0].File
	for _, c := range []struct{ name, binary string }{{"go", compiler}, {"dwarf", withoutGoTable(b, compiler)}} {
		recording.Mapping[0].File = c.binary
		path := save(b, recording)
		b.Run(c.name, func(b *testing.B) {
			var theirs []time.Duration
			var want map[string]cost
			for _, symbolizer := range symbolizers {
				pprof, env := pprofWith(b, symbolizer)
				start := time.Now()
				text := run(b, "", env, pprof, "-top", "-trim=false", "-sample_index=samples", path)
				theirs, want = append(theirs, time.Since(start)), parseTop(text)
				b.Logf("pprof with %s: %v for %d addresses", symbolizer, theirs[len(theirs)-1], len(recording.Location))
			}
			var got map[string]cost
			for b.Loop() {
				p, _ := symbolize(b, must(engine.Open(b.Context(), path, engine.Options{})), engine.SymbolOptions{})
				got = top(b, p, "samples")
			}
			for _, name := range []string{"runtime.mallocgc", "cmd/compile/internal/ssa.Compile"} {
				if got[name].cum != want[name].cum || got[name].cum == 0 {
					b.Errorf("%s: got %v, and pprof %v", name, got[name], want[name])
				}
			}
			b.ReportMetric(slices.Min(theirs).Seconds()/(b.Elapsed().Seconds()/float64(b.N)), "x-pprof")
		})
	}
}
