// Package firefox imports the processed format of the Firefox Profiler, which samply writes too.
package firefox

import (
	"context"
	"errors"
	"fmt"

	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/jsonfile"
	"proflens/engine/internal/load/limits"
	"proflens/internal/lazy"
)

// The versions of the format that are known.
const oldest, newest = 41, 75

const resave = "load it in the Firefox Profiler, and open what its Download button saves"

var (
	versionKey = lazy.Regexp(`"preprocessedProfileVersion"\s*:`)
	// The version may come late, and Chrome's traces can have some of the other keys.
	ownKeys   = lazy.Regexp(`"(?:stackwalk|breakpadId|markerSchema)"\s*:|"(?:frame|func|stack)Table"\s*:\s*\{`)
	traceKeys = lazy.Regexp(`"(?:traceEvents|ph)"\s*:`)
)

// Recognizes reports whether JSON starts like a profile, processed or not.
func Recognizes(head []byte) bool {
	return versionKey().Match(head) || ownKeys().Match(head) && !traceKeys().Match(head)
}

// A document is the columns that a profile needs. They may come in any order, so all are read first.
type document struct {
	meta    meta
	libs    []library
	shared  tables
	threads []*thread
	unused  format.Tally
}

type meta struct {
	Version               int `json:"preprocessedProfileVersion"`
	Interval, StartTime   float64
	Product, ImportedFrom string
	// Stackwalk is one of Firefox's own settings, which samply does not write.
	Stackwalk   *jsonfile.Text
	SampleUnits struct{ Time, ThreadCPUDelta string }
}

type thread struct {
	name, processName, processType, pid, tid jsonfile.Text
	isMain                                   bool
	tables
	samples, jsAllocations, nativeAllocations samples
}

// Read converts all threads of a profile.
func Read(ctx context.Context, input format.Input) (format.Output, error) {
	r := &reader{in: input.JSON, document: document{unused: format.Tally{}}}
	if err := r.in.Document(r.readMember); err != nil {
		return format.Output{}, err
	}
	if r.meta.Version == 0 {
		return format.Output{}, errors.New("this is a recording of Firefox, but not in the processed format; " + resave)
	}
	out, err := r.convert(ctx, input.Place)
	out.Warnings = r.unused.Note("what a profile cannot show was left out")
	if r.meta.Version > newest {
		out.Warnings = append(out.Warnings, fmt.Sprintf("version %d of the Firefox Profiler's format was read as %d, the newest that is known", r.meta.Version, newest))
	}
	return out, err
}

type reader struct {
	in *jsonfile.Reader
	document
	cells int64
}

func (r *reader) readMember(key string) error {
	switch key {
	case "meta":
		return r.readMeta()
	case "libs":
		return jsonfile.Append(r.in, &r.libs)
	case "shared":
		return r.in.Object(func(key string) error { return r.readTable(&r.shared, key) })
	case "threads":
		return r.in.Array(r.readThread)
	case "counters":
		return r.in.Array(func() error {
			r.unused.Add("counters", 1)
			return r.in.Skip()
		})
	case "pages", "profilerOverhead", "profilingLog", "profileGatheringLog", "pausedRanges", "processes":
		return r.in.Skip()
	}
	return r.in.LeaveOut(key)
}

func (r *reader) readMeta() error {
	err := r.in.Value(&r.meta)
	switch {
	case err != nil:
		return err
	case r.meta.Version == 0:
		return errors.New("this is Firefox's raw Gecko format, not the processed one; " + resave)
	case r.meta.Version < oldest:
		return fmt.Errorf("this is version %d of the Firefox Profiler's format, and versions from %d are read; %s", r.meta.Version, oldest, resave)
	}
	return nil
}

func (r *reader) readThread() error {
	t := &thread{}
	r.threads = append(r.threads, t)
	if err := limits.Metadata.Check(int64(len(r.threads))); err != nil {
		return err
	}
	return r.in.Object(func(key string) error {
		switch key {
		case "name":
			return r.in.Value(&t.name)
		case "processName":
			return r.in.Value(&t.processName)
		case "processType":
			return r.in.Value(&t.processType)
		case "pid":
			return r.in.Value(&t.pid)
		case "tid":
			return r.in.Value(&t.tid)
		case "isMainThread":
			return r.in.Value(&t.isMain)
		case "samples":
			return r.readSamples(&t.samples)
		case "jsAllocations":
			return r.readSamples(&t.jsAllocations)
		case "nativeAllocations":
			return r.readSamples(&t.nativeAllocations)
		case "markers":
			return r.countRows("markers")
		case "jsTracer":
			return r.countRows("events of the JavaScript tracer")
		}
		return r.readTable(&t.tables, key)
	})
}

func (r *reader) countRows(kind string) error {
	return r.in.Object(func(key string) error {
		if key != "length" {
			return r.in.Skip()
		}
		var length uint32
		err := r.in.Value(&length)
		if length > 0 {
			r.unused.Add(kind, int64(length))
		}
		return err
	})
}
