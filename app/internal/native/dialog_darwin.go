package native

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"strings"
)

// The panels come from osascript, since AppKit's own must run on the UI thread.
// Title, folder and name travel as arguments, never as script text.
var panelScripts = map[dialogKind]string{
	openFiles:  `choose file with prompt caption default location origin with multiple selections allowed`,
	openFolder: `{choose folder with prompt caption default location origin}`,
	saveFile:   `{choose file name with prompt caption default location origin default name (item 3 of argv)}`,
}

func choose(r request) ([]string, error) {
	if info, err := os.Stat(r.dir); err != nil || !info.IsDir() {
		r.dir, err = os.UserHomeDir()
		if err != nil {
			return nil, ErrUnavailable
		}
	}
	script := `on run argv
	set caption to item 1 of argv
	set origin to (POSIX file (item 2 of argv)) as alias
	activate
	set chosen to ` + panelScripts[r.kind] + `
	set answer to ""
	repeat with one in chosen
		set answer to answer & (POSIX path of one) & linefeed
	end repeat
	return answer
end run`
	out, err := exec.Command("/usr/bin/osascript", "-e", script, "--", r.title, r.dir, r.name).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && bytes.Contains(exit.Stderr, []byte("(-128)")) {
		return nil, ErrCancelled
	}
	if err != nil {
		return nil, ErrUnavailable
	}
	return strings.FieldsFunc(string(out), func(c rune) bool { return c == '\n' }), nil
}
