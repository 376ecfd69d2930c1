package listing

import (
	"slices"
	"testing"

	"proflens/model"
)

func costly(file string, line int, cum int64) model.Line {
	return model.Line{File: file, Line: line, Cost: model.Cost{Cum: cum}}
}

func TestEveryCostIsListedOnceAtItsLine(t *testing.T) {
	file := File{"a.go", []model.Line{costly("a.go", 0, 1), costly("a.go", 2, 2), costly("a.go", 43, 3), costly("a.go", 195, 4), costly("a.go", 900, 5)}}
	for _, text := range [][]string{nil, slices.Repeat([]string{"x++"}, 200)} {
		var got []model.Line
		seen := map[int]bool{}
		for _, row := range file.Rows(text, 20) {
			if row.Cum != 0 {
				got = append(got, costly("a.go", row.Line, row.Cum))
			}
			if !row.Gap && seen[row.Line] {
				t.Errorf("line %d is listed twice", row.Line)
			}
			seen[row.Line] = true
		}
		if !slices.Equal(got, file.Lines) || seen[120] || seen[22] != (text != nil) {
			t.Errorf("with %d lines of text: costs %v in lines %v", len(text), got, seen)
		}
	}
}

func TestAnExcerptThatStartsInACommentIsColouredRight(t *testing.T) {
	got := colour("/src/a.go", []string{"package a", "", "/* never", "return */", "return 1 // \x1b"}, 3, 5)
	want := [][]Token{{{"return */", Comment}}, {{"return ", Keyword}, {"1 ", Literal}, {`// \x1b`, Comment}}}
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCostInAnotherGoFunctionStrays(t *testing.T) {
	text := []string{
		"func (s *Server) Serve() {", "\tx++", "}",
		"var f = func() {", "\tx++", "}",
		"func throw[T any]() {", "\tx++", "}",
		"//go:linkname timeSleep time.Sleep", "func timeSleep() {}",
	}
	for _, c := range []struct {
		function string
		line     int
		want     bool
	}{
		{"http.(*Server).Serve", 2, false}, {"http.(*Server).Serve.func1", 3, false}, {"http.init.func1", 5, false},
		{"sync.throw[int]", 8, false}, {"time.Sleep", 11, false}, {"a.go", 2, false},
		{"http.Get", 2, true}, {"http.(*Server).Serve", 8, true},
	} {
		if got := (File{"a.go", []model.Line{costly("a.go", c.line, 1)}}).Strays(c.function, text); got != c.want {
			t.Errorf("%s at line %d strays: %v", c.function, c.line, got)
		}
	}
}
