package debuginfod_test

import (
	"bytes"
	"context"
	"debug/elf"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/engine/internal/symbols"
	"proflens/engine/internal/symbols/debuginfod"
	"proflens/internal/testinput"
	"proflens/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, program string, args ...string) {
	t.Helper()
	if out, err := exec.Command(testinput.Program(t, program), args...).CombinedOutput(); err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
}

func newCache(t *testing.T) string {
	folder := t.TempDir()
	t.Setenv("DEBUGINFOD_CACHE_PATH", folder)
	return folder
}

// A program has a function "hot" on the first line of its source.
type program struct {
	*testing.T
	path, source, id, cache string
	hot                     uint64
	recorded                time.Time
}

func build(t *testing.T) program {
	if runtime.GOOS != "linux" {
		t.Skip("needs a compiler for ELF")
	}
	dir := t.TempDir()
	p := program{T: t, path: filepath.Join(dir, "program"), source: filepath.Join(dir, "a c++ #1.c"), cache: newCache(t), recorded: time.Now()}
	check(t, os.WriteFile(p.source, []byte("int hot(int x) { return x + 1; }\nint main(void) { return hot(1); }\n"), 0o644))
	run(t, "gcc", "-g", "-no-pie", "-Wl,--build-id", p.source, "-o", p.path)
	p.id = must(symbols.FileID(p.path))
	file := must(elf.Open(p.path))
	defer file.Close()
	list := must(file.Symbols())
	p.hot = list[slices.IndexFunc(list, func(s elf.Symbol) bool { return s.Name == "hot" })].Value
	return p
}

// symbolize names a profile that has one sample, at the start of hot.
func (p program) symbolize(ctx context.Context) (*engine.Analysis, model.Symbols) {
	m := &profile.Mapping{ID: 1, File: p.path, BuildID: p.id}
	l := []*profile.Location{{ID: 1, Mapping: m, Address: p.hot}}
	var data bytes.Buffer
	check(p.T, (&profile.Profile{
		SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}}, TimeNanos: p.recorded.UnixNano(),
		Mapping: []*profile.Mapping{m}, Location: l, Sample: []*profile.Sample{{Location: l, Value: []int64{1}}},
	}).Write(&data))
	named, outcome, err := must(engine.Read(ctx, "test", &data, engine.Options{})).Symbolize(ctx, engine.SymbolOptions{})
	check(p.T, err)
	return engine.Analyze(named), outcome
}

func serve(t *testing.T, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

func wantNoFiles(t *testing.T, cache string) {
	t.Helper()
	if left := must(filepath.Glob(filepath.Join(cache, "*", "*"))); len(left) > 0 {
		t.Errorf("the cache has %q", left)
	}
}

func TestAFileOfAnotherBuildIsNeitherUsedNorKept(t *testing.T) {
	p := build(t)
	servers := must(engine.NewDebuginfod(serve(t, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, p.path) }), nil))
	other := p
	other.id, other.path = "0123456789abcdef", "/none/program"
	_, outcome := other.symbolize(servers.Attach(t.Context()))
	if failures := servers.Failures(); outcome.Lacking != 1 || len(failures) != 1 || !strings.Contains(failures[0], "another build") {
		t.Errorf("got %+v and %q", outcome, failures)
	}
	wantNoFiles(t, p.cache)
}

func TestServersAreAskedInTurnAndOnce(t *testing.T) {
	newCache(t)
	var asked atomic.Int32
	lacking := serve(t, func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		http.NotFound(w, r)
	})
	having := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); r.URL.Path != "/under/buildid/abcd/debuginfo" || password != "secret" {
			http.Error(w, "no, secret", http.StatusForbidden)
			return
		}
		_, _ = w.Write([]byte("content"))
	})
	client := must(debuginfod.New(lacking+"\n"+strings.Replace(having, "//", "//me:secret@", 1)+"/under", nil))
	for range 2 {
		if path := must(client.Fetch(t.Context(), debuginfod.File{Kind: debuginfod.Debug, ID: "abcd"})); string(must(os.ReadFile(path))) != "content" {
			t.Errorf("%s is wrong", path)
		}
		if _, err := client.Fetch(t.Context(), debuginfod.File{Kind: debuginfod.Executable, ID: "abcd"}); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want a refusal without the password", err)
		}
		if _, err := client.Fetch(t.Context(), debuginfod.File{Kind: debuginfod.Debug, ID: "../ab"}); !errors.Is(err, debuginfod.ErrAbsent) {
			t.Errorf("what is no build id gives %v", err)
		}
	}
	if asked.Load() != 2 {
		t.Errorf("%d requests for 2 files", asked.Load())
	}
}

