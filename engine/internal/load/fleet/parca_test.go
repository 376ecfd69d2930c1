package fleet_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"proflens/engine"
	"proflens/internal/testinput"
	"proflens/model"
)

func serve(t *testing.T, store string, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return store + "+" + server.URL
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func open(t *testing.T, address string, headers ...string) (model.Info, model.Top) {
	t.Helper()
	p := must(engine.Fetch(t.Context(), address, engine.FetchOptions{Headers: headers}))(t)
	return p.Info(), must(engine.Analyze(p).Top(t.Context(), model.Query{}))(t)
}

func wantError(t *testing.T, address, want string, headers ...string) {
	t.Helper()
	if _, err := engine.Fetch(t.Context(), address, engine.FetchOptions{Headers: headers}); !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("%s gives the error %v, want one with %q", address, err, want)
	}
}

const (
	parcaCPU  = "process_cpu:cpu:nanoseconds:cpu:nanoseconds:delta"
	parcaHeap = "memory:inuse_space:bytes:space:bytes"
	minute    = "&from=2026-12-25T17:32:50Z&to=2026-12-25T17:33:55Z"
)

// recordedParca replays the answers of a real server. A merge must be asked for exactly as it was then.
func recordedParca(t *testing.T) string {
	read := func(name string) string { return string(must(os.ReadFile(testinput.Path(t, "parca/"+name)))(t)) }
	mux := http.NewServeMux()
	type answer struct {
		status int
		body   string
	}
	key := func(u *url.URL) string {
		if strings.HasSuffix(u.Path, "/query") {
			return u.Path + u.Query().Encode()
		}
		return u.Path + u.Query().Get("query")
	}
	answers := map[string]answer{}
	for _, line := range strings.Split(strings.TrimSpace(read("REQUESTS.tsv")), "\n")[1:] {
		fields := strings.Split(line, "\t")
		answers[key(must(url.Parse(fields[2]))(t))] = answer{must(strconv.Atoi(fields[1]))(t), read(fields[0])}
	}
	// The snapshots of one instance are the first series of those of both.
	first, _, _ := strings.Cut(read("range-heap.json"), `, {"labelset"`)
	answers["/api/profiles/query_range"+parcaHeap+`{instance="127.0.0.1:6061"}`] = answer{http.StatusOK, first + "]}"}
	refusal := answer{http.StatusBadRequest, read("bad-query.json")}
	mux.HandleFunc("GET /api/", func(w http.ResponseWriter, r *http.Request) {
		a, ok := answers[key(r.URL)]
		if !ok {
			a = refusal
		}
		w.WriteHeader(a.status)
		_, _ = io.WriteString(w, a.body)
	})
	return serve(t, "parca", mux)
}

func TestParcasCostsEqualItsOwnTrend(t *testing.T) {
	address := recordedParca(t) + "/?query=" + parcaCPU + `{job="shop"}` + minute
	info, top := open(t, address)
	if top.Total != 3_410_000_000 || info.Duration != 65*time.Second || info.Time.Format(time.RFC3339) != "2026-12-25T17:32:50Z" || len(info.Warnings) > 0 {
		t.Errorf("got %d in %v from %v, with %q", top.Total, info.Duration, info.Time, info.Warnings)
	}
	if _, again := open(t, info.Path); again.Total != top.Total {
		t.Errorf("%s gives %d", info.Path, again.Total)
	}
	f := must(engine.NewFleet(address, engine.FetchOptions{}))(t)
	for by, want := range map[string]int{"": 1, "instance": 2} {
		trend := must(f.Trend(t.Context(), f.Query(), model.TrendOptions{By: by}))(t)
		if len(trend.Layers) != want || sum(trend) != top.Total {
			t.Errorf("by %q the trend is %v", by, trend)
		}
	}
}

func sum(trend model.Trend) (total int64) {
	for _, point := range trend.Points {
		total += point.Total
	}
	return total
}

