package importer

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/internal/testinput"
)

func loadCorpus(t *testing.T, name string) imported {
	t.Helper()
	return load(t, readFile(t, testinput.Path(t, name)))
}

// expected reads another tool's folded stacks, and sums them by a normal form.
func expected(t *testing.T, path string, normal func(string) string) sums {
	t.Helper()
	want := sums{}
	for line := range strings.Lines(readFile(t, path)) {
		space := strings.LastIndexByte(line, ' ')
		n, err := strconv.ParseInt(strings.Trim(line[space:], " []\n"), 10, 64)
		if err != nil {
			t.Fatal(err)
		}
		want[normal(line[:space])] += n
	}
	return want
}

func TestEveryFileOfTheCorpusOpens(t *testing.T) {
	for _, folder := range []string{"cpuprofile", "folded", "jfr", "legacy", "perf-script", "speedscope", "v8-heap", "firefox"} {
		for _, path := range testinput.Glob(t, "corpus/"+folder+"/*") {
			t.Run(filepath.Base(path), func(t *testing.T) {
				p := load(t, readFile(t, path))
				if filepath.Base(path) == "jdk-datadog.jfr" {
					p.wantWarnings("events of other kinds were left out: 9 jdk.OldObjectSample")
				} else {
					p.wantWarnings()
				}
				if p.total("") <= 0 {
					t.Error("it is empty")
				}
			})
		}
	}
}

func TestNoRealProtobufIsClaimed(t *testing.T) {
	for _, pattern := range []string{"corpus/pprof/*", "odd-files/same/*", "odd-files/warn-or-refuse/*", "odd-files/refuse/*.pb*"} {
		for _, path := range testinput.Glob(t, pattern) {
			if data := readFile(t, path); Claims([]byte(data[:min(len(data), HeadSize)])) {
				t.Errorf("claimed %s", path)
			}
		}
	}
}

func TestSampleCountsOfTheCorpus(t *testing.T) {
	for name, want := range map[string]int64{
		"corpus/cpuprofile/bun.cpuprofile":                  15182,
		"corpus/cpuprofile/chrome65-sucrase.cpuprofile":     17138,
		"corpus/cpuprofile/node.cpuprofile.gz":              47791, // and 15 of (idle)
		"corpus/folded/async-profiler.folded":               3279,
		"corpus/folded/perf-emulator.folded":                152364,
		"corpus/folded/pyspy.folded":                        334,
		"corpus/perf-script/android-simpleperf.perf.txt.gz": 163,
		"corpus/perf-script/iperf-pidtid.perf.txt":          201,
		"corpus/perf-script/rust-mangled.perf.txt":          96,
		"corpus/speedscope/pyspy-sampled.speedscope.json":   265,
	} {
		if got := loadCorpus(t, name).total("samples"); got != want {
			t.Errorf("%s: %d samples, want %d", name, got, want)
		}
	}
	loadCorpus(t, "corpus/speedscope/evented.speedscope.json").want("", stack, sums{"a;b;c": 5, "a;b;d": 4, "a;b": 5})

	pools := loadCorpus(t, "recordings/perf-v1.txt.gz").sums("samples", func(s *profile.Sample) string {
		return strings.TrimRight(s.Label["thread"][0], "0123456789")
	})
	if pools["Pool"] != 1185 || pools["io-worker-"] != 1038 {
		t.Errorf("samples by pool: %v", pools)
	}
}

