package importer

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"proflens/internal/testinput"
)

// BenchmarkGoTrace holds `proflens-cli top` on a trace of 50 MB against `go tool trace` for one kind of wait, and `spans` against `top`.
func BenchmarkGoTrace(b *testing.B) {
	dir := b.TempDir()
	run := func(command ...string) (*os.ProcessState, string) {
		cmd := exec.CommandContext(b.Context(), command[0], command[1:]...)
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		out, err := cmd.Output()
		if err != nil {
			b.Fatalf("%v: %v", command, err)
		}
		return cmd.ProcessState, strings.TrimSpace(string(out))
	}
	cli, file := filepath.Join(dir, "cli"), filepath.Join(dir, "work.trace")
	run("go", "build", "-o", cli, filepath.Join(testinput.Root(b), "cmd", "proflens-cli"))
	run("go", "run", "./testdata/traced", file, "1400000", "100000")
	_, tool := run("go", "tool", "-n", "trace")
	var wall, cpu [3]time.Duration
	var peak [3]int64
	for b.Loop() {
		for side, command := range [][]string{{cli, "top", "--no-cache", "--sample_index", "sync", file}, {tool, "-pprof=sync", file}, {cli, "spans", "--no-cache", file}} {
			start := time.Now()
			state, _ := run(command...)
			wall[side] += time.Since(start)
			cpu[side] += state.UserTime() + state.SystemTime()
			if usage, ok := state.SysUsage().(*syscall.Rusage); ok {
				peak[side] = max(peak[side], usage.Maxrss)
			}
		}
	}
	b.ReportMetric(wall[0].Seconds()/wall[1].Seconds(), "of-its-time")
	b.ReportMetric(cpu[0].Seconds()/cpu[1].Seconds(), "of-its-cpu")
	b.ReportMetric(float64(peak[0])/1024, "MB")
	b.ReportMetric(float64(peak[1])/1024, "its-MB")
	b.ReportMetric(wall[2].Seconds()/wall[0].Seconds(), "spans-over-top")
	b.ReportMetric(float64(peak[2])/1024, "spans-MB")
}
