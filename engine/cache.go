package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/store/baked"
	"proflens/engine/internal/store/cache"
	"proflens/internal/trace"
	"proflens/model"
)

// bakeFrom is the inflated size above which a profile is worth baking.
const bakeFrom = 8 << 20

// DefaultCacheDir returns Proflens's folder in the user's cache folder, or
// nothing where the user has none.
func DefaultCacheDir() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "proflens")
}

// ClearCache deletes the baked indexes and symbol tables in a cache folder.
func ClearCache(dir string) error { return cache.Store{Dir: dir}.Clear() }

// Bake stores a large profile's index in the cache folder that it was opened
// with, so that it opens at once next time. Otherwise it does nothing. An error
// costs only that speed.
func (p *Profile) Bake(ctx context.Context) error {
	if p.bake == nil {
		return nil
	}
	return p.bake(ctx)
}

// A cachedFile is a profile's file with its place in the cache.
type cachedFile struct {
	path  string
	store cache.Store
	key   cache.Key
	// stamp is that of the file before it was last hashed.
	stamp cache.Stamp
}

// stampFrom is the size from which hashing a file would take most of the time of reopening it.
const stampFrom = 64 << 20

func stampOf(file *os.File, size int64) cache.Stamp {
	if size < stampFrom {
		return ""
	}
	return cache.StampOf(file, time.Now())
}

// find sets the key, and returns the baked profile if there is one.
func (c *cachedFile) find(ctx context.Context, file *os.File, size int64) (*Profile, error) {
	c.stamp = stampOf(file, size)
	if key, ok := c.store.Recall(baked.Format, c.stamp); ok {
		c.key = key
		if p := c.reopen(); p != nil {
			return p, nil
		}
	}
	content := xxh3.New()
	if _, err := io.CopyBuffer(content, &watched{ctx: ctx, r: io.NewSectionReader(file, 0, size)}, make([]byte, 256<<10)); err != nil {
		return nil, err
	}
	c.key = keyOf(content)
	p := c.reopen()
	if p != nil {
		c.store.Remember(baked.Format, c.stamp, c.key)
	}
	return p, nil
}

func keyOf(content *xxh3.Hasher) cache.Key {
	return cache.NewKey(baked.Format, fmt.Sprintf("%x", content.Sum128().Bytes()))
}

// openCached opens a regular file through the cache.
func openCached(ctx context.Context, file *os.File, path string, size int64, options Options) (*Profile, error) {
	var clock phases
	clock.start()
	c := cachedFile{path: path, store: cache.Store{Dir: options.CacheDir}}
	p, err := c.find(ctx, file, size)
	if err != nil {
		return nil, err
	}
	if p != nil {
		clock.end("reopen-from-cache")
		p.info.Phases, p.info.FromCache = clock.done, true
		return p, nil
	}
	c.stamp = stampOf(file, size)
	p, unchanged, err := c.load(ctx, file, size, options.Progress)
	if err == nil && unchanged && p.inflated > bakeFrom {
		var once sync.Once
		p.bake = func(ctx context.Context) (err error) {
			once.Do(func() { err = c.write(ctx, p) })
			return err
		}
	}
	return p, err
}

// load reads the file itself, and reports whether it still is what the key stands for.
func (c cachedFile) load(ctx context.Context, file *os.File, size int64, progress func(model.Progress)) (p *Profile, unchanged bool, err error) {
	content := xxh3.New()
	p, err = load(&watched{ctx: ctx, r: io.TeeReader(file, content), progress: progress, size: size, file: file}, likelySize(file, size))
	return p, keyOf(content) == c.key, err
}

func (c cachedFile) write(ctx context.Context, p *Profile) error {
	start := time.Now()
	top, err := Analyze(p).Top(ctx, model.Query{})
	if err != nil {
		return err
	}
	_, err = withCatalogs(ctx, []*Profile{p}, func(catalogs []*view.Catalog) (none struct{}, err error) {
		functions, err := catalogs[0].DefaultNames(ctx)
		if err != nil {
			return none, err
		}
		summary := baked.Summary{Info: p.info, Kind: p.kind, Bare: p.bare, Meta: catalogs[0].Index.Meta, Header: top.Header}
		whole, err := catalogs[0].Index.Whole()
		if err != nil {
			return none, err
		}
		sections, err := baked.Sections(summary, whole, functions, top.Rows)
		if err != nil {
			return none, err
		}
		return none, c.store.Write(c.key, sections)
	})
	if err != nil {
		return fmt.Errorf("%s was not cached: %w", p.info.Name, err)
	}
	c.store.Remember(baked.Format, c.stamp, c.key)
	trace.Phase("bake", time.Since(start))
	return nil
}

// reopen returns the baked profile, or nil.
func (c cachedFile) reopen() *Profile {
	file, err := c.store.Open(c.key)
	if err != nil {
		return nil
	}
	b, err := baked.Open(file)
	if err != nil {
		return nil
	}
	p := &Profile{info: b.Info, kind: b.Kind, bare: b.Bare}
	p.firstTable = func() (model.Top, bool) {
		top, err := b.Top()
		if err != nil {
			c.store.Remove(c.key)
		}
		return top, err == nil
	}
	p.attach = func() (*view.Catalog, error) {
		x, functions, err := b.Index()
		if err != nil {
			return nil, err
		}
		s := view.NewCatalog(x)
		s.SetDefaultNames(functions)
		return s, nil
	}
	p.rebuild = c.rebuild
	return p
}

// rebuild loads the profile's own file in place of a cache file that has failed.
func (c cachedFile) rebuild(ctx context.Context) (*view.Catalog, error) {
	c.store.Remove(c.key)
	file, stat, err := openStat(c.path)
	if err != nil {
		return nil, named(c.path, fmt.Errorf("its cached copy is damaged, and it cannot be read again: %s", err.Error()))
	}
	defer func() { _ = file.Close() }()
	p, unchanged, err := c.load(ctx, file, stat.Size(), nil)
	if err == nil && !unchanged {
		err = errors.New("its cached copy is damaged, and the file has changed since it was opened: reload it")
	}
	if err != nil {
		return nil, named(c.path, err)
	}
	return p.loaded, nil
}
