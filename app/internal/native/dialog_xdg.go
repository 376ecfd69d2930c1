//go:build !windows && !darwin

package native

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// choose tries the desktop portal, then the dialog programs of GNOME and KDE.
// None of them is linked in, so Proflens starts without GTK or Qt.
func choose(r request) ([]string, error) {
	if !hasDesktop() {
		return nil, ErrUnavailable
	}
	for _, dialog := range []func(request) ([]string, error){askPortal, askZenity, askKDialog} {
		if paths, err := dialog(r); !errors.Is(err, ErrUnavailable) {
			return paths, err
		}
	}
	return nil, ErrUnavailable
}

func hasDesktop() bool {
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

func askZenity(r request) ([]string, error) {
	args := []string{"--file-selection", "--title=" + r.title, "--filename=" + r.start()}
	switch r.kind {
	case openFiles:
		args = append(args, "--multiple", "--separator=\n")
	case openFolder:
		args = append(args, "--directory")
	case saveFile:
		args = append(args, "--save", "--confirm-overwrite")
	}
	return askProgram("zenity", args)
}

func askKDialog(r request) ([]string, error) {
	args := []string{"--title=" + r.title}
	switch r.kind {
	case openFiles:
		args = append(args, "--multiple", "--separate-output", "--getopenfilename")
	case openFolder:
		args = append(args, "--getexistingdirectory")
	case saveFile:
		args = append(args, "--getsavefilename")
	}
	return askProgram("kdialog", append(args, r.start()))
}

// start is the absolute path at which a dialog program opens. A folder ends in
// a slash, or the dialog would select it in its parent.
func (r request) start() string {
	dir, _ := filepath.Abs(r.dir) // without a working folder, the root will do
	return strings.TrimSuffix(dir, "/") + "/" + r.name
}

// askProgram runs a program that prints one path a line, or exits with 1 on Cancel.
func askProgram(program string, args []string) ([]string, error) {
	out, err := exec.Command(program, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return nil, ErrCancelled
	}
	if err != nil {
		return nil, ErrUnavailable
	}
	return strings.FieldsFunc(string(out), func(c rune) bool { return c == '\n' }), nil
}
