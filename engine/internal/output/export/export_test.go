package export_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(t *testing.T, data []byte) *engine.Profile {
	return must(engine.Read(t.Context(), "test", bytes.NewReader(data), engine.Options{}))
}

func analyze(t *testing.T, data []byte) *engine.Analysis { return engine.Analyze(read(t, data)) }

func compare(t *testing.T, base, changed *profile.Profile) *engine.Analysis {
	return must(engine.Compare(t.Context(), []*engine.Profile{read(t, fixtures.Bytes(base))}, []*engine.Profile{read(t, fixtures.Bytes(changed))}))
}

func asPprof(t *testing.T, a *engine.Analysis, q model.Query) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := a.WritePprof(t.Context(), &out, q); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func asFolded(t *testing.T, a *engine.Analysis, q model.Query) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := a.WriteFolded(t.Context(), &out, q); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// rows holds "flat cum" by name.
type rows = map[string]string

func top(t *testing.T, a *engine.Analysis, q model.Query) rows {
	all := rows{}
	for _, row := range must(a.Top(t.Context(), q)).Rows {
		all[row.Name] = fmt.Sprint(row.Flat, row.Cum)
	}
	return all
}

var pprofTool = sync.OnceValues(func() ([]byte, error) { return exec.Command("go", "tool", "-n", "github.com/google/pprof").Output() })

// pprofTop runs pprof itself, and also returns the total that it states.
func pprofTop(t *testing.T, data []byte) (all rows, total string) {
	if _, err := exec.LookPath("go"); err != nil && runtime.GOOS == "windows" {
		t.Skip("needs Go, which is missing under wine")
	}
	path := filepath.Join(t.TempDir(), "export.pb.gz")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	tool := strings.TrimSpace(string(must(pprofTool())))
	out := string(must(exec.CommandContext(t.Context(), tool, "-top", "-trim=false", "-symbolize=none", "-unit=ns", path).Output()))
	all = rows{}
	for _, m := range regexp.MustCompile(`(?m)^ *(-?\d+)(?:ns)? +\S+% +\S+% +(-?\d+)(?:ns)? +\S+% +(.*?)(?: \((?:partial-)?inline\))?$`).FindAllStringSubmatch(out, -1) {
		all[m[3]] = m[1] + " " + m[2]
	}
	return all, regexp.MustCompile(`of (\d+)(?:ns)? total`).FindStringSubmatch(out)[1]
}

func randomQuery(seed uint64) model.Query {
	random := rand.New(rand.NewPCG(seed, 3))
	q := model.Query{SampleType: fmt.Sprint(random.IntN(2)), NoInlines: random.IntN(4) == 0, ShortNames: random.IntN(4) == 0}
	q.Demangle = []model.Demangle{model.DemangleTemplates, model.DemangleFull, model.DemangleNone, ""}[random.IntN(4)]
	for _, kind := range []model.FilterKind{model.Focus, model.Ignore, model.Hide, model.Show, model.ShowFrom, model.PruneFrom} {
		if random.IntN(4) == 0 {
			q = q.With(model.Filter{Kind: kind, Text: fmt.Sprintf("f[%d%d]|g%d", random.IntN(8), random.IntN(8), random.IntN(4))})
		}
	}
	if random.IntN(4) == 0 {
		q = q.With(model.Filter{Kind: model.TagFocus, Text: "threadpool=Pool"})
	}
	if random.IntN(4) == 0 {
		q.TagRoots, q.TagLeaves = []string{"thread"}, []string{"size"}
	}
	return q
}

func TestExportsOpenWithTheSameRows(t *testing.T) {
	for seed := range uint64(400) {
		a, q := analyze(t, fixtures.Bytes(fixtures.Random(seed))), randomQuery(seed)
		want := top(t, a, q)
		exported := analyze(t, asPprof(t, a, q))
		asShown := model.Query{Demangle: model.DemangleDefault}
		if q.Demangle == model.DemangleNone {
			asShown.Demangle = q.Demangle
		}
		if got := top(t, exported, asShown); !maps.Equal(got, want) {
			t.Fatalf("seed %d, %v, as pprof:\ngot  %v\nwant %v", seed, q.Args(), got, want)
		}
		if folded := asFolded(t, a, q); len(folded) > 0 {
			if got := top(t, analyze(t, folded), model.Query{Demangle: model.DemangleNone}); !maps.Equal(got, want) {
				t.Fatalf("seed %d, %v, folded:\ngot  %v\nwant %v", seed, q.Args(), got, want)
			}
		}
		// The other sample type is whole too.
		q.SampleType = map[string]string{"0": "1", "1": "0"}[q.SampleType]
		asShown.SampleType = q.SampleType
		if got, want := top(t, exported, asShown), top(t, a, q); !maps.Equal(got, want) {
			t.Fatalf("seed %d, %v, the type not shown:\ngot  %v\nwant %v", seed, q.Args(), got, want)
		}
	}
}

