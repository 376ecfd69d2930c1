package engine

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"proflens/engine/internal/load/callchain"
	"proflens/engine/internal/load/importer"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/inflate"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/store/index"
	"proflens/engine/internal/support/memory"
	"proflens/engine/internal/support/parallel"
	"proflens/internal/trace"
	"proflens/model"
)

// Options adjust loading. The zero value loads without the cache.
type Options struct {
	// Progress is called now and then, from any goroutine.
	Progress func(model.Progress)
	// CacheDir is the folder of baked indexes; empty turns the cache off.
	CacheDir string
	// Binaries are files and folders with the profiled programs, for a recording whose stacks must be unwound.
	Binaries []string
}

// Open loads a profile in any format that the engine reads, going by its contents.
func Open(ctx context.Context, path string, options Options) (*Profile, error) {
	p, err := openFile(ctx, path, options)
	if err != nil {
		return nil, named(path, err)
	}
	p.info.Name = filepath.Base(path)
	return p, nil
}

// Read loads a profile from a stream. The name is for titles and errors.
func Read(ctx context.Context, name string, r io.Reader, options Options) (*Profile, error) {
	p, err := load(&watched{ctx: ctx, r: r, progress: options.Progress, binaries: options.Binaries}, 0)
	if err != nil {
		return nil, named(name, err)
	}
	p.info.Name = name
	return p, nil
}

