package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"proflens/internal/units"
)

// merges measures the command line on folders of copies, whose sum is no larger than one of them.
func (b *bench) merges() {
	for _, set := range []struct {
		what, file string
		copies     int
	}{{"a small profile", b.given("SMALL", "small"), 5000}, {"the profile", b.file, 30}} {
		folder := b.copies(set.file, set.copies)
		m := b.run(cliProgram, "top", "--no-cache", folder)
		work := fmt.Sprintf("`top` on %s copies of %s", units.Count(int64(set.copies)), set.what)
		if set.file == b.file {
			row(work, m, b.ofGzip(m.took/time.Duration(set.copies))+" for each")
		} else {
			row(work, m, b.ofGzip(m.took))
		}
		check(os.RemoveAll(folder))
	}
}

func (b *bench) copies(file string, count int) (folder string) {
	folder = must(os.MkdirTemp(b.dir, "copies"))
	data := must(os.ReadFile(file))
	for i := range count {
		check(os.WriteFile(filepath.Join(folder, fmt.Sprintf("%04d.pb.gz", i)), data, 0o600))
	}
	return folder
}
