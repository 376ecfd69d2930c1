package engine_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

// calling returns a profile in which main calls each function, all from one file.
func calling(functions ...string) *profile.Profile {
	var text strings.Builder
	for i := range functions {
		fmt.Fprintf(&text, "main;f%d:7;leaf 100\n", i)
	}
	p := fixtures.Stacks(text.String())
	for _, f := range p.Function {
		var i int
		if _, err := fmt.Sscanf(f.Name, "f%d", &i); err == nil {
			f.Name, f.SystemName, f.Filename = functions[i], functions[i], "app.go"
		}
	}
	return p
}

func renames(t *testing.T, base, changed *profile.Profile) string {
	t.Helper()
	var found []string
	for _, r := range must(compared(t, base, changed).Diff(t.Context(), model.Query{})).Rows {
		if r.BaseName != "" {
			found = append(found, r.BaseName+" → "+r.Name)
		}
	}
	slices.Sort(found)
	return strings.Join(found, ", ")
}

func TestTheSameCodeUnderAnotherName(t *testing.T) {
	for _, names := range [][2]string{
		{"main.serve.func1", "main.serve.func2"},
		{"main.serve.func1.2", "main.serve.func3.1"},
		{"main.(*Pool).run.gowrap1", "main.(*Pool).run.gowrap2"},
		{"main.walk-range1", "main.walk-range2"},
		{"run::{lambda(int)#1}::operator()", "run::{lambda(int)#2}::operator()"},
		{"run::$_0::operator()", "run::$_12::operator()"},
		{"app::run::{closure#0}", "app::run::{closure#1}"},
		{"app::run::h0123456789abcdef", "app::run::hfedcbaabcdefabcd"},
		{"parse", "parse.isra.0"},
		{"parse.constprop.0.isra.0", "parse.constprop.1"},
		{"parse(int) [clone .isra.0]", "parse(int)"},
		{"parse.llvm.8812", "parse.llvm.4471"},
		{"parse.part.0", "parse.part.3"},
		{"App.lambda$run$0", "App.lambda$run$4"},
		{"App$$Lambda$14/0x0000000800c03000.run", "App$$Lambda$17/0x0000000800c04a00.run"},
		{"App.<Run>b__0_1", "App.<Run>b__2_0"},
		{"example.com/shop/cart.(*Cart).Add", "example.com/shop/v2/cart.(*Cart).Add"},
		{"example.com/cart.Sum[go.shape.int]", "example.org/lib/cart/v3.Sum[go.shape.int]"},
		{"gopkg.in/yaml%2ev2.Unmarshal", "gopkg.in/yaml%2ev3.Unmarshal"},
	} {
		if got, want := renames(t, calling(names[0]), calling(names[1])), names[0]+" → "+names[1]; got != want {
			t.Errorf("matched %q, want %q", got, want)
		}
	}
}

func TestDoubtfulNamesAreNotMatched(t *testing.T) {
	for _, c := range [][2][]string{
		{{"main.f.func1", "main.f.func2"}, {"main.f.func2", "main.f.func3"}},
		{{"main.f.func1"}, {"main.f.func2", "main.f.func3"}},
		{{"main.f.func1"}, {"main.g.func2"}},
		{{"main.f"}, {"main.f.func1"}},
		{{"parse", "parse.isra.0"}, {"parse"}},
		{{"parse"}, {"parse.cold.1"}},
		{{"sha1"}, {"sha256"}},
		{{"example.com/cart.Add"}, {"example.com/list.Add"}},
		{{"example.com/cart.Add"}, {"example.com/a/cart.Add", "example.com/b/cart.Add"}},
		{{"example.com/cart.Add", "example.com/cart.Sum"}, {"example.com/v2/cart.Add", "example.com/cart.Sum"}},
		{{"text/template.(*Template).Execute"}, {"html/template.(*Template).Execute"}},
		{{"api.v1.Get"}, {"api.v2.Get"}},
		{{"runtime.gcBgMarkWorker.func1"}, {"runtime.gcBgMarkWorker.func2"}},
	} {
		if got := renames(t, calling(c[0]...), calling(c[1]...)); got != "" {
			t.Errorf("between %q and %q, matched %q", c[0], c[1], got)
		}
	}
	base, changed := calling("main.f.func1"), calling("main.f.func2")
	base.Mapping[0].BuildID, changed.Mapping[0].BuildID = "abcd", "abcd"
	if got := renames(t, base, changed); got != "" {
		t.Errorf("within one build, matched %q", got)
	}
}

