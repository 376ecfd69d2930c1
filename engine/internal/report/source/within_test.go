package source

import (
	"strings"
	"testing"
)

func TestAnEditWithinTheLastFunctionIsNoticed(t *testing.T) {
	const (
		goText = "import \"strings\"\nfunc f(s string) {\n\tif s == \"\" {\n\t\treturn\n\t}\n\ts = strings.ToLower(s)\n}"
		cText  = "int f() {\n\topen();\n\n\tread();\n\tsend(\n\t\tpack());\n}"
		script = "function g() {}\nfunction f(n) {\n  let sum = 0;\n  for (const x of n) {\n    sum += x;\n  }\n  return sum * 2;\n}"
	)
	for _, c := range []struct {
		name, file, text string
		start            int
		calls            map[string]int
		compiled, hot    int
		want             string
	}{
		{name: "calls in place", file: "a.c", text: cText, start: 1, calls: map[string]int{"open": 2, "read": 4}},
		{name: "a call that moved", file: "a.c", text: cText, start: 1, calls: map[string]int{"read": 2}, want: "calls read on line 4, not 2"},
		{name: "a hidden call, and one in place below", file: "a.c", text: cText, start: 1, calls: map[string]int{"read": 2, "pack": 6}},
		{name: "a statement of two lines", file: "a.c", text: cText, start: 1, calls: map[string]int{"pack": 5}},
		{name: "instructions on a blank line", file: "a.c", text: cText, start: 1, compiled: 3, want: "line 3, which has no code"},
		{name: "instructions for the end of a function", file: "a.go", text: goText, start: 2, compiled: 7},
		{name: "instructions for the end of an if", file: "a.go", text: goText, start: 2, compiled: 5, want: "only closes a block"},
		{name: "a call that is still there", file: "a.go", text: goText, start: 2, calls: map[string]int{"ToLower": 6}},
		{name: "a call that was replaced", file: "a.go", text: goText, start: 2, calls: map[string]int{"Fields": 6}, want: "calls ToLower on line 6, not Fields"},
		{name: "a script's cost in its loop", file: "a.js", text: script, start: 2, hot: 5},
		{name: "a script's cost beside its loop", file: "a.js", text: script, start: 2, hot: 3, want: "none in the loop beside it"},
		{name: "a script's cost on other work", file: "a.js", text: script, start: 2, hot: 7},
	} {
		f := &function{"f", "f", map[position]bool{{line: c.start}: true}, map[position]bool{{line: max(c.hot, c.start)}: true}}
		known := lineEvidence{calls: map[call]bool{}, hottest: map[*function]int{f: c.hot}, compiled: map[int]bool{max(c.compiled, c.start): true}}
		for callee, line := range c.calls {
			known.calls[call{f, line, callee}] = true
		}
		e := evidence{functions: map[string]*function{"f": f}, lines: func() lineEvidence { return known }}
		if why := e.editWithinFunction(textOf(c.file, strings.Split(c.text, "\n"))); !strings.Contains(why, c.want) || (why == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", c.name, why, c.want)
		}
	}
}
