// Package session runs the program's windows and their menus. Its subpackages hold the dialogs,
// captures and exports. Everything here is called on the UI thread, except Program.Start, which comes before there is one.
package session

import (
	"context"
	"io"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"proflens/app/internal/document"
	"proflens/app/internal/live"
	"proflens/app/internal/prefs"
	"proflens/app/internal/session/capture"
	"proflens/app/internal/session/ui"
	"proflens/internal/background"
	"proflens/model"
	"proflens/views"
)

// A Program is what all windows share.
type Program struct {
	Prefs    *prefs.Store
	Archive  *live.Archive
	CacheDir string
	// NoCache, Binaries and Versions come from the command line. Versions are of the profiles that it names.
	Versions model.Versions
	NoCache  bool
	Binaries []string
	Stdin    io.Reader
	Dialogs  ui.Dialogs
	NewLoop  func() *background.Loop

	app      fyne.App
	sessions []*session
	// trim and tighten are the timers of trimSoon and tuneGC.
	trim, tighten *time.Timer
	captures      *capture.Shared
}

// A Load is a plan on its way to being a document.
type Load struct {
	plan      document.Plan
	loader    *document.Loader
	downloads *downloads
	cancel    context.CancelFunc
	done      chan struct{}
	doc       *document.Document
	err       error
	// then, if set, is called once the document shows.
	then func(*session)
}

// Start begins to load what each window will show.
func (p *Program) Start(plans []document.Plan) []*Load {
	var loads []*Load
	for _, plan := range plans {
		load := p.start(document.Loaded{Plan: plan}, nil, true)
		if p.Versions.Rev != "" || p.Versions.BaseRev != "" {
			load.then = func(s *session) { s.setRevisions(p.Versions) }
		}
		loads = append(loads, load)
	}
	return loads
}

// start loads partly.Plan, and reuses what of it has been read. Binaries are those that were dropped
// on the window. With prepare, it computes the first reports too.
func (p *Program) start(partly document.Loaded, binaries []string, prepare bool) *Load {
	plan := partly.Plan.Absolute()
	ctx, cancel := context.WithCancel(context.Background())
	l := &Load{plan: plan, loader: p.newLoader(binaries), downloads: p.newDownloads(), cancel: cancel, done: make(chan struct{})}
	l.loader.Servers = l.downloads.Debuginfod
	l.loader.Reuse(partly)
	go func() {
		defer close(l.done)
		if fault := background.Guard(func() {
			l.doc, l.err = l.loader.Load(ctx, plan)
			if l.err == nil && prepare {
				l.doc.Prepare(ctx)
			}
		}); fault != nil {
			l.err = fault
		}
	}()
	return l
}

func (p *Program) newLoader(binaries []string) *document.Loader {
	return &document.Loader{Places: p.places(binaries), Stdin: p.Stdin, Keep: p.Archive.Keep}
}

// places says where to look for symbols and source, given the binaries that were dropped on a window.
func (p *Program) places(dropped []string) document.Places {
	stored := p.Prefs.Get()
	return document.Places{Binaries: slices.Concat(dropped, p.Binaries, stored.BinaryFolders), SourceFolders: stored.SourceFolders, CacheDir: p.cacheDir()}
}

func (p *Program) cacheDir() string {
	if p.NoCache || p.Prefs.Get().NoCache {
		return ""
	}
	return p.CacheDir
}

// Show makes a window for each load, or one with the welcome screen. It takes the loads out of the slice.
func (p *Program) Show(app fyne.App, loads []*Load) {
	p.app, p.captures = app, &capture.Shared{Archive: p.Archive, Now: time.Now, AfterFunc: time.AfterFunc}
	p.captures.Relist()
	app.Settings().SetTheme(views.Theme(p.Prefs.Get().Theme))
	if len(loads) == 0 {
		p.newSession(nil)
	}
	for _, l := range loads {
		p.newSession(l)
	}
	clear(loads) // or main would keep the first profiles in memory for good
	p.sessions[0].captures.OfferRecovered(p.Archive.Recover())
}

// OpenEach gives each file a window, using one that is empty first.
func (p *Program) OpenEach(paths []string) {
	for _, path := range paths {
		plan := document.Plan{}.Dropped([]string{path})
		if i := slices.IndexFunc(p.sessions, (*session).idle); i >= 0 {
			p.sessions[i].loads.open(plan)
		} else {
			p.newSession(p.start(document.Loaded{Plan: plan}, nil, true))
		}
	}
}

// settings implements ui.Settings.
type settings struct{ *Program }

func (s settings) Get() prefs.Settings                       { return s.Prefs.Get() }
func (s settings) Change(change func(*prefs.Settings)) error { return s.remember(change) }

// remember changes the settings, and the menus that show them.
func (p *Program) remember(change func(*prefs.Settings)) error {
	err := p.Prefs.Change(change)
	for _, s := range p.sessions {
		s.window.RefreshMenus()
	}
	if len(p.sessions) > 0 {
		p.reportSettings(p.sessions[len(p.sessions)-1])
	}
	return err
}

// reportSettings tells a window where damaged settings have gone.
func (p *Program) reportSettings(s *session) {
	trouble := p.Prefs.Trouble()
	if trouble == nil {
		return
	}
	s.window.Fail(trouble)
	if s.loads.busy() {
		s.loads.pinned = trouble
	}
}

// quit closes the windows in turn, and stops at one that has a capture to ask about.
func (p *Program) quit() {
	if len(p.sessions) > 0 {
		s := p.sessions[0]
		s.captures.BeforeLosing(func() {
			s.close()
			p.quit()
		})
	}
}
