package native

import (
	"log"
	"strings"
	"testing"
)

func TestOnlyAFailedStartIsTakenFromTheLog(t *testing.T) {
	var passed strings.Builder
	var failures []string
	logger := log.New(&startWatch{log: &passed, fail: func(err error) { failures = append(failures, err.Error()) }}, "", 0)

	logger.Println("Fyne error: ", "failed to load preferences")
	logger.Println("  Cause:", "permission denied")
	logger.Println("Fyne error: ", "window creation error")
	logger.Println("  Cause:", "WGL: The driver does not appear to support OpenGL")

	if want := "Fyne error:  failed to load preferences\n  Cause: permission denied\n"; passed.String() != want {
		t.Errorf("the log has %q, want %q", passed.String(), want)
	}
	if len(failures) != 1 || !strings.Contains(failures[0], "needs OpenGL 2.1") || !strings.Contains(failures[0], "WGL") {
		t.Errorf("the failures are %q, want one about OpenGL with its cause", failures)
	}
}
