package spans

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/store/index"
	"proflens/model"
)

const ms = int64(time.Millisecond)

// A script writes a recording, one thread's steps after another's.
type script struct {
	b      *builder.Builder
	tracks events.Track
}

type thread struct {
	*script
	track events.Track
	now   int64
}

func newScript() *script {
	return &script{b: builder.New(builder.ValueType{Type: model.WallType, Unit: "nanoseconds"})}
}

func (s *script) thread(at int64) *thread {
	s.tracks++
	return &thread{s, s.tracks, at}
}

func (s *script) stack(text string) builder.Stack {
	var locations []uint32
	for _, name := range slices.Backward(strings.Split(text, ";")) {
		file := "/src/shop/main.go"
		if !strings.HasPrefix(name, "main.") {
			file = "/usr/local/go/src/sync/all.go"
		}
		line := int64(strings.Count(text, ";")) // a starting function alone has none
		locations = append(locations, s.b.Frame(builder.Function{Name: name, File: file}, line))
	}
	return s.b.Stack(locations)
}

func (t *thread) does(status model.Status, stack string, nanos int64) *thread {
	t.b.Add(t.b.EventOf(t.stack(stack), t.b.Labels(builder.Label{Key: model.StatusKey, Text: string(status)}), t.now, nanos), 0, nanos)
	t.b.OnTrack(t.track)
	t.now += nanos
	return t
}

func (t *thread) wakes(kind events.WakeupKind, other *thread, stack string) {
	t.b.AddWakeup(events.Wakeup{Time: t.now, Woken: other.track, Waker: t.track, Kind: kind, Sample: t.b.WakerSample(t.stack(stack))})
}

func (t *thread) ends(name string, start int64) {
	t.b.AddSpan(events.Span{Name: t.b.MarkText(name), Start: start, Duration: t.now - start, Track: t.track})
}

// serve writes 100 requests a second apart. Each sleeps 30 ms, and does what unlucky says before that if it is one of four.
func serve(unlucky func(*thread)) *script {
	s := newScript()
	for i := range int64(100) {
		t := s.thread(1000*ms*i).does(model.Running, "main.book;main.parse", ms/10)
		if i%25 == 24 {
			unlucky(t)
		}
		t.does(model.Sleep, "main.book;main.notify;time.Sleep", 30*ms+i*ms/100).ends("book", 1000*ms*i)
	}
	return s
}

