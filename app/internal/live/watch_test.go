package live

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"proflens/app/internal/document"
	"proflens/fixtures"
	"proflens/model"
)

// step takes one capture as a window does.
func step(t *testing.T, w *Watch, inSight ...*document.Taken) {
	t.Helper()
	round, err := w.Begin(&document.Loader{}, inSight, time.Now())(t.Context())
	check(t, err)
	w.Finish(round)
	check(t, round.DeleteDropped())
}

func newTestWatch(t *testing.T, limits bounds) (*Watch, *service) {
	server := newService(t)
	w := NewWatch(newTestArchive(t), server.heap(), time.Second)
	w.bounds = limits
	t.Cleanup(w.folder.release)
	return w, server
}

// requestsIn returns the number of the request that each point has, and 0 for a gap.
func requestsIn(t *testing.T, w *Watch) (numbers []int64, points []model.TrendPoint) {
	t.Helper()
	trend, err := w.Series.Trend(t.Context(), model.Query{}, model.TrendOptions{})
	check(t, err)
	for _, p := range trend.Points {
		numbers = append(numbers, p.Total/10)
	}
	return numbers, trend.Points
}

func TestAServiceThatDiesOvernightCostsNoCapture(t *testing.T) {
	w, server := newTestWatch(t, bounds{MaxWatchSize, 4})
	for range 3 {
		step(t, w)
	}
	server.down.Store(true)
	for range 50 {
		step(t, w)
	}
	numbers, points := requestsIn(t, w)
	if !slices.Equal(numbers, []int64{1, 2, 3, 0}) || !strings.HasPrefix(points[3].Gap, "50 captures failed") {
		t.Fatalf("the points are %+v", points)
	}
	if status := w.Status(time.Now()); !strings.HasPrefix(status, "No heap from") || !strings.Contains(status, "3 captures, 50 failed") || !strings.Contains(status, "restarting") {
		t.Errorf("the status is %q", status)
	}
	server.down.Store(false)
	step(t, w)
	step(t, w)
	// The last capture before the outage is the one that tells why the service died.
	if numbers, _ := requestsIn(t, w); !slices.Equal(numbers, []int64{1, 3, 0, 54, 55}) {
		t.Errorf("once the service is back, the points are %v", numbers)
	}
}

func TestAWatchKeepsToItsBoundsAndItsEnds(t *testing.T) {
	for seed, limits := range []bounds{{MaxWatchSize, 8}, {MaxWatchSize, 25}, {60 << 10, MaxWatchCaptures}} {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		w, server := newTestWatch(t, limits)
		var succeeded []int64
		for range 70 {
			if random.IntN(5) == 0 {
				server.down.Store(!server.down.Load() && random.IntN(2) == 0)
			}
			before := w.history.captures()
			step(t, w)
			after := w.history.captures()
			if server.down.Load() && !slices.Equal(before, after) {
				t.Fatalf("%+v: a gap has evicted a capture", limits)
			} else if !server.down.Load() {
				succeeded = append(succeeded, server.requests.Load())
			}
			if len(after) > limits.captures || w.history.series.Size > limits.size || w.Series.Len() > 2*len(after)+1 {
				t.Fatalf("%+v: %d captures in %d points take %d bytes", limits, len(after), w.Series.Len(), w.history.series.Size)
			}
		}
		numbers, _ := requestsIn(t, w)
		kept := slices.DeleteFunc(numbers, func(n int64) bool { return n == 0 })
		if w.history.thinned == 0 || len(kept)+w.history.thinned != len(succeeded) || !slices.IsSorted(kept) ||
			kept[0] != succeeded[0] || kept[len(kept)-1] != succeeded[len(succeeded)-1] {
			t.Errorf("%+v: of %v, %v are kept", limits, succeeded, kept)
		}
		failures := w.history.outage.count
		for i, p := range w.history.points {
			failures += p.gapBefore.count
			if totalOf(t, p.input.Taken().File) != 10*kept[i] {
				t.Errorf("%+v: %s is not capture %d", limits, p.input.Taken().File, kept[i])
			}
		}
		if files := onDisk(t, w.folder.archive.dir).files; files != len(kept) || failures != 70-len(succeeded) {
			t.Errorf("%+v: %d captures have %d files, and the gaps count %d failures", limits, len(kept), files, failures)
		}
	}
}

