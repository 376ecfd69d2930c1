package session

import (
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"proflens/fixtures"
)

func TestAReportOpensWhereTheWindowIs(t *testing.T) {
	r := newRig(t)
	p := fixtures.Stacks("main;a 3\nmain;b 1")
	for _, l := range p.Location {
		l.Line[0].Line, l.Line[0].Function.Filename = 1, r.file("main.c", "the secret line\n")
	}
	r.dropFiles(r.file("p.pb", string(fixtures.Bytes(p))))
	r.selectFunction("main")
	r.pick("Flame graph")
	for _, key := range []fyne.KeyName{fyne.KeyDown, fyne.KeyDown, fyne.KeyRight, fyne.KeyReturn} {
		r.window.Fyne.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: key})
		r.settle()
	}
	out := filepath.Join(r.dir, "out")
	for _, withSource := range []bool{false, true} {
		r.pick("Report as HTML…", out)
		note := r.window.Fyne.Canvas().Focused()
		if withSource {
			r.window.Fyne.Canvas().FocusNext()
			r.window.Fyne.Canvas().Focused().TypedRune(' ')
		}
		note.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
		r.settle()
		page := r.read(out)
		if !strings.Contains(page, `"zoom":[805306368,1073741824]`) || !strings.Contains(page, "Its lines in main.c") {
			t.Errorf("the report does not open on b: %s", page)
		}
		if strings.Contains(page, "the secret line") != withSource {
			t.Errorf("with source %t, the report has it: %t", withSource, !withSource)
		}
	}
}

func TestAReportOfASeriesHasItsTrend(t *testing.T) {
	r := newRig(t)
	r.dropFiles(r.profile("a.pb", "main 1"), r.profile("b.pb", "main 2"), r.profile("c.pb", "main 3"))
	out := filepath.Join(r.dir, "out")
	r.pick("Report as HTML…", out)
	r.answer("look here")
	if page := r.read(out); !strings.Contains(page, `"steps":["a.pb","b.pb","c.pb"]`) {
		t.Errorf("the report is %s", page)
	}
}
