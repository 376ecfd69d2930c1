//go:build unix

package cache

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAStampLastsUntilTheFileChanges(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "profile"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	// Each text has the same size and time of modification.
	write := func(text string) time.Time {
		_, err := file.WriteAt([]byte(text), 0)
		if err := errors.Join(err, os.Chtimes(file.Name(), time.Time{}, time.Unix(1000, 0))); err != nil {
			t.Fatal(err)
		}
		id, _ := identify(file)
		return time.Unix(0, id.changed)
	}
	changed, store, key := write("old"), Store{Dir: t.TempDir()}, NewKey("test", "old")
	if stamp := StampOf(file, changed.Add(time.Millisecond)); stamp != "" {
		t.Errorf("a file that has just changed has the stamp %s", stamp)
	}
	later := changed.Add(time.Hour)
	store.Remember("test", StampOf(file, later), key)
	if got, ok := store.Recall("test", StampOf(file, later)); !ok || got != key {
		t.Errorf("the key is not recalled")
	}
	for write("new").Equal(changed) {
		time.Sleep(time.Millisecond)
	}
	if _, ok := store.Recall("test", StampOf(file, later)); ok {
		t.Errorf("the key is recalled for other content")
	}
}
