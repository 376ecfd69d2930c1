package timeline

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/store/index"
	"proflens/model"
)

// A script writes a recording of wall time, in which track n is the thread "t-n".
type script struct{ *builder.Builder }

func newScript() script {
	return script{builder.New(builder.ValueType{Type: model.WallType, Unit: "nanoseconds"})}
}

func (s script) stack(names string) builder.Stack {
	var locations []uint32
	for _, name := range slices.Backward(strings.Split(names, ";")) {
		locations = append(locations, s.Frame(builder.Function{Name: name}, 0))
	}
	return s.Stack(locations)
}

func (s script) event(track events.Track, status model.Status, stack string, start, duration, weight int64) {
	labels := s.Labels(builder.Label{Key: "thread", Text: fmt.Sprint("t-", track)}, builder.Label{Key: model.StatusKey, Text: string(status)})
	row := s.EventOf(s.stack(stack), labels, start, duration)
	s.OnTrack(track)
	s.Add(row, 0, weight)
}

func (s script) spend(track events.Track, status model.Status, stack string, from, to int64) {
	s.event(track, status, stack, from, to-from, to-from)
}

func (s script) wake(woken, waker events.Track, stack string, at int64) {
	s.AddWakeup(events.Wakeup{Time: at, Woken: woken, Waker: waker, Sample: s.WakerSample(s.stack(stack))})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s script) lanes(t *testing.T, filters ...model.Filter) *Lanes {
	data := must(s.Bytes(t.Context()))
	x, _, err := index.DecodeWith(data, s.Events())
	if err != nil {
		t.Fatal(err)
	}
	v := must(view.New(t.Context(), view.NewCatalog(x), model.Query{Idle: true, Filters: filters}, view.Column{Factor: 1}))
	return must(NewLanes(t.Context(), report.Sides{Type: model.SampleType{Name: model.WallType, Unit: "nanoseconds"}, Views: []*view.View{v}}, ""))
}

func (l *Lanes) named(name string) model.LaneID {
	return model.LaneID(slices.IndexFunc(l.list, func(lane model.Lane) bool { return lane.Name == name }))
}

func overlap(from, to, otherFrom, otherTo int64) int64 {
	return max(0, min(to, otherTo)-max(from, otherFrom))
}

func TestEachPixelHasTheTimeOfEachStatus(t *testing.T) {
	type stretch struct {
		thread   string
		status   int
		from, to int64
	}
	for seed := range uint64(20) {
		random, s := rand.New(rand.NewPCG(seed, 1)), newScript()
		var all []stretch
		for track := events.Track(1); track <= 4; track++ {
			for now := int64(0); now < 20_000; {
				status, length := random.IntN(len(model.Statuses)), 1+random.Int64N(1<<random.IntN(11))
				if model.Statuses[status] == model.Running && seed%2 == 0 { // sampled, as in perf
					s.event(track, model.Running, "main", now, 0, length)
				} else {
					s.spend(track, model.Statuses[status], "main", now, now+length)
				}
				all, now = append(all, stretch{fmt.Sprint("t-", track), status, now, now + length}), now+length
			}
		}
		s.spend(5, model.Idle, "main", 0, 30_000)
		all = append(all, stretch{"t-5", slices.Index(model.Statuses, model.Idle), 0, 30_000})
		l := s.lanes(t)
		if last := l.list[len(l.list)-1]; last.Name != "t-5" {
			t.Errorf("seed %d: %s comes after the idle thread", seed, last.Name)
		}
		for _, lane := range l.list {
			from, step, pixels := random.Int64N(20_000), 1+random.Int64N(500), 1+random.IntN(50)
			w := model.LaneWindow{Lanes: []model.LaneID{lane.ID}, From: time.Duration(from), To: time.Duration(from + step*int64(pixels)), Pixels: pixels}
			row, totals, whole := must(l.Draw(t.Context(), w))[0], make([]int64, pixels), int64(0)
			for status, got := range row.ByStatus {
				want, ofStatus := make([]int64, pixels), int64(0)
				for _, x := range all {
					if x.status == status && (lane.HasChildren || x.thread == lane.Name) {
						ofStatus += x.to - x.from
						for i := range int64(pixels) {
							part := overlap(x.from, x.to, from+i*step, from+(i+1)*step)
							want[i], totals[i] = want[i]+part, totals[i]+part
						}
					}
				}
				if whole += ofStatus; lane.ByStatus[status] != ofStatus || ofStatus > 0 && !slices.Equal(got, want) {
					t.Fatalf("seed %d, %s, %s: %d in all and %v, want %d and %v", seed, lane.Name, model.Statuses[status], lane.ByStatus[status], got, ofStatus, want)
				}
			}
			if whole != lane.Total || !slices.Equal(row.Totals, totals) {
				t.Fatalf("seed %d: the statuses of %s do not add up", seed, lane.Name)
			}
		}
	}
}

