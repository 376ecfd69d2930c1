package document

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/internal/background"
	"proflens/model"
)

// A Loader loads one plan, and can be asked how far it has come.
type Loader struct {
	// CacheDir is empty to go without the cache.
	CacheDir string

	mu    sync.Mutex
	files []model.Progress
}

// Progress adds up the files that have been started. Any goroutine may call it.
func (l *Loader) Progress() model.Progress {
	l.mu.Lock()
	defer l.mu.Unlock()
	var sum model.Progress
	for _, p := range l.files {
		sum.Done, sum.Size = sum.Done+p.Done, sum.Size+p.Size
	}
	return sum
}

func (l *Loader) options() engine.Options {
	l.mu.Lock()
	defer l.mu.Unlock()
	i := len(l.files)
	l.files = append(l.files, model.Progress{})
	return engine.Options{CacheDir: l.CacheDir, Progress: func(p model.Progress) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.files[i] = p
	}}
}

// Load reads the runs that are not loaded yet, and returns the document.
func (l *Loader) Load(ctx context.Context, plan Plan) (*Document, error) {
	runs := plan.All()
	err := parallel(ctx, len(runs), func(ctx context.Context, i int) (err error) {
		if r := &runs[i]; r.raw == nil {
			r.raw, err = l.read(ctx, r, plan.SourceTag)
			r.profile = r.raw
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	plan.Base, plan.New = slices.Clip(runs[:len(plan.Base)]), runs[len(plan.Base):]
	if len(runs) == 1 && runs[0].part == whole {
		base, next, err := runs[0].raw.Sides(ctx)
		if err != nil {
			return nil, err
		}
		if base != nil {
			plan.Base, plan.New = []Run{runs[0].column(basePart, base)}, []Run{runs[0].column(newPart, next)}
		}
	}
	return build(ctx, plan)
}

func (r Run) column(p part, profile *engine.Profile) Run {
	r.part, r.raw, r.profile = p, profile, profile
	return r
}

func parallel(ctx context.Context, count int, work func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(runtime.GOMAXPROCS(0), 2))
	for i := range count {
		group.Go(func() (err error) {
			if fault := background.Guard(func() { err = work(ctx, i) }); fault != nil {
				return fault
			}
			return err
		})
	}
	return group.Wait()
}

func (l *Loader) read(ctx context.Context, r *Run, sourceTag bool) (p *engine.Profile, err error) {
	switch info, statErr := os.Stat(r.Path); {
	case r.Path == "":
		return readSample(ctx, r.part)
	case IsURL(r.Path):
		p, err = engine.Fetch(ctx, r.Path, engine.FetchOptions{Options: l.options(), Header: r.Header, Timeout: r.Timeout})
	case statErr == nil && info.IsDir():
		return l.readFolder(ctx, r, sourceTag)
	default:
		r.files = []string{r.Path}
		p, err = engine.Open(ctx, r.Path, l.options())
	}
	if err != nil || r.part == whole {
		return p, err
	}
	base, next, err := p.Sides(ctx)
	if err == nil && base == nil {
		err = fmt.Errorf("%s no longer has two columns; open it anew", r.Path)
	}
	if r.part == basePart {
		return base, err
	}
	return next, err
}

func (l *Loader) readFolder(ctx context.Context, r *Run, sourceTag bool) (_ *engine.Profile, err error) {
	r.files, err = engine.ListFolder(r.Path)
	if err != nil {
		return nil, err
	}
	profiles := make([]*engine.Profile, len(r.files))
	err = parallel(ctx, len(profiles), func(ctx context.Context, i int) (err error) {
		profiles[i], err = engine.Open(ctx, r.files[i], l.options())
		return err
	})
	if err != nil {
		return nil, err
	}
	return engine.Merge(ctx, profiles, engine.MergeOptions{SourceTag: sourceTag})
}

func readSample(ctx context.Context, p part) (*engine.Profile, error) {
	before, after := fixtures.Sample()
	if p == basePart {
		return engine.Read(ctx, "sample-before", bytes.NewReader(fixtures.Bytes(before)), engine.Options{})
	}
	return engine.Read(ctx, "sample-after", bytes.NewReader(fixtures.Bytes(after)), engine.Options{})
}

// Activity says what loading the plan will do, for the progress strip. It leaves out a URL's secrets.
func (p Plan) Activity() string {
	waiting := slices.DeleteFunc(p.All(), func(r Run) bool { return r.raw != nil })
	switch {
	case len(waiting) == 0:
		return "Working…"
	case waiting[0].Path == "":
		return "Opening the sample…"
	case len(waiting) > 1:
		return fmt.Sprintf("Opening %d files…", len(waiting))
	case IsURL(waiting[0].Path):
		_, address, _ := strings.Cut(waiting[0].Path, "://")
		host, _, _ := strings.Cut(strings.ReplaceAll(address, "?", "/"), "/")
		return "Capturing from " + host[strings.LastIndexByte(host, '@')+1:] + "…"
	}
	return "Opening " + filepath.Base(waiting[0].Path) + "…"
}