func TestADownloadShowsItsProgressAndCanBeStopped(t *testing.T) {
	cache := newCache(t)
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "1000")
		_, _ = w.Write(make([]byte, 400))
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	client := must(debuginfod.New(address, nil))
	ended := make(chan error)
	go func() {
		_, err := client.Fetch(t.Context(), debuginfod.File{Kind: debuginfod.Debug, ID: "abcd", Path: "/lib/libc.so.6"})
		ended <- err
	}()
	activity, at := client.Progress()
	for at.Done < 400 {
		time.Sleep(time.Millisecond)
		activity, at = client.Progress()
	}
	if at.Size != 1000 || !strings.HasPrefix(activity, "Downloading the symbols of libc.so.6 from 127.0.0.1") {
		t.Errorf("got %q, %+v", activity, at)
	}
	client.Stop()
	if err := <-ended; !errors.Is(err, debuginfod.ErrStopped) || len(client.Failures()) > 0 {
		t.Errorf("got %v", err)
	}
	if activity, _ := client.Progress(); activity != "" {
		t.Errorf("it is still %q", activity)
	}
	wantNoFiles(t, cache)
}

func TestACutDownloadIsNotKept(t *testing.T) {
	cache := newCache(t)
	client := must(debuginfod.New(serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "1000")
		_, _ = w.Write(make([]byte, 400))
	}), nil))
	if _, err := client.Fetch(t.Context(), debuginfod.File{Kind: debuginfod.Source, ID: "abcd", Path: "/a.c"}); err == nil {
		t.Error("no error")
	}
	wantNoFiles(t, cache)
}

func TestWithoutAnAddressThereIsNoClient(t *testing.T) {
	if servers, err := engine.NewDebuginfod(" \n", nil); servers != nil || err != nil {
		t.Errorf("got %v, %v", servers, err)
	}
	if _, err := engine.NewDebuginfod("ftp://me:secret@localhost", nil); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
}

func TestAFolderAmongTheServersIsSkipped(t *testing.T) {
	if servers, err := engine.NewDebuginfod("file:///srv/symbols", nil); servers != nil || err != nil {
		t.Errorf("alone, it gives %v, %v", servers, err)
	}
	newCache(t)
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("content")) })
	_, err := must(debuginfod.New("file:///srv/symbols "+server, nil)).Fetch(t.Context(), debuginfod.File{Kind: debuginfod.Debug, ID: "abcd"})
	check(t, err)
}

func TestFilesThatMustBeSignedStayOutOfTheSharedCache(t *testing.T) {
	var asked atomic.Int32
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		_, _ = w.Write([]byte("content"))
	})
	for list, wantShared := range map[string]bool{"ima:enforcing URL": false, "URL ima:enforcing": true, "ima:enforcing ima:ignore URL": true} {
		cache := newCache(t)
		asked.Store(0)
		for range 2 {
			client := must(debuginfod.New(strings.Replace(list, "URL", server, 1), nil))
			path := must(client.Fetch(t.Context(), debuginfod.File{Kind: debuginfod.Debug, ID: "abcd"}))
			if string(must(os.ReadFile(path))) != "content" || asked.Load() != 1 {
				t.Errorf("%s: %s is wrong, after %d requests", list, path, asked.Load())
			}
		}
		if shared := must(os.ReadDir(cache)); (len(shared) > 0) != wantShared {
			t.Errorf("%s: the shared cache has %v", list, shared)
		}
	}
}

func TestADownloadIsCheckedBeforeItHasItsName(t *testing.T) {
	cache := newCache(t)
	client := must(debuginfod.New(serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("content")) }), nil))
	_, err := client.Fetch(t.Context(), debuginfod.File{Kind: debuginfod.Debug, ID: "abcd", Check: func(string) error {
		if _, err := os.Stat(filepath.Join(cache, "abcd", "debuginfo")); err == nil {
			return errors.New("other clients can see it already")
		}
		return nil
	}})
	check(t, err)
}

func TestALoginPageIsNoSource(t *testing.T) {
	wanted := debuginfod.File{Kind: debuginfod.Source, ID: "abcd", Path: "/src/a.c"}
	for kind, page := range map[string]string{
		"text/html; charset=utf-8": "Please log in", "application/json": `{"login":"needed"}`, "application/octet-stream": "\n<!DOCTYPE html><form>",
	} {
		cache := newCache(t)
		client := must(debuginfod.New(serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", kind)
			_, _ = w.Write([]byte(page))
		}), nil))
		if _, err := client.Fetch(t.Context(), wanted); err == nil || !strings.Contains(err.Error(), "web page") {
			t.Errorf("%s gives %v", kind, err)
		}
		wantNoFiles(t, cache)
	}

	address := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("int a;")) })
	path := must(must(debuginfod.New(address, nil)).Fetch(t.Context(), wanted))
	check(t, os.WriteFile(path, []byte("<html>Log in"), 0o600))
	if got := must(os.ReadFile(must(must(debuginfod.New(address, nil)).Fetch(t.Context(), wanted)))); string(got) != "int a;" {
		t.Errorf("a page in the cache is not replaced: %q", got)
	}
}
