package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// The phases of the window's trace that end once something has been painted.
const (
	firstTable   = "first-table"
	firstSummary = "first-summary"
)

// onDisplay runs work with the variable that names a fresh Xvfb.
func onDisplay(work func(display string)) {
	if runtime.GOOS != "linux" {
		fmt.Println("| The window | | measured on Linux only | |")
		return
	}
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1600x900x24")
	number := bufio.NewReader(must(server.StdoutPipe()))
	check(server.Start())
	defer func() { _, _ = server.Process.Signal(syscall.SIGTERM), server.Wait() }()
	work("DISPLAY=:" + strings.TrimSpace(must(number.ReadString('\n'))))
}

// window times the real window's start, and finds its memory after a visit to each panel.
func (b *bench) window() {
	onDisplay(func(display string) {
		emptyProgram := b.build("./app/internal/emptywindow")
		empty := median(runs, func(int) measured { return b.launch(display, []string{"first-paint"}, nil, emptyProgram) })
		row("An empty Fyne window, to its first paint", empty, b.ofGzip(empty.took))
		first := median(runs, func(int) measured {
			return b.launch(display, []string{firstTable}, nil, windowProgram, "--no-cache", b.file)
		})
		row("The window, to its first table", first, b.ofGzip(first.took-empty.took)+" more than an empty one")
		b.tour(display, "The window", b.file)
		b.tour(display, "The window, comparing two", "--diff_base", b.file, b.after)
	})
}

// tour selects a function, visits each panel, and reports the most memory that stays after one, and the peak.
func (b *bench) tour(display, what string, files ...string) {
	var most int64
	m := b.launch(display, []string{firstTable}, func(pid int) {
		for _, key := range strings.Fields("1 Down 2 3 4 5 6 7 s g l 1") {
			// Without a window manager, keys go to the window under the pointer.
			cmd := exec.Command("xdotool", "mousemove", "400", "400", "key", key)
			cmd.Env = append(cmd.Environ(), display)
			check(cmd.Run())
			time.Sleep(1500*time.Millisecond + 6*b.gzip)
			most = max(most, residentMemory(pid))
		}
	}, windowProgram, append([]string{"--no-cache"}, files...)...)
	fmt.Printf("| %s, after each panel | | at most %d MB at rest | %d MB |\n", what, most>>20, m.peak>>20)
}

func residentMemory(pid int) int64 {
	var size, pages int64
	must(fmt.Sscan(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid)))), &size, &pages))
	return pages * int64(os.Getpagesize())
}

// launch times a program from its start until it has traced some phases, runs then, and ends the program.
func (b *bench) launch(display string, phases []string, then func(pid int), program string, args ...string) measured {
	cmd := b.command(program, args...)
	cmd.Env = append(cmd.Env, display, "PROFLENS_TRACE=1")
	lines := bufio.NewScanner(must(cmd.StderrPipe()))
	start := time.Now()
	check(cmd.Start())
	defer time.AfterFunc(2*time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	missing := slices.Clone(phases)
	for len(missing) > 0 && lines.Scan() {
		missing = slices.DeleteFunc(missing, func(phase string) bool { return strings.HasPrefix(lines.Text(), "trace: "+phase+" ") })
	}
	took := time.Since(start)
	if len(missing) > 0 {
		log.Panicf("%s never traced %s", program, missing[0])
	}
	if then != nil {
		then(cmd.Process.Pid)
	}
	_, _ = cmd.Process.Kill(), cmd.Wait()
	return measured{took, peakMemory(cmd.ProcessState)}
}
