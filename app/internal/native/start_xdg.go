//go:build !windows && !darwin

package native

import (
	"errors"
	"os"
	"os/exec"
)

func findDisplay() error {
	switch {
	case os.Getenv("DISPLAY") != "":
		return nil
	case hasDesktop():
		return errors.New("it needs XWayland on a Wayland desktop, and DISPLAY is not set")
	default:
		return errors.New("there is no display (DISPLAY is not set)")
	}
}

// alert shows a message with the first program that there is. It does not wait,
// so that a script which started Proflens is not left hanging.
func alert(message string) {
	if !hasDesktop() || hasTerminal() {
		return
	}
	for _, command := range [][]string{
		{"zenity", "--error", "--title=Proflens", "--no-markup", "--width=460", "--text=" + message},
		{"kdialog", "--title=Proflens", "--error", message},
		{"notify-send", "Proflens", message},
		{"xmessage", "-center", message},
	} {
		if exec.Command(command[0], command[1:]...).Start() == nil {
			return
		}
	}
}
