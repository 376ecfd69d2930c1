package session

import (
	"cmp"
	"errors"
	"os"
	"sync/atomic"

	"proflens/engine"
	"proflens/model"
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

// useDownloads makes downloads the window's own, and shows them from now on.
func (l *loads) useDownloads(d *downloads) {
	l.downloads = d
	tell := func() { l.window.Loop.Post(l.showDownloads) }
	d.changed.Store(&tell)
	if d.Debuginfod != nil || d.err != nil {
		tell()
	}
}

func (l *loads) showDownloads() {
	d := l.downloads
	if l.busy() || l.doc == nil { // a load shows its own progress
		return
	}
	if activity, at := d.Progress(); activity != "" {
		l.window.ShowProgress(activity, at, d.Stop)
		return
	}
	l.window.HideProgress()
	failure := d.err
	d.err = nil
	for _, text := range d.Failures() {
		failure = errors.Join(failure, errors.New(text))
	}
	if failure != nil {
		l.window.Fail(failure)
	}
}
