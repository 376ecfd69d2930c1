package perfdata

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
)

// spool keeps a stream so that it can be read twice: in memory if it is small,
// and otherwise in a temporary file, which release removes.
func spool(stream io.Reader) (file *io.SectionReader, release func(), err error) {
	const inMemory = 16 << 20
	var start bytes.Buffer
	_, err = io.CopyN(&start, stream, inMemory)
	file = io.NewSectionReader(bytes.NewReader(start.Bytes()), 0, int64(start.Len()))
	if errors.Is(err, io.EOF) {
		return file, func() {}, nil
	}
	if err != nil {
		return nil, nil, err
	}
	if damagedEarly(file) {
		return file, func() {}, nil
	}

	temporary, err := os.CreateTemp("", "proflens-perf-")
	if err != nil {
		return nil, nil, fmt.Errorf("a piped or gzipped perf.data needs a temporary file in %s: %w", os.TempDir(), errors.Unwrap(err))
	}
	// Where an open file can be removed, none is left if the program is killed.
	removed := os.Remove(temporary.Name()) == nil
	release = func() {
		_ = temporary.Close()
		if !removed {
			_ = os.Remove(temporary.Name())
		}
	}
	size, err := io.Copy(temporary, io.LimitReader(io.MultiReader(&start, stream), spoolSize.Max+1))
	if err == nil {
		err = spoolSize.Check(size)
	}
	if err != nil {
		release()
		return nil, nil, err
	}
	return io.NewSectionReader(temporary, 0, size), release, nil
}

// damagedEarly reports whether the start of a stream already shows that the rest is of no use.
func damagedEarly(start *io.SectionReader) bool {
	h := header{buildIDs: map[string]string{}}
	data, err := h.read(start)
	if err != nil {
		return true
	}
	records := newScanner(io.NewSectionReader(start, int64(data.offset), int64(data.size)))
	for err == nil {
		_, err = records.next()
	}
	return errors.Is(err, errNotRecord)
}
