package engine_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/internal/testinput"
	"proflens/model"
)

// These cases are where pprof is no oracle.

func TestSampleWithoutFramesHasARow(t *testing.T) {
	p := fixtures.Stacks("main 3\n- 5")
	wantFigures(t, topOf(t, p, model.Query{}), figure{model.NoStack, 5, 5}, figure{"main", 3, 3})
	wantFigures(t, topOf(t, p, filtered(model.Ignore, "main")), figure{model.NoStack, 5, 5})
	wantFigures(t, topOf(t, p, filtered(model.Focus, ".")), figure{"main", 3, 3})
}

func TestEveryRowCanBeFocusedByItsExactName(t *testing.T) {
	for seed := range uint64(20) {
		p := fixtures.Random(seed)
		p.Sample[0].Location = nil
		a := analyzed(t, p)
		for _, q := range []model.Query{{}, {Granularity: model.Lines}, {TagRoots: []string{"thread"}}} {
			for _, row := range must(a.Top(t.Context(), q)).Rows {
				focused := must(a.Top(t.Context(), q.With(model.Filter{Kind: model.Focus, Match: model.MatchExact, Text: row.Function})))
				if !slices.Contains(focused.Rows, row) {
					t.Fatalf("seed %d, %v: focusing on %q changed its row", seed, q.Args(), row.Function)
				}
			}
		}
	}
}

func TestExactPruneFromTakesAGoMethod(t *testing.T) {
	p := fixtures.Stacks("main;pkg.(*T).Run;leaf 1")
	q := model.Query{}.With(model.Filter{Kind: model.PruneFrom, Match: model.MatchExact, Text: "pkg.(*T).Run"})
	wantFigures(t, topOf(t, p, q), figure{"pkg.(*T).Run", 1, 1}, figure{"main", 0, 1})
}

func TestFiltersOfOneKindAllApply(t *testing.T) {
	p := fixtures.Stacks("a;b 1\na;c 2\nb;c 4\na;b;d 8")
	q := filtered(model.Focus, "^a").With(model.Filter{Kind: model.Focus, Text: "^b"}, model.Filter{Kind: model.Ignore, Text: "^d"})
	wantFigures(t, topOf(t, p, q), figure{"b", 1, 1}, figure{"a", 0, 1})
}

func TestDropFramesInventsNoCall(t *testing.T) {
	p := fixtures.Stacks("main+malloc;refill 7")
	p.DropFrames = "malloc"
	wantFigures(t, topOf(t, p, model.Query{}), figure{"main", 7, 7})
}

func TestDropFramesThatGoCannotCompile(t *testing.T) {
	p := fixtures.Stacks("main;malloc 1")
	p.DropFrames = "malloc(?!x)"
	if warnings := loaded(t, p).Info().Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "drop_frames") {
		t.Errorf("the warnings are %q", warnings)
	}
	wantFigures(t, topOf(t, p, model.Query{}), figure{"malloc", 1, 1}, figure{"main", 0, 1})
}

func TestShortNamesMergeInstances(t *testing.T) {
	p := fixtures.Stacks("<module>;f<long> 1\n<module>;f<double> 2")
	wantFigures(t, topOf(t, p, model.Query{}), figure{"f<double>", 2, 2}, figure{"f<long>", 1, 1}, figure{"<module>", 0, 3})
	wantFigures(t, topOf(t, p, model.Query{ShortNames: true}), figure{"f", 3, 3}, figure{"<module>", 0, 3})
}

func TestHideRuntimeLosesNoCost(t *testing.T) {
	p := fixtures.Stacks("runtime.main;app.run;sort.Sort;app.less 1\nruntime.main;app.run+bytes.Equal 2\nruntime.gcBgMarkWorker 4")
	wantFigures(t, topOf(t, p, model.Query{HideRuntime: true}), figure{"(garbage collection)", 4, 4}, figure{"app.run", 2, 3}, figure{"app.less", 1, 1})
	p = fixtures.Stacks("runtime.gcBgMarkWorker 4 thread=gc")
	wantFigures(t, topOf(t, p, model.Query{HideRuntime: true, TagRoots: []string{"thread"}}), figure{"(garbage collection)", 4, 4}, figure{"gc", 0, 4})
}

func TestTwoSampleTypesWithOneName(t *testing.T) {
	p := fixtures.Stacks("main 1")
	p.SampleType, p.Sample[0].Value = append(p.SampleType, p.SampleType[0]), []int64{1, 2}
	wantFigures(t, topOf(t, p, model.Query{SampleType: "0"}), figure{"main", 1, 1})
	wantFigures(t, topOf(t, p, model.Query{SampleType: "1"}), figure{"main", 2, 2})
}

func TestBadQueries(t *testing.T) {
	a := analyzed(t, fixtures.Stacks("main 1"))
	for _, q := range []model.Query{
		{SampleType: "wall"}, {SampleType: "1"}, {Granularity: "words"}, {Demangle: "half"},
		filtered(model.Focus, "("), filtered(model.TagFocus, "k=("), filtered("blur", "x"),
	} {
		if _, err := a.Top(t.Context(), q); !errors.Is(err, engine.ErrQuery) {
			t.Errorf("%v gives %v", q.Args(), err)
		}
	}
	if notes := must(a.Header(t.Context(), filtered(model.Focus, "absent"))).Notes; len(notes) != 1 {
		t.Errorf("a filter that matches nothing gives the notes %q", notes)
	}
}

