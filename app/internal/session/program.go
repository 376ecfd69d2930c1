// Package session runs the program's windows: opening, dropping, comparing, exporting, and their menus.
// Everything here is called on the UI thread, but for Program.Start, which comes before there is one.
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
	"proflens/internal/background"
	"proflens/views"
)

// A Program is what all windows share.
type Program struct {
	Prefs    *prefs.Store
	Archive  *live.Archive
	CacheDir string
	// NoCache and Binaries come from the command line.
	NoCache  bool
	Binaries []string
	Stdin    io.Reader
	Dialogs  Dialogs
	NewLoop  func() *background.Loop

	app      fyne.App
	sessions []*session
	trim     *time.Timer
	now      func() time.Time
	// stored is what the archive had when it was last listed. Menus are made too often to ask it each time.
	stored []live.Stored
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
		loads = append(loads, p.start(plan, p.binaryPaths(), true))
	}
	return loads
}

// start loads a plan; with prepare, the first table too.
func (p *Program) start(plan document.Plan, binaries []string, prepare bool) *Load {
	plan = plan.Absolute()
	ctx, cancel := context.WithCancel(context.Background())
	l := &Load{plan: plan, loader: p.newLoader(binaries), downloads: p.newDownloads(), cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(l.done)
		if fault := background.Guard(func() {
			l.doc, l.err = l.loader.Load(l.downloads.Attach(ctx), plan)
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
	return &document.Loader{CacheDir: p.cacheDir(), Stdin: p.Stdin, Binaries: binaries, Keep: p.Archive.Keep}
}

func (p *Program) binaryPaths() []string {
	return slices.Concat(p.Binaries, p.Prefs.Get().BinaryFolders)
}

func (p *Program) cacheDir() string {
	if p.NoCache || p.Prefs.Get().NoCache {
		return ""
	}
	return p.CacheDir
}

// Show makes a window for each load, or one with the welcome screen. It takes the loads out of the slice.
func (p *Program) Show(app fyne.App, loads []*Load) {
	p.app, p.now, p.stored = app, time.Now, p.Archive.List()
	app.Settings().SetTheme(views.Theme(p.Prefs.Get().Theme))
	if len(loads) == 0 {
		p.newSession(nil)
	}
	for _, l := range loads {
		p.newSession(l)
	}
	clear(loads) // or main would keep the first profiles in memory for good
	p.sessions[0].recovered = p.Archive.Recover()
	p.sessions[0].showLive()
}

// OpenEach gives each file a window, using one that is empty first.
func (p *Program) OpenEach(paths []string) {
	for _, path := range paths {
		plan := document.Plan{}.Dropped([]string{path})
		if i := slices.IndexFunc(p.sessions, (*session).idle); i >= 0 {
			p.sessions[i].open(plan)
		} else {
			p.newSession(p.start(plan, p.binaryPaths(), true))
		}
	}
}

// remember changes the settings, and the menus that show them.
func (p *Program) remember(change func(*prefs.Settings)) error {
	err := p.Prefs.Change(change)
	for _, s := range p.sessions {
		s.workspace.RefreshMenus()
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
	s.workspace.Fail(trouble)
	if s.loading.Busy() {
		s.pinned = trouble
	}
}

// quit closes the windows in turn, and stops at one that has a capture to ask about.
func (p *Program) quit() {
	if len(p.sessions) > 0 {
		s := p.sessions[0]
		s.beforeLosing(func() {
			s.close()
			p.quit()
		})
	}
}
