package engine

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"proflens/engine/internal/load/importer"
	"proflens/engine/internal/load/inflate"
	"proflens/engine/internal/store/index"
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
	p, err := load(&watched{ctx: ctx, r: r, progress: options.Progress}, 0)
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
	file, stat, err := openStat(path)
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
		return load(&watched{ctx: ctx, r: file, progress: options.Progress}, 0)
	case options.CacheDir != "":
		p, err = openCached(ctx, file, path, stat.Size(), options)
	default:
		p, err = load(&watched{ctx: ctx, r: file, progress: options.Progress, size: stat.Size()}, likelySize(file, stat.Size()))
	}
	if err == nil {
		p.info.Path = path
	}
	return p, err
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
	const usualRatio = 16
	var head, tail [4]byte
	_, _ = file.ReadAt(head[:], 0) // a failed read only spoils the guess
	_, _ = file.ReadAt(tail[:], max(0, size-4))
	if head[0] != 0x1f || head[1] != 0x8b {
		return size
	}
	return min(int64(binary.LittleEndian.Uint32(tail[:])), usualRatio*size)
}

// load inflates, converts and decodes.
func load(r *watched, expected int64) (p *Profile, err error) {
	err = parallel.Guard(func() error {
		var clock phases
		clock.start()
		contents, err := inflate.Open(r, importer.HeadSize)
		if err != nil {
			return err
		}
		x, kind, info, err := decode(r.ctx, contents.Reader, expected, &clock)
		if err != nil {
			return err
		}
		info.Format, info.Phases = strings.Join(append([]string{kind}, contents.Layers...), ", "), clock.done
		p = newProfile(x, kind, info)
		p.inflated = contents.Inflated()
		return nil
	})
	return p, err
}

func decode(ctx context.Context, contents *bufio.Reader, expected int64, clock *phases) (x *index.Index, kind string, info model.Info, err error) {
	head, err := contents.Peek(importer.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, "", info, err
	}
	if !importer.Claims(head) {
		x, info.Warnings, err = index.Read(contents, expected)
		clock.end("inflate-and-decode")
		return x, "pprof", info, err
	}
	converted, err := importer.Convert(ctx, contents)
	if err != nil {
		return nil, "", info, err
	}
	clock.end("convert")
	x, info.Warnings, err = index.Decode(converted.Data)
	clock.end("decode")
	info.Warnings = append(converted.Warnings, info.Warnings...)
	info.FramesRead, info.FramesStored = converted.FramesRead, converted.FramesStored
	return x, converted.Format, info, err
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
	progress         func(model.Progress)
	done, told, size int64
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
