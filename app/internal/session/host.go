package session

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"proflens/app/internal/document"
	"proflens/internal/background"
	"proflens/model"
)

// host is a session as its parts in other packages see it. It implements ui.Owner, connect.Host and capture.Host.
type host struct{ *session }

func (h host) Loaded() document.Loaded { return h.loaded() }
func (h host) Loading() bool           { return h.loads.busy() }
func (h host) ShowIdle()               { h.loads.showIdle() }
func (h host) Open(plan document.Plan, then func()) {
	h.loads.openFrom(document.Loaded{Plan: plan}, then)
}
func (h host) Change(plan document.Plan)                    { h.loads.change(plan) }
func (h host) OpenFiles(paths []string)                     { files(h).openChosen(paths) }
func (h host) NewLoader() *document.Loader                  { return h.program.newLoader(h.binaries) }
func (h host) ServerItem() *fyne.MenuItem                   { return h.servers.ServerItem() }
func (h host) NoteSaved(paths []string)                     { recent(h).rememberSaved(paths) }
func (h host) Watch(in document.Input, every time.Duration) { h.captures.Watch(in, every) }

func (h host) Wait(activity string, work func(context.Context) error, done func(error)) {
	h.loads.wait(activity, work, done)
}

// StartFolder is beside the open profile, or the last one. It is never the archive, where nothing is saved.
func (h host) StartFolder() string {
	paths := h.loaded().Files()
	for _, o := range h.program.Prefs.Get().Opened {
		paths = append(paths, o.Names()...)
	}
	if i := slices.IndexFunc(paths, func(path string) bool { return filepath.IsAbs(path) && !h.program.Archive.Contains(path) }); i >= 0 {
		return filepath.Dir(paths[i])
	}
	dir, _ := os.Getwd()
	return dir
}

func (h host) CheckDestination(path string) error {
	if archive := h.program.Archive; archive.Contains(path) {
		return errors.New("old captures are deleted from " + archive.Dir() + ", so nothing is saved there; choose another folder")
	}
	return nil
}

func (h host) OpenAnywhere() (all []document.Loaded) {
	for _, each := range h.program.sessions {
		all = append(all, each.loaded())
	}
	return all
}

func (h host) OpenLatest(series *document.Series) {
	h.loads.openFrom(document.Loaded{Plan: series.AtLatest(), Series: series}, func() { h.window.TurnTo(model.TrendPanel) })
}

// MoveToLatest shows no progress strip, since that would make the window jump at each capture.
func (h host) MoveToLatest(series *document.Series, otherwise func()) {
	shown, loader := h.doc, h.NewLoader()
	loader.Symbolize = true
	loader.Reuse(document.Loaded{Series: series})
	background.Run(h.window.Loop.NewSlot(), func(ctx context.Context) (*document.Document, error) {
		return loader.Load(ctx, series.AtLatest())
	}, func(doc *document.Document, err error) {
		if err != nil || h.doc != shown || h.loads.busy() {
			otherwise()
			return
		}
		h.loads.finishing.Cancel()
		h.setDocument(doc)
		h.window.Replace(h.doc)
	})
}

func (h host) SetSeries(series *document.Series) {
	h.setDocument(h.doc.WithSeries(series))
	h.window.Refresh(h.doc)
}

func (h host) ArchiveCleared() {
	for _, each := range h.program.sessions {
		each.captures.OfferRecovered(nil)
		each.window.RefreshMenus()
		if each.idle() {
			each.window.Welcome()
		}
	}
}
