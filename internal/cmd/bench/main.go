// Command bench measures Proflens beside gzip, pprof and its last release, and prints a Markdown table.
//
//	bench [FILE]
//
// Without a file it generates one. $AFTER names the file to diff against and
// $HUGE one with ten times the samples. $SMALL is the file to merge 5,000 copies of,
// and $RECORDING one with times. $ONLY picks groups, such as "cli,engine".
// It runs from the top of the checkout, after `make build`.
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A bench is one run of the measurements.
type bench struct {
	dir               string // for scratch files
	file, after, huge string
	// generated is set if the user has given no file.
	generated bool
	// gzip is the yardstick: the time of `gzip -dc` on the file.
	gzip time.Duration
	// top and diff are the times of proflens-cli, and 0 until measured.
	top, diff time.Duration
}

func main() {
	log.SetFlags(0)
	// On Linux a child's peak memory starts from its parent's, so this process
	// stays small: it generates in a child, and loads profiles itself only last.
	if len(os.Args) == 4 && os.Args[1] == writeCommand {
		check(writeInput(os.Args[2], os.Args[3]))
		return
	}
	b := &bench{dir: must(os.MkdirTemp("", "proflens-bench")), after: os.Getenv("AFTER"), huge: os.Getenv("HUGE")}
	defer os.RemoveAll(b.dir)
	if len(os.Args) > 1 {
		b.file = os.Args[1]
		b.after = cmp.Or(b.after, b.file)
	} else {
		b.file, b.after, b.huge = b.input("profile"), b.input("after"), b.input("huge")
		b.generated = true
	}
	fmt.Printf("%s/%s, %d cores, %s. Times are medians.\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	fmt.Print("| Work | Time | Ratio | Peak memory |\n|---|--:|---|--:|\n")
	b.gzip = b.yardstick(b.file)
	row("`gzip -dc`", measured{took: b.gzip}, "the yardstick")
	// pprof comes late: after it has freed its gigabytes, a virtual machine is slow to hand out memory.
	only := strings.FieldsFunc(os.Getenv("ONLY"), func(r rune) bool { return r == ',' })
	for _, group := range []struct {
		name string
		run  func()
	}{
		{"release", b.release}, {"cli", b.cli}, {"window", b.window}, {"import", b.imports}, {"json", b.traces}, {"merge", b.merges}, {"time", b.recording}, {"pprof", b.pprof},
		{"engine", b.engine}, {"time", b.ranges}, {"go", b.goBenchmarks},
	} {
		if len(only) == 0 || slices.Contains(only, group.name) {
			group.run()
		}
	}
}

// measured is a time, and a peak of memory where that is known.
type measured struct {
	took time.Duration
	peak int64
}

// median repeats a measurement, and returns the middle time with the highest peak.
func median(runs int, measure func(run int) measured) measured {
	var times []time.Duration
	var peak int64
	for run := range runs {
		m := measure(run)
		times, peak = append(times, m.took), max(peak, m.peak)
	}
	slices.Sort(times)
	return measured{times[runs/2], peak}
}

// inTurns repeats several measurements in turns, so that other work on the machine slows all alike, and returns the median of each.
func inTurns(runs int, measures ...func() measured) []measured {
	all := make([][]measured, len(measures))
	for range runs {
		for i, measure := range measures {
			all[i] = append(all[i], measure())
		}
	}
	medians := make([]measured, len(measures))
	for i := range medians {
		medians[i] = median(runs, func(run int) measured { return all[i][run] })
	}
	return medians
}

// over returns the ratio of two times.
func (m measured) over(other measured) float64 { return m.took.Seconds() / other.took.Seconds() }

func row(work string, m measured, ratio string) {
	took, peak := fmt.Sprintf("%.0f ms", m.took.Seconds()*1000), ""
	if m.took >= 2*time.Second {
		took = fmt.Sprintf("%.1f s", m.took.Seconds())
	}
	if m.peak > 0 {
		peak = fmt.Sprintf("%d MB", m.peak>>20)
	}
	fmt.Printf("| %s | %s | %s | %s |\n", work, took, ratio, peak)
}

func (b *bench) ofGzip(took time.Duration) string {
	return fmt.Sprintf("%.2f × gzip", took.Seconds()/b.gzip.Seconds())
}

// timesOurs is empty where ours was not measured.
func timesOurs(theirs, ours time.Duration) string {
	if ours == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f × our time", theirs.Seconds()/ours.Seconds())
}

// check panics rather than exits, so that the scratch folder is removed.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](result T, err error) T {
	check(err)
	return result
}
