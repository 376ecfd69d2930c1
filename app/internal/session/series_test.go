package session

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"proflens/fixtures"
	"proflens/internal/testinput"
	"proflens/model"
)

// heap is a snapshot, taken at an hour, that holds 100 bytes for each hour so far.
func heap(hour int) string {
	p := fixtures.Stacks(fmt.Sprintf("main;serve;leak %d thread=a1\nmain;serve;steady 70 thread=b1", 100*hour))
	p.SampleType[0].Type, p.SampleType[0].Unit = "inuse_space", "bytes"
	p.TimeNanos = int64(hour) * int64(time.Hour)
	return string(fixtures.Bytes(p))
}

// snapshots writes a folder whose names run against the recorded times: 1.pb is the latest.
func (r *rig) snapshots(count int) string {
	dir := filepath.Join(r.dir, "heaps")
	if err := os.Mkdir(dir, 0o700); err != nil {
		r.t.Fatal(err)
	}
	for i := range count {
		r.file(fmt.Sprintf("heaps/%d.pb", count-i), heap(i+1))
	}
	return dir
}

func (r *rig) trend(by string) model.Trend {
	r.t.Helper()
	trend, err := r.doc.Trend(r.t.Context(), r.query(), model.TrendOptions{By: by})
	if err != nil {
		r.t.Fatal(err)
	}
	return trend
}

func (r *rig) wantSpans(base, shown model.Span) {
	r.t.Helper()
	if s := r.series(); s == nil || s.Base != base || s.Shown != shown {
		r.t.Fatalf("the series is %+v, want %v and %v; the window says %q", s, base, shown, r.banners())
	}
}

func span(first, end int) model.Span { return model.Span{First: first, End: end} }

func TestSnapshotsOpenAsASeriesOnTheLatest(t *testing.T) {
	r := newRig(t)
	dir := r.snapshots(4)
	r.file("heaps/half.pb", heap(9)[:40])
	r.dropFiles(dir)
	r.want("1.pb", "top", "400,")
	r.wantSpans(span(0, 0), span(3, 4))
	if args, _ := r.commandArgs(); !slices.Equal(args, []string{"top", filepath.Join(dir, "1.pb")}) {
		t.Errorf("the command is %q", args)
	}
	if warnings := fmt.Sprint(r.doc.Contents().New[0].Warnings); !strings.Contains(r.banners(), "latest of 4 snapshots") || !strings.Contains(warnings, "half.pb") {
		t.Errorf("the window says %q, and warns of %s", r.banners(), warnings)
	}

	r.file("heaps/0.pb", heap(5))
	r.pick("Reload")
	r.want("0.pb", "top", "500,")
	r.pick("Table as CSV…", filepath.Join(dir, "4.pb"))
	if r.read(filepath.Join(dir, "4.pb")) != heap(1) {
		t.Error("an export replaced a point of the series")
	}
}

func TestPointsAndSpansOpenAndCompare(t *testing.T) {
	r := newRig(t)
	r.dropFiles(r.snapshots(4))
	pick := func(do func(panelActions)) {
		do(r.app())
		r.settle()
	}
	pick(func(s panelActions) { s.OpenPoints(span(1, 2)) })
	r.want("3.pb", "top", "200,")
	r.pick("Reload")
	r.wantSpans(span(0, 0), span(1, 2))

	pick(func(s panelActions) { s.OpenPoints(span(0, 3)) })
	r.want("4.pb and 2 more", "top", "600,")
	if !strings.Contains(r.banners(), "adds up 3 snapshots") {
		t.Errorf("the window says %q", r.banners())
	}
	pick(func(s panelActions) { s.ComparePoints(span(0, 2), span(3, 4)) })
	r.wantSpans(span(1, 2), span(3, 4)) // nobody asked for the base to be added up
	if !strings.Contains(r.banners(), "3.pb is the latest of 2") {
		t.Errorf("the window says %q", r.banners())
	}
	r.pick("Close the comparison")
	r.want("3.pb", "top", "200,")
}

func TestSnapshotsAreAddedUpOnRequest(t *testing.T) {
	r := newRig(t)
	r.pick("Merge a folder…", r.snapshots(3))
	r.wantRow("top", "600,")
	r.pick("Reload")
	r.wantSpans(span(0, 0), span(0, 3))
}

func TestCostsAreMergedAndStillASeries(t *testing.T) {
	r := newRig(t)
	r.dropFiles(r.profile("a-10.pb", "main 4"), r.profile("a-9.pb", "main 2"), r.profile("a-1.pb", "main 1"))
	r.wantRow("top", "7,")
	r.wantSpans(span(0, 0), span(0, 3))
	r.app().OpenPoints(span(1, 2))
	r.settle()
	r.want("a-9.pb", "top", "2,")
	r.pick("Open…", r.profile("other.pb", "main 1"))
	if r.series() != nil {
		t.Error("one file is a series")
	}
}

func TestTheLeakOfARealServiceIsFound(t *testing.T) {
	r := newRig(t)
	r.dropFiles(testinput.Glob(t, "comparisons/service/heap-*")...)
	findings := r.trend("").Findings
	if r.doc.Merged() || len(findings) == 0 || findings[0].Name != "main.(*Cache).Put" || findings[0].Shape != model.Growth {
		t.Errorf("%s has the findings %+v", r.window.Fyne.Title(), findings)
	}
}

func TestUnlikeProfilesOpenSideBySide(t *testing.T) {
	r := newRig(t)
	cpu, memory := r.profile("cpu.pb", "main 10"), r.file("heap.pb", heap(1))
	window := func(i int) *rig { return &rig{session: r.program.sessions[i], t: t} }
	r.dropFiles(cpu, memory)
	r.want("cpu.pb", "top", "10,")
	window(1).want("heap.pb", "top", "100,")

	r.dropFiles(r.file("later.pb", heap(2)), r.profile("faster.pb", "main 5"))
	r.want("cpu.pb → faster.pb", "diff", "10,5,")
	window(2).want("later.pb", "top", "200,")

	r.dropFiles(memory)
	r.want("cpu.pb → faster.pb", "diff", "10,5,")
	r.pick("Compare with…", memory)
	if len(r.program.sessions) != 4 || !strings.Contains(r.banners(), "no sample type in common") {
		t.Errorf("there are %d windows, and the first says %q", len(r.program.sessions), r.banners())
	}
}
