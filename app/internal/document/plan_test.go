package document

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"proflens/fixtures"
)

func TestOfTwoDroppedFilesTheOneRecordedFirstIsTheBase(t *testing.T) {
	write := func(name string, recorded, modified int64) string {
		p, path := fixtures.Stacks("main 1"), filepath.Join(t.TempDir(), name)
		p.TimeNanos = recorded * int64(time.Second)
		if err := os.WriteFile(path, fixtures.Bytes(p), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, time.Time{}, time.Unix(modified, 0)); err != nil {
			t.Fatal(err)
		}
		return path
	}
	// The earlier recording was downloaded later.
	before, after := write("before", 100, 2000), write("after", 200, 1000)
	for _, paths := range [][]string{{before, after}, {after, before}} {
		d, err := new(Loader).Load(t.Context(), Plan{}.Dropped(paths))
		if err != nil {
			t.Fatal(err)
		}
		if got := d.Title(); got != "before → after" {
			t.Errorf("dropping %v opens %s", paths, got)
		}
	}
}
