// Package jemalloc imports jemalloc's heap profiles:
//
//	heap_v2/524288
//	  t*: 3: 3145728 [0: 0]
//	@ 0x401010 0x401020
//	  t*: 2: 2097152 [0: 0]
//	  t0: 2: 2097152 [0: 0]
//	MAPPED_LIBRARIES:
package jemalloc

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/google/pprof/profile"

	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/importer/legacy"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/load/lines"
	"proflens/internal/lazy"
)

var (
	headerLine = lazy.Regexp(`^heap_v2/(\d{1,18})$`)
	// A thread, or * for all; objects and bytes in use; those ever allocated; and in the header a name.
	countsLine = lazy.Regexp(`^t(\*|\d+): +(\d+): +(\d+) +\[ *(\d+): +(\d+) *\](?: +(.*))?$`)
)

// allocator matches jemalloc's own frames, for a program that has it linked in.
const allocator = `_?(_rjem_)?(je_)?(malloc|malloc_default|calloc|realloc|posix_memalign|aligned_alloc|memalign|valloc|pvalloc|mallocx|rallocx|xallocx|` +
	`do_rallocx|imalloc|imalloc_body|prof_backtrace|prof_backtrace_impl|prof_tctx_create|prof_alloc_prep)|(void\* )?(newImpl|fallback_impl)(<.*>)?|operator new(\[\])?`

// Recognizes reports whether the start of a text holds the first line of a profile.
func Recognizes(head []byte) bool {
	for line := range bytes.Lines(head) {
		if headerLine().Match(bytes.TrimSpace(line)) {
			return true
		}
	}
	return false
}

type reader struct {
	in        *lines.Reader
	p         *profile.Profile
	locations legacy.Locations
	symbols   legacy.Symbols
	threads   map[string]string // names by number
	size      int64

	started, inStacks, inMap bool
	current                  *site // nil below a damaged stack
	memoryMap                bytes.Buffer
}

// Read converts a profile to pprof's types for a heap, with the tag thread.
func Read(_ context.Context, input format.Input) (format.Output, error) {
	p := &profile.Profile{PeriodType: &profile.ValueType{Type: "space", Unit: "bytes"}, DropFrames: allocator}
	r := reader{in: input.Lines, p: p, locations: legacy.Locations{Profile: p}, threads: map[string]string{}}
	for r.in.Next() {
		r.readLine(bytes.TrimSpace(r.in.Line()))
		r.size += int64(len(r.in.Line()))
		r.in.Fail(cmp.Or(limits.LegacySize.Check(r.size), limits.LegacySamples.Check(int64(len(p.Sample)))))
	}
	r.endSite()
	if r.in.Err() != nil {
		return format.Output{}, r.in.Err()
	}
	if err := p.ParseMemoryMap(bytes.NewReader(r.memoryMap.Bytes())); err != nil {
		return format.Output{}, fmt.Errorf("the list of mapped libraries: %w", err)
	}
	legacy.CompleteNames(p, r.memoryMap.Bytes())
	r.symbols.Apply(p)
	dropLibraryFrames(p)
	setTypes(p)
	out := format.Output{Profile: p}
	if !r.inMap {
		out.Warnings = []string{"the profile lacks the list of mapped libraries that ends it, so it may be cut off"}
	}
	return out, nil
}

func (r *reader) readLine(line []byte) {
	switch {
	case len(line) == 0 || line[0] == '#':
	case r.inMap:
		r.memoryMap.Write(line)
		r.memoryMap.WriteByte('\n')
	case !r.started:
		r.readTitle(line)
	case string(line) == "MAPPED_LIBRARIES:":
		r.inMap = true
	case line[0] == '@':
		r.readStack(line[1:])
	default:
		r.readCounts(line)
	}
}

func (r *reader) readTitle(line []byte) {
	m := headerLine().FindSubmatch(line)
	if m != nil {
		r.started = true
		r.p.Period, _ = strconv.ParseInt(string(m[1]), 10, 64) // 18 digits at most
	} else if !r.symbols.Read(line) {
		r.in.Skip("comes before the profile")
	}
}

func (r *reader) readStack(addresses []byte) {
	r.endSite()
	r.inStacks = true
	s := &site{}
	for field := range bytes.FieldsSeq(addresses) {
		address, err := strconv.ParseUint(string(field), 0, 64)
		if err != nil {
			r.in.Skip("is not a stack of addresses")
			return
		}
		// These are return addresses; one less lies in the call.
		s.stack = append(s.stack, r.locations.At(max(address, 1)-1))
	}
	r.in.Fail(limits.Depth.Check(int64(len(s.stack))))
	r.current = s
}

func (r *reader) readCounts(line []byte) {
	m := countsLine().FindStringSubmatch(string(line))
	if m != nil && !r.inStacks {
		r.threads[m[1]] = m[6]
		return
	}
	if m == nil || r.current == nil {
		r.endSite() // the counts that follow may be those of a stack that was lost
		r.in.Skip("is not part of a stack's counts")
		return
	}
	var c counts
	for i, text := range []string{m[4], m[5], m[2], m[3]} {
		c[i], _ = strconv.ParseFloat(text, 64) // too many digits give infinity, which endSite refuses
	}
	if m[1] == "*" {
		r.current.all = c
		r.in.Sampled()
		return
	}
	r.current.threads = append(r.current.threads, thread{cmp.Or(r.threads[m[1]], "t"+m[1]), c})
}

func (r *reader) endSite() {
	if r.current == nil {
		return
	}
	samples, err := r.current.samples(r.p.Period)
	r.in.Fail(err)
	r.p.Sample, r.current = append(r.p.Sample, samples...), nil
}

// dropLibraryFrames charges an allocation to the caller of jemalloc's shared
// library, whose inner functions mostly have no names for drop_frames to match.
func dropLibraryFrames(p *profile.Profile) {
	inLibrary := func(l *profile.Location) bool {
		return l.Mapping != nil && strings.HasPrefix(path.Base(l.Mapping.File), "libjemalloc")
	}
	for _, s := range p.Sample {
		for len(s.Location) > 1 && inLibrary(s.Location[0]) {
			s.Location = s.Location[1:]
		}
	}
}

// setTypes leaves out the types for all allocations, unless prof_accum has filled them.
func setTypes(p *profile.Profile) {
	p.SampleType = []*profile.ValueType{
		{Type: "alloc_objects", Unit: "count"}, {Type: "alloc_space", Unit: "bytes"},
		{Type: "inuse_objects", Unit: "count"}, {Type: "inuse_space", Unit: "bytes"},
	}
	for _, s := range p.Sample {
		if s.Value[0] != 0 {
			return
		}
	}
	p.SampleType = p.SampleType[2:]
	for _, s := range p.Sample {
		s.Value = s.Value[2:]
	}
}
