package source

import (
	"strings"
	"testing"

	"proflens/engine/internal/report/source/code"
)

func TestWhatFitsAProfile(t *testing.T) {
	const goText = "func (s *Server) Serve() {\n\tx++\n}\nvar f = func() {\n\tx++\n}\n// throw stops.\nfunc throw[T any]() {\n\tx++\n}\n//go:linkname nap time.Sleep\nfunc nap() {}"
	for _, c := range []struct {
		file, text, function string
		start, line, column  int
		fits                 bool
	}{
		{"a.go", goText, "http.(*Server).Serve", 1, 2, 0, true},
		{"a.go", goText, "http.init.func1", 4, 5, 0, true},
		{"a.go", goText, "sync.throw[go.shape.int]", 8, 9, 0, true},
		{"a.go", goText, "time.Sleep", 12, 12, 0, true},
		{"a.go", goText, "sync.throw[go.shape.int]", 7, 9, 0, false},
		{"a.go", goText, "http.init.func1", 5, 5, 0, false},
		{"a.go", goText, "http.Get", 1, 2, 0, false},
		// Profiles of older Go have no start lines.
		{"a.go", goText, "http.(*Server).Serve.func1", 0, 2, 0, true},
		{"a.go", goText, "http.(*Server).Serve", 0, 9, 0, false},
		{"a.go", goText, "sync.throw", 0, 7, 0, false},
		{"a.go", goText, "sync.throw", 0, 99, 0, false},
		{"A.java", "class A {\n  void f() {\n    g();\n  }\n  void h() {\n    i++;\n  }\n}", "p.A.f", 0, 4, 0, true},
		{"A.java", "class A {\n  void f() {\n    g();\n  }\n  void h() {\n    i++;\n  }\n}", "p.A.f", 0, 6, 0, false},
		{"a.kt", "fun f() {}", "AKt.f", 0, 99, 0, true},
		{"a.c", "/*\n * f\n */\nint f(int *p) {\n\t*p = 1;\n}", "f.part.0", 4, 5, 0, true},
		{"a.c", "/*\n * f\n */\nint f(int *p) {\n\t*p = 1;\n}", "f", 2, 5, 0, false},
		{"a.c", "DEFINE_MAP(int)\nint g() { return map_get(1) +\n 1; }", "map_get", 1, 1, 0, true},
		{"a.tcc", "void\nvector<T>::\npush(T x)\n{ grow(); }", "std::vector<int>::push(int)", 2, 4, 0, true},
		{"a.py", "@cache(\n  1)\ndef f():\n  return 1 # one", "C.f", 1, 4, 0, true},
		{"a.py", "def f():\n  # one\n  return 1", "f", 1, 2, 0, false},
		{"a.js", "\nclass A {\n  constructor(x) {}\n}", "A (lib/a.js)", 3, 3, 14, true},
		{"a.js", "\nconst f =\n  (x) => x", "f", 3, 3, 3, true},
		{"a.js", "\nlist.map((x) => x)", "(anonymous a.js:2)", 2, 2, 10, true},
		{"a.js", "\nconst limit = 10 + 20", "(anonymous a.js:2)", 2, 2, 10, false},
	} {
		f := &function{c.function, code.NameOf(c.function), map[position]bool{}, map[position]bool{{line: c.line, column: c.column}: true}}
		if c.start > 0 {
			f.starts[position{line: c.start}] = true
		}
		e := evidence{functions: map[string]*function{c.function: f}, lines: func() lineEvidence { return lineEvidence{} }}
		if why := e.objection(textOf(c.file, strings.Split(c.text, "\n")), true); (why == "") != c.fits {
			t.Errorf("%s from line %d, on line %d: got %q", c.function, c.start, c.line, why)
		}
	}
}
