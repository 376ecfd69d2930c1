package session

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"proflens/app/internal/document"
	"proflens/app/internal/native"
	"proflens/internal/background"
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
			s.workspace.Fail(err)
		}
	})
}

// folder returns where dialogs start: beside the open profile, or the last one. It is never the archive, where nothing is saved.
func (s *session) folder() string {
	files := append(document.Files(s.plan().All()), s.program.Prefs.Get().Recent...)
	if files = slices.DeleteFunc(files, s.program.Archive.Contains); len(files) > 0 && filepath.IsAbs(files[0]) {
		return filepath.Dir(files[0])
	}
	dir, _ := os.Getwd()
	return dir
}

func (s *session) chooseFiles(title string, chosen func([]string)) {
	s.chooseFilesIn(s.folder(), title, chosen)
}

func (s *session) chooseFilesIn(dir, title string, chosen func([]string)) {
	choose(s, func() ([]string, error) { return s.program.Dialogs.Files(title, dir) }, func() {
		s.askPath(title, "Open", dir, "", "Type or click. A pattern such as heap-* picks several files.", func(path string) { chosen(matching(path)) })
	}, chosen)
}

func (s *session) chooseFolder(title string, chosen func(string)) {
	dir := s.folder()
	choose(s, func() (string, error) { return s.program.Dialogs.Folder(title, dir) }, func() {
		s.askPath(title, "Choose", dir, "", "Type or click your way to the folder.", func(path string) {
			if info, err := os.Stat(path); err != nil || !info.IsDir() {
				s.workspace.Fail(errors.New(path + " is no folder"))
				return
			}
			chosen(path)
		})
	}, chosen)
}

// chooseNewFolder is chooseFolder for a place to write to, which need not exist yet.
func (s *session) chooseNewFolder(title string, chosen func(string)) {
	dir := s.folder()
	choose(s, func() (string, error) { return s.program.Dialogs.Folder(title, dir) }, func() {
		s.askPath(title, "Choose", dir, "", "Type or click your way to the folder. One that does not exist yet is made.", chosen)
	}, chosen)
}

func (s *session) chooseSave(title, name string, chosen func(string)) {
	dir := s.folder()
	choose(s, func() (string, error) { return s.program.Dialogs.Save(title, dir, name) }, func() {
		s.askPath(title, "Save", dir, name, "", func(path string) {
			if info, err := os.Stat(path); err != nil || info.IsDir() {
				chosen(path)
				return
			}
			s.question("Replace the file?", filepath.Base(path)+" is there already.", reply{"Replace", func() { chosen(path) }})
		})
	}, chosen)
}
