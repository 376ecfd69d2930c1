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
