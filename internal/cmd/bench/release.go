package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// The release that today's programs are held against.
const (
	releaseName   = "0.2.0"
	releaseCommit = "df49334"
)

// release runs today's programs in turns with the release's. Hosts differ too much for a time alone to say anything.
func (b *bench) release() {
	if exec.Command("git", "cat-file", "-e", releaseCommit+"^{commit}").Run() != nil {
		fmt.Printf("| Release %s | | not measured: git cannot find its commit, %s, in this folder | |\n", releaseName, releaseCommit)
		return
	}
	const manyRuns = 31 // the differences are small
	oldCLI := b.buildRelease("proflens-cli", "./cmd/proflens-cli", "CGO_ENABLED=0")
	both := func(work string, times int, args ...string) (ours, theirs measured) {
		m := inTurns(times, b.runner(cliProgram, args...), b.runner(oldCLI, args...))
		releaseRow(work, m[0], m[1], b.ofGzip(m[0].took))
		return m[0], m[1]
	}
	top, oldTop := both("`proflens-cli top`", manyRuns, "top", "--no-cache", b.file)
	both("`proflens-cli diff`", manyRuns, "diff", "--no-cache", b.file, b.after)
	if b.generated {
		both("`proflens-cli diff`, with a renamed function", runs, "diff", "--no-cache", b.file, b.input("renamed"))
	}
	if b.huge != "" {
		m := inTurns(3, b.runner(cliProgram, "top", "--no-cache", b.huge), b.runner(oldCLI, "top", "--no-cache", b.huge))
		releaseRow("`proflens-cli top`, ten times the samples", m[0], m[1],
			fmt.Sprintf("%.1f × the time of `top`, against %.1f", m[0].over(top), m[1].over(oldTop)))
	}
	onDisplay(func(display string) {
		oldWindow := b.buildRelease("proflens", ".", "CGO_ENABLED=1")
		m := inTurns(manyRuns,
			func() measured {
				return b.launch(display, []string{firstTable, firstSummary}, nil, windowProgram, "--no-cache", b.file)
			},
			func() measured { return b.launch(display, []string{firstTable}, nil, oldWindow, "--no-cache", b.file) })
		releaseRow("The window, to its first table and summary", m[0], m[1], releaseName+" has no summary")
	})
}

func releaseRow(work string, ours, theirs measured, more string) {
	row(work, ours, fmt.Sprintf("%.2f × release %s (%d ms, %d MB); %s", ours.over(theirs), releaseName, theirs.took.Milliseconds(), theirs.peak>>20, more))
}

// buildRelease returns one of the release's programs, which is built with today's Go and kept for the next run.
func (b *bench) buildRelease(name, pkg, cgo string) string {
	program := must(filepath.Abs(filepath.Join(".tools", "release-"+releaseCommit+"-"+runtime.Version(), name+"-"+releaseName+".exe")))
	if _, err := os.Stat(program); err == nil {
		return program
	}
	source, archive := filepath.Join(b.dir, "release"), filepath.Join(b.dir, "release.tar")
	check(os.MkdirAll(source, 0o700))
	build := exec.Command("go", "build", "-C", source, "-o", program, pkg)
	build.Env = append(build.Environ(), cgo)
	for _, cmd := range []*exec.Cmd{exec.Command("git", "archive", "-o", archive, releaseCommit), exec.Command("tar", "-xf", archive, "-C", source), build} {
		if out, err := cmd.CombinedOutput(); err != nil {
			log.Panicf("%s: %v\n%s", cmd, err, out)
		}
	}
	return program
}