func TestLambdasOfOneClassPairUpByNumber(t *testing.T) {
	got := renames(t, calling("A$$Lambda$1/0x10.run", "A$$Lambda$2/0x20.run"), calling("A$$Lambda$1/0x30.run", "A$$Lambda$2/0x40.run"))
	if want := "A$$Lambda$1/0x10.run → A$$Lambda$1/0x30.run, A$$Lambda$2/0x20.run → A$$Lambda$2/0x40.run"; got != want {
		t.Errorf("matched %q, want %q", got, want)
	}
}

func TestRenamedBinaries(t *testing.T) {
	unsymbolized := func(files ...string) *profile.Profile {
		p := fixtures.Stacks("")
		p.Mapping = nil
		for i, file := range files {
			id := uint64(i + 1)
			p.Mapping = append(p.Mapping, &profile.Mapping{ID: id, Start: id << 20, Limit: (id + 1) << 20, File: file})
			p.Location = append(p.Location, &profile.Location{ID: id, Mapping: p.Mapping[i], Address: id<<20 + 8})
			p.Sample = append(p.Sample, &profile.Sample{Location: p.Location[i:], Value: []int64{10}})
		}
		return p
	}
	got := renames(t, unsymbolized("/old/server", "/lib/libssl.so.1.1", "/lib/libz.so.1"), unsymbolized("/new/server-next", "/lib/libssl.so.3", "/lib/libm.so.6"))
	if want := "[libssl.so.1.1] → [libssl.so.3], [server] → [server-next]"; got != want {
		t.Errorf("matched %q, want %q", got, want)
	}
	if got := renames(t, unsymbolized("/bin/sh", "/bin/make"), unsymbolized("/bin/sh", "/bin/cc")); got != "" {
		t.Errorf("among several programs, matched %q", got)
	}
}

func TestEveryReportAgreesOnAMatch(t *testing.T) {
	const old, name = "main.serve.func1", "main.serve.func2"
	ctx, run := t.Context(), func(function string) *engine.Profile { return loaded(t, calling(function, "other")) }
	a := must(engine.Compare(ctx, []*engine.Profile{run(old), run(old)}, []*engine.Profile{run(name), run(name)}))
	focus := model.Query{Filters: []model.Filter{{Kind: model.Focus, Match: model.MatchExact, Text: name}}, Granularity: model.Lines}
	d := must(a.Diff(ctx, focus))
	if want := (model.Cost{Cum: 200, BaseCum: 200}); d.Verdict.Outcome != model.NoChange ||
		!slices.ContainsFunc(d.Rows, func(r model.DiffRow) bool { return r.Cost == want && r.BaseName == old+" app.go:7" }) {
		t.Errorf("the focused diff is %+v", d)
	}
	if details := must(a.Details(ctx, model.Query{}, name)); details.BaseCum != 200 || details.Cum != 200 {
		t.Errorf("the details are %+v", details.Cost)
	}
	for _, n := range everyNode(t, must(a.Tree(ctx, model.Query{}, model.TreeOptions{}))) {
		if n.BaseCum != n.Cum {
			t.Errorf("the node %s has %+v", n.Name, n.Cost)
		}
	}
	var file bytes.Buffer
	if err := a.WritePprof(ctx, &file, model.Query{}); err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(must(profile.Parse(&file)).Function, func(f *profile.Function) bool { return f.Name == old }) {
		t.Error("a saved diff must keep the recorded names")
	}
}
