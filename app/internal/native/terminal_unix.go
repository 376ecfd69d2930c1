//go:build unix

package native

import (
	"os"

	"golang.org/x/sys/unix"
)

// hasTerminal reports whether standard error is one. A desktop sends it to a log or to /dev/null.
func hasTerminal() bool {
	_, err := unix.IoctlGetWinsize(int(os.Stderr.Fd()), unix.TIOCGWINSZ)
	return err == nil
}
