package live

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"proflens/app/internal/document"
	"proflens/internal/units"
)

// A Watch captures one address again and again, into a series. The caller keeps the time: it runs
// the function that Begin returns in the background, hands its Round to Finish, and waits for the next turn.
type Watch struct {
	document.Origin
	Every time.Duration
	// Series has the captures and the gaps so far.
	Series *document.Series

	started   time.Time
	recording time.Duration
	bounds    bounds
	history   history
	folder    *watchFolder
	// asked is when the last capture was asked for, and waiting is set until the server has answered.
	asked   time.Time
	waiting atomic.Bool
}

// NewWatch returns a watch that has captured nothing yet.
func NewWatch(archive *Archive, service document.Input, every time.Duration) *Watch {
	series := document.NewWatchSeries(service)
	return &Watch{
		Origin: document.OriginOf(service), Every: every, Series: series.Series,
		started: time.Now(), recording: service.Recording, bounds: bounds{MaxWatchSize, MaxWatchCaptures},
		history: history{series: series}, folder: &watchFolder{archive: archive},
	}
}

// A Round is the outcome of one capture.
type Round struct {
	history history
	dropped []*document.Taken
}

// Begin returns the work of one capture. One that fails gives a gap, and no error.
// Thinning spares the captures that are in sight.
func (w *Watch) Begin(loader *document.Loader, inSight []*document.Taken, now time.Time) func(context.Context) (Round, error) {
	w.asked = now
	w.waiting.Store(true)
	before, limits, folder := w.history, w.bounds, w.folder
	return func(ctx context.Context) (Round, error) {
		var arrived []*document.Taken
		loader.Keep = func(t *document.Taken) (string, error) {
			arrived = append(arrived, t)
			return folder.keep(t)
		}
		next := before
		capture, err := loader.Capture(ctx, before.series)
		w.waiting.Store(false)
		if err == nil {
			next, err = before.withCapture(ctx, capture)
		}
		switch {
		case ctx.Err() != nil:
			return Round{}, ctx.Err()
		case err != nil:
			// A profile that does not fit the series has a file by now, which no bound of the watch would count.
			return Round{before.withFailure(now, err), arrived}, nil
		}
		thinned, err := next.within(ctx, limits, inSight)
		return Round{thinned, without(next.captures(), thinned.captures())}, err
	}
}

// without returns the captures that a list in the same order lacks.
func without(all, kept []*document.Taken) (rest []*document.Taken) {
	for _, t := range all {
		if len(kept) > 0 && kept[0] == t {
			kept = kept[1:]
		} else {
			rest = append(rest, t)
		}
	}
	return rest
}

// Finish makes a round part of the watch. Follow with DeleteDropped.
func (w *Watch) Finish(r Round) {
	w.history = r.history
	w.Series = r.history.outage.addTo(r.history.series).Series
}

// DeleteDropped deletes the files of the captures that a round has dropped. It is apart from the
// capture itself, since a round that is cancelled on its way to Finish must leave the watch whole.
func (r Round) DeleteDropped() (err error) {
	for _, t := range r.dropped {
		if t.File != "" {
			err = errors.Join(err, deleteFile(t.File))
		}
	}
	return err
}

// Has reports whether a series is the watch's, now or earlier.
func (w *Watch) Has(series *document.Series) bool {
	return series != nil && series.IsOf(w.history.series)
}

// Failing reports whether the last capture failed.
func (w *Watch) Failing() bool { return w.history.outage.count > 0 }

// Status says how a running watch is doing. Trouble comes first, where a narrow window does not cut it off.
func (w *Watch) Status(now time.Time) string {
	h := w.history
	state := fmt.Sprintf("Watching %s on %s every %v", w.Kind, w.Host, w.Every)
	switch waited := now.Sub(w.asked); {
	case w.waiting.Load() && document.IsOverdue(waited, w.recording):
		state = fmt.Sprintf("Still waiting for %s from %s after %v", w.Kind, w.Host, waited.Truncate(time.Second))
	case w.Failing():
		state = fmt.Sprintf("No %s from %s since %s", w.Kind, w.Host, h.outage.first.Format(time.TimeOnly))
	}
	counts := units.Counted(int64(len(h.points)), "capture")
	if h.thinned > 0 {
		counts = fmt.Sprintf("%d of %d captures kept", len(h.points), len(h.points)+h.thinned)
	}
	if h.failures > 0 {
		counts += fmt.Sprintf(", %d failed", h.failures)
	}
	last := units.Format(h.series.Size, "bytes") + " of " + units.Format(w.bounds.size, "bytes")
	if w.Failing() {
		last = h.outage.cause
	}
	return strings.Join([]string{state, counts, last}, " · ")
}

// A watchFolder is a watch's folder in the archive. It is made and held with the first capture, in the background.
type watchFolder struct {
	archive *Archive

	mu       sync.Mutex
	path     string
	hold     *hold
	released bool
}

func (f *watchFolder) keep(t *document.Taken) (string, error) {
	return f.archive.write(t, func() (string, error) {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.path == "" {
			f.path = freeName(f.archive.dir, stem(t.Origin, t.Time), "")
		}
		if f.hold == nil && !f.released {
			f.hold = f.archive.hold(f.path)
		}
		return f.path, os.MkdirAll(f.path, 0o700)
	})
}

// location is empty until a capture has been kept.
func (f *watchFolder) location() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.path
}

func (f *watchFolder) release() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.hold.release()
	f.hold, f.released = nil, true
}
