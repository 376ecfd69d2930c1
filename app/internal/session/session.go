package session

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"

	"proflens/app/internal/document"
	"proflens/app/internal/live"
	"proflens/app/internal/prefs"
	"proflens/engine"
	"proflens/internal/background"
	"proflens/internal/plain"
	"proflens/internal/trace"
	"proflens/model"
	"proflens/views"
)

// A session is one window.
type session struct {
	program   *Program
	window    fyne.Window
	loop      *background.Loop
	workspace *views.Workspace

	doc *document.Document
	// captures are all that this window has taken, and watch is nil unless one of them is still growing.
	captures *live.List
	watch    *runningWatch
	// recovered were in use when an earlier process ended without closing its windows. The first window offers them.
	recovered []live.Stored
	// server is the last one that was asked, and asked what its dialogs were told.
	server document.Input
	asked  answers
	// binaries were dropped on this window.
	binaries []string
	// sourceFolders is read by jobs in the background.
	sourceFolders atomic.Pointer[[]string]
	// So are symbolOptions, and the downloads of the last load, which are nil before the first.
	symbolOptions atomic.Pointer[engine.SymbolOptions]
	downloads     atomic.Pointer[downloads]
	// trendBy is the tag that the last trend was stacked by.
	trendBy atomic.Pointer[string]
	// seriesVersion counts the series that the window has had.
	seriesVersion int

	loading, finishing, choosing *background.Slot
	// waiting are the drops that came during a load.
	waiting [][]string
	// lanesBy is the tag that the Timeline panel last asked for.
	lanesBy atomic.Pointer[string]
	// pinned is a message that outlasts the load under way.
	pinned error
	// opened is when the window was made. A tiled one has a size that the user did not choose.
	opened time.Time
	tiled  bool
}

func (p *Program) newSession(load *Load) *session {
	s := &session{program: p, window: p.app.NewWindow("Proflens"), loop: p.NewLoop(), captures: live.NewList(p.Archive), opened: time.Now()}
	s.loading, s.finishing, s.choosing = s.loop.NewSlot(), s.loop.NewSlot(), s.loop.NewSlot()
	s.workspace = views.New(views.Options{
		Window: s.window, Loop: s.loop,
		Open: s.chooseOpen, OpenURL: s.askURL, OpenSample: s.openSample, Earlier: s.earlier, Captures: s.earlierCaptures,
		Compare: s.chooseCompare, Swap: s.swap, CloseComparison: s.closeComparison,
		PickSourceFolder: s.chooseSourceFolder, Edit: s.edit,
		ExportMenu: s.exportMenu, MenuBar: s.menuBar, Idle: p.trimSoon,
		FirstTable: func() { trace.Phase("first-table", trace.SinceStart()) },
	})
	p.sessions = append(p.sessions, s)
	settings := p.Prefs.Get()
	s.sourceFolders.Store(&settings.SourceFolders)
	s.workspace.ShowDetails(!settings.HideDetails)
	if load == nil {
		s.workspace.Welcome()
	} else {
		s.await(load, true)
		s.workspace.RefreshMenus()
	}
	s.window.SetOnDropped(func(_ fyne.Position, items []fyne.URI) {
		var paths []string
		for _, item := range items {
			paths = append(paths, item.Path())
		}
		s.drop(paths)
	})
	s.window.SetCloseIntercept(s.askToClose)
	s.window.Resize(fyne.NewSize(settings.WindowSize()))
	s.window.Show()
	p.reportSettings(s)
	return s
}

func (s *session) idle() bool { return s.doc == nil && !s.loading.Busy() }

// plan returns what is open; the zero Plan if nothing is.
func (s *session) plan() document.Plan {
	if s.doc == nil {
		return document.Plan{}
	}
	return s.doc.Plan
}

// open replaces what is open, and starts with a new view.
func (s *session) open(plan document.Plan) {
	s.await(s.program.start(plan, s.binaryPaths(), true), true)
}

// openThen is open with something to do once the document shows.
func (s *session) openThen(plan document.Plan, then func(*session)) {
	l := s.program.start(plan, s.binaryPaths(), true)
	l.then = then
	s.await(l, true)
}

// change replaces what is open, and keeps the view.
func (s *session) change(plan document.Plan) {
	s.await(s.program.start(plan, s.binaryPaths(), s.doc == nil), s.doc == nil)
}

