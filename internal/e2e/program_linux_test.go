package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"proflens/fixtures"
)

var binaryDir string

func TestMain(m *testing.M) {
	var err error
	binaryDir, err = os.MkdirTemp("", "proflens-e2e")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaryDir)
	m.Run()
}

var buildOnce = sync.OnceValues(func() (string, error) {
	const root = "../.."
	// go test reuses a result until a file that the test itself saw has changed.
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		return "", err
	}
	binary := filepath.Join(binaryDir, "proflens")
	if out, err := exec.Command("go", "build", "-ldflags=-w", "-o", binary, root).CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return binary, nil
})

// A program is a running proflens.
type program struct {
	t      *testing.T
	home   string
	exited chan struct{}
	cmd    *exec.Cmd

	mu     sync.Mutex
	output bytes.Buffer
}

// start runs proflens as a new user would. The only other program on its PATH is a
// zenity that writes its $LC_ALL to the file "locale.txt" in its home, and its arguments to "zenity.txt".
func start(t *testing.T, display string, args ...string) *program {
	t.Helper()
	return startIn(t, t.TempDir(), display, args...)
}

// startIn is start for a user whose home may have been used before.
func startIn(t *testing.T, home, display string, args ...string) *program {
	t.Helper()
	return startWithLocale(t, []string{"LANG=en_US.UTF-8"}, home, display, args...)
}

// startWithLocale is startIn with the given variables as all that the environment says about the locale.
func startWithLocale(t *testing.T, locale []string, home, display string, args ...string) *program {
	t.Helper()
	binary, err := buildOnce()
	if err != nil {
		t.Fatal(err)
	}
	p := &program{t: t, home: home, exited: make(chan struct{}), cmd: exec.Command(binary, args...)}
	const zenity = `#!/bin/sh
echo "${LC_ALL-unset}" >"$HOME/locale.txt"
echo "$@" >"$HOME/zenity.txt"
`
	if err := os.WriteFile(filepath.Join(p.home, "zenity"), []byte(zenity), 0o755); err != nil {
		t.Fatal(err)
	}
	p.cmd.Env = []string{
		"DISPLAY=" + display, "HOME=" + p.home, "PATH=" + p.home, "PROFLENS_TRACE=1",
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(p.home, "no-bus"),
	}
	p.cmd.Env = append(p.cmd.Env, locale...)
	p.cmd.Stdout, p.cmd.Stderr = p, p
	if err := p.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = p.cmd.Wait() // exitStatus tells
		close(p.exited)
	}()
	t.Cleanup(func() {
		_ = p.cmd.Process.Signal(syscall.SIGKILL) // it may have ended by itself
		<-p.exited
		if t.Failed() {
			t.Logf("proflens printed:\n%s", p.printed())
		}
	})
	return p
}

func (p *program) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(b)
}

func (p *program) printed() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

func (p *program) waitForOutput(text string) {
	p.t.Helper()
	eventually(p.t, fmt.Sprintf("proflens to print %q", text), func() bool { return strings.Contains(p.printed(), text) })
}

func (p *program) exitStatus() int {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.t.Fatal("proflens did not exit")
	}
	return p.cmd.ProcessState.ExitCode()
}

// patience only ends a test that has already failed; it measures nothing.
const patience = time.Minute

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting for %s", what)
		}
	}
}

func writeProfile(t *testing.T, name, stacks string) string {
	t.Helper()
	return writeFile(t, name, fixtures.Bytes(fixtures.Stacks(stacks)))
}

func writeFile(t *testing.T, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}