func (s *script) view(t rapid.TB, q model.Query) *view.View {
	t.Helper()
	data, err := s.b.Bytes(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	x, _, err := index.DecodeWith(data, s.b.Events())
	if err != nil {
		t.Fatal(err)
	}
	v, err := view.New(context.Background(), view.NewCatalog(x), q, view.Column{Factor: 1})
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func (s *script) report(t rapid.TB, pick model.SpanPick) model.SpanGroup {
	t.Helper()
	found, err := Report(context.Background(), Views{Whole: s.view(t, model.Query{})}, pick)
	if err != nil || len(found.Names) != 1 {
		t.Fatalf("got %v, %v", found, err)
	}
	return found.Names[0]
}

const lock, unlock = ";sync.(*Mutex).Lock", ";sync.(*Mutex).Unlock"

func TestCauses(t *testing.T) {
	for name, c := range map[string]struct {
		unlucky func(*thread)
		want    model.Cause
		outcome model.SpanOutcome
	}{
		"a sleep of the slow ones, although the one of all is longer": {
			unlucky: func(t *thread) { t.does(model.Sleep, "main.book;main.retry;time.Sleep", 20*ms) },
			want:    model.Cause{Name: "main.retry", Status: model.Sleep},
		},
		"the holder of a lock, and not the waiter ahead": {
			unlucky: func(t *thread) {
				holder := t.thread(t.now-5*ms).does(model.Sleep, "main.every;main.reindex;main.scan;time.Sleep", 24*ms)
				ahead := t.thread(t.now-ms).does(model.Sync, "main.book;main.cancel"+lock, 20*ms)
				holder.wakes(events.Unblocked, ahead, "main.every;main.reindex;main.release"+unlock)
				ahead.does(model.Running, "main.book;main.cancel", ms).wakes(events.Unblocked, t, "main.book;main.cancel"+unlock)
				t.does(model.Sync, "main.book;main.reserve"+lock, 20*ms)
			},
			want: model.Cause{Name: "main.reserve", Status: model.Sync, WaitsFor: "main.reindex", Lock: true},
		},
		"the job of a worker, and not its loop": {
			unlucky: func(t *thread) {
				t.thread(t.now).does(model.Running, "main.worker;main.resize", 20*ms).wakes(events.Unblocked, t, "main.worker;runtime.chansend1")
				t.does(model.Sync, "main.book;main.submit;runtime.chanrecv1", 20*ms)
			},
			want: model.Cause{Name: "main.submit", Status: model.Sync, WaitsFor: "main.resize"},
		},
		"the goroutine that the request waits for, and not one that it leaves behind": {
			unlucky: func(t *thread) {
				child, forgotten := t.thread(t.now), t.thread(t.now)
				t.wakes(events.Started, child, "main.book")
				t.wakes(events.Started, forgotten, "main.book")
				forgotten.does(model.Sleep, "main.audit;time.Sleep", 500*ms)
				child.does(model.Network, "main.book.func1;main.charge;net.(*conn).Read", 20*ms).wakes(events.Unblocked, t, "main.book.func1")
				t.does(model.Sync, "main.book;sync.(*WaitGroup).Wait", 20*ms)
			},
			want: model.Cause{Name: "main.charge", Status: model.Network},
		},
		"the reader of a connection that gets no CPU": {
			unlucky: func(t *thread) {
				reader := t.thread(t.now).does(model.Idle, "net/http.readLoop;net.Read", ms/10).does(model.Ready, "net/http.readLoop;net.Read", 20*ms)
				reader.wakes(events.Unblocked, t, "net/http.readLoop")
				t.does(model.Network, "main.book;main.get;net/http.roundTrip", 20*ms+ms/10)
			},
			want: model.Cause{Name: "main.get", Status: model.Ready},
		},
		"a pause that makes a sleep end late": {
			unlucky: func(t *thread) {
				t.b.AddPause(events.Pause{Start: t.now, Duration: 20 * ms, Kind: events.GCPause})
				t.does(model.Sleep, "main.book;main.notify;time.Sleep", 20*ms)
			},
			want: model.Cause{Name: "main.notify", Status: model.GC},
		},
		"a sleep that goes on after a pause": {
			unlucky: func(t *thread) {
				t.b.AddPause(events.Pause{Start: t.now, Duration: 15 * ms, Kind: events.GCPause})
				t.does(model.Sleep, "main.book;main.retry;time.Sleep", 20*ms)
			},
			want: model.Cause{Name: "main.retry", Status: model.Sleep},
		},
		"a goroutine that keeps the CPU from a timer": {
			unlucky: func(t *thread) {
				t.thread(t.now).does(model.Running, "main.thumbnails;main.scale", 20*ms).wakes(events.Yielded, t, "main.thumbnails;main.scale")
				t.does(model.Sleep, "main.book;main.notify;time.Sleep", 20*ms)
			},
			want: model.Cause{Name: "main.notify", Status: model.Ready, WaitsFor: "main.scale"},
		},
		"a run without samples, by where it was preempted": {
			unlucky: func(t *thread) {
				t.does(model.Running, "main.book", 12*ms).does(model.Ready, "main.book;main.render", 1).does(model.Running, "main.book", 8*ms)
			},
			want: model.Cause{Name: "main.render", Status: model.Running},
		},
		"a shared sleep that is a little longer": {
			unlucky: func(t *thread) { t.does(model.Sleep, "main.book;main.notify;time.Sleep", 10*ms) },
			outcome: model.OnlyNoise,
		},
		"a machine that stands still": {
			unlucky: func(t *thread) {
				t.thread(t.now).does(model.Sleep, "main.main;time.Sleep", 50*ms).does(model.Running, "main.main", 1)
				t.does(model.Sleep, "main.book;main.notify;time.Sleep", 50*ms).does(model.Running, "main.book;main.parse", 1)
			},
			outcome: model.Stalled,
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := serve(c.unlucky).report(t, model.SpanPick{})
			var want []model.Cause
			if c.outcome == "" && len(got.Causes) > 0 {
				c.want.Extra, c.want.Spans = got.Causes[0].Extra, 4
				want = []model.Cause{c.want}
			}
			if got.Outcome != cmp.Or(c.outcome, model.Explained) || got.Slow != 4 || !slices.Equal(got.Causes, want) {
				t.Fatalf("got %+v, want %+v", got.Explanation, c.want)
			}
			if want != nil && (c.want.Extra < 19*time.Millisecond || c.want.Extra > 21*time.Millisecond) {
				t.Errorf("the cause costs %v, want 20ms", c.want.Extra)
			}
		})
	}
}

func TestAPickedSpanIsComparedWithTypicalOnes(t *testing.T) {
	retry := func(t *thread) { t.does(model.Sleep, "main.book;main.retry;time.Sleep", 20*ms) }
	if got := serve(retry).report(t, model.SpanPick{Number: 25}); !got.Picked || got.Count != 1 || got.Causes[0].Name != "main.retry" {
		t.Errorf("got %+v", got)
	}
	if got := serve(retry).report(t, model.SpanPick{Number: 24}); got.Outcome != model.OnlyNoise {
		t.Errorf("got %+v", got)
	}
}

func TestNarrowingKeepsWhatWasDoneForTheSpansUntilTheyEnded(t *testing.T) {
	s := serve(func(t *thread) {
		forgotten := t.thread(t.now)
		t.wakes(events.Started, forgotten, "main.book")
		forgotten.does(model.Sleep, "main.audit;time.Sleep", 500*ms)
		t.thread(t.now).does(model.Running, "main.bystander", 20*ms)
	})
	const sleep = 30*ms + 24*ms/100
	if got := s.view(t, model.Query{Spans: model.SpanPick{Number: 25}}).Total; got != ms/10+2*sleep {
		t.Errorf("got %d", got)
	}
}

func TestFiguresAgreeWithTheDurations(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		durations := rapid.SliceOfN(rapid.Int64Range(1, 1<<40), 1, 300).Draw(t, "durations")
		s := newScript()
		for _, d := range durations {
			s.thread(0).does(model.Running, "main.work", d).ends("work", 0)
		}
		s.b.AddSpan(events.Span{Name: s.b.MarkText("work")})
		got, n := s.report(t, model.SpanPick{}), len(durations)
		slices.Sort(durations)
		want := []int64{durations[n/2], durations[n*9/10], durations[n*99/100], durations[n-1]}
		if figures := []int64{int64(got.P50), int64(got.P90), int64(got.P99), int64(got.Max)}; !slices.Equal(figures, want) || got.Count != n || got.Unfinished != 1 {
			t.Fatalf("got %v of %d, want %v", figures, got.Count, want)
		}
		for _, bin := range got.Histogram {
			for _, d := range durations[:bin.Count] {
				if !bin.Lasting.Holds(d) {
					t.Fatalf("%d is counted in %v", d, bin)
				}
			}
			durations = durations[bin.Count:]
		}
		if len(durations) > 0 {
			t.Fatalf("%v are in no bin", durations)
		}
	})
}

