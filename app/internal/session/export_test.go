package session

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"proflens/app/cli"
	"proflens/model"
)

// TestMain lets the test binary stand in for proflens-cli.
func TestMain(m *testing.M) {
	if os.Getenv("PROFLENS_TEST_AS_CLI") == "1" {
		cli.Main()
	}
	m.Run()
}

func (r *rig) read(path string) string {
	r.t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		r.t.Fatalf("%v; the window says %q", err, r.banners())
	}
	return string(data)
}

func TestEveryExportHoldsTheView(t *testing.T) {
	r := newRig(t)
	r.dropFiles(r.profile("a.pb", "main;kept 10\nmain;dropped 5"))
	r.setQuery(model.Query{}.With(model.Filter{Kind: model.Focus, Text: "kept"}))
	r.settle()
	out := filepath.Join(r.dir, "out")
	for label, want := range map[string]string{
		"Table as CSV…": "10,66.6667,10,66.6667,kept", "Table as Markdown…": "| `kept` |",
		"View as folded stacks…": "main;kept 10", "Flame graph as SVG…": "kept", "Report as HTML…": "look here",
	} {
		r.pick(label, out)
		if label == "Report as HTML…" {
			r.answer("look here")
		}
		if got := r.read(out); !strings.Contains(got, want) || strings.Contains(got, ">dropped") || strings.Contains(got, "dropped 5") {
			t.Errorf("%s wrote %s", label, got)
		}
	}
	r.pick("Flame graph")
	r.pick("Flame graph as PNG…", out)
	if !strings.HasPrefix(r.read(out), "\x89PNG") {
		t.Error("the picture is no PNG")
	}
	r.pick("View as pprof…", out)
	r.pick("Open…", out)
	r.want("out", "top", "10,100,10,100,kept")
}

func TestExportNeverReplacesAnInput(t *testing.T) {
	r := newRig(t)
	input := r.profile("a.pb", "main 10")
	before := r.read(input)
	r.dropFiles(input)
	r.pick("Table as CSV…", input)
	if r.read(input) != before || !strings.Contains(r.banners(), "input") {
		t.Errorf("the message is %q", r.banners())
	}
	r.pick("Table as CSV…") // without a dialog from the system
	r.answer("a.pb")
	r.tapButton("Replace")
	if r.read(input) != before {
		t.Error("the typed path replaced the input")
	}
}

func TestCopyAsCommand(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the quoting is PowerShell's there")
	}
	r := newRig(t)
	a, b := r.profile("a b.pb", "main;$(x) 10"), r.profile("b.pb", "main 30")
	r.dropFiles(a)
	r.setQuery(model.Query{}.With(model.Filter{Kind: model.Hide, Match: model.MatchExact, Text: "$(x)"}))
	for _, want := range []string{"top '--hide_exact=$(x)' '" + a + "'", "diff '--hide_exact=$(x)' '" + a + "' " + b} {
		r.pick("Copy as command")
		if got := r.program.app.Clipboard().Content(); got != "proflens-cli "+want {
			t.Errorf("copied %s, want %s", got, want)
		}
		r.dropFiles(b)
	}
}
