package perfdata_test

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"proflens/internal/testinput"
)

// BenchmarkTop runs `proflens-cli top`, without its cache, beside `perf report --stdio` on 100 MB: gofmt
// with frame pointers, and the C compiler with DWARF. $PROFLENS_PERF_DATA may list other recordings instead.
func BenchmarkTop(b *testing.B) {
	need(b, "perf", "go")
	cli := filepath.Join(b.TempDir(), "proflens-cli")
	b.Setenv("CGO_ENABLED", "0")
	run(b, testinput.Root(b), "go", "build", "-o", cli, "./cmd/proflens-cli")
	given := filepath.SplitList(os.Getenv("PROFLENS_PERF_DATA"))
	for _, file := range given {
		b.Run(filepath.Base(file), func(b *testing.B) { race(b, cli, file) })
	}
	if len(given) > 0 {
		return
	}
	goroot := strings.TrimSpace(string(run(b, "", "go", "env", "GOROOT")))
	for _, c := range []struct{ name, options, work string }{
		{"frame pointers", "-g -F 20000", goroot + "/bin/gofmt -l " + goroot + "/src/net " + goroot + "/src/go"},
		{"DWARF", "--call-graph dwarf -F 2000", "gcc -O2 -S -o /dev/null " + must(filepath.Abs("testdata/work.c"))},
	} {
		b.Run(c.name, func(b *testing.B) {
			l := newLab(b)
			write(b, l.path("loop"), []byte("#!/bin/sh\nwhile [ $(stat -c %s perf.data) -lt 100000000 ]; do "+c.work+" >/dev/null 2>&1; done\nexit 0\n"))
			race(b, cli, l.record("-e cpu-clock "+c.options+" ./loop"))
		})
	}
}

// A best is the shortest of a program's runs, and the most memory that one took.
type best struct{ wall, cpu, megabytes float64 }

func (r *best) run(b *testing.B, program string, args ...string) {
	cmd := exec.Command(program, args...)
	start := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatalf("%s: %v", program, err)
	}
	state := cmd.ProcessState
	r.wall = min(r.wall, time.Since(start).Seconds())
	r.cpu = min(r.cpu, (state.UserTime() + state.SystemTime()).Seconds())
	r.megabytes = max(r.megabytes, float64(state.SysUsage().(*syscall.Rusage).Maxrss)*1024/1e6)
}

func race(b *testing.B, cli, file string) {
	ours := best{wall: math.Inf(1), cpu: math.Inf(1)}
	theirs := ours
	for b.Loop() {
		ours.run(b, cli, "top", "--no-cache", file)
		theirs.run(b, "perf", "report", "--stdio", "-f", "-i", file)
	}
	b.ReportMetric(float64(must(os.Stat(file)).Size())/1e6, "file-MB")
	b.ReportMetric(ours.wall*1e9, "ns/op")
	b.ReportMetric(ours.megabytes, "peak-MB")
	b.ReportMetric(theirs.wall/ours.wall, "times-as-fast")
	b.ReportMetric(theirs.cpu/ours.cpu, "times-less-CPU")
}
