// Package engine loads profiles and computes reports from them.
//
// A Profile is immutable: the uncompressed pprof bytes and an index into them.
// An Analysis of one profile, or of two sides, answers a model.Query with a
// report. Everything here is safe for concurrent use, and needs no closing.
package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/merge"
	"proflens/engine/internal/query/tags"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/store/index"
	"proflens/model"
)

// A Profile is one loaded profile.
type Profile struct {
	info model.Info
	// kind is the format without its compression, such as "pprof".
	kind string
	// bare counts the locations to which a binary could add.
	bare int
	// inflated is the size of the input under its compression.
	inflated int64
	// symbolized is set in the result of Symbolize.
	symbolized *symbolization
	// member is set in the result of Collection.Add, which has no catalog of its own.
	member *member
	lanes  atomic.Pointer[weak.Pointer[lanes]]

	mu sync.Mutex
	// loaded is nil until a profile from the cache needs more than its first table.
	loaded *view.Catalog
	origin
}

// newProfile describes an index. Info holds what only the caller knows: the
// name, path, format, warnings, phases and, if they differ, the frame counts.
func newProfile(x *index.Index, kind string, info model.Info) *Profile {
	p := &Profile{kind: kind, loaded: view.NewCatalog(x)}
	valueType := func(t index.ValueType) model.SampleType {
		return model.SampleType{Name: x.String(t.Type), Unit: x.String(t.Unit)}
	}
	info.SampleTypes, info.Comments, info.Mappings = nil, nil, nil
	for _, t := range x.SampleTypes {
		info.SampleTypes = append(info.SampleTypes, valueType(t))
	}
	info.Totals = slices.Clone(x.Totals)
	declared := x.String(x.DefaultSampleType)
	info.DefaultType = slices.IndexFunc(info.SampleTypes, func(t model.SampleType) bool { return t.Name == declared })
	if declared == "" || info.DefaultType < 0 {
		info.DefaultType = len(info.SampleTypes) - 1
	}
	info.PeriodType, info.Period, info.Duration = valueType(x.PeriodType), x.Period, time.Duration(x.DurationNanos)
	if x.TimeNanos != 0 {
		info.Time = time.Unix(0, x.TimeNanos).UTC()
	}
	for _, c := range x.Comments {
		info.Comments = append(info.Comments, x.String(c))
	}
	for _, m := range x.Mappings {
		info.Mappings = append(info.Mappings, model.Mapping{
			File: x.String(m.File), BuildID: x.String(m.BuildID), Start: m.Start, Limit: m.Limit, Offset: m.Offset,
		})
	}
	info.DropFrames, info.KeepFrames = x.String(x.DropFrames), x.String(x.KeepFrames)
	if _, err := view.DropTest(x); err != nil {
		if warning := fmt.Sprintf("No frames were dropped, since Go cannot compile %v", err); !slices.Contains(info.Warnings, warning) {
			info.Warnings = append(slices.Clip(info.Warnings), warning)
		}
	}
	info.TagKeys, info.Statuses = tags.Names(x), tags.WallByStatus(x)
	info.Samples, info.Locations, info.Functions = x.Records(), len(x.Locations), len(x.Functions)
	info.Lineless = !slices.ContainsFunc(x.Lines, func(l index.Line) bool { return l.Line > 0 })
	info.Addressless = !slices.ContainsFunc(x.Locations, func(l index.Location) bool { return l.Address != 0 })
	info.Times = model.Times{}
	if t := x.Events; t != nil {
		info.Times = model.Times{Events: t.Counted(), Spans: len(t.Marks.Spans), Span: time.Duration(t.End), Key: t.Clock.Key}
	}
	if info.FramesRead == 0 {
		info.FramesRead, info.FramesStored = x.FramesRead(), int64(len(x.Stacks))
	}
	info.Size, info.Memory = x.Size(), x.Memory()
	p.bare = len(x.Wanting())
	p.info = info
	return p
}

// Info describes the profile. Its slices are shared, and are not to be changed.
func (p *Profile) Info() model.Info { return p.info }

// WriteTo writes the profile as uncompressed pprof protobuf: for a pprof file,
// the very bytes that it held. In a recording with times, each event is a sample with a time label.
func (p *Profile) WriteTo(w io.Writer) (written int64, err error) {
	ctx := context.Background()
	var built *builder.Builder
	inMemory, err := withCatalogs(ctx, []*Profile{p}, func(catalogs []*view.Catalog) (whole *index.Index, err error) {
		switch x := catalogs[0].Index; {
		case !x.Pristine():
			built, err = merge.Copy(ctx, x)
		case x.Keeper == nil:
			whole, err = x.Whole()
		}
		return whole, err
	})
	switch {
	case err != nil:
		return 0, err
	case built != nil:
		return writeBuilt(ctx, w, built)
	}
	// Going through a buffer keeps a fault on a mapped page out of the writer.
	buffer := make([]byte, 1<<20)
	for written < p.info.Size {
		n, err := withCatalogs(ctx, []*Profile{p}, func(catalogs []*view.Catalog) (int, error) {
			return copy(buffer, cmp.Or(inMemory, catalogs[0].Index).Bytes[written:]), nil
		})
		if err == nil {
			n, err = w.Write(buffer[:n])
		}
		written += int64(n)
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

// Trim moves the pristine bytes of a large profile to a temporary file, since only saving it reads
// them. That takes a moment, and frees a third of its memory once earlier analyses of it are dropped.
func (p *Profile) Trim() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.loaded == nil || p.info.FromCache {
		return // they are in a file already
	}
	if lean := p.loaded.Index.Lean(); lean != p.loaded.Index {
		p.loaded = p.loaded.WithRows(lean)
	}
}
