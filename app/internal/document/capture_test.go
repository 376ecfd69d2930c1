package document

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/pprof"
	"strings"
	"testing"
	"time"
)

func TestACaptureThatHangsSaysSo(t *testing.T) {
	plan, loader := Plan{New: Inputs("shop.test:6060?seconds=10")}, &Loader{}
	loader.progress.expect(make([]job, 1))
	loader.progress.started = time.Now().Add(-time.Hour)
	if activity, _ := loader.Progress(plan); !strings.Contains(activity, "still waiting after 1h") {
		t.Errorf("the progress is %q", activity)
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
	mux := http.NewServeMux()
	mux.HandleFunc("/debug/pprof/trace", pprof.Trace)
	server := httptest.NewServer(mux)
	defer server.Close()
	keepInMemory := func(*Taken) (string, error) { return "", errors.ErrUnsupported }
	plan, err := (&Loader{Keep: keepInMemory}).Read(t.Context(), Plan{New: Inputs(server.URL + "/debug/pprof/trace?seconds=0.05")})
	if err != nil {
		t.Fatal(err)
	}
	var saved strings.Builder
	taken := plan.Plan.New[0].Taken()
	if err := taken.Write(&saved); err != nil || !strings.HasPrefix(saved.String(), "go 1.") || taken.Kind+taken.Extension != "trace.trace" {
		t.Errorf("%s%s starts with %.20q (%v)", taken.Kind, taken.Extension, saved.String(), err)
	}
}
