package session

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"

	"proflens/app/internal/document"
	"proflens/app/internal/native"
	"proflens/internal/background"
	"proflens/views"
)

// Dialogs are the system's file dialogs, as package native has them.
type Dialogs struct {
	Files  func(title, dir string) ([]string, error)
	Folder func(title, dir string) (string, error)
	Save   func(title, dir, name string) (string, error)
}

// choose asks the system's dialog, off the UI thread, and falls back where there is none.
func choose[T any](s *session, ask func() (T, error), fallback func(), chosen func(T)) {
	if s.choosing.Busy() {
		return // that dialog is still open
	}
	background.Run(s.choosing, func(context.Context) (T, error) { return ask() }, func(choice T, err error) {
		switch {
		case err == nil:
			chosen(choice)
		case errors.Is(err, native.ErrUnavailable):
			fallback()
		case !errors.Is(err, native.ErrCancelled):
			s.view.Fail(err)
		}
	})
}

// folder returns where dialogs start: beside the open profile, or the last one.
func (s *session) folder() string {
	if files := append(document.Files(s.plan().All()), s.program.Prefs.Get().Recent...); len(files) > 0 {
		return filepath.Dir(files[0])
	}
	dir, _ := os.Getwd()
	return dir
}

func (s *session) showFyneDialog(d *dialog.FileDialog, title string) {
	if folder, err := storage.ListerForURI(storage.NewFileURI(s.folder())); err == nil {
		d.SetLocation(folder)
	}
	d.SetTitleText(title)
	d.SetView(dialog.ListView)
	d.Show()
	d.Resize(s.window.Canvas().Size().SubtractWidthHeight(200, 100))
}

func (s *session) chooseFiles(title string, chosen func([]string)) {
	dir := s.folder()
	choose(s, func() ([]string, error) { return s.program.Dialogs.Files(title, dir) }, func() {
		s.showFyneDialog(dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
			s.view.Fail(err)
			if err == nil && file != nil {
				_ = file.Close() // nothing was read
				chosen([]string{file.URI().Path()})
			}
		}, s.window), title)
	}, chosen)
}

func (s *session) chooseFolder(title string, chosen func(string)) {
	dir := s.folder()
	choose(s, func() (string, error) { return s.program.Dialogs.Folder(title, dir) }, func() {
		s.showFyneDialog(dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) {
			s.view.Fail(err)
			if err == nil && folder != nil {
				chosen(folder.Path())
			}
		}, s.window), title)
	}, chosen)
}

// chooseSave falls back to a typed path: Fyne's own dialog empties the chosen file at once, even an input.
func (s *session) chooseSave(title, name string, chosen func(string)) {
	dir := s.folder()
	choose(s, func() (string, error) { return s.program.Dialogs.Save(title, dir, name) }, func() {
		path := filepath.Join(dir, name)
		s.view.Ask(title, "Save", func() {
			if !filepath.IsAbs(path) {
				path = filepath.Join(dir, path)
			}
			if _, err := os.Stat(path); err != nil {
				chosen(path)
				return
			}
			dialog.ShowConfirm("Replace the file?", filepath.Base(path)+" is there already.", func(replace bool) {
				if replace {
					chosen(path)
				}
			}, s.window)
		}, views.Field{Label: "File", Text: &path})
	}, chosen)
}
