package session

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"proflens/app/internal/document"
	"proflens/app/internal/session/capture"
	"proflens/app/internal/session/connect"
	"proflens/app/internal/session/export"
	"proflens/app/internal/session/ui"
	"proflens/internal/plain"
	"proflens/internal/trace"
	"proflens/model"
	"proflens/views"
)

// A session is one window. It holds the open document, and connects the parts that act on it.
type session struct {
	program *Program
	window  *ui.Window
	// doc is nil while nothing is open.
	doc *document.Document
	// binaries were dropped on this window.
	binaries []string
	versions versions

	loads    *loads
	captures *capture.Captures
	servers  *connect.Dialogs
	exporter export.Exporter

	// opened is when the window was made.
	opened time.Time
	// tiled is set if the program placed the window, so that its size is not the user's choice.
	tiled bool
}

func (p *Program) newSession(load *Load) *session {
	s := &session{program: p, opened: time.Now()}
	w := ui.NewWindow(p.app.NewWindow("Proflens"), p.NewLoop(), settings{p}, &p.Dialogs, host{s})
	s.window, s.loads = w, newLoads(s, w.Loop)
	s.captures, s.servers = capture.New(w, host{s}, p.captures), connect.New(w, host{s})
	s.exporter = export.Exporter{Window: w, Captures: s.captures, Document: func() *document.Document { return s.doc }}
	w.Workspace = views.New(views.Options{
		Window: w.Fyne, Loop: w.Loop, App: panelActions{s},
		Open: files{s}.chooseOpen, OpenURL: s.servers.AskURL, OpenSample: files{s}.openSample, Earlier: recent{s}.earlier,
		Swap: files{s}.swap, CloseComparison: files{s}.closeComparison,
		ExportMenu: s.exporter.Menu, MenuBar: menus{s}.bar, Corrected: corrections{s}.save, Idle: p.trimSoon,
		FirstTable: func() { trace.Phase("first-table", trace.SinceStart()) },
	})
	p.sessions = append(p.sessions, s)
	stored := p.Prefs.Get()
	w.ShowDetails(!stored.HideDetails)
	if load == nil {
		w.Welcome()
	} else {
		s.loads.await(load, true)
		w.RefreshMenus()
	}
	w.Fyne.SetOnDropped(func(_ fyne.Position, items []fyne.URI) {
		var paths []string
		for _, item := range items {
			paths = append(paths, item.Path())
		}
		files{s}.drop(paths)
	})
	w.Fyne.SetCloseIntercept(s.askToClose)
	w.Fyne.Resize(fyne.NewSize(stored.WindowSize()))
	w.Fyne.Show()
	p.reportSettings(s)
	return s
}

func (s *session) idle() bool { return s.doc == nil && !s.loads.busy() }

// loaded returns what is open, or the zero value.
func (s *session) loaded() document.Loaded {
	if s.doc == nil {
		return document.Loaded{}
	}
	return s.doc.Loaded
}

func (s *session) plan() document.Plan { return s.loaded().Plan }

// places says where this window looks for symbols and source of a document now.
func (s *session) places(doc *document.Document) document.Places {
	places := s.program.places(s.binaries)
	places.Servers, places.Versions = s.loads.downloads.Debuginfod, s.versions.of(doc)
	return places
}

// placesChanged has the panels look for source and binaries again.
func (s *session) placesChanged() {
	if s.doc != nil {
		s.setDocument(s.doc)
		s.window.RefreshSources(s.doc)
	}
}

// show puts a document in sight. With fresh it starts a new request, and otherwise it keeps the one in use.
func (s *session) show(doc *document.Document, fresh bool) {
	s.setDocument(doc)
	notice, isSample := files{s}.sampleInvitation()
	if !isSample {
		notice = s.snapshotNotice(fresh)
	}
	s.window.Advise(notice)
	if fresh {
		// The load has prepared the first reports, and a frame takes longer than fetching them.
		const patience = 40 * time.Millisecond
		s.window.Loop.Promptly(patience, func() { s.window.Show(s.doc) })
	} else {
		s.window.Replace(s.doc)
	}
	corrections{s}.restore()
}

// setDocument changes what is open, or with nil closes it. The caller tells the workspace.
func (s *session) setDocument(doc *document.Document) {
	s.doc = nil
	title := "Proflens"
	if doc != nil {
		s.doc, title = doc.WithPlaces(s.places(doc)), plain.Text(doc.Title())+" — Proflens"
	}
	s.program.tuneGC()
	s.servers.NoteServer(s.plan())
	s.captures.NoteOpened(s.plan())
	s.window.Fyne.SetTitle(title)
}

// snapshotNotice says whether several snapshots were added up, or only the latest is shown.
func (s *session) snapshotNotice(fresh bool) views.Notice {
	types, standard := s.doc.SampleTypes()
	overlap, latest := s.doc.Overlap(types[standard]), s.doc.LatestOnly()
	switch {
	case overlap != "" && !s.doc.Plan.Compared():
		return views.Notice{Text: overlap + "."}
	case latest != "" && s.doc.Plan.Compared():
		return views.Notice{Text: latest + "."}
	case !fresh || latest == "":
		return views.Notice{}
	}
	return views.Notice{
		Text:   latest + ".",
		Action: "Show the trend", Do: func() {
			s.window.Advise(views.Notice{})
			s.window.TurnTo(model.TrendPanel)
		},
	}
}

func (s *session) closeProfile() { s.captures.BeforeLosing(s.release) }

// release lets go of the profile, and gives its memory back.
func (s *session) release() {
	s.loads.finishing.Cancel()
	s.captures.Drop()
	s.setDocument(nil)
	s.loads.cancel()
}

func (s *session) askToClose() { s.captures.BeforeLosing(s.close) }

func (s *session) close() {
	recent{s}.rememberWindow()
	s.release()
	s.window.Loop.Close()
	s.program.sessions = slices.DeleteFunc(s.program.sessions, func(other *session) bool { return other == s })
	s.window.Fyne.Close()
}
