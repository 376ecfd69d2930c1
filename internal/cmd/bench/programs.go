package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	cliProgram    = "bin/proflens-cli"
	windowProgram = "bin/proflens"
	runs          = 7
)

// command keeps a program's cache and settings in the scratch folder, apart from those of other programs.
func (b *bench) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	home := filepath.Join(b.dir, "home", filepath.Base(program))
	cmd.Env = append(os.Environ(), "HOME="+home, "XDG_CACHE_HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_STATE_HOME="+home, "LocalAppData="+home, "AppData="+home)
	return cmd
}

// run times a program, whose output is thrown away.
func (b *bench) run(program string, args ...string) measured {
	cmd := b.command(program, args...)
	var messages bytes.Buffer
	cmd.Stderr = &messages
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Panicf("%s %s: %v\n%s", program, strings.Join(args, " "), err, messages.String())
	}
	return measured{time.Since(start), peakMemory(cmd.ProcessState)}
}

func (b *bench) runner(program string, args ...string) func() measured {
	return func() measured { return b.run(program, args...) }
}

func (b *bench) repeat(times int, program string, args ...string) measured {
	return median(times, func(int) measured { return b.run(program, args...) })
}

// yardstick times gzip on a file, which is first compressed if it has to be.
func (b *bench) yardstick(file string) time.Duration {
	if exec.Command("gzip", "-t", file).Run() != nil {
		packed := must(os.Create(filepath.Join(b.dir, filepath.Base(file)+".gz")))
		cmd := exec.Command("gzip", "-c", file)
		cmd.Stdout, file = packed, packed.Name()
		check(cmd.Run())
		check(packed.Close())
	}
	return b.repeat(runs, "gzip", "-dc", file).took
}

// build compiles a package into the scratch folder.
func (b *bench) build(pkg string) string {
	program := filepath.Join(b.dir, filepath.Base(pkg)+".exe")
	if out, err := exec.Command("go", "build", "-o", program, pkg).CombinedOutput(); err != nil {
		log.Panicf("go build %s: %v\n%s", pkg, err, out)
	}
	return program
}

func (b *bench) pprof() {
	pprof := b.build("github.com/google/pprof")
	if b.command(pprof, "-comments", "-symbolize=none", b.file).Run() != nil {
		fmt.Println("| pprof | | cannot read this file | |")
		return
	}
	measure := func(args ...string) measured {
		m := b.run(pprof, args...)
		if m.took < 5*time.Second {
			return b.repeat(5, pprof, args...)
		}
		return m
	}
	top := measure("-top", b.file)
	row("`pprof -top`", top, timesOurs(top.took, b.top))
	diff := measure("-top", "-diff_base", b.file, b.after)
	row("`pprof -top -diff_base`", diff, timesOurs(diff.took, b.diff))
}

func (b *bench) cli() {
	top := b.repeat(runs, cliProgram, "top", "--no-cache", b.file)
	row("`proflens-cli top`, without the cache", top, b.ofGzip(top.took))
	cold := median(runs, func(int) measured {
		b.run(cliProgram, "clear-cache")
		return b.run(cliProgram, "top", b.file)
	})
	row("`proflens-cli top`, writing the cache", cold, b.ofGzip(cold.took))
	warm := b.repeat(runs, cliProgram, "top", b.file)
	row("`proflens-cli top`, again", warm, b.ofGzip(warm.took))
	diff := b.repeat(runs, cliProgram, "diff", "--no-cache", b.file, b.after)
	row("`proflens-cli diff`, without the cache", diff, b.ofGzip(diff.took))
	b.top, b.diff = top.took, diff.took
	if b.huge != "" {
		huge := b.repeat(3, cliProgram, "top", "--no-cache", b.huge)
		row("`proflens-cli top`, ten times the samples", huge, fmt.Sprintf("%.1f × the time", huge.took.Seconds()/top.took.Seconds()))
	}
}

func (b *bench) imports() {
	for _, format := range []string{"perf-script", "folded"} {
		text := b.input(format)
		gzip := b.yardstick(text)
		m := b.repeat(3, cliProgram, "top", "--no-cache", text)
		row(fmt.Sprintf("`top` on %d MB of %s text", must(os.Stat(text)).Size()>>20, format), m,
			fmt.Sprintf("%.2f × the rate at which gzip writes it", gzip.Seconds()/m.took.Seconds()))
		check(os.Remove(text))
	}
}

// goBenchmarks runs every Go benchmark of the project, on the file where one takes a file.
func (b *bench) goBenchmarks() {
	cmd := exec.Command("go", "test", "-run=^$", "-bench=.", "-p=1", "./engine/...", "./views/internal/...")
	cmd.Env = append(os.Environ(), "PROFLENS_BENCH_PROFILE="+must(filepath.Abs(b.file)), "PROFLENS_BENCH_AFTER="+must(filepath.Abs(b.after)),
		"PROFLENS_BENCH_RECORDING="+must(filepath.Abs(b.given("RECORDING", "recording"))))
	out, err := cmd.CombinedOutput()
	lines := strings.Split(string(out), "\n")
	if err == nil {
		lines = slices.DeleteFunc(lines, func(line string) bool { return !strings.HasPrefix(line, "Benchmark") })
	}
	fmt.Printf("\n```\n%s\n```\n", strings.Join(lines, "\n"))
	check(err)
}
