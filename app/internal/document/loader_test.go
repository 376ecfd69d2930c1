package document

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"proflens/fixtures"
	"proflens/model"
)

// folder writes profiles for a test.
type folder struct {
	t   *testing.T
	dir string
}

func newFolder(t *testing.T) folder { return folder{t, t.TempDir()} }

func (f folder) file(name string, data []byte) string {
	path := filepath.Join(f.dir, name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		f.t.Fatal(err)
	}
	return path
}

func (f folder) profile(name, stacks string) string {
	return f.file(name, fixtures.Bytes(fixtures.Stacks(stacks)))
}

// heap writes a snapshot that was taken at the second of its size.
func (f folder) heap(bytes int) string {
	p := fixtures.Stacks(fmt.Sprint("main ", bytes))
	p.SampleType, p.TimeNanos = []*profile.ValueType{{Type: "inuse_space", Unit: "bytes"}}, int64(bytes)*int64(time.Second)
	return f.file(fmt.Sprint("heap-", bytes), fixtures.Bytes(p))
}

// load loads a plan as a window does that has an earlier document open.
func load(t *testing.T, earlier *Document, plan Plan) *Document {
	t.Helper()
	var loader Loader
	if earlier != nil {
		loader.Reuse(earlier.Loaded)
	}
	d, err := loader.Load(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func wantTotals(t *testing.T, d *Document, base, next int64) {
	t.Helper()
	if h, err := d.Header(t.Context(), model.Query{}); err != nil || h.Base.Total != base || h.Total != next {
		t.Errorf("%s has the totals %d and %d (%v), want %d and %d", d.Title(), h.Base.Total, h.Total, err, base, next)
	}
}

func TestAPlanHoldsNoProfile(t *testing.T) {
	f := newFolder(t)
	d := load(t, nil, Plan{New: Inputs(f.profile("a", "main 1"))})
	f.profile("a", "main 2")
	wantTotals(t, load(t, d, d.Plan), 0, 1)
	wantTotals(t, load(t, nil, d.Plan), 0, 2)
	wantTotals(t, load(t, d, d.Reread()), 0, 2)
}

func TestAFileThatIsDroppedAgainIsComparedWithItsEarlierContents(t *testing.T) {
	f := newFolder(t)
	d := load(t, nil, Plan{}.Dropped([]string{f.profile("cpu", "main 1")}))
	d = load(t, d, d.Plan.Dropped([]string{f.profile("cpu", "main 2")}))
	wantTotals(t, d, 1, 2)

	if err := os.RemoveAll(f.dir); err != nil {
		t.Fatal(err)
	}
	swapped := d.Plan
	swapped.Base, swapped.New = swapped.New, swapped.Base
	wantTotals(t, load(t, d, swapped), 2, 1)
}

func TestAFolderOfSnapshotsOpensOnTheLatestAndFollowsNewFiles(t *testing.T) {
	f := newFolder(t)
	f.heap(10)
	f.heap(30)
	f.heap(20)
	f.file("notes.md", []byte("# Notes"))
	d := load(t, nil, Plan{New: Inputs(f.dir)})
	wantTotals(t, d, 0, 30)
	if series := d.Contents().Series; series.Shown != (model.Span{First: 2, End: 3}) || !strings.Contains(d.LatestOnly(), "the latest of 3") {
		t.Errorf("the series is %+v: %s", series, d.LatestOnly())
	}
	if warnings := fmt.Sprint(d.Warnings()); !strings.Contains(warnings, "notes.md") {
		t.Errorf("the warnings are %s", warnings)
	}
	wantTotals(t, load(t, nil, Plan{New: Inputs(f.dir), Sum: true}), 0, 60)

	first := load(t, d, d.Plan.Showing(nil, d.Series.Side(model.Span{End: 1})))
	if first.Series != d.Series {
		t.Error("picking a point has read the series again")
	}
	f.heap(40)
	wantTotals(t, load(t, d, d.Reread()), 0, 40)
	wantTotals(t, load(t, first, first.Reread()), 0, 10)
}

func TestTheBaseComesBackAfterTwoRangesWereCompared(t *testing.T) {
	f := newFolder(t)
	d := load(t, nil, Plan{
		Base: Inputs(f.profile("base", "main 100")),
		New:  Inputs(f.profile("new", "main 1 time=1:milliseconds\nmain 2 time=9:milliseconds")),
	})
	if err := os.RemoveAll(f.dir); err != nil {
		t.Fatal(err)
	}
	d = load(t, d, d.Plan.CompareTimes(model.TimeRange{From: 5 * time.Millisecond}, model.TimeRange{}))
	if wantTotals(t, d, 1, 2); !d.Contents().ComparesTimes() {
		t.Error("the contents do not say that ranges are compared")
	}
	wantTotals(t, load(t, d, d.Plan.CompareTimes(model.TimeRange{}, model.TimeRange{})), 100, 3)
}

func TestTwoColumnsAreAComparisonUnlessKept(t *testing.T) {
	path := newFolder(t).file("two.folded", []byte("main;a 1 5\nmain;b 2 2\n"))
	d := load(t, nil, Plan{New: Inputs(path)})
	if wantTotals(t, d, 3, 7); !d.Plan.TwoColumns() {
		t.Error("the plan does not name the two columns")
	}
	wantTotals(t, load(t, nil, Plan{New: Inputs(path), KeepColumns: true}), 0, 7)
}

func TestADropOfTwoKindsGivesEachItsOwnPlan(t *testing.T) {
	f := newFolder(t)
	plan := Plan{}.Dropped([]string{f.profile("cpu", "main 1"), f.heap(10), f.heap(20)})
	_, err := new(Loader).Load(t.Context(), plan)
	unlike, ok := errors.AsType[*Unlike](err)
	if !ok || len(unlike.Beside) != 1 {
		t.Fatalf("the drop gives %v", err)
	}
	wantTotals(t, load(t, &Document{Loaded: unlike.Here}, unlike.Here.Plan), 0, 1)
	wantTotals(t, load(t, &Document{Loaded: unlike.Beside[0]}, unlike.Beside[0].Plan), 10, 20)
}

func TestEveryFileThatWasReadIsProtected(t *testing.T) {
	f := newFolder(t)
	f.heap(10)
	f.heap(20)
	f.file("broken.pb.gz", []byte("\x1f\x8b"))
	names := map[string]bool{}
	for _, file := range load(t, nil, Plan{New: Inputs(f.dir)}).Protected() {
		names[file.Name()] = true
	}
	if got := fmt.Sprint(names); got != "map[broken.pb.gz:true heap-10:true heap-20:true]" {
		t.Errorf("protected are %s", got)
	}
}
