package live

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"proflens/app/internal/document"
	"proflens/fixtures"
)

// A service answers its nth request with a profile of 10 stacks that cost n each. No two answers share a stack.
type service struct {
	url      string
	requests atomic.Int64
	down     atomic.Bool
	// answer, if set, is sent instead.
	answer atomic.Pointer[[]byte]
}

func newService(t *testing.T) *service {
	s := &service{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		n := s.requests.Add(1)
		if s.down.Load() {
			http.Error(w, "restarting", http.StatusServiceUnavailable)
			return
		}
		if answer := s.answer.Load(); answer != nil {
			_, _ = w.Write(*answer)
			return
		}
		var stacks strings.Builder
		for i := range 10 {
			fmt.Fprintf(&stacks, "main;f%d_%d %d\n", n, i, n)
		}
		_, _ = w.Write(fixtures.Bytes(fixtures.Stacks(stacks.String())))
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *service) heap() document.Input { return document.Inputs(s.url + "/debug/pprof/heap")[0] }

func newTestArchive(t *testing.T) *Archive { return NewArchive(filepath.Join(t.TempDir(), "captures")) }

func newTestList(t *testing.T, a *Archive) *List {
	l := NewList(a)
	t.Cleanup(l.Close)
	return l
}

// load reads an input as a window does, and lists it.
func load(t *testing.T, l *List, in document.Input) document.Plan {
	t.Helper()
	doc, err := (&document.Loader{Keep: l.archive.Keep}).Load(t.Context(), document.Plan{New: []document.Input{in}})
	if err != nil {
		t.Fatal(err)
	}
	l.Note(doc.Plan)
	return doc.Plan
}

// onDisk measures every file under a folder that has contents.
func onDisk(t *testing.T, dir string) (u usage) {
	t.Helper()
	check(t, filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".in-use" {
			return fs.SkipDir // its empty files come and go without the archive's lock
		}
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil && info.Size() > 0 {
			u = u.plus(usage{info.Size(), 1})
		}
		return err
	}))
	return u
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
