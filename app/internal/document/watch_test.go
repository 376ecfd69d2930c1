package document

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/pprof"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"proflens/fixtures"
	"proflens/model"
)

func TestAWatchKeepsToItsBounds(t *testing.T) {
	for bound, tighten := range map[string]func(*Watch){
		"points": func(w *Watch) { w.mostPoints = 8 },
		"memory": func(w *Watch) { w.mostMemory = 400 << 10 },
	} {
		// Each answer has stacks of its own, so that sharing them saves nothing. The fifth fails.
		var requests atomic.Int64
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			n := requests.Add(1)
			if n%5 == 0 {
				http.Error(w, "busy", http.StatusServiceUnavailable)
				return
			}
			var stacks strings.Builder
			for i := range 100 {
				fmt.Fprintf(&stacks, "main;f%d_%d %d\n", n, i, n)
			}
			_, _ = w.Write(fixtures.Bytes(fixtures.Stacks(stacks.String())))
		}))
		defer server.Close()
		w := NewWatch(Inputs(server.URL + "/heap")[0])
		tighten(&w)
		const captures = 41
		for range captures {
			var err error
			w, err = (&Loader{KeepCaptures: true}).Next(t.Context(), w)
			if err != nil || w.Series.Len() > w.mostPoints || w.Memory > w.mostMemory {
				t.Fatalf("under the bound on %s, %d points take %d bytes (%v)", bound, w.Series.Len(), w.Memory, err)
			}
		}
		trend, err := w.Series.Trend(t.Context(), model.Query{}, model.TrendOptions{})
		if err != nil || w.Dropped == 0 || w.Dropped+len(trend.Points) != captures || len(w.Captures())+w.Gaps != len(trend.Points) {
			t.Fatalf("under the bound on %s, the watch is %+v (%v)", bound, w, err)
		}
		for i, point := range trend.Points {
			n := int64(w.Dropped + i + 1)
			if isGap := n%5 == 0; isGap != (point.Gap != "") || !isGap && point.Total != 100*n {
				t.Errorf("capture %d is %+v", n, point)
			}
		}
	}
}

func TestARecordingCountsDown(t *testing.T) {
	plan, loader := Plan{New: Inputs("shop.test:6060?seconds=3600&token=s3cr3t")}, &Loader{}
	loader.progress.expect(make([]job, 1))
	loader.progress.started = time.Now().Add(-10 * time.Minute)
	activity, at := loader.Progress(plan)
	if !strings.HasPrefix(activity, "Capturing 1h0m0s from shop.test:6060… ") || !strings.HasSuffix(activity, " s left") || at.Size/at.Done != 5 {
		t.Errorf("the progress is %q, at %+v", activity, at)
	}
}

func TestOneLabelTakesThePlaceOfAnother(t *testing.T) {
	const labels = `job=~"a,b=\"", version!="2" ,zone="x"`
	if got := Relabelled(labels, `{version="1"}`); got != `job=~"a,b=\"",zone="x",version="1"` {
		t.Errorf("got %s", got)
	}
}

func TestATraceIsKeptAsItCame(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(pprof.Trace))
	defer server.Close()
	plan, err := (&Loader{KeepCaptures: true}).Read(t.Context(), Plan{New: Inputs(server.URL + "/debug/pprof/trace?seconds=0.05")})
	if err != nil {
		t.Fatal(err)
	}
	var saved strings.Builder
	taken := plan.New[0].Taken()
	if err := taken.Write(&saved); err != nil || !strings.HasPrefix(saved.String(), "go 1.") || taken.Kind+taken.Extension() != "trace.trace" {
		t.Errorf("%s%s starts with %.20q (%v)", taken.Kind, taken.Extension(), saved.String(), err)
	}
}
