package fetch_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/pprof"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"proflens/engine"
	"proflens/model"
)

const token = "s3cr3t-t0ken-0123456789"

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func service(t *testing.T) string {
	mux := http.NewServeMux()
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("/debug/pprof/trace", pprof.Trace)
	return serve(t, mux.ServeHTTP) + "/debug/pprof/"
}

func wantError(t *testing.T, address string, options engine.FetchOptions, want string) {
	t.Helper()
	_, err := engine.Fetch(t.Context(), address, options)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got error %v, want one with %q", err, want)
	}
	if strings.Contains(err.Error(), token[:10]) {
		t.Errorf("the error holds the token: %v", err)
	}
}

func TestARealService(t *testing.T) {
	address := service(t)
	for path, want := range map[string]string{
		"profile?seconds=1": "cpu", "heap": "inuse_space", "heap?debug=1": "space", "goroutine?debug=1": "goroutine", "goroutine?debug=2": "goroutine",
	} {
		p, err := engine.Fetch(t.Context(), address+path, engine.FetchOptions{})
		if err != nil {
			t.Fatal(err)
		}
		info := p.Info()
		if !strings.HasSuffix(info.SampleTypes[info.DefaultType].Name, want) || info.Path != address+path || len(info.Warnings) > 0 {
			t.Errorf("%s: got %v from %s, with warnings %q", path, info.SampleTypes, info.Path, info.Warnings)
		}
	}
	if _, err := engine.Fetch(t.Context(), strings.TrimPrefix(address, "http://")+"heap", engine.FetchOptions{}); err != nil {
		t.Errorf("without a scheme: %v", err)
	}
	wantError(t, address+"nothing", engine.FetchOptions{}, `404 Not Found: "Unknown profile"`)
	wantError(t, address, engine.FetchOptions{}, "HTML page")
}

func TestCancelAndTimeOut(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	asked := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if _, err := engine.Fetch(ctx, asked, engine.FetchOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	stalled := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "main;work 1\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	for _, address := range []string{asked, stalled} {
		wantError(t, address, engine.FetchOptions{Timeout: 50 * time.Millisecond}, "timed out after 50ms")
	}
}

func TestProgressAndABrokenDownload(t *testing.T) {
	text := strings.Repeat("main;work 1\n", 50_000)
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(text)))
		if r.URL.Path == "/broken" {
			_, _ = io.WriteString(w, text[:1200])
		} else {
			_, _ = io.WriteString(w, text)
		}
	})
	var last atomic.Pointer[model.Progress]
	options := engine.FetchOptions{Options: engine.Options{Progress: func(p model.Progress) { last.Store(&p) }}}
	if _, err := engine.Fetch(t.Context(), address, options); err != nil {
		t.Fatal(err)
	}
	if p := last.Load(); p == nil || p.Size != int64(len(text)) || p.Done < p.Size/2 {
		t.Errorf("progress %+v", p)
	}
	wantError(t, address+"/broken", engine.FetchOptions{}, "broke off")
}

func TestTheHeaderStaysWithItsOrigin(t *testing.T) {
	for _, name := range []string{"Authorization", "X-Api-Key"} {
		store := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(fmt.Sprint(r.Header), token) {
				t.Errorf("another origin got %v", r.Header)
			}
			_, _ = io.WriteString(w, "main;work 1\n")
		})
		front := serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.Header.Get(name) != "Bearer "+token:
				http.Error(w, "who are you?", http.StatusUnauthorized)
			case r.URL.Path == "/latest":
				http.Redirect(w, r, "/17?key="+token, http.StatusFound)
			default:
				http.Redirect(w, r, store, http.StatusFound)
			}
		})
		p, err := engine.Fetch(t.Context(), front+"/latest", engine.FetchOptions{Headers: []string{name + ": Bearer " + token}})
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(fmt.Sprint(p.Info()), token) {
			t.Error("the profile keeps the token")
		}
		wantError(t, front+"/latest", engine.FetchOptions{}, `401 Unauthorized: "who are you?"`)
	}
}

