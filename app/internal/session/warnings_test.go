package session

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestExportsOfASeriesHoldItsWarnings(t *testing.T) {
	r := newRig(t)
	dir := r.snapshots(4)
	r.file("heaps/half.pb", heap(9)[:40])
	r.dropFiles(dir)
	out := filepath.Join(r.dir, "out")
	for _, label := range []string{"Table as Markdown…", "Flame graph as SVG…", "Call graph as SVG…", "Call graph as DOT…", "Report as HTML…"} {
		r.pick(label, out)
		if label == "Report as HTML…" {
			r.answer("")
		}
		if got := r.read(out); !strings.Contains(got, "half.pb") || !strings.Contains(got, "latest of 4 snapshots") {
			t.Errorf("%s wrote %.2000s", label, got)
		}
	}
}