func TestPprofReadsTheSameRows(t *testing.T) {
	for seed := range uint64(25) {
		a, q := analyze(t, fixtures.Bytes(fixtures.Random(seed))), randomQuery(seed)
		q.Demangle = model.DemangleTemplates
		got, _ := pprofTop(t, asPprof(t, a, q))
		if want := top(t, a, q); !maps.Equal(got, want) {
			t.Fatalf("seed %d, %v:\ngot  %v\nwant %v", seed, q.Args(), got, want)
		}
	}
}

func TestAnUnfilteredViewGivesThePristineBytes(t *testing.T) {
	pristine := fixtures.Bytes(fixtures.Random(1))
	a := analyze(t, pristine)
	for _, q := range []model.Query{{}, {SampleType: "cpu", Granularity: model.Lines, Demangle: model.DemangleDefault}} {
		if got := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(asPprof(t, a, q)))))); !bytes.Equal(got, pristine) {
			t.Errorf("%v gave other bytes", q.Args())
		}
	}
	if got := must(profile.ParseData(asPprof(t, a, model.Query{SampleType: "samples"}))).DefaultSampleType; got != "samples" {
		t.Errorf("the default is %q", got)
	}
}

func TestSymbolsAreExported(t *testing.T) {
	p := fixtures.Stacks("a 5")
	p.Function, p.Location[0].Line, p.Mapping[0].HasFunctions, p.Mapping[0].File = nil, nil, false, "//anon"
	symbols := filepath.Join(t.TempDir(), "perf-1.map")
	if err := os.WriteFile(symbols, fmt.Appendf(nil, "%x 10 jitted\n", p.Location[0].Address), 0o600); err != nil {
		t.Fatal(err)
	}
	symbolized, _, err := read(t, fixtures.Bytes(p)).Symbolize(t.Context(), engine.SymbolOptions{Paths: []string{symbols}})
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := pprofTop(t, asPprof(t, engine.Analyze(symbolized), model.Query{})); !maps.Equal(got, rows{"jitted": "5 5"}) {
		t.Errorf("got %v", got)
	}
}

func TestAComparison(t *testing.T) {
	a := compare(t, fixtures.Stacks("main;same 10\nmain;gone 4\nmain;slow 1"), fixtures.Stacks("main;slow 8\nmain;same 10\nmain;new 2"))
	got, total := pprofTop(t, asPprof(t, a, model.Query{}))
	if want := (rows{"gone": "-4 -4", "slow": "7 7", "new": "2 2", "main": "0 5"}); !maps.Equal(got, want) || total != "15" {
		t.Errorf("got %v of %s", got, total)
	}
	if got := string(asFolded(t, a, model.Query{})); got != "main;gone 4 0\nmain;new 0 2\nmain;same 10 10\nmain;slow 1 8\n" {
		t.Errorf("got\n%s", got)
	}
}

func TestNamesCannotCorruptFoldedStacks(t *testing.T) {
	for name, want := range map[string]string{
		"Ljava/io/File;::read": "Ljava/io/File:::read", "two\nlines\r": `two\nlines\r`, "Thread 12": "Thread 12", "f [12]": "f [12]",
		"42": "42", "#private": "#private", "# note": `\x23 note`, "spaced ": "spaced ", "label:": "label:",
	} {
		p := fixtures.Stacks("x 1\nmain;x 2")
		p.Function[0].Name = name
		text := asFolded(t, analyze(t, fixtures.Bytes(p)), model.Query{})
		if got := top(t, analyze(t, text), model.Query{}); !maps.Equal(got, rows{want: "3 3", "main": "0 2"}) {
			t.Errorf("%q was written as %q, and read as %v", name, text, got)
		}
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestWriteErrorsArePassedOn(t *testing.T) {
	a := analyze(t, fixtures.Bytes(fixtures.Random(1)))
	for _, q := range []model.Query{{}, {NoInlines: true}} {
		if asPprof, asFolded := a.WritePprof(t.Context(), fullDisk{}, q), a.WriteFolded(t.Context(), fullDisk{}, q); !errors.Is(asPprof, errFull) || !errors.Is(asFolded, errFull) {
			t.Errorf("got %v and %v", asPprof, asFolded)
		}
	}
}
