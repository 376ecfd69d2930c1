package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"proflens/fixtures"
)

func TestSIGTERMEndsTheProgramQuietly(t *testing.T) {
	s := newScreen(t)
	p := start(t, s.display, writeProfile(t, "one.pb", before), writeProfile(t, "two.pb", after))
	s.waitForWindow("one.pb")
	check(t, p.cmd.Process.Signal(syscall.SIGTERM))
	if status := p.exitStatus(); status != 130 {
		t.Errorf("exit status %d, want 130", status)
	}
	for line := range strings.Lines(p.printed()) {
		if !strings.HasPrefix(line, "trace: ") {
			t.Fatalf("it printed %q", line)
		}
	}
	if files, _ := filepath.Glob(filepath.Join(p.home, ".config", "fyne", "*", "preferences.json")); len(files) > 0 {
		t.Errorf("Fyne has written %s, which a signal can cut short", files)
	}
}

func TestACaptureOutlivesSIGKILL(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(fixtures.Bytes(fixtures.Stacks(before)))
	}))
	defer server.Close()
	s := newScreen(t)
	p := start(t, s.display, server.URL+"/debug/pprof/heap")
	s.waitForWindow("heap from")
	check(t, p.cmd.Process.Kill())
	p.exitStatus()

	files, _ := filepath.Glob(filepath.Join(p.home, ".local", "state", "proflens", "captures", "*-heap-*.pb.gz"))
	if len(files) != 1 {
		t.Fatalf("the captures are %q", files)
	}
	if info, err := os.Stat(files[0]); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the capture is %v (%v)", info, err)
	}
	startIn(t, p.home, s.display, files[0])
	s.waitForWindow(filepath.Base(files[0]))
}
