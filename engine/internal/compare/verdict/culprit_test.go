package verdict_test

import (
	"fmt"
	"math"
	"testing"

	"proflens/model"
)

// steady is work that no case changes.
const steady = `
	main;parse;scan    900
	main;parse;lex     700
	main;render;draw  1200
	main;render;blend  500
	main;log           300
	main;query;plan    800
	main;query;fetch  1100
`

func TestFindingsNameWhereAChangeEnters(t *testing.T) {
	for _, c := range []struct{ name, base, changed, want string }{
		{"not the wrappers above",
			"main;serve;handle;check 200", "main;serve;handle;check 600", "+check"},
		{"not the shared leaf below",
			"main;check;hash 200\nmain;store;hash 900", "main;check;hash 600\nmain;store;hash 900", "+check"},
		{"the shared leaf when it is slower for all",
			"main;check;hash 200\nmain;check 300\nmain;store;hash 300\nmain;store 300",
			"main;check;hash 500\nmain;check 300\nmain;store;hash 750\nmain;store 300", "+hash"},
		{"the caller when all its callees grow alike",
			"main;sync;read 200\nmain;sync;write 300\nmain;sync 50", "main;sync;read 410\nmain;sync;write 590\nmain;sync 100", "+sync"},
		{"a large caller that calls a shared leaf more",
			"main;outer;serve;work 3000\nmain;outer;serve;hash 200\nmain;store;hash 900",
			"main;outer;serve;work 3000\nmain;outer;serve;hash 800\nmain;store;hash 900", "+serve"},
		{"a function's own code, though its callees are far larger",
			"main;render 100", "main;render 400", "+render"},
		{"a function whose own code is slower for one caller, while its callees are not",
			"main;a;f 900\nmain;a;f;g 500\nmain;b;f 600\nmain;b;f;g 300", "main;a;f 2400\nmain;a;f;g 500\nmain;b;f 600\nmain;b;f;g 300", "+f"},
		{"two causes under one caller",
			"main;job;a 300\nmain;job;b 200\nmain;job;c 250", "main;job;a 900\nmain;job;b 600\nmain;job;c 250", "+a +b"},
		{"two callers of one shared leaf",
			"main;a;hash 300\nmain;b;hash 200\nmain;c;hash 300", "main;a;hash 900\nmain;b;hash 600\nmain;c;hash 300", "+a +b"},
		{"changes that cancel out in their caller",
			"main;job;a 300\nmain;job;b 700", "main;job;a 750\nmain;job;b 300", "+a -b"},
		{"a new function, not its new helpers",
			"", "main;audit;format;escape 400", "+audit"},
		{"a function that is gone",
			"main;audit;format 300\nmain;audit;send 200", "", "-audit"},
		{"nothing for a wrapper that is gone",
			"main;retry;send;write 500\nmain;retry;send 200", "main;send;write 510\nmain;send 190", ""},
		{"nothing for a renamed wrapper",
			"main;retry;send;write 500", "main;again;send;write 490", ""},
		{"nothing for a function that replaces another at the same cost",
			"main;gzip 500", "main;zstd 480", ""},
		{"a function that replaces another at a higher cost",
			"main;gzip 500", "main;zstd 1500", "+zstd"},
		{"recursion",
			"main;walk;walk;walk;visit 100\nmain;walk;walk 100\nmain;other;visit 400",
			"main;walk;walk;walk;visit 300\nmain;walk;walk;walk;walk 300\nmain;other;visit 400", "+walk"},
		{"an inlined function",
			"main;sum+step 200\nmain;sum 600", "main;sum+step 700\nmain;sum 600", "+step"},
		{"the program's function, not the library's that only it calls",
			"main;rank;sort.Slice;sort.pdqsort 200", "main;rank;sort.Slice;sort.pdqsort 700", "+rank"},
		{"a function that is most of the program",
			"main;hot 20000", "main;hot 40000", "+hot"},
		{"a subtree that is most of the program",
			"main;db;a 900\nmain;db;b 900\nmain;db;c 900\nmain;db;d 900\nmain;db;e 900\nmain;db;f 900\nmain;db;g 900\nmain;db;h 900\nmain;db;i 900",
			"main;db;a 1800\nmain;db;b 1800\nmain;db;c 1800\nmain;db;d 1800\nmain;db;e 1800\nmain;db;f 1800\nmain;db;g 1800\nmain;db;h 1800\nmain;db;i 1800", "+db"},
		{"nothing for a change too small to matter",
			"main;idle 900000\nmain;tick 1000", "main;idle 900000\nmain;tick 3000", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			base, changed := drawn(t, steady+c.base), drawn(t, steady+c.changed)
			v := diffOf(t, base, changed, model.Query{}).Verdict
			if got := named(v.Findings); got != c.want || math.Abs(v.Scale-1) > 0.01 {
				t.Errorf("found %q at a scale of %.3f, want %q at 1", got, v.Scale, c.want)
			}
			back := diffOf(t, changed, base, model.Query{}).Verdict.Findings
			for i := range back {
				back[i].Direction = map[model.Change]model.Change{model.Regressed: model.Improved, model.Improved: model.Regressed}[back[i].Direction]
			}
			if got := named(back); got != c.want {
				t.Errorf("with the sides swapped, found the opposite of %q, want that of %q", got, c.want)
			}
		})
	}
}

func TestMoreCallsOfAnEngineThatAllShareAreNoScale(t *testing.T) {
	calls := func(caller string, times int) (stacks string) {
		for _, leaf := range []string{"step", "add", "match", "fold"} {
			stacks += fmt.Sprintf("main;%s;run;%s %d\n", caller, leaf, 100*times)
		}
		return stacks
	}
	v := soundDiff(t, drawn(t, calls("find", 9)+calls("group", 1)), drawn(t, calls("find", 9)+calls("group", 4)), model.Query{}).Verdict
	if named(v.Findings) != "+group" || math.Abs(v.Scale-1) > 0.01 {
		t.Errorf("at a scale of %.2f: %s", v.Scale, v.Sentence)
	}
}

func TestTinyProgramsGetAVerdict(t *testing.T) {
	for _, c := range []struct{ base, changed, want string }{
		{"main;a 1000\nmain;b 1000", "main;a 1000\nmain;b 3000", "+b"},
		{"main;a 9000\nmain;b 1000", "main;a 18000\nmain;b 1000", "+a"},
		{"main;a 1000\nmain;b 1000\nmain;c 1000", "main;a 1500\nmain;b 1000\nmain;c 1000", "+a"},
		{"main;a 1000\nmain;b 1000\nmain;c 1000", "main;a 2000\nmain;b 2000\nmain;c 6000", "+c"},
		{"main;a 1000\nmain;b 500", "main;a 3000\nmain;b 1500", ""},
		{"main;a 1000", "main;a 1000\nmain;b 500", "+b"},
		{"main;a 3\nmain;b 2", "main;a 2\nmain;b 7", ""},
		{"main;a 9800\nmain;b 200", "main;a 30000\nmain;b 200", "+a"},
		{"main 100", "main 300", ""},
		{"a 500", "b 500", ""},
		{"a 500", "b 1500", "+b"},
	} {
		if got := named(diffOf(t, drawn(t, c.base), drawn(t, c.changed), model.Query{}).Verdict.Findings); got != c.want {
			t.Errorf("from %q to %q: found %q, want %q", c.base, c.changed, got, c.want)
		}
	}
}
