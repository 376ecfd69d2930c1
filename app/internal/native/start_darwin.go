package native

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// findDisplay asks launchd whether this user has a desktop, without which AppKit
// would abort. The kind of session alone does not tell: a shell inside tmux is
// in a Background session, and can open windows.
func findDisplay() error {
	session, err := exec.Command("/bin/launchctl", "managername").Output()
	if err != nil || strings.TrimSpace(string(session)) == "Aqua" {
		return nil
	}
	if exec.Command("/bin/launchctl", "print", "gui/"+strconv.Itoa(os.Getuid())).Run() != nil {
		return errors.New("there is no display (this user is not logged in on the desktop)")
	}
	return nil
}

// alert does not wait, so that a script which started Proflens is not left hanging.
func alert(message string) {
	if hasTerminal() {
		return
	}
	const script = "on run argv\nactivate\ndisplay alert \"Proflens\" message (item 1 of argv) as critical\nend run"
	_ = exec.Command("/usr/bin/osascript", "-e", script, "--", message).Start() // standard error has it too
}
