package session

import (
	"context"
	"errors"
	"time"

	"proflens/app/internal/document"
	"proflens/internal/background"
	"proflens/model"
)

// loads runs a window's loads, one at a time. Until a load ends, and if it fails, what is open stays.
type loads struct {
	*session
	// loading waits for the document. finishing then adds its symbols and writes its cache file.
	loading, finishing *background.Slot
	// waiting are the drops that came during a load.
	waiting [][]string
	// downloads are those of the last load.
	downloads *downloads
	// pinned is an error that stays in sight during the load under way.
	pinned error
}

func newLoads(s *session, loop *background.Loop) *loads {
	return &loads{session: s, loading: loop.NewSlot(), finishing: loop.NewSlot(), downloads: &downloads{}}
}

func (l *loads) busy() bool { return l.loading.Busy() }

// open replaces what is open, and starts a new request.
func (l *loads) open(plan document.Plan) { l.openFrom(document.Loaded{Plan: plan}, nil) }

// openFrom is open for a plan of which some has been read. It calls then, unless that is nil, once the document shows.
func (l *loads) openFrom(partly document.Loaded, then func()) {
	load := l.program.start(partly, l.binaries, true)
	if then != nil {
		load.then = func(*session) { then() }
	}
	l.await(load, true)
}

// change replaces what is open, and keeps the request. It reads only the inputs that are not open already.
func (l *loads) change(plan document.Plan) {
	partly := l.loaded()
	partly.Plan = plan
	l.changeFrom(partly)
}

func (l *loads) changeFrom(partly document.Loaded) {
	fresh := l.doc == nil
	l.await(l.program.start(partly, l.binaries, fresh), fresh)
}

// progressInterval is how often progress is drawn. Each frame takes time from the load.
const progressInterval = 400 * time.Millisecond

// await shows a load's progress, and then its document.
func (l *loads) await(load *Load, fresh bool) {
	l.window.Fail(l.pinned)
	l.finishing.Cancel()
	l.window.ShowProgress(load.plan.Activity(), model.Progress{}, l.cancel)
	background.Run(l.loading, func(ctx context.Context) (*document.Document, error) {
		defer load.cancel()
		ticker := time.NewTicker(progressInterval)
		defer ticker.Stop()
		for {
			select {
			case <-load.done:
				return load.doc, load.err
			case <-ctx.Done():
				return nil, ctx.Err()
			case <-ticker.C:
				l.window.Loop.Post(func() {
					if ctx.Err() == nil {
						activity, at := load.progress()
						l.window.ShowProgress(activity, at, l.cancel)
					}
				})
			}
		}
	}, func(doc *document.Document, err error) {
		if unlike, ok := errors.AsType[*document.Unlike](err); ok {
			l.end()
			l.openUnlike(unlike)
			if !l.busy() {
				l.takeWaiting()
			}
			return
		}
		if err == nil {
			l.useDownloads(load.downloads)
			l.show(doc, fresh)
			if load.then != nil {
				load.then(l.session)
			}
		} else {
			l.waiting = nil
		}
		l.end()
		l.window.Fail(errors.Join(l.pinned, err))
		l.pinned = nil
		l.takeWaiting()
	})
}

// wait does other work as if it were a load.
func (l *loads) wait(activity string, work func(context.Context) error, done func(error)) {
	l.window.Fail(nil)
	l.window.ShowProgress(activity, model.Progress{}, l.cancel)
	background.Do(l.loading, work, func(err error) {
		l.waiting = nil
		l.end()
		done(err)
	})
}

// takeWaiting goes on with the next drop that came during a load.
func (l *loads) takeWaiting() {
	if len(l.waiting) > 0 {
		next := l.waiting[0]
		l.waiting = l.waiting[1:]
		files{l.session}.drop(next)
	}
}

func (l *loads) cancel() {
	l.loading.Cancel()
	l.waiting = nil
	l.end()
}

// end follows every load, however it ended. Starting the load has cancelled any search for symbols, so that starts again.
func (l *loads) end() {
	l.showIdle()
	if l.doc == nil {
		l.program.trimSoon()
	} else {
		l.symbolize(false)
	}
}

func (l *loads) showIdle() {
	l.window.HideProgress()
	if l.doc == nil {
		l.window.Welcome()
	}
}