func TestAWaitNamesWhoeverEndedIt(t *testing.T) {
	write := func() script {
		s := newScript()
		s.spend(1, model.Running, "main.reindex", 0, 1000)
		s.spend(2, model.Sync, "main.reserve", 0, 50) // in two pieces
		s.spend(2, model.Sync, "main.reserve", 50, 200)
		s.wake(2, 1, "main.main;main.reindex;sync.(*Mutex).Unlock", 200)
		s.spend(2, model.Sleep, "main.retry", 200, 400) // the next wait's wakeup comes soon after
		s.spend(2, model.Sync, "main.load", 410, 420)
		s.wake(2, 3, "main.early", 418)
		s.spend(2, model.Sync, "main.store", 500, 600)
		s.wake(2, 3, "main.late", 605)
		s.spend(2, model.Network, "main.charge", 605, 700)
		s.spend(3, model.Sync, "main.other", 0, 400)
		s.wake(3, 1, "main.elsewhere", 400)
		return s
	}
	wakerAt := func(l *Lanes, at time.Duration) string {
		w := must(l.At(t.Context(), model.Probe{Lane: l.named("t-2"), Time: at})).Waker
		if !w.Found {
			return ""
		}
		return fmt.Sprint(w.Thread, " ", w.Function, " ", int(w.Time), " ", w.Lane == l.named(w.Thread) && w.Lane != model.NoLane)
	}
	l := write().lanes(t)
	for at, want := range map[time.Duration]string{
		10: "t-1 main.reindex 200 true", 100: "t-1 main.reindex 200 true", 300: "", 415: "t-3 main.early 418 true", 550: "t-3 main.late 605 true", 650: "",
	} {
		if got := wakerAt(l, at); got != want {
			t.Errorf("at %d the waker is %q, want %q", at, got, want)
		}
	}
	onlyWaits := write().lanes(t, model.Filter{Kind: model.Ignore, Text: "reindex"})
	if got, want := wakerAt(onlyWaits, 100), "t-1 main.reindex 200 false"; got != want {
		t.Errorf("a waker that is filtered out is %q, want %q", got, want)
	}
}

func TestPausesAndTheHeapInEachPixel(t *testing.T) {
	for seed := range uint64(20) {
		random, s := rand.New(rand.NewPCG(seed, 2)), newScript()
		s.spend(1, model.Running, "main", 0, 10_000)
		s.spend(2, model.Running, "main", 0, 10_000)
		var pauses []events.Pause
		for range 200 {
			p := events.Pause{Start: random.Int64N(11_000) - 500, Duration: 1 + random.Int64N(90), Kind: events.PauseKind(random.IntN(3))}
			if random.IntN(3) == 0 {
				p.First, p.Last = 2, 2
			}
			pauses = append(pauses, p)
			s.AddPause(p)
		}
		heap := make([]int64, 10_000)
		for at := range heap {
			heap[at] = random.Int64N(1 << 30)
			s.AddHeapSize(events.HeapSize{Time: int64(at), Bytes: heap[at]})
		}
		l, from, step := s.lanes(t), 1+random.Int64N(4000), 1+random.Int64N(500)
		w := model.LaneWindow{Lanes: []model.LaneID{l.named("t-1"), l.named("t-2"), 0}, From: time.Duration(from), To: time.Duration(from + 10*step), Pixels: 10}
		drawn := must(l.DrawRuntime(w))
		for i := range int64(10) {
			a, b := from+i*step, from+(i+1)*step
			var count, gc int
			var stopped, ofFirst, collecting, longest int64
			for _, p := range pauses {
				switch part := overlap(p.Start, p.Start+p.Duration, a, b); {
				case part == 0:
				case p.Kind == events.ConcurrentGC:
					collecting += part
				default:
					count, stopped, longest = count+1, stopped+part, max(longest, p.Duration)
					gc += map[bool]int{true: 1}[p.Kind == events.GCPause]
					ofFirst += map[bool]int64{true: part}[p.Concerns(1)]
				}
			}
			f := l.Runtime(model.TimeRange{From: time.Duration(a), To: time.Duration(b)})
			got := fmt.Sprint(f.Pauses.Count, f.GCPauses.Count, int64(f.Pauses.Total), int64(f.Pauses.Longest.Duration), int64(f.Collections.Total), f.Heap.Min, f.Heap.Max,
				drawn.Pauses[i], drawn.Collections[i], drawn.ByLane[0].Pauses[i], drawn.ByLane[1].Pauses[i], drawn.ByLane[2].Pauses[i], drawn.Heap[i].Min, drawn.Heap[i].Max)
			want := fmt.Sprint(count, gc, stopped, longest, collecting, slices.Min(heap[a:b]), slices.Max(heap[a:b]),
				stopped, collecting, ofFirst, stopped, stopped, slices.Min(heap[a:b+1]), slices.Max(heap[a:b+1]))
			if got != want {
				t.Fatalf("seed %d, from %d to %d:\n%s, want\n%s", seed, a, b, got, want)
			}
		}
		if f := l.Runtime(model.TimeRange{}); f.Pauses.Count+f.Collections.Count != len(pauses) {
			t.Errorf("seed %d: the whole recording leaves out pauses: %+v", seed, f)
		}
	}
}
