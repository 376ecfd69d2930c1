package cache

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

func TestEvictsTheLeastRecentlyUsedAndNothingElse(t *testing.T) {
	s := Store{Dir: t.TempDir(), Limit: 3500}
	t.Cleanup(runtime.GC) // unmaps the cache files, which Windows will not delete before
	write := func(name string, age time.Duration) {
		t.Helper()
		if err := s.Write(NewKey("test", name), [][]byte{make([]byte, 1000)}); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(s.path(NewKey("test", name)), time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
	}
	notes := filepath.Join(s.Dir, "notes.txt")
	if err := os.WriteFile(notes, make([]byte, 5000), 0o600); err != nil {
		t.Fatal(err)
	}
	write("oldest", 3*time.Hour)
	write("older", 2*time.Hour)
	write("old", time.Hour)
	if _, err := s.Open(NewKey("test", "oldest")); err != nil {
		t.Fatal(err)
	}
	write("new", 0)
	for name, want := range map[string]bool{"oldest": true, "older": false, "old": true, "new": true} {
		if _, err := os.Stat(s.path(NewKey("test", name))); (err == nil) != want {
			t.Errorf("%s: %v, want kept to be %v", name, err, want)
		}
	}
	if s.Write(NewKey("test", "huge"), [][]byte{make([]byte, 4000)}) == nil {
		t.Error("a file larger than the cache was written")
	}
	_ = s.Clear() // Windows refuses the mapped file
	if _, err := os.Stat(s.path(NewKey("test", "new"))); err == nil {
		t.Error("clearing left a file")
	}
	if _, err := os.Stat(notes); err != nil {
		t.Errorf("someone else's file is gone: %v", err)
	}
}