func TestPerfScriptAgreesWithTheCollapsers(t *testing.T) {
	// They mark kernel and inlined frames, drop a name's arguments and quotes, and tidy Java's classes.
	marks := regexp.MustCompile(`_\[[kij]\]|^L|['"]`)
	arguments := regexp.MustCompile(`\(\)$`)
	normal := func(frames []string) string {
		for i, frame := range frames {
			frames[i] = arguments.ReplaceAllString(marks.ReplaceAllString(strings.ReplaceAll(frame, ";", ":"), ""), "")
		}
		return strings.Join(frames, ";")
	}
	for _, path := range testinput.Glob(t, "corpus/perf-script/*.expected.folded") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			p := load(t, readFile(t, strings.Replace(path, ".expected.folded", ".perf.txt", 1)))
			if strings.Contains(path, "iperf") {
				p.Sample = p.Sample[:200] // the collapser lost the last sample
			}
			p.want("", func(s *profile.Sample) string {
				frames := []string{strings.ReplaceAll(s.Label["thread"][0], " ", "_")}
				for _, l := range slices.Backward(s.Location) {
					if len(l.Line) == 0 {
						frames = append(frames, stack(&profile.Sample{Location: []*profile.Location{l}}))
					}
					for _, line := range slices.Backward(l.Line) {
						frames = append(frames, line.Function.Name)
					}
				}
				return normal(frames)
			}, expected(t, path, func(s string) string { return normal(strings.Split(s, ";")) }))
		})
	}
}

func TestJFRAgreesWithItsParsersOwnResults(t *testing.T) {
	lambdaForm := regexp.MustCompile(`(LambdaForm\$[A-Z]+)\.0x[[:xdigit:]]+`)
	method := regexp.MustCompile(`(?:^|;)\w[^;]*`) // and no library's path
	for name, period := range map[string]int64{"kafka-cpu.jfr": 10e6, "kafka-cpu-lock-alloc.jfr.gz": 10e6, "jdk-datadog.jfr": 9e6} {
		t.Run(name, func(t *testing.T) {
			p := loadCorpus(t, "corpus/jfr/"+name)
			base, _, _ := strings.Cut(name, ".")
			want := expected(t, testinput.Path(t, "corpus/jfr/"+base+".expected.folded"), func(s string) string {
				s = lambdaForm.ReplaceAllString(s, "${1}_")
				s = method.ReplaceAllStringFunc(s, func(name string) string { return strings.ReplaceAll(name, "/", ".") })
				return strings.NewReplacer(";.", ";", ":4294967295", ":0").Replace(";" + s) // no class, and no line
			})
			// The expected files take every period for 10 ms, whatever the recording states.
			for stack := range want {
				want[stack] = want[stack] / 10e6 * period
			}
			p.want("cpu", func(s *profile.Sample) string {
				var text strings.Builder
				for _, l := range slices.Backward(s.Location) {
					fmt.Fprintf(&text, ";%s:%d", l.Line[0].Function.Name, l.Line[0].Line)
				}
				return text.String()
			}, want)
			if threads := p.sums("cpu", tag("thread")); len(threads) < 2 || threads[""] != 0 {
				t.Errorf("threads: %v", threads)
			}
		})
	}
	p := loadCorpus(t, "corpus/jfr/kafka-cpu-lock-alloc.jfr.gz")
	if allocations, locks := p.total("alloc_samples"), p.total("lock_count"); allocations != 7972+2238 || locks != 1773 {
		t.Errorf("%d allocations and %d locks", allocations, locks)
	}
}

func TestJFRChunksAddUp(t *testing.T) {
	chunk := readFile(t, testinput.Path(t, "corpus/jfr/kafka-cpu.jfr"))
	p := load(t, chunk+chunk+chunk[:1000])
	p.wantWarnings("JFR chunk 3 was skipped")
	if p.total("samples") != 2*478 {
		t.Errorf("%d samples", p.total("samples"))
	}
}

func TestLegacyFilesGiveWhatPprofGives(t *testing.T) {
	for _, path := range testinput.Glob(t, "corpus/legacy/*") {
		data := readFile(t, path)
		want, err := profile.ParseData([]byte(data))
		if err != nil {
			continue // a goroutine dump
		}
		got := load(t, data)
		if strings.Contains(data, "\n#\t0x") {
			got.want("", func(*profile.Sample) string { return "" }, sums{"": imported{Profile: want, t: t}.total("")})
			if len(got.Function) == 0 {
				t.Errorf("%s has no names", path)
			}
		} else if got.String() != want.String() || got.DropFrames != want.DropFrames {
			t.Errorf("%s: got\n%s\nwant\n%s", path, got.Profile, want)
		}
	}
}