func TestParcasSnapshotsAreAveraged(t *testing.T) {
	address := recordedParca(t) + "/?query=" + parcaHeap + `{instance="127.0.0.1:6061"}` + minute
	info, top := open(t, address)
	// The server's sum is 245 MB, for a process that grew from 6 MB to 36 MB.
	if 12*top.Total>>20 != 245 || !strings.Contains(fmt.Sprint(info.Warnings), "mean of 12 snapshots: what one process held") {
		t.Errorf("got %d, with %q", top.Total, info.Warnings)
	}
	f := must(engine.NewFleet(address, engine.FetchOptions{}))(t)
	points := must(f.Trend(t.Context(), f.Query(), model.TrendOptions{}))(t).Points
	if len(points) != 7 || points[0].Total != 5777008 || points[6].Total != 35890818 {
		t.Errorf("the trend is %v", points)
	}
}

func TestParcasTrendIsInTheUnitOfItsAnswer(t *testing.T) {
	server := serve(t, "parca", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"series":[{"sampleType":{"type":"cpu","unit":"nanoseconds"},"samples":[{"timestamp":"2026-12-25T17:32:50Z","value":"10000000000"}]}]}`)
	}))
	f := must(engine.NewFleet(server+"/?query=parca_agent:samples:count:cpu:nanoseconds:delta"+minute, engine.FetchOptions{}))(t)
	if trend := must(f.Trend(t.Context(), f.Query(), model.TrendOptions{}))(t); trend.Type != (model.SampleType{Name: "cpu", Unit: "nanoseconds"}) || sum(trend) != 10e9 {
		t.Errorf("got %d of %v", sum(trend), trend.Type)
	}
}

func TestParcaLists(t *testing.T) {
	f := must(engine.NewFleet(recordedParca(t), engine.FetchOptions{}))(t)
	types := must(f.Types(t.Context(), f.Query()))(t)
	if len(types) != 11 || !slices.Contains(types, parcaCPU) || !slices.Contains(types, parcaHeap) {
		t.Errorf("the types are %v", types)
	}
	got := fmt.Sprint(must(f.Labels(t.Context(), f.Query()))(t), must(f.Values(t.Context(), f.Query(), "instance"))(t))
	if got != "[instance job] [127.0.0.1:6061 127.0.0.1:6062]" {
		t.Errorf("the labels and values are %s", got)
	}
}

func TestParcaWithoutAnAnswer(t *testing.T) {
	server := recordedParca(t)
	nothing := "/?query=" + parcaCPU + `{job="none"}` + minute
	wantError(t, server+nothing, `no profiles for `+parcaCPU+`{job="none"} from 2026-12-25T17:32:50Z`)
	wantError(t, server+"/?query=cpu", `400 Bad Request: "failed to parse query"`)
	wantError(t, server, "the server has the types block:contentions")
	wantError(t, server+"/?query=a&from=now&to=now-1m", "must come before")
	for prefix, wrong := range map[string]bool{"": false, "/elsewhere": true} {
		f := must(engine.NewFleet(server+prefix+nothing, engine.FetchOptions{}))(t)
		if trend, err := f.Trend(t.Context(), f.Query(), model.TrendOptions{}); len(trend.Layers) > 0 || (err != nil) != wrong {
			t.Errorf("under %q the trend is %v (%v)", prefix, trend, err)
		}
	}
}

func TestServersThatAreNoStores(t *testing.T) {
	for _, store := range []string{"parca", "pyroscope"} {
		page := serve(t, store, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>Sign in</html>") }))
		wantError(t, page+"/?query=a", "a "+store+" server")

		ctx, cancel := context.WithCancel(t.Context())
		stalled := serve(t, store, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			cancel()
			<-r.Context().Done()
		})) + "/?query=a"
		if _, err := engine.Fetch(ctx, stalled, engine.FetchOptions{}); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelling %s gives %v", store, err)
		}
		if _, err := engine.Fetch(t.Context(), stalled, engine.FetchOptions{Timeout: 50 * time.Millisecond}); !strings.Contains(fmt.Sprint(err), "timed out after 50ms") {
			t.Errorf("waiting for %s gives %v", store, err)
		}
	}
}
