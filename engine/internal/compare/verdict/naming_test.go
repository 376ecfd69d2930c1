package verdict_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

func TestCostThatOnlyMovedIsNoRegression(t *testing.T) {
	for _, c := range []struct{ name, base, changed, from, to string }{
		{"a rename", "main;load;skip;next 300\nmain;load;skip 500", "main;load;pass;next 290\nmain;load;pass 520", "skip", "pass"},
		{"a function that is no longer inlined", "main;find 2000", "main;find 1200\nmain;find;match 810", "find", "match"},
		{"a function that is now inlined", "main;find 1200\nmain;find;match 800", "main;find 2010", "match", "find"},
		{"samples that slide into a callee", "main;find 1500\nmain;find;match 300", "main;find 700\nmain;find;match 1100", "find", "match"},
		{"an address in a name", "main;DMH/0x00007f3c10.invoke;run 700", "main;DMH/0x00007fa2b8.invoke;run 700", "DMH/0x00007f3c10.invoke", "DMH/0x00007fa2b8.invoke"},
	} {
		d := diffOf(t, drawn(t, steady+c.base), drawn(t, steady+c.changed), sameWork)
		v := d.Verdict
		if len(v.Findings) > 0 || len(v.Moves) != 1 || v.Moves[0].From != c.from || v.Moves[0].Name != c.to {
			t.Errorf("%s: %+v", c.name, v)
		}
		if slices.ContainsFunc(d.Rows, func(r model.DiffRow) bool { return r.FlatChange == model.Regressed || r.CumChange == model.Regressed }) {
			t.Errorf("%s: a row is marked as regressed", c.name)
		}
	}
}

func TestARenameHidesNoRegression(t *testing.T) {
	for _, cost := range []int{900, 3000} {
		d := diffOf(t, drawn(t, steady+"main;load 700\nmain;load;skip 500"), drawn(t, fmt.Sprint(steady, "main;load 700\nmain;load;pass ", cost)), model.Query{})
		if v := d.Verdict; !v.Fails(0.02) || named(v.Findings) != "+pass" || rowOf(t, d, "pass").CumChange != model.Regressed {
			t.Errorf("at %d: %+v", cost, d.Verdict)
		}
	}
}

func TestTheRuntimesWorkIsNamedAfterItsCause(t *testing.T) {
	const gc = "\nruntime.gcBgMarkWorker;runtime.gcDrain;runtime.scanobject "
	for _, c := range []struct{ name, base, changed, want string }{
		{"preemption belongs to what it interrupted", "main;sum 2000\nmain;sum;runtime.asyncPreempt 20", "main;sum 900\nmain;sum;runtime.asyncPreempt 1100", ""},
		{"an allocation, before the collection that is larger",
			"main;keep 600" + gc + "100", "main;keep 600\nmain;keep;runtime.makeslice;runtime.mallocgc 500" + gc + "1200", "+keep +runtime.gcBgMarkWorker"},
		{"a call into a library", "main;valid 40", "main;valid 40\nmain;valid;regexp.MustCompile;regexp.compile 900", "+valid"},
	} {
		v := diffOf(t, drawn(t, steady+c.base), drawn(t, steady+c.changed), model.Query{}).Verdict
		if got := named(v.Findings); got != c.want {
			t.Errorf("%s: found %q, want %q", c.name, got, c.want)
		} else if len(v.Findings) == 2 && (v.Findings[1].Kind != model.SideEffect || v.Findings[1].Cause != "keep" ||
			!slices.Contains(v.Findings[0].Chain, "runtime.makeslice")) {
			t.Errorf("%s: %+v", c.name, v.Findings)
		}
	}
}

