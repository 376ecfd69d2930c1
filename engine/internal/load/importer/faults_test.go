package importer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/internal/testinput"
)

func leaf(s *profile.Sample) string {
	if len(s.Location) == 0 || len(s.Location[0].Line) == 0 {
		return ""
	}
	return s.Location[0].Line[0].Function.Name
}

func leafLine(s *profile.Sample) string { return fmt.Sprint(leaf(s), ":", s.Location[0].Line[0].Line) }

func (p imported) wantWarningIfAny(want string) {
	p.t.Helper()
	if want == "" {
		p.wantWarnings()
	} else {
		p.wantWarnings(want)
	}
}

func wantNear(t *testing.T, what string, got, want int64, tolerance float64) {
	t.Helper()
	t.Logf("%s: %d against %d", what, got, want)
	if want <= 0 || float64(max(got-want, want-got)) > tolerance*float64(want) {
		t.Errorf("%s: got %d, want %d within %g%%", what, got, want, 100*tolerance)
	}
}

func TestOddInputsOfRealProducers(t *testing.T) {
	const dotnet = "Process64 shop (31);(Non-Activities);Threads;Thread (31);shop!Shop.Main();shop!Shop."
	for _, c := range []struct {
		file, sampleType string
		key              func(*profile.Sample) string
		want             sums
		warning          string
	}{
		{"goroutine-cut.txt", "", tag("none"), sums{"": 7}, "the header promises a count of 10, but the samples add up to 7"},
		{"jfr-native-ignored.jfr.gz", "native_samples", tag("none"), sums{"": 73}, "cpu lacks 73 samples in native code"},
		{"jfr-native-ignored.jfr.gz", "samples", tag("none"), sums{"": 24}, "cpu lacks 73 samples in native code"},
		{"v8-wrapped.cpuprofile", "", stack, sums{"main;a": 3e6, "main;b": 1e6}, ""},
		{"v8.heapprofile", "", stack, sums{"fill": 4096}, ""},
		{"perf-hash-thread.perf", "", stack, sums{"main;work": 4000}, ""},
		{"perf-hash-thread.perf", "samples", tag("thread"), sums{"srv": 2, "# 1 worker": 1, "#2": 1}, ""},
		{"perf-offcpu.perf", "offcpu-time", stack, sums{"main;wait_for_disk": 2e9}, "perf recorded no time for 1 "},
		{"perf-offcpu.perf", "offcpu-time", tag("time"), sums{"": 2e9}, "perf recorded no time for 1 "},
		{"perf-misc.perf", "samples", tag("thread"), sums{"server": 1}, `columns such as "U"`},
		{"perf-addr.perf", "samples", stack, sums{"compute": 1}, `columns such as "7f0000001000 [unknown] (//anon)"`},
		{"perf-insn.perf", "samples", stack, sums{"work": 2}, `columns such as "insn: 48 01 c1" were not read, in 2`},
		{"perf-flat-no-event.perf", "samples", stack, sums{"compute": 2}, ""},
		{"perf-unindented.perf", "samples", stack, sums{"main;work;do_read": 2}, ""},
		{"perf-regexp-arrow.perf", "samples", leaf, sums{`RegExp:(\w+)->(\w+)z`: 1}, ""},
		{"folded-rust-array.folded", "", leaf, sums{"app::fill::<[u8; 2]>": 30, "app::drain::<[u16; 2]>": 10}, ""},
		{"folded-ends-in-number.folded", "samples", leaf, sums{"work - app.rb line 12": 30, "idle - app.rb line 20": 10}, ""},
		{"folded-trailing-dot.folded", "samples", leaf, sums{"a": 20, "b": 10}, ""},
		{"speedscope-fractions.json", "", leaf, sums{"a": 300_000, "b": 100_000}, ""},
		{"speedscope-dotnet.json", "", stack, sums{dotnet + "Price()": 70e6, dotnet + "Tax()": 30e6}, ""},
		{"speedscope-dotnet.json", "", tag("state"), sums{"CPU_TIME": 70e6, "UNMANAGED_CODE_TIME": 30e6}, ""},
		{"speedscope-step-back.json", "", leaf, sums{"a": 50e6, "b": 50e6}, "the file contradicts itself: 1 events that step back"},
		{"speedscope-extra-weights.json", "", leaf, sums{"a": 30e6, "b": 10e6}, "the file contradicts itself: 4 weights without a sample"},
		{"gperftools-symbolized.heap", "", stack, sums{"main;fill": 2048}, ""},
		// 3 MiB in objects of twice the period, over 1 - exp(-2).
		{"jemalloc.heap", "", tag("thread"), sums{"t0": 3_638_090}, ""},
	} {
		t.Run(c.file, func(t *testing.T) {
			p := loadCorpus(t, "faults/"+c.file)
			p.want(c.sampleType, c.key, c.want)
			p.wantWarningIfAny(c.warning)
		})
	}
}

func TestOtherToolsFilesAreNamed(t *testing.T) {
	wantError(t, strings.NewReader(readFile(t, testinput.Path(t, "faults/perf-report.txt"))), "`perf report` prints")
}

func TestGoMutexTextEqualsItsProtobuf(t *testing.T) {
	parsed, err := profile.ParseData([]byte(readFile(t, testinput.Path(t, "faults/go-mutex-same-run.pb.gz"))))
	if err != nil {
		t.Fatal(err)
	}
	got, want := loadCorpus(t, "faults/go-mutex-debug1.txt"), imported{Profile: parsed, t: t}
	wantNear(t, "contentions", got.total("contentions"), want.total("contentions"), 0)
	wantNear(t, "delay", got.total("delay"), want.total("delay"), 1e-6)
}

func TestJFRCountsEachCostOnce(t *testing.T) {
	const doubled = "events were left out because others measure the same cost: "
	allocations := loadCorpus(t, "faults/jfr-alloc-twice.jfr.gz")
	allocations.wantWarnings(doubled + "2,000 jdk.ObjectAllocationSample")
	wantNear(t, "bytes", allocations.total("alloc_space"), 1_024_000_000, 0.03)

	cpu := loadCorpus(t, "faults/jfr-cputime-ignored.jfr.gz")
	cpu.wantWarnings(doubled + "18 jdk.ExecutionSample")
	wantNear(t, "samples", cpu.total("samples"), 64, 0)
	wantNear(t, "percent in Deflater", 100*cpu.sums("", leaf)["java.util.zip.Deflater.deflateBytesBytes"]/cpu.total(""), 72, 0.03)
}

// The recording's settings are rewritten in place, to what async-profiler writes for other events.
func TestAsyncProfilerCountsAreNoTime(t *testing.T) {
	recording := readFile(t, testinput.Path(t, "corpus/jfr/kafka-cpu.jfr"))
	const setting = "\x03\x05event\x03\x03cpu"
	if strings.Count(recording, setting) != 1 {
		t.Fatal("the setting is not where it was")
	}
	for event, each := range map[string]int64{"r11": 1000, "brk": 1} {
		p := load(t, strings.Replace(recording, setting, strings.TrimSuffix(setting, "cpu")+event, 1))
		p.wantTypes("samples/count " + event + "/count")
		p.want("", tag("none"), sums{"": 478 * each})
	}
}

func TestV8WaitingIsNoCPU(t *testing.T) {
	p := loadCorpus(t, "faults/v8-lines.cpuprofile")
	wantNear(t, "cpu", p.total(""), 430e6, 0.05)
	wantNear(t, "wall", p.total("wall"), 1930e6, 0.01)
	wantNear(t, "samples on line 5", p.sums("samples", leafLine)["work:5"], 315, 0)
}