func tagText(tags []model.Tag) string {
	var text []string
	for _, tag := range tags {
		for _, row := range tag.Rows {
			text = append(text, fmt.Sprintf("%s=%s:%d/%d", tag.Key, row.Value, row.Total, row.Base))
		}
		text = append(text, fmt.Sprintf("%s?:%d/%d", tag.Key, tag.Untagged, tag.BaseUntagged))
	}
	return strings.Join(text, " ")
}

func TestTagsAddUpWithTheUntaggedRest(t *testing.T) {
	p := fixtures.Stacks("a 1 n=0\nb 2 n=5 thread=T1\nc 4")
	got := tagText(must(analyzed(t, p).Tags(t.Context(), model.Query{})).Tags)
	if want := "n=5:2/0 n=0:1/0 n?:4/0 thread=T1:2/0 thread?:5/0 threadpool=T%d:2/0 threadpool?:5/0"; got != want {
		t.Errorf("the tags are\n%s, want\n%s", got, want)
	}
	wantFigures(t, topOf(t, p, model.Query{TagRoots: []string{"n"}, Filters: filtered(model.Focus, `^a$`).Filters}), figure{"a", 1, 1}, figure{"0", 0, 1})
}

func TestTagFiltersOfOurOwn(t *testing.T) {
	p := fixtures.Stacks("a 1 thread=Pool1 n=3\nb 2 thread=Pool12 n=9\nc 4 thread=io\nd 8")
	for f, kept := range map[model.Filter]int64{
		{Kind: model.TagFocus, Match: model.MatchExact, Key: "thread", Text: "Pool1"}:       1,
		{Kind: model.TagIgnore, Match: model.MatchExact, Key: "threadpool", Text: "Pool%d"}: 12,
		{Kind: model.TagFocus, Match: model.MatchExact, Key: "n", Text: "9"}:                2,
		{Kind: model.TagFocus, Match: model.MatchRange, Key: "n", Min: 0, Max: 3}:           1,
		{Kind: model.TagFocus, Match: model.MatchUntagged, Key: "thread"}:                   8,
		{Kind: model.TagFocus, Text: "threadpool=Pool%d"}:                                   3,
		{Kind: model.TagFocus, Text: "Pool%d"}:                                              3,
	} {
		if got := topOf(t, p, model.Query{}.With(f)).Kept; got != kept {
			t.Errorf("%+v keeps %d, want %d", f, got, kept)
		}
	}
}

func poolText(pools model.Pools) (text string) {
	for _, p := range pools.Pools {
		text += fmt.Sprintf("%s:%d/%d(%d) ", p.Name, p.Total, p.Base, len(p.Threads))
	}
	return text + fmt.Sprint("rest:", pools.Untagged)
}

func TestPools(t *testing.T) {
	for _, c := range []struct{ stacks, key, want string }{
		{"a 1 comm=Binder:14330_3\na 2 comm=Binder:9_12\na 4", "", "Binder:%d_%d:3/0(2) rest:4"},
		{"a 1 thread=w1 threadpool=own\na 2 thread=w2", "", "own:1/0(1) rest:2"},
		{"a 1 thread=77 thread_name=io2", "", "io%d:1/0(1) rest:0"},
		{"a 1 job=sync4", "", "rest:1"},
		{"a 1 job=sync4", "job", "sync%d:1/0(1) rest:0"},
	} {
		if got := poolText(must(analyzed(t, fixtures.Stacks(c.stacks)).Pools(t.Context(), model.Query{ThreadKey: c.key}))); got != c.want {
			t.Errorf("%q gives %s, want %s", c.stacks, got, c.want)
		}
	}
	p := fixtures.Stacks("a 1")
	p.Sample[0].Label = map[string][]string{"thread": {"[GC Thread#3 tid=4711]"}}
	if got := poolText(must(analyzed(t, p).Pools(t.Context(), model.Query{}))); got != "GC Thread#%d:1/0(1) rest:0" {
		t.Errorf("async-profiler's thread gives %s", got)
	}
}

func TestKnownThreadpools(t *testing.T) {
	table := func(name string) (rows [][]string) {
		for line := range strings.Lines(string(must(os.ReadFile(testinput.Path(t, "known-answers/"+name))))) {
			rows = append(rows, strings.Split(strings.TrimSpace(line), "\t"))
		}
		return rows[1:]
	}
	p := fixtures.Stacks("")
	for _, row := range table("threads.tsv") {
		s := &profile.Sample{Value: []int64{0}, Label: map[string][]string{"thread": {row[0]}}}
		must(fmt.Sscan(row[1], &s.Value[0]))
		p.Sample = append(p.Sample, s)
	}
	var got [][]string
	for _, pool := range must(analyzed(t, p).Pools(t.Context(), model.Query{})).Pools {
		got = append(got, []string{pool.Name, fmt.Sprint(pool.Total)})
	}
	if want := table("threadpools.tsv"); !reflect.DeepEqual(got, want) {
		t.Errorf("the pools are\n%v, want\n%v", got, want)
	}
}