func TestEachBenchmarkHasAScaleOfItsOwn(t *testing.T) {
	benchmarks := func(encodes, decodes, check int) string {
		const harness = "testing.(*B).runN;"
		var text strings.Builder
		for i, cost := range []int{300, 200, 150, 100} {
			fmt.Fprintf(&text, "%sBenchmarkEncode;put%d %d\n%[1]sBenchmarkDecode;get%[2]d %[4]d\n", harness, i, cost*encodes, cost*decodes)
		}
		return fmt.Sprint(text.String(), harness, "BenchmarkDecode;check ", check*decodes)
	}
	for check, want := range map[int]string{150: "", 450: "+check"} {
		if v := diffOf(t, drawn(t, benchmarks(3, 1, 150)), drawn(t, benchmarks(1, 2, check)), model.Query{}).Verdict; named(v.Findings) != want {
			t.Errorf("want %q: %s", want, v.Sentence)
		}
	}
	renamed := strings.ReplaceAll(benchmarks(1, 2, 900), "check", "verify")
	if v := diffOf(t, drawn(t, benchmarks(3, 1, 900)), drawn(t, renamed), model.Query{}).Verdict; len(v.Findings) > 0 || len(v.Moves) != 1 {
		t.Errorf("most of one benchmark was renamed: %s", v.Sentence)
	}
}

func TestTagsPoolsAndCallsAreTestedForNoise(t *testing.T) {
	const others = "main;draw 1200 thread=ui1\nmain;scan 900 thread=net1\nmain;lex 700 thread=net2\nmain;log 300 thread=log1\n"
	base := fixtures.Stacks(others + "main;check;hash 200 thread=io1\nmain;store;hash 900 thread=db1")
	changed := times(fixtures.Stacks(others+"main;check;hash 600 thread=io1\nmain;store;hash 920 thread=db1"), 2)
	a, got := compare(t, load(t, base), load(t, changed)), map[string]model.Change{}
	tags, err := a.Tags(t.Context(), model.Query{})
	pools, poolsErr := a.Pools(t.Context(), model.Query{})
	hash, detailsErr := a.Details(t.Context(), model.Query{}, "hash")
	if err != nil || poolsErr != nil || detailsErr != nil {
		t.Fatal(err, poolsErr, detailsErr)
	}
	for _, row := range tags.Tags[0].Rows {
		got["tag "+row.Value] = row.Change
	}
	for _, pool := range pools.Pools {
		got["pool "+pool.Name] = pool.Change
	}
	for _, call := range hash.Callers {
		got["caller "+call.Name] = call.Change
	}
	for name, want := range map[string]model.Change{
		"tag io1": model.Regressed, "pool io%d": model.Regressed, "caller check": model.Regressed,
		"tag db1": model.WithinNoise, "pool net%d": model.WithinNoise, "caller store": model.WithinNoise,
	} {
		if got[name] != want {
			t.Errorf("%s is %q, want %q", name, got[name], want)
		}
	}
}

func TestThePoolThatHoldsAFindingIsMarked(t *testing.T) {
	before, after := fixtures.Sample()
	pools, err := compare(t, load(t, before), load(t, after)).Pools(t.Context(), model.Query{})
	if err != nil || len(pools.Pools) != 4 {
		t.Fatal(pools.Pools, err)
	}
	for _, pool := range pools.Pools {
		want := model.WithinNoise
		if pool.Name == "thumbnailer-%d" {
			want = model.Regressed
		}
		if pool.Change != want {
			t.Errorf("%s is %q, want %q", pool.Name, pool.Change, want)
		}
	}
}

func TestThreadsThatAllChangedAlikeAreNotTakenForNoise(t *testing.T) {
	profileWith := func(hash int) []*engine.Profile {
		var text strings.Builder
		for _, thread := range strings.Fields("a b c d e f g h") {
			fmt.Fprintf(&text, "main;draw 1200 thread=%s\nmain;scan 900 thread=%[1]s\nmain;lex 700 thread=%[1]s\nmain;hash %d thread=%[1]s\n", thread, hash)
		}
		return load(t, fixtures.Stacks(text.String()))
	}
	focused := model.Query{}.With(model.Filter{Kind: model.Focus, Text: "hash"})
	pools, err := compare(t, profileWith(200), profileWith(600)).Pools(t.Context(), focused)
	if err != nil || len(pools.Pools) != 8 {
		t.Fatal(pools.Pools, err)
	}
	for _, pool := range pools.Pools {
		if pool.Change != model.Regressed {
			t.Errorf("%s tripled, and is %q", pool.Name, pool.Change)
		}
	}
}
