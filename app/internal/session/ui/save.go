package ui

import (
	"context"
	"io/fs"
	"path/filepath"

	"proflens/internal/background"
	"proflens/model"
)

// SaveFile asks for a path, and has it written in the background. The files that any window has open are protected.
func (w *Window) SaveFile(title, name string, write func(ctx context.Context, path string, protected []fs.FileInfo) error, then func()) {
	w.chooseSave(title, name, func(path string) {
		open := w.owner.OpenAnywhere()
		w.WriteTo(path, func(ctx context.Context) error {
			var protected []fs.FileInfo
			for _, loaded := range open {
				protected = append(protected, loaded.Protected()...)
			}
			return write(ctx, path, protected)
		}, then)
	})
}

// WriteTo writes a file or a folder in the background, and says how it went. It calls then if it went well.
func (w *Window) WriteTo(path string, work func(context.Context) error, then func()) {
	if err := w.owner.CheckDestination(path); err != nil {
		w.Fail(err)
		return
	}
	slot := w.Loop.NewSlot()
	slot.OnBusy = func(busy bool) {
		switch {
		case w.owner.Loading(): // the strip shows the load's progress
		case busy:
			w.ShowProgress("Writing "+filepath.Base(path)+"…", model.Progress{}, slot.Cancel)
		default:
			w.owner.ShowIdle()
		}
	}
	background.Do(slot, work, func(err error) {
		w.Fail(err)
		if err == nil {
			w.Status("Saved " + path)
			then()
		}
	})
}
