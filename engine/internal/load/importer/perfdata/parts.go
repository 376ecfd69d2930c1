package perfdata

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
)

// MainFile returns the file with the header in a folder that `perf record --threads` or `--kcore` wrote, or else nothing.
func MainFile(dir string) string {
	path := filepath.Join(dir, "data")
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	head := make([]byte, len(magic))
	if _, err := io.ReadFull(file, head); err != nil || !Recognizes(head) {
		return ""
	}
	return path
}

// A part is a file's run of records.
type part struct {
	name string
	*io.SectionReader
	// start is where the run lies in its file.
	start int64
}

// parts are all the records of a recording.
type parts struct {
	list     []part
	opened   []*os.File
	progress func(done, size int64)
	done     int64
}

// addFolder adds the files data.0, data.1 and so on, one for each thread that recorded.
func (ps *parts) addFolder(mainFile string) error {
	for n := 0; ; n++ {
		path := mainFile + "." + strconv.Itoa(n)
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return nil //nolint:nilerr // the numbers end here
		}
		file, err := os.Open(path)
		if err != nil {
			return fmt.Errorf("%s cannot be read: %w", filepath.Base(path), errors.Unwrap(err))
		}
		ps.opened = append(ps.opened, file)
		ps.list = append(ps.list, part{name: filepath.Base(path), SectionReader: io.NewSectionReader(file, 0, info.Size())})
	}
}

func (ps *parts) close() {
	for _, file := range ps.opened {
		_ = file.Close()
	}
}

// walk visits every record, with its position among all. It says where files were damaged.
func (ps *parts) walk(ctx context.Context, visit func(r record, position uint64) error) (damages []string, err error) {
	var position uint64
	for _, p := range ps.list {
		good, err := walkRecords(&watched{io.NewSectionReader(p, 0, p.Size()), ps}, func(r record) error {
			position++
			if position%1024 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			return visit(r, position)
		})
		if d, ok := errors.AsType[damage](err); ok {
			damages = append(damages, fmt.Sprintf("%s %s at byte %d", p.name, d, p.start+good))
		} else if err != nil {
			return nil, err
		}
	}
	return damages, ctx.Err()
}

// watched reports the progress through both passes.
type watched struct {
	io.Reader
	*parts
}

func (w *watched) Read(p []byte) (int, error) {
	const step = 4 << 20
	n, err := w.Reader.Read(p)
	before := w.done
	w.done += int64(n)
	if w.progress != nil && before/step != w.done/step {
		var size int64
		for _, p := range w.list {
			size += p.Size()
		}
		w.progress(w.done/2, size)
	}
	return n, err
}