func TestAPathHasEveryMomentOfItsSpanOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newScript()
		var work func(th *thread, depth int)
		work = func(th *thread, depth int) {
			for range rapid.IntRange(1, 4).Draw(t, "steps") {
				th.does(rapid.SampledFrom(model.Statuses).Draw(t, "status"), "main.a;main.b", rapid.Int64Range(1, 9*ms).Draw(t, "nanos"))
				if rapid.Bool().Draw(t, "pause") {
					s.b.AddPause(events.Pause{Start: th.now - ms, Duration: ms, Kind: events.PauseKind(rapid.IntRange(0, 2).Draw(t, "kind"))})
				}
				if depth < 3 && rapid.Bool().Draw(t, "child") {
					child := s.thread(th.now)
					th.wakes(events.Started, child, "main.a")
					work(child, depth+1)
					child.wakes(events.Unblocked, th, "main.a")
					th.does(model.Sync, "main.a;main.wait", child.now-th.now)
				}
			}
		}
		request := s.thread(0)
		work(request, 0)
		request.does(model.Running, "main.a", 1).ends("request", 0)
		r, err := newRecording(t.Context(), s.view(t, model.Query{}))
		if err != nil {
			t.Fatal(err)
		}
		var sum int64
		for _, c := range r.pathOf(0) {
			if sum += c.nanos; r.name(c.function) == "main.wait" {
				t.Fatal("a wait for a child was not followed")
			}
		}
		if sum != request.now {
			t.Fatalf("the path has %d ns of %d", sum, request.now)
		}
	})
}
