package live

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"proflens/app/internal/document"
	"proflens/engine"
	"proflens/model"
)

func totalOf(t *testing.T, file string) int64 {
	t.Helper()
	p, err := engine.Open(t.Context(), file, engine.Options{})
	check(t, err)
	top, err := engine.Analyze(p).Top(t.Context(), model.Query{})
	check(t, err)
	return top.Total
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func TestACaptureIsAPrivateProfileFileWithoutSecrets(t *testing.T) {
	a, server := newTestArchive(t), newService(t)
	check(t, os.Mkdir(a.dir, 0o755))
	l, withPassword := newTestList(t, a), strings.Replace(server.url, "://", "://me:s3cr3t@", 1)
	for i, path := range []string{"/debug/pprof/heap?token=s3cr3t", "/s3cr3t/debug/pprof/heap;id=s3cr3t", "/files/s3cr3t"} {
		in := document.Inputs(withPassword + path)[0]
		in.Headers = []string{"Authorization: Bearer s3cr3t"}
		if file := load(t, l, in).New[0].Taken().File; totalOf(t, file) != 10*int64(i+1) {
			t.Errorf("%s is not capture %d", file, i+1)
		}
	}
	w := NewWatch(a, document.Inputs(withPassword + "/debug/pprof/heap?token=s3cr3t")[0], time.Second)
	l.AddWatch(w)
	step(t, w)
	check(t, filepath.WalkDir(a.dir, func(path string, entry fs.DirEntry, err error) error {
		check(t, err)
		info, err := entry.Info()
		check(t, err)
		contents, _ := os.ReadFile(path) // a folder has none
		if strings.Contains(path+string(contents), "s3cr3t") {
			t.Errorf("%s has the secret", path)
		}
		if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return nil
	}))
	if stored := a.List(); len(stored) != 4 {
		t.Errorf("the archive has %v", stored)
	}
}

func TestANameTellsItsCapture(t *testing.T) {
	at := time.Date(2026, 3, 1, 14, 25, 1, 0, time.Local)
	for host, want := range map[string]string{
		"localhost:6060": "localhost:6060", "web-1": "web-1", "web_1.example.com:443": "web_1.example.com:443",
		"[::1]:6060": "::1:6060", `a<b>"*`: "a_b___", ".": "_.",
	} {
		name := stem(document.Origin{Kind: "my.conns", Host: host}, at) + "_2.pb.gz"
		if s, ok := parseName(name, false); !ok || s.Label() != "my.conns from "+want+" at 2026-03-01 14:25:01" {
			t.Errorf("%s is read as %q", name, s.Label())
		}
	}
}

func TestTheOldestCaptureThatNoWindowHoldsMakesRoom(t *testing.T) {
	a, server := newTestArchive(t), newService(t)
	a.limit.files = 3
	open, closed := newTestList(t, a), newTestList(t, a)
	var files []string
	for i, l := range []*List{open, closed, closed} {
		files = append(files, load(t, l, server.heap()).New[0].Taken().File)
		written := time.Now().Add(time.Duration(i-10) * time.Hour)
		check(t, os.Chtimes(files[i], written, written))
	}
	closed.Close()
	mine, unfinished := filepath.Join(a.dir, "notes.pb.gz"), filepath.Join(a.dir, ".proflens-KILLED")
	check(t, os.WriteFile(mine, []byte("mine"), 0o600))
	check(t, os.WriteFile(unfinished, []byte("half"), 0o600))

	load(t, open, server.heap())
	var left []int64
	for _, s := range a.List() {
		left = append(left, totalOf(t, s.Path))
	}
	if slices.Sort(left); !slices.Equal(left, []int64{10, 30, 40}) || !exists(mine) || exists(unfinished) {
		t.Errorf("the captures %v are left; the user's file %v, the unfinished one %v", left, exists(mine), exists(unfinished))
	}

	// One that is opened again is held again.
	load(t, open, document.Inputs(files[2])[0])
	last := load(t, open, server.heap()).New[0]
	if len(open.InMemoryOnly()) != 1 || len(a.List()) != 3 {
		t.Fatalf("with all in use, the archive has %v", a.List())
	}
	if again := load(t, open, last.Fresh()); again.New[0].Taken() != last.Taken() || server.requests.Load() != 5 {
		t.Error("the capture that did not fit was not read from memory")
	}
	open.Close()
	check(t, a.Clear())
	if len(a.List()) != 0 || !exists(mine) {
		t.Errorf("after clearing, the archive has %v", a.List())
	}
}

func TestACaptureIsSparedWhileItLoads(t *testing.T) {
	a, server := newTestArchive(t), newService(t)
	a.limit.files = 1
	loading, err := (&document.Loader{Keep: a.Keep}).Read(t.Context(), document.Plan{New: []document.Input{server.heap()}})
	check(t, err)
	load(t, newTestList(t, a), server.heap())
	l := newTestList(t, a)
	if l.Note(loading.Plan); totalOf(t, loading.Plan.New[0].Taken().File) != 10 {
		t.Error("the first capture's file holds another one")
	}
	l.Close()
	if found := a.Recover(); len(found) != 0 {
		t.Errorf("after the window was closed, the next start recovers %v", found)
	}
}

func TestACaptureThatCannotFitDeletesNothing(t *testing.T) {
	a := newTestArchive(t)
	l := newTestList(t, a)
	load(t, l, newService(t).heap())
	l.Close()
	if _, err := a.Keep(&document.Taken{Size: MaxArchiveSize + 1}); err == nil || len(a.List()) != 1 {
		t.Errorf("got %v, and the archive has %v", err, a.List())
	}
}

// Each archive stands for a process: locks on separate descriptors exclude each other within one process too.
func TestProcessesShareTheBoundAndSpareEachOthersCaptures(t *testing.T) {
	dir, server := t.TempDir(), newService(t)
	limit := usage{bytes: 3000, files: 12}
	var all sync.WaitGroup
	for seed := range uint64(3) {
		a, random := &Archive{dir: dir, limit: limit}, rand.New(rand.NewPCG(seed, 0))
		l := newTestList(t, a)
		all.Go(func() {
			for range 30 {
				if random.IntN(3) == 0 {
					l.Close()
				}
				plan, err := (&document.Loader{Keep: a.Keep}).Read(t.Context(), document.Plan{New: []document.Input{server.heap()}})
				if err != nil {
					t.Error(err)
					return
				}
				l.Note(plan.Plan)
				_ = a.change(func() error {
					if u := onDisk(t, dir); !u.fits(limit) {
						t.Errorf("the archive has %+v", u)
					}
					for _, e := range l.Entries() {
						if file := e.location(); file != "" && !exists(file) {
							t.Errorf("%s was deleted while it was listed", file)
						}
					}
					return nil
				})
			}
		})
	}
	all.Wait()
}

func TestOnlyWhatAProcessDiedWithIsRecovered(t *testing.T) {
	a, server := newTestArchive(t), newService(t)
	running, closed, killed := newTestList(t, a), newTestList(t, a), newTestList(t, a)
	load(t, running, server.heap())
	load(t, closed, server.heap())
	lost := load(t, killed, server.heap()).New[0].Taken().File
	closed.Close()
	killed.entries[0].hold.lock.Release() // all that the system does for a process that dies
	if found := a.Recover(); len(found) != 1 || found[0].Path != lost {
		t.Errorf("recovered %v, want %s", found, lost)
	}
	if found := a.Recover(); len(found) != 0 || len(a.List()) != 3 {
		t.Errorf("the second start recovers %v of %v", found, a.List())
	}
}

func TestAnEarlierWatchIsSavedWhole(t *testing.T) {
	a := newTestArchive(t)
	l, w := newTestList(t, a), NewWatch(a, newService(t).heap(), time.Second)
	l.AddWatch(w)
	for range 3 {
		step(t, w)
	}
	l.Close()
	load(t, l, l.Others(a.List())[0].Input)
	c := l.Unsaved()[0].NewCopy()
	check(t, c.WriteInto(t.Context(), filepath.Join(t.TempDir(), "new", "folder")))
	c.Done()
	files, err := engine.ListFolder(c.Path)
	check(t, err)
	if len(files) != 3 || totalOf(t, files[0]) != 10 || totalOf(t, files[2]) != 30 || len(l.Unsaved()) != 0 {
		t.Errorf("the copy has %v", files)
	}
}
