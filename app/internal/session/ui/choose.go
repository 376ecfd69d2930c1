package ui

import (
	"context"
	"errors"
	"os"
	"path/filepath"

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
func choose[T any](w *Window, ask func() (T, error), fallback func(), chosen func(T)) {
	if w.choosing.Busy() {
		return // that dialog is still open
	}
	background.Run(w.choosing, func(context.Context) (T, error) { return ask() }, func(choice T, err error) {
		switch {
		case err == nil:
			chosen(choice)
		case errors.Is(err, native.ErrUnavailable):
			fallback()
		case !errors.Is(err, native.ErrCancelled):
			w.Fail(err)
		}
	})
}

// ChooseFiles asks for one or more files.
func (w *Window) ChooseFiles(title string, chosen func([]string)) {
	w.ChooseFilesIn(w.owner.StartFolder(), title, chosen)
}

// ChooseFilesIn is ChooseFiles in a given folder.
func (w *Window) ChooseFilesIn(dir, title string, chosen func([]string)) {
	choose(w, func() ([]string, error) { return w.dialogs.Files(title, dir) }, func() {
		w.askPath(title, "Open", dir, "", "Type or click. A pattern such as heap-* picks several files.", func(path string) { chosen(matching(path)) })
	}, chosen)
}

// ChooseFolder asks for a folder that exists.
func (w *Window) ChooseFolder(title string, chosen func(string)) {
	dir := w.owner.StartFolder()
	choose(w, func() (string, error) { return w.dialogs.Folder(title, dir) }, func() {
		w.askPath(title, "Choose", dir, "", "Type or click your way to the folder.", func(path string) {
			if info, err := os.Stat(path); err != nil || !info.IsDir() {
				w.Fail(errors.New(path + " is not a folder"))
				return
			}
			chosen(path)
		})
	}, chosen)
}

// ChooseNewFolder is ChooseFolder for a place to write to, which need not exist yet.
func (w *Window) ChooseNewFolder(title string, chosen func(string)) {
	dir := w.owner.StartFolder()
	choose(w, func() (string, error) { return w.dialogs.Folder(title, dir) }, func() {
		w.askPath(title, "Choose", dir, "", "Type or click your way to the folder. One that does not exist yet is made.", chosen)
	}, chosen)
}

func (w *Window) chooseSave(title, name string, chosen func(string)) {
	dir := w.owner.StartFolder()
	choose(w, func() (string, error) { return w.dialogs.Save(title, dir, name) }, func() {
		w.askPath(title, "Save", dir, name, "", func(path string) {
			if info, err := os.Stat(path); err != nil || info.IsDir() {
				chosen(path)
				return
			}
			w.Question("Replace the file?", filepath.Base(path)+" is there already.", Reply{"Replace", func() { chosen(path) }})
		})
	}, chosen)
}
