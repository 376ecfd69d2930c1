// Package native holds what differs between systems and Fyne does not cover:
// the system's file dialogs, Finder's open event, and telling why a start failed.
// It needs neither Fyne nor cgo, so it can be vetted for every system from any.
package native

import "errors"

var (
	// ErrCancelled means that the user closed the dialog without choosing.
	ErrCancelled = errors.New("cancelled")
	// ErrUnavailable means that the system has no file dialog: use Fyne's.
	ErrUnavailable = errors.New("the system has no file dialog")
)

type dialogKind int

const (
	openFiles dialogKind = iota
	openFolder
	saveFile
)

// A request describes a file dialog. Both dir and name may be empty.
type request struct {
	kind             dialogKind
	title, dir, name string
}

// ChooseFiles asks for one or more files, starting in dir. Like the other
// dialogs it blocks, so call it off the UI thread.
func ChooseFiles(title, dir string) ([]string, error) {
	paths, err := choose(request{kind: openFiles, title: title, dir: dir})
	if err == nil && len(paths) == 0 {
		return nil, ErrCancelled
	}
	return paths, err
}

// ChooseFolder asks for a folder, starting in dir.
func ChooseFolder(title, dir string) (string, error) {
	return chooseOne(request{kind: openFolder, title: title, dir: dir})
}

// ChooseSave asks where to save, offering name in dir. The dialog has already
// asked before it returns a file that exists.
func ChooseSave(title, dir, name string) (string, error) {
	return chooseOne(request{kind: saveFile, title: title, dir: dir, name: name})
}

func chooseOne(r request) (string, error) {
	paths, err := choose(r)
	if err != nil {
		return "", err
	}
	if len(paths) == 0 {
		return "", ErrCancelled
	}
	return paths[0], nil
}
