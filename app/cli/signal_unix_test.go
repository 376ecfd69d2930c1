//go:build unix

package cli

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"proflens/app/internal/interrupt"
	"proflens/internal/atomicfile"
)

// TestMain lets the test binary stand in for the program, or for an export that never ends.
func TestMain(m *testing.M) {
	switch os.Getenv("PROFLENS_TEST_AS") {
	case "cli":
		Main()
	case "export":
		ctx := interrupt.Watch(0)
		_ = atomicfile.Write(os.Args[1], nil, func(w io.Writer) error {
			_, _ = io.Copy(w, os.Stdin)
			time.Sleep(time.Minute)
			return nil
		})
		interrupt.Exit(ctx, exitDone)
	}
	m.Run()
}

func TestASignalEndsTheProgramQuietlyAndLeavesNothing(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		dir := t.TempDir()
		for role, args := range map[string][]string{"cli": {"top", "-"}, "export": {filepath.Join(dir, "out")}} {
			var output bytes.Buffer
			program := exec.Command(os.Args[0], args...)
			program.Env, program.Stdout, program.Stderr = append(os.Environ(), "PROFLENS_TEST_AS="+role), &output, &output
			pipe, err := program.StdinPipe()
			if err != nil {
				t.Fatal(err)
			}
			if err := program.Start(); err != nil {
				t.Fatal(err)
			}
			// This is more than a pipe holds, so the program is reading by the time that it is through.
			if _, err := io.WriteString(pipe, strings.Repeat("main;work 1\n", 100_000)); err != nil {
				t.Fatal(err)
			}
			if err := program.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			_ = program.Wait()
			left, _ := os.ReadDir(dir)
			if status := program.ProcessState.ExitCode(); status != 130 || output.Len() > 0 || len(left) > 0 {
				t.Errorf("after %v, the %s exits with %d, says %q and leaves %v", signal, role, status, output.String(), left)
			}
		}
	}
}