func named(name string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

func openFile(ctx context.Context, path string, options Options) (p *Profile, err error) {
	file, stat, err := openStat(cmp.Or(importer.MainFile(path), path))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	path, err = filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	switch {
	case !stat.Mode().IsRegular(): // a pipe, as in <(curl …), can be read only once
		return load(&watched{ctx: ctx, r: file, progress: options.Progress, binaries: options.Binaries}, 0)
	case options.CacheDir != "" && standsAlone(file, stat.Size(), options):
		p, err = openCached(ctx, file, path, stat.Size(), options)
	default:
		p, err = load(&watched{ctx: ctx, r: file, file: file, progress: options.Progress, binaries: options.Binaries, size: stat.Size()}, likelySize(file, stat.Size()))
	}
	if err == nil {
		p.info.Path = path
	}
	return p, err
}

// standsAlone reports whether a profile follows from this one file, which can then be its key in the cache.
func standsAlone(file *os.File, size int64, options Options) bool {
	if importer.MainFile(filepath.Dir(file.Name())) == filepath.Clean(file.Name()) {
		return false
	}
	if len(options.Binaries) == 0 {
		return true
	}
	head, _ := headOf(io.NewSectionReader(file, 0, size)) // loading meets the same error
	return !importer.UsesBinaries(head)
}

// headOf returns the start of what lies under the compression. It comes with io.EOF when it is all.
func headOf(r io.Reader) ([]byte, error) {
	contents, err := inflate.Open(r, importer.HeadSize)
	if err != nil {
		return nil, err
	}
	return contents.Peek(importer.HeadSize)
}

func openStat(path string) (*os.File, fs.FileInfo, error) {
	stat, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	if stat.IsDir() {
		return nil, nil, errors.New("it is a folder, not a profile")
	}
	file, err := os.Open(path)
	return file, stat, err
}

// likelySize guesses the uncompressed size, so that buffers are made once. A
// gzip file ends with that size, which is not trusted beyond a usual ratio.
func likelySize(file io.ReaderAt, size int64) int64 {
	var head, tail [4]byte
	_, _ = file.ReadAt(head[:], 0) // a failed read only spoils the guess
	_, _ = file.ReadAt(tail[:], max(0, size-4))
	if head[0] != 0x1f || head[1] != 0x8b {
		return size
	}
	return min(int64(binary.LittleEndian.Uint32(tail[:])), inflate.UsualRatio*size)
}

// load inflates, converts and decodes.
func load(r *watched, expected int64) (p *Profile, err error) {
	err = parallel.Guard(func() error {
		var clock phases
		clock.start()
		input := inflate.NewInput(r, r.again())
		contents, err := inflate.Open(input, importer.HeadSize)
		if err != nil {
			return err
		}
		head, err := contents.Peek(importer.HeadSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if importer.Claims(head) {
			p, err = convert(r, contents, &clock)
		} else {
			p, err = decode(contents, expected, input.Measure, &clock)
		}
		if err != nil {
			return err
		}
		p.info.Format = strings.Join(append([]string{p.kind}, contents.Layers...), ", ")
		p.info.Warnings = append(p.info.Warnings, callchain.Warnings(p.loaded.Index, p.info.DefaultType, strings.HasPrefix(p.kind, "perf"))...)
		p.info.Phases = clock.done
		return nil
	})
	if _, full := errors.AsType[memory.Error](err); full {
		debug.FreeOSMemory() // the next collection would come too late for whatever is open
	}
	return p, err
}

func decode(contents inflate.Contents, expected int64, measure index.Measure, clock *phases) (*Profile, error) {
	x, warnings, err := index.Read(contents.Reader, expected, measure)
	if err != nil {
		return nil, err
	}
	clock.end("inflate-and-decode")
	p := newProfile(x, importer.PprofFormat, model.Info{Warnings: warnings})
	p.inflated = contents.Inflated()
	return p, nil
}

func convert(r *watched, contents inflate.Contents, clock *phases) (*Profile, error) {
	place, err := r.place(len(contents.Layers) > 0)
	if err != nil {
		return nil, err
	}
	converted, err := importer.Convert(r.ctx, contents.Reader, place)
	if err != nil {
		return nil, err
	}
	clock.end("convert")
	x, warnings, err := index.Decode(converted.Data)
	if err != nil {
		return nil, err
	}
	if x.Events = converted.Events; x.Events != nil {
		events.Release(x.Events.Len())
	}
	clock.end("decode")
	p := newProfile(x, converted.Format, model.Info{
		Warnings:   append(converted.Warnings, warnings...),
		FramesRead: converted.FramesRead, FramesStored: converted.FramesStored,
	})
	if converted.Provisional || converted.LacksBinaries {
		return p, nil // without a size, it is never baked
	}
	if place.File != nil {
		// The reader may have left the stream aside, and the cache's key is of all of it.
		r.progress = nil
		_, err = io.Copy(io.Discard, contents.Reader)
	}
	p.inflated = contents.Inflated()
	return p, err
}

// phases times the steps of a load.
type phases struct {
	since time.Time
	done  []model.Phase
}

func (p *phases) start() { p.since = time.Now() }

func (p *phases) end(name string) {
	took := time.Since(p.since)
	trace.Phase(name, took)
	p.done = append(p.done, model.Phase{Name: name, Took: took})
	p.start()
}

// watched reports how much has been read, and stops when its context ends.
type watched struct {
	ctx              context.Context //nolint:containedctx // io.Reader has no place for one
	r                io.Reader
	file             *os.File // the regular file that r reads, if any
	binaries         []string
	progress         func(model.Progress)
	done, told, size int64
}

func (w *watched) place(compressed bool) (place format.Place, err error) {
	place.Binaries = w.binaries
	if w.progress != nil {
		place.Progress = func(done, size int64) { w.progress(model.Progress{Done: done, Size: size}) }
	}
	if w.file == nil {
		return place, nil
	}
	if !compressed {
		place.File = io.NewSectionReader(w.file, 0, w.size)
	}
	place.Path, err = filepath.Abs(w.file.Name())
	return place, err
}

// again returns what reads the file once more from its start, or nil for a stream.
func (w *watched) again() func() io.Reader {
	if w.file == nil {
		return nil
	}
	return func() io.Reader { return &watched{ctx: w.ctx, r: io.NewSectionReader(w.file, 0, w.size)} }
}

func (w *watched) Read(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := w.r.Read(p)
	w.done += int64(n)
	if w.progress != nil && w.done-w.told >= max(w.size/100, 64<<10) {
		w.told = w.done
		w.progress(model.Progress{Done: w.done, Size: w.size})
	}
	return n, err
}
