package native

import (
	"errors"
	"os/exec"
	"strings"
)

// findDisplay asks launchd for the kind of session. Over SSH or in a daemon there
// is no window server, and AppKit would abort.
func findDisplay() error {
	out, err := exec.Command("/bin/launchctl", "managername").Output()
	if err == nil && strings.TrimSpace(string(out)) != "Aqua" {
		return errors.New("there is no display (this is not a desktop session)")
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