func TestThinningSparesTheLatestCapturesAndThoseInSight(t *testing.T) {
	w, _ := newTestWatch(t, bounds{MaxWatchSize, 60})
	step(t, w)
	step(t, w)
	second := w.history.captures()[1]
	for w.history.thinned < 40 {
		step(t, w, second)
	}
	numbers, _ := requestsIn(t, w)
	if n := len(numbers); numbers[1] != 2 || numbers[n-1]-numbers[n-3] != 2 {
		t.Errorf("the points are %v", numbers)
	}
}

func TestThinningSpreadsTheHistoryEvenly(t *testing.T) {
	none := func(int) bool { return false }
	if kept := thin([]int{0, 1, 2, 3, 4, 5, 6, 7, 8}, 5, none); !slices.Equal(kept, []int{0, 2, 4, 6, 8}) {
		t.Errorf("got %v", kept)
	}
	const bound = 100
	var moments []int
	for now := range 20_000 {
		if moments = append(moments, now); len(moments) <= bound {
			continue
		}
		var kept []int
		for _, i := range thin(moments, bound-bound/thinningShare, none) {
			kept = append(kept, moments[i])
		}
		moments = kept
		for i := 1; i < len(moments); i++ {
			if hole := moments[i] - moments[i-1]; hole > 3*now/bound {
				t.Fatalf("after %d captures, %d in a row are missing", now, hole)
			}
		}
	}
}

func TestAnAnswerOfAnotherKindIsAGapAndLeavesNoFile(t *testing.T) {
	w, server := newTestWatch(t, bounds{MaxWatchSize, 10})
	step(t, w)
	other := fixtures.Stacks("main 1")
	other.SampleType[0].Type, other.SampleType[0].Unit = "inuse_space", "bytes"
	server.answer.Store(new(fixtures.Bytes(other)))
	step(t, w)
	if numbers, _ := requestsIn(t, w); !slices.Equal(numbers, []int64{1, 0}) || onDisk(t, w.folder.archive.dir).files != 1 {
		t.Errorf("the points are %v, and the files %+v", numbers, onDisk(t, w.folder.archive.dir))
	}
}

func TestAWatchThatOnlyFailedClaimsNoFile(t *testing.T) {
	w, server := newTestWatch(t, bounds{MaxWatchSize, 10})
	l := newTestList(t, w.folder.archive)
	l.AddWatch(w)
	server.down.Store(true)
	step(t, w)
	if l.Status() != "Nothing has been captured" || len(l.Unsaved())+len(l.archive.List()) > 0 {
		t.Errorf("the status is %q, and the archive has %v", l.Status(), l.archive.List())
	}
}

func TestAWatchIsSavedWhileItThins(t *testing.T) {
	w, _ := newTestWatch(t, bounds{MaxWatchSize, 4})
	l := newTestList(t, w.folder.archive)
	l.AddWatch(w)
	for range 4 {
		step(t, w)
	}
	c := l.Unsaved()[0].NewCopy()
	step(t, w)
	check(t, c.WriteInto(t.Context(), t.TempDir()))
	c.Done()
	if files := onDisk(t, c.Path).files; files != 3 || len(l.Unsaved()) != 1 || l.FolderOf(w.Series) != w.folder.location() {
		t.Errorf("the copy has %d files, and the whole watch is said to be in %s", files, l.FolderOf(w.Series))
	}
}

func TestARecordingIsOverdueOnlyAfterItsLength(t *testing.T) {
	cpu := document.Inputs("shop.test:6060")[0]
	cpu.Recording = 30 * time.Second
	w, start := NewWatch(newTestArchive(t), cpu, time.Minute), time.Now()
	w.Begin(&document.Loader{}, nil, start)
	for waited, want := range map[time.Duration]string{31 * time.Second: "Watching cpu", 50 * time.Second: "Still waiting for cpu from shop.test:6060 after 50s"} {
		if status := w.Status(start.Add(waited)); !strings.HasPrefix(status, want) {
			t.Errorf("after %v the status is %q", waited, status)
		}
	}
}
