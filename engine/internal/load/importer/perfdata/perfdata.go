// Package perfdata imports the recordings of Linux's perf. It reads the records
// twice: first for the history of threads and mappings, and then for the samples.
// Addresses are left for the symbolizer to name.
package perfdata

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"proflens/engine/internal/load/importer/format"
)

// Recognizes reports whether an input starts as a little-endian perf.data does.
func Recognizes(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// Read converts a recording. Its sample types and tags are those that the text of `perf script` gives, and the tag process.
// One that shows waiting also gets wall time.
func Read(ctx context.Context, in format.Input) (format.Output, error) {
	file := in.File
	if file == nil {
		spooled, release, err := spool(in.Stream)
		if err != nil {
			return format.Output{}, err
		}
		defer release()
		file = spooled
	}
	r := newRecording(in.Place)
	defer r.parts.close()
	if err := r.open(file); err != nil {
		return format.Output{}, err
	}
	h, err := r.readHistory(ctx)
	if err != nil {
		return format.Output{}, err
	}
	c := newConverter(ctx, r, h)
	defer c.unwinder.close()
	if _, err := r.parts.walk(ctx, c.take); err != nil {
		return format.Output{}, err
	}
	if r.tally.samples == 0 {
		return format.Output{}, r.whyEmpty()
	}
	if err := c.finish(ctx); err != nil {
		return format.Output{}, err
	}
	needs := format.Needs{Provisional: r.binaries.provisional, LacksBinaries: c.unwinder.lacksBinaries}
	return format.Output{Builder: c.b, Warnings: r.warnings(), Needs: needs}, c.b.Err()
}

// A recording is what is known before the samples are read, and the tally of those.
type recording struct {
	place    format.Place
	header   header
	parts    parts
	binaries binaries
	tally    tally
	damages  []string
}

func newRecording(place format.Place) *recording {
	r := &recording{place: place, header: header{buildIDs: map[string]string{}}, parts: parts{progress: place.Progress}}
	r.binaries = binaries{header: &r.header, known: map[identity]*binary{}, byPath: map[string][]*binary{}, written: time.Now()}
	if info, err := os.Stat(place.Path); err == nil {
		r.binaries.written = info.ModTime()
	}
	return r
}

func (r *recording) open(file *io.SectionReader) error {
	data, err := r.header.read(file)
	if err != nil {
		return err
	}
	start := int64(data.offset)
	r.parts.list = []part{{name: "The file", SectionReader: io.NewSectionReader(file, start, int64(data.size)), start: start}}
	if !r.header.folder || r.place.Path == "" {
		return nil
	}
	return r.parts.addFolder(r.place.Path)
}

// folder returns the one that the recording lies in, or nothing.
func (r *recording) folder() string {
	switch {
	case r.place.Path == "":
		return ""
	case r.header.folder:
		return filepath.Dir(filepath.Dir(r.place.Path))
	}
	return filepath.Dir(r.place.Path)
}

func (r *recording) readHistory(ctx context.Context) (h *history, err error) {
	var list []change
	r.damages, err = r.parts.walk(ctx, func(rec record, position uint64) error {
		if rec.kind == recordSample {
			return nil
		}
		c, ok := r.binaries.parseChange(rec)
		if !ok {
			r.tally.take(rec, &r.header.events)
			return r.header.take(rec)
		}
		c.time, c.position = r.header.timeOf(rec.body), position
		if c.mapping != nil && c.mapping.kind == kernelImage {
			r.binaries.kernelStart = c.mapping.start
		}
		list = append(list, c)
		return changes.Check(int64(len(list)))
	})
	if err != nil {
		return nil, err
	}
	return newHistory(list, r.header.timed(), &r.binaries), nil
}

func (r *recording) whyEmpty() error {
	const none = "this perf.data recording has no samples"
	switch {
	case r.header.folder && len(r.parts.list) == 1:
		return errors.New(none + ": it is part of a folder that `perf record --threads` wrote, so open that folder")
	case r.tally.traces > 0:
		return errors.New(none + ", only a hardware trace: make samples of it with `perf inject --itrace`")
	case len(r.damages) > 0:
		return fmt.Errorf("%s. %s", none, strings.Join(r.damages, ". "))
	case r.tally.unreadable > 0:
		return errors.New(none + " that can be read")
	case r.header.unfinished:
		return errors.New(none + ": it was cut short before perf wrote any")
	}
	return errors.New(none)
}
