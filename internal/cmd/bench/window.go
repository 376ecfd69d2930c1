package main

import (
	"bufio"
	"fmt"
	"log"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// window times the real window's start under Xvfb, and finds its memory after a visit to each panel.
func (b *bench) window() {
	if runtime.GOOS != "linux" {
		fmt.Println("| The window | | measured on Linux only | |")
		return
	}
	emptyProgram := b.build("./app/internal/emptywindow")
	server := exec.Command("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1600x900x24")
	number := bufio.NewReader(must(server.StdoutPipe()))
	check(server.Start())
	defer func() { _, _ = server.Process.Signal(syscall.SIGTERM), server.Wait() }()
	display := "DISPLAY=:" + strings.TrimSpace(must(number.ReadString('\n')))

	empty := median(runs, func(int) measured { return b.launch(display, "first-paint", nil, emptyProgram) })
	row("An empty Fyne window, to its first paint", empty, b.ofGzip(empty.took))
	first := median(runs, func(int) measured { return b.launch(display, "first-table", nil, "bin/proflens", "--no-cache", b.file) })
	row("The window, to its first table", first, b.ofGzip(first.took-empty.took)+" more than an empty one")
	tour := b.launch(display, "first-table", func() {
		for _, key := range "23451" {
			// Without a window manager, keys go to the window under the pointer.
			cmd := exec.Command("xdotool", "mousemove", "400", "400", "key", string(key))
			cmd.Env = append(cmd.Environ(), display)
			check(cmd.Run())
			time.Sleep(time.Second + 4*b.gzip)
		}
	}, "bin/proflens", "--no-cache", b.file)
	fmt.Printf("| The window, after a visit to each panel | | | %d MB |\n", tour.peak>>20)
}

// launch times a program from its start to a traced phase, runs then, and ends the program.
func (b *bench) launch(display, phase string, then func(), program string, args ...string) measured {
	cmd := b.command(program, args...)
	cmd.Env = append(cmd.Env, display, "PROFLENS_TRACE=1")
	lines := bufio.NewScanner(must(cmd.StderrPipe()))
	start := time.Now()
	check(cmd.Start())
	defer time.AfterFunc(2*time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	for lines.Scan() && !strings.HasPrefix(lines.Text(), "trace: "+phase+" ") {
		continue
	}
	took := time.Since(start)
	if lines.Text() == "" {
		log.Panicf("%s never traced %s", program, phase)
	}
	if then != nil {
		then()
	}
	_, _ = cmd.Process.Kill(), cmd.Wait()
	return measured{took, peakMemory(cmd.ProcessState)}
}