func TestNoMessageHoldsASecret(t *testing.T) {
	echo := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/loop":
			http.Redirect(w, r, r.URL.String(), http.StatusFound)
		case "/denied":
			w.WriteHeader(http.StatusForbidden)
		case "/warning":
			_, _ = io.WriteString(w, "main;work 1\n")
		}
		_, _ = io.WriteString(w, "bad token "+strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")+".")
	})
	options := engine.FetchOptions{Headers: []string{"Authorization: Bearer " + token}}
	wantError(t, echo+"/denied", options, "bad token ….")
	wantError(t, echo+"/ok", options, "bad token ….")
	wantError(t, strings.Replace(echo, "://", "://me:"+token+"@", 1)+"/loop?key="+token, engine.FetchOptions{}, "redirected 10 times")
	wantError(t, echo, engine.FetchOptions{Headers: []string{"Bearer " + token}}, "the header must be")
	wantError(t, echo, engine.FetchOptions{Headers: []string{"A: b\r\nC: " + token}}, "the header must be")
	wantError(t, "ftp"+strings.TrimPrefix(echo, "http")+"/"+token, options, "the address must")

	p, err := engine.Fetch(t.Context(), echo+"/warning", options)
	if err != nil {
		t.Fatal(err)
	}
	if warnings := p.Info().Warnings; len(warnings) != 1 || strings.Contains(warnings[0], token) {
		t.Errorf("warnings %q", warnings)
	}
}

func TestAServiceListsItsKinds(t *testing.T) {
	host := strings.TrimPrefix(strings.TrimSuffix(service(t), "/debug/pprof/"), "http://")
	for _, address := range []string{host, "http://" + host + "/debug/pprof/profile?seconds=3"} {
		kinds, err := engine.ServiceKinds(t.Context(), address, engine.FetchOptions{})
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, kind := range kinds {
			names = append(names, kind.Name)
			if kind.Timed != strings.Contains(kind.Address, "seconds=") || kind.Name == "goroutine" && kind.Records == 0 {
				t.Errorf("got %+v", kind)
			}
			if kind.Timed {
				names[len(names)-1] += "(timed)"
				continue
			}
			if _, err := engine.Fetch(t.Context(), kind.Address, engine.FetchOptions{}); err != nil {
				t.Error(err)
			}
		}
		if got := strings.Join(names, " "); !strings.HasPrefix(got, "profile(timed) allocs(timed) allocs block(timed) block goroutine ") || !strings.HasSuffix(got, " heap mutex(timed) mutex threadcreate trace(timed)") {
			t.Errorf("%s offers %s", address, got)
		}
	}
	other := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>Welcome</html>") })
	if _, err := engine.ServiceKinds(t.Context(), other, engine.FetchOptions{}); !strings.Contains(fmt.Sprint(err), "not the index page") {
		t.Errorf("another server gives %v", err)
	}
}

func TestALiveTraceHasCPUSamples(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go func() {
		for ctx.Err() == nil { //nolint:revive // it is there to be sampled
		}
	}()
	p, err := engine.Fetch(t.Context(), service(t)+"trace?seconds=1", engine.FetchOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if info := p.Info(); !slices.Contains(info.SampleTypes, model.SampleType{Name: "samples", Unit: "count"}) || len(info.Warnings) > 0 {
		t.Errorf("got %v, with warnings %q", info.SampleTypes, info.Warnings)
	}
	stop()

	mux := http.NewServeMux()
	mux.HandleFunc("/debug/pprof/trace", pprof.Trace)
	p, err = engine.Fetch(t.Context(), serve(t, mux.ServeHTTP)+"/debug/pprof/trace?seconds=0.01", engine.FetchOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if warnings := fmt.Sprint(p.Info().Warnings); !strings.Contains(warnings, "the CPU profiler did not start: the server answered 404") {
		t.Errorf("without a profiler, the warnings are %s", warnings)
	}
}

func TestTimedAllocationsOpenOnBytesAllocated(t *testing.T) {
	var saved bytes.Buffer
	fetched, err := engine.Fetch(t.Context(), service(t)+"allocs?seconds=1", engine.FetchOptions{Copy: &saved})
	if err != nil {
		t.Fatal(err)
	}
	reopened, err := engine.Read(t.Context(), "saved", &saved, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, info := range []model.Info{fetched.Info(), reopened.Info()} {
		if shown := info.SampleTypes[info.DefaultType].Name; shown != "alloc_space" || info.Duration < time.Second {
			t.Errorf("%s shows %s of %v", info.Name, shown, info.Duration)
		}
	}
}

func TestHostStaysWithItsOrigin(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		http.Error(w, "at "+r.Host, http.StatusTeapot)
	}
	front, other := serve(t, echo), serve(t, echo)
	options := engine.FetchOptions{Headers: []string{"Host: shop.test"}}
	wantError(t, front+"/a", options, "at shop.test")
	wantError(t, front+"/a?to="+front+"/b", options, "at shop.test")
	wantError(t, front+"/a?to="+other+"/b", options, "at 127.0.0.1")
}
