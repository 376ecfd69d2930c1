package native

import (
	"errors"
	"log"
	"strings"
	"testing"
)

func TestOnlyAFailedStartIsTakenFromTheLog(t *testing.T) {
	for _, c := range []struct{ logged, failure string }{
		{"Fyne error:  window creation error\n  Cause: WGL: The driver lacks OpenGL\n", "OpenGL 2.1"},
		{"PlatformError: WGL: Failed to set pixel format for dummy context\n", "pixel format"},
		{"PlatformError: X11: Failed to open display :9\n", "the display :9"},
		{"Fyne error:  failed to load preferences\n  Cause: permission denied\n", ""},
		{"PlatformError: WGL: Failed to make context current\n", ""},
		{"PlatformError: X11: Failed to become owner of clipboard selection\n", ""},
	} {
		var passed, failure strings.Builder
		logger := log.New(&startWatch{log: &passed, fail: func(err error) { failure.WriteString(err.Error()) }}, "", 0)
		for line := range strings.Lines(c.logged) {
			logger.Print(line)
		}
		if c.failure == "" && (passed.String() != c.logged || failure.Len() > 0) {
			t.Errorf("%q should only be logged; the log has %q, the failure is %q", c.logged, &passed, &failure)
		}
		if !strings.Contains(failure.String(), c.failure) {
			t.Errorf("%q gave the failure %q, want %q in it", c.logged, &failure, c.failure)
		}
	}
}

func TestOtherPanicsAreNotCaught(t *testing.T) {
	bug := errors.New("a bug")
	defer func() {
		if got, _ := recover().(error); !errors.Is(got, bug) {
			t.Errorf("recovered %v, want the first panic", got)
		}
	}()
	defer CatchStartFailure()
	panic(bug)
}
