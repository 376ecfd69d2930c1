package native

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"strings"
)

// CheckDisplay returns why no window can be shown, where that is known at once.
// Call it before the first window is made.
//
// A dead display or missing OpenGL shows only later, and Fyne then logs a line
// and quits, panics or hangs. Trying OpenGL here would slow every start, so CheckDisplay
// watches the standard logger instead: on such a line the program reports the
// failure and exits with status 1.
func CheckDisplay() error {
	log.SetOutput(&startWatch{log: log.Writer(), fail: failStart})
	return findDisplay()
}

// CatchStartFailure is deferred on the UI thread. It reports the one failure that
// GLFW's binding panics over, a driver with no usable pixel format, as in many
// virtual machines. Any other panic goes on.
func CatchStartFailure() {
	cause := recover()
	if err, ok := cause.(error); ok && openGLError.MatchString(err.Error()) {
		failStart(fmt.Errorf("%s (%w)", noOpenGL, err))
	}
	if cause != nil {
		panic(cause)
	}
}

func failStart(err error) {
	ReportStartFailure(err)
	os.Exit(1)
}

// ReportStartFailure tells the user why there is no window and what to use
// instead: on standard error, and in a message box when nobody may be reading that.
func ReportStartFailure(err error) {
	message := fmt.Sprintf("Proflens cannot open its window: %v.\n\n"+
		"proflens-cli gives the same reports without one:\n\n    proflens-cli top FILE", err)
	fmt.Fprintln(os.Stderr, message)
	alert(message)
}

// A startWatch passes log lines on, except those that mean there will be no window.
type startWatch struct {
	log     io.Writer
	fail    func(error)
	failure string // set between Fyne's headline and its cause
}

var fyneFailures = map[string]string{
	"failed to initialise GLFW":   "the window system did not start",
	"window creation error":       noOpenGL,
	"failed to initialise OpenGL": noOpenGL,
}

const noOpenGL = "it needs OpenGL 2.1, which this display or its graphics driver does not offer"

var openGLError = regexp.MustCompile(`\b(PlatformError|FormatUnavailable): (GLX|WGL|NSGL): .*`)

func (w *startWatch) Write(p []byte) (int, error) {
	line := strings.TrimSpace(string(p))
	if _, cause, ok := strings.Cut(line, "Cause: "); ok && w.failure != "" {
		w.fail(fmt.Errorf("%s (%s)", w.failure, cause))
		return len(p), nil
	}
	if _, display, ok := strings.Cut(line, "X11: Failed to open display "); ok {
		w.fail(errors.New("the display " + display + " does not answer, or refuses this user"))
		return len(p), nil
	}
	// Only switching contexts can also fail later, and passes: after sleep, for one.
	if cause := openGLError.FindString(line); cause != "" && !strings.Contains(cause, "make context current") && !strings.Contains(cause, "clear current context") {
		w.fail(fmt.Errorf("%s (%s)", noOpenGL, cause))
		return len(p), nil
	}
	if _, headline, ok := strings.Cut(line, "Fyne error: "); ok {
		w.failure = fyneFailures[strings.TrimSpace(headline)]
		if w.failure != "" {
			return len(p), nil
		}
	}
	return w.log.Write(p)
}
