package engine_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/pierrec/lz4/v4"

	"proflens/engine"
	"proflens/engine/internal/support/oracle"
	"proflens/fixtures"
	"proflens/internal/testinput"
	"proflens/model"
)

// pprofFlags says a query in pprof's words.
func pprofFlags(q model.Query, symbolize string) oracle.Flags {
	flags := oracle.Flags{
		"symbolize": symbolize, "sample_index": q.SampleType, "noinlines": strconv.FormatBool(q.NoInlines),
		"tagroot": strings.Join(q.TagRoots, ","), "tagleaf": strings.Join(q.TagLeaves, ","),
	}
	flags[string(q.Granularity)] = "true"
	if q.Granularity == "" {
		flags["functions"] = "true"
	}
	for _, f := range q.Filters {
		flags[string(f.Kind)] = f.Text
	}
	return flags
}

// wantAsPprof holds the total, every row and their order against pprof's.
func wantAsPprof(t *testing.T, a *engine.Analysis, p *profile.Profile, q model.Query, symbolize string) {
	t.Helper()
	top := must(a.Top(t.Context(), q))
	total, rows := oracle.Top(t, p, pprofFlags(q, symbolize))
	if top.Total != total {
		t.Errorf("%v: the total is %d, and pprof's is %d", q.Args(), top.Total, total)
	}
	got := slices.DeleteFunc(figures(top), func(f figure) bool { return f.name == model.NoStack })
	if runtime.GOOS == "windows" && q.Granularity != "" && q.Granularity != model.Functions {
		// There pprof writes paths with backslashes, which also changes the order
		// of ties, and puts a dot before one with a colon.
		plain := strings.NewReplacer(`.\`, "", "./", "", `\`, "/").Replace
		for i := range min(len(got), len(rows)) {
			got[i].name, rows[i].Name = plain(got[i].name), plain(rows[i].Name)
		}
		slices.SortStableFunc(got, func(a, b figure) int { return strings.Compare(a.name, b.name) })
		slices.SortStableFunc(rows, func(a, b oracle.Row) int { return strings.Compare(a.Name, b.Name) })
	}
	for i := range max(len(got), len(rows)) {
		if i >= min(len(got), len(rows)) || got[i] != (figure{rows[i].Name, rows[i].Flat, rows[i].Cum}) {
			t.Fatalf("%v: of our %d rows and pprof's %d, row %d differs:\n%v\n%v", q.Args(), len(got), len(rows), i,
				got[min(i, len(got)):min(i+3, len(got))], rows[min(i, len(rows)):min(i+3, len(rows))])
		}
	}
}

// oneRowPerName keeps pprof from printing a file, or a line without a function,
// in several rows of one name: one for each binary and first line of a function.
func oneRowPerName(p *profile.Profile) {
	for _, f := range p.Function {
		f.StartLine = 0
	}
	for _, l := range p.Location {
		if len(l.Line) > 0 && len(p.Mapping) > 0 {
			l.Mapping = p.Mapping[0]
		}
	}
}

func parsedByPprof(path string) (*profile.Profile, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if strings.HasSuffix(path, ".lz4") {
		return profile.Parse(lz4.NewReader(file))
	}
	return profile.Parse(file)
}

func TestCorpusEqualsPprof(t *testing.T) {
	for _, path := range slices.Concat(testinput.Glob(t, "corpus/pprof/*"), testinput.Glob(t, "corpus/legacy/[cj]*")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			ours := must(engine.Open(t.Context(), path, engine.Options{}))
			p, err := parsedByPprof(path)
			if err != nil {
				if len(ours.Info().Warnings) == 0 {
					t.Errorf("pprof refuses it (%v), and we give no warning", err)
				}
				return
			}
			a := engine.Analyze(ours)
			wantAsPprof(t, a, p, model.Query{}, "none")
			if len(p.Sample) > 20000 {
				return // pprof takes seconds for each query
			}
			for position := range p.SampleType {
				wantAsPprof(t, a, p, model.Query{SampleType: strconv.Itoa(position)}, "none")
			}
			oneRowPerName(p)
			a = analyzed(t, p)
			wantAsPprof(t, a, p, model.Query{Granularity: model.Lines}, "none")
			wantAsPprof(t, a, p, model.Query{Granularity: model.Files, NoInlines: true}, "none")
			wantTagsAsPprof(t, a, p, model.Query{}, "none")
		})
	}
}

func wantTagsAsPprof(t *testing.T, a *engine.Analysis, p *profile.Profile, q model.Query, symbolize string) {
	t.Helper()
	report := must(a.Tags(t.Context(), q))
	want := oracle.Tags(t, p, pprofFlags(q, symbolize))
	for _, tag := range report.Tags {
		// pprof rounds numbers into one another, and does not derive pools.
		if tag.Unit != "" || tag.Key == model.PoolKey {
			continue
		}
		got := map[string]int64{}
		for _, row := range tag.Rows {
			got[row.Value] = row.Total
		}
		maps.DeleteFunc(want[tag.Key], func(_ string, total int64) bool { return total == 0 })
		if !maps.Equal(got, want[tag.Key]) {
			t.Errorf("%v: tag %s is\n%v, and pprof's is\n%v", q.Args(), tag.Key, got, want[tag.Key])
		}
	}
}

// randomQuery uses the names and tags of fixtures.Random.
func randomQuery(random *rand.Rand) model.Query {
	sometimes := func(odds int, choices ...string) string {
		if random.IntN(odds) != 0 {
			return ""
		}
		return choices[random.IntN(len(choices))]
	}
	q := model.Query{
		SampleType:  sometimes(3, "samples", "1"),
		Granularity: model.Granularity(sometimes(2, "files", "lines", "addresses")),
		TagRoots:    strings.Fields(sometimes(4, "thread", "colour size", "absent")),
		TagLeaves:   strings.Fields(sometimes(5, "size", "thread colour")),
		NoInlines:   random.IntN(4) == 0,
	}
	for _, kind := range []model.FilterKind{model.Focus, model.Ignore, model.Hide, model.Show, model.ShowFrom, model.PruneFrom} {
		if text := sometimes(4, "f1", "f[0-4]", "^f5$|g1", "ns::", "main", `a\.c`, "libz", "Pool", "red|f2", ".", "^$"); text != "" {
			q.Filters = append(q.Filters, model.Filter{Kind: kind, Text: text})
		}
	}
	for _, kind := range []model.FilterKind{model.TagFocus, model.TagIgnore} {
		text := sometimes(4, "thread=Pool", "thread=io,main", "red", "red,green", "colour:g,Pool1", "size=4kb:", "size=:2048b",
			"1kb:8kb", "size=2kb", "size=1024", "size=1kb:4", "size=1ms:", "absent=x")
		if text != "" {
			q.Filters = append(q.Filters, model.Filter{Kind: kind, Text: text})
		}
	}
	return q
}

func TestRandomQueriesEqualPprof(t *testing.T) {
	for seed := range uint64(300) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p, random := fixtures.Random(seed), rand.New(rand.NewPCG(seed, 0))
			for range 5 {
				q := randomQuery(random)
				if q.Granularity == model.Files {
					oneRowPerName(p)
				}
				a := analyzed(t, p)
				if seed%2 == 0 { // after an unfiltered table, stacks without recursion take a shorter way
					must(a.Top(t.Context(), model.Query{Granularity: q.Granularity}))
				}
				wantAsPprof(t, a, p, q, "demangle=default")
				wantTagsAsPprof(t, a, p, q, "demangle=default")
			}
		})
	}
}

func TestDemanglingModesEqualPprof(t *testing.T) {
	p := fixtures.Generate(fixtures.Shape{Samples: 10000}) // enough to be split across cores
	for _, mode := range []model.Demangle{model.DemangleDefault, model.DemangleTemplates, model.DemangleFull, model.DemangleNone} {
		wantAsPprof(t, analyzed(t, p), p, model.Query{Demangle: mode}, "demangle="+string(mode))
	}
}
