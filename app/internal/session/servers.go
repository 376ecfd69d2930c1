package session

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"sync/atomic"

	"proflens/app/internal/prefs"
	"proflens/engine"
	"proflens/model"
	"proflens/views"
)

// downloads are those from debuginfod for one load, and for all that is then asked of its document.
type downloads struct {
	*engine.Debuginfod
	// err says why the servers that the user has named cannot be used.
	err error
	// changed is nil until there is a window to tell.
	changed atomic.Pointer[func()]
}

func (p *Program) newDownloads() *downloads {
	d := &downloads{}
	d.Debuginfod, d.err = engine.NewDebuginfod(cmp.Or(p.Prefs.Get().Debuginfod, os.Getenv("DEBUGINFOD_URLS")), func() {
		if tell := d.changed.Load(); tell != nil {
			(*tell)()
		}
	})
	return d
}

// progress says what a load is doing. A download that it waits for comes first.
func (l *Load) progress() (activity string, at model.Progress) {
	activity, at = l.downloads.Progress()
	if activity != "" {
		return activity, at
	}
	return l.loader.Progress(l.plan)
}

// withServers returns a context under which the engine asks the window's servers. Any goroutine may call it.
func (s *session) withServers(ctx context.Context) context.Context {
	if d := s.downloads.Load(); d != nil {
		return d.Attach(ctx)
	}
	return ctx
}

// useDownloads makes downloads the window's own, and shows them from now on.
func (s *session) useDownloads(d *downloads) {
	s.downloads.Store(d)
	tell := func() { s.loop.Post(s.showDownloads) }
	d.changed.Store(&tell)
	if d.Debuginfod != nil || d.err != nil {
		tell()
	}
}

func (s *session) showDownloads() {
	d := s.downloads.Load()
	if s.loading.Busy() || s.doc == nil { // a load shows its own progress
		return
	}
	if activity, at := d.Progress(); activity != "" {
		s.workspace.ShowProgress(activity, at, d.Stop)
		return
	}
	s.workspace.HideProgress()
	failure := d.err
	d.err = nil
	for _, text := range d.Failures() {
		failure = errors.Join(failure, errors.New(text))
	}
	if failure != nil {
		s.workspace.Fail(failure)
	}
}

func (s *session) askServers() {
	typed := s.program.Prefs.Get().Debuginfod
	hint := "debuginfod servers, with spaces between. They are asked for missing symbols, binaries and source, by build id."
	if os.Getenv("DEBUGINFOD_URLS") != "" {
		hint += " Empty uses $DEBUGINFOD_URLS."
	}
	s.workspace.Ask("Symbol servers", "Use", func() {
		_, err := engine.NewDebuginfod(typed, nil)
		s.workspace.Fail(err)
		if err != nil {
			return
		}
		s.remember(func(p *prefs.Settings) { p.Debuginfod = strings.TrimSpace(typed) })
		if s.doc != nil && !s.loading.Busy() {
			if old := s.downloads.Load(); old != nil {
				old.Stop()
			}
			s.useDownloads(s.program.newDownloads())
			s.useNewBinaries()
		}
	}, views.Field{Label: "Addresses", Example: "https://debuginfod.example.org", Hint: hint, Text: &typed})
}

// serverFlags hands the setting to a command, unless it has a password.
func (s *session) serverFlags() []string {
	if list := s.program.Prefs.Get().Debuginfod; list != "" && !strings.Contains(list, "@") {
		return []string{"--debuginfod", list}
	}
	return nil
}