// await shows a load's progress and then its document. Until then, and if it fails, what is open stays.
func (s *session) await(l *Load, fresh bool) {
	s.workspace.Fail(s.pinned)
	s.finishing.Cancel()
	s.workspace.ShowProgress(l.plan.Activity(), model.Progress{}, s.cancelLoad)
	background.Run(s.loading, func(ctx context.Context) (*document.Document, error) {
		defer l.cancel()
		ticker := time.NewTicker(400 * time.Millisecond) // each frame takes time from the load
		defer ticker.Stop()
		for {
			select {
			case <-l.done:
				return l.doc, l.err
			case <-ctx.Done():
				return nil, ctx.Err()
			case <-ticker.C:
				s.loop.Post(func() {
					if ctx.Err() == nil {
						activity, at := l.progress()
						s.workspace.ShowProgress(activity, at, s.cancelLoad)
					}
				})
			}
		}
	}, func(doc *document.Document, err error) {
		unlike, isUnlike := errors.AsType[*document.Unlike](err)
		if isUnlike {
			s.endLoad()
			s.openUnlike(unlike)
			if !s.loading.Busy() {
				s.takeWaiting()
			}
			return
		}
		if err == nil {
			s.useDownloads(l.downloads)
			s.show(doc, fresh)
		}
		if err == nil && l.then != nil {
			l.then(s)
		}
		s.endLoad()
		s.fail(err)
		if err != nil {
			s.waiting = nil
		}
		s.takeWaiting()
	})
}

// takeWaiting goes on with the next drop that came during a load.
func (s *session) takeWaiting() {
	if len(s.waiting) > 0 {
		next := s.waiting[0]
		s.waiting = s.waiting[1:]
		s.drop(next)
	}
}

// fail shows the outcome of a load, which is nil if it went well.
func (s *session) fail(err error) {
	s.workspace.Fail(errors.Join(s.pinned, err))
	s.pinned = nil
}

func (s *session) cancelLoad() {
	s.loading.Cancel()
	s.waiting = nil
	s.endLoad()
}

func (s *session) endLoad() {
	s.workspace.HideProgress()
	if s.doc == nil {
		s.workspace.Welcome()
		s.program.trimSoon()
	} else {
		s.symbolize(false)
	}
}

func (s *session) show(doc *document.Document, fresh bool) {
	s.setDocument(doc)
	s.workspace.Advise(s.seriesNotice(fresh))
	if fresh {
		s.workspace.Show(s.backend())
	} else {
		s.workspace.Replace(s.backend())
	}
}

func (s *session) setDocument(doc *document.Document) {
	if doc != nil && doc.Series != s.plan().Series {
		s.seriesVersion++
	}
	s.doc = doc
	s.program.tuneGC()
	s.listCaptures()
	if doc == nil {
		s.window.SetTitle("Proflens")
	} else {
		s.window.SetTitle(plain.Text(doc.Title()) + " — Proflens")
	}
}

func (s *session) backend() views.Backend {
	doc, a := s.doc, s.doc.Analysis
	b := views.Backend{
		Header: a.Header, Top: doc.Top, Tags: a.TagsWithoutTime, Pools: a.Pools, Diff: doc.Diff, Details: a.Details,
		Scaling: a.Scaling, Binaries: doc.Binaries(),
		Tree: func(ctx context.Context, q model.Query, options model.TreeOptions) (views.Tree, error) {
			return a.Tree(ctx, q, options)
		},
		Graph: a.Graph, IsRuntime: engine.IsRuntime,
		FindSource: func(file string) model.Source {
			return doc.FindSource(file, *s.sourceFolders.Load())
		},
	}
	s.addCode(&b, a)
	base, next := doc.Infos()
	b.Base, b.New = withoutTimeTag(base), withoutTimeTag(next)
	b.Series = s.series()
	b.SampleTypes, b.DefaultType = a.SampleTypes()
	b.Recording = s.recording()
	return b
}

// withoutTimeTag keeps the samples' times out of the window's lists of tags, since the strip stands for them.
func withoutTimeTag(runs []model.Info) []model.Info {
	runs = slices.Clone(runs)
	for i, run := range runs {
		runs[i].TagKeys = slices.DeleteFunc(slices.Clone(run.TagKeys), func(key string) bool { return key == run.Times.Key })
	}
	return runs
}

func (s *session) closeProfile() {
	s.beforeLosing(s.release)
}

// release lets go of the profile, and gives its memory back.
func (s *session) release() {
	s.finishing.Cancel()
	s.dropCaptures()
	s.setDocument(nil)
	s.cancelLoad()
}

func (s *session) askToClose() { s.beforeLosing(s.close) }

func (s *session) close() {
	s.rememberWindow()
	s.release()
	s.loop.Close()
	s.program.sessions = slices.DeleteFunc(s.program.sessions, func(other *session) bool { return other == s })
	s.window.Close()
}

// remember changes the settings, and reports a failure.
func (s *session) remember(change func(*prefs.Settings)) {
	if err := s.program.remember(change); err != nil {
		s.workspace.Fail(err)
	}
}