func TestDetailsCountRecursionOnce(t *testing.T) {
	p := fixtures.Stacks(`
		main:1;walk:5;walk:5;walk:8        10  thread=Pool1
		main:1;walk:5;visit:2;walk:5;visit:3  4  thread=io
		main:2                              1`)
	d := must(analyzed(t, p).Details(t.Context(), model.Query{}, "walk"))
	if want := (model.Cost{Flat: 10, Cum: 14}); d.Cost != want {
		t.Errorf("walk costs %+v, want %+v", d.Cost, want)
	}
	callers, callees := []model.Call{{Name: "main", Total: 14}, {Name: "visit", Total: 4}}, []model.Call{{Name: "visit", Total: 4}}
	if !slices.Equal(d.Callers, callers) || !slices.Equal(d.Callees, callees) {
		t.Errorf("the calls are %v and %v, want %v and %v", d.Callers, d.Callees, callers, callees)
	}
	if got, want := fmt.Sprint(d.Lines), "[{walk.go 5 {0 14 0 0}} {walk.go 8 {10 10 0 0}}]"; got != want {
		t.Errorf("the lines are %s, want %s", got, want)
	}
	if got := tagText(d.Tags); !strings.Contains(got, "threadpool=Pool%d:10/0 threadpool=io:4/0 threadpool?:0/0") {
		t.Errorf("the tags are %s", got)
	}
	if must(analyzed(t, p).Details(t.Context(), model.Query{}, "wal")).Found {
		t.Error("a part of a name was found")
	}
}

func TestComparisonReconcilesTypesAndUnits(t *testing.T) {
	base, changed := fixtures.Stacks("main;old 2 thread=T1\nmain;same 1 zone=a"), fixtures.Stacks("main;same 1500 thread=T2\nmain;fresh 7")
	base.SampleType[0] = &profile.ValueType{Type: "cpu", Unit: "milliseconds"}
	changed.SampleType = []*profile.ValueType{{Type: "cpu", Unit: "microseconds"}, {Type: "wall", Unit: "seconds"}}
	for _, s := range changed.Sample {
		s.Value = append(s.Value, 9)
	}
	a := compared(t, base, changed)
	d := must(a.Diff(t.Context(), model.Query{}))
	var rows []string
	for _, r := range d.Rows {
		rows = append(rows, fmt.Sprint(r.Name, r.Cost))
	}
	if got, want := fmt.Sprint(d.Type, d.Base.Total, d.Total, rows),
		"{cpu microseconds} 3000 1507 [old{0 0 2000 2000} same{1500 1500 1000 1000} fresh{7 7 0 0} main{0 1507 0 3000}]"; got != want {
		t.Errorf("the diff is\n%s, want\n%s", got, want)
	}
	got := tagText(must(a.Tags(t.Context(), model.Query{})).Tags)
	if want := "thread=T2:1500/0 thread=T1:0/2000 thread?:7/1000 threadpool=T%d:1500/2000 threadpool?:7/1000 zone=a:0/1000 zone?:1507/2000"; got != want {
		t.Errorf("the tags are\n%s, want\n%s", got, want)
	}
	if got := poolText(must(a.Pools(t.Context(), model.Query{}))); got != "T%d:1500/2000(2) rest:7" {
		t.Errorf("the pools are %s", got)
	}

	base.Sample[0].Value[0] = math.MaxInt64 / 10
	if _, err := compared(t, base, changed).Diff(t.Context(), model.Query{}); err == nil || !strings.Contains(err.Error(), "overflows") {
		t.Errorf("a total that overflows in the finer unit gives %v", err)
	}
	_, err := engine.Compare(t.Context(), []*engine.Profile{loaded(t, base)}, []*engine.Profile{loaded(t, fixtures.Stacks("a 1"))})
	if err == nil || !strings.Contains(err.Error(), "no sample type in common") {
		t.Errorf("unlike profiles give %v", err)
	}
}

func TestDiffRowsAreTheTopsOfBothSides(t *testing.T) {
	base, changed := fixtures.Generate(fixtures.Shape{}), fixtures.Generate(fixtures.Shape{Run: 1, Regress: true})
	q := filtered(model.Ignore, "cart::")
	want := map[string]model.Cost{}
	for _, r := range topOf(t, base, q).Rows {
		want[r.Name] = model.Cost{BaseFlat: r.Flat, BaseCum: r.Cum}
	}
	for _, r := range topOf(t, changed, q).Rows {
		want[r.Name] = model.Cost{BaseFlat: want[r.Name].BaseFlat, BaseCum: want[r.Name].BaseCum, Flat: r.Flat, Cum: r.Cum}
	}
	got := map[string]model.Cost{}
	for _, r := range must(compared(t, base, changed).Diff(t.Context(), q)).Rows {
		got[r.Name] = r.Cost
	}
	if len(got) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("the diff's %d rows differ from the %d of the two tops", len(got), len(want))
	}
}
