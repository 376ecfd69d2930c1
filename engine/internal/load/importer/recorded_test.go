package importer

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/pprof"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"proflens/internal/testinput"
)

// A studio is a folder in which a test records one of the programs in testdata.
type studio struct {
	t   *testing.T
	dir string
}

func newStudio(t *testing.T, programs ...string) studio {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux")
	}
	s := studio{t, t.TempDir()}
	for _, program := range programs {
		testinput.Program(t, program)
	}
	if err := os.CopyFS(s.dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	return s
}

// try runs a command whose words hold no spaces, and returns what it prints.
func (s studio) try(command string) (string, error) {
	cmd := exec.CommandContext(s.t.Context(), "env", strings.Fields(command)...)
	cmd.Dir = s.dir
	out, err := cmd.Output()
	return string(out), err
}

func (s studio) run(command string) string {
	s.t.Helper()
	out, err := s.try(command)
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", command, err, out)
	}
	return out
}

// compile builds work.c, with a library if one is named.
func (s studio) compile(library string) {
	s.t.Helper()
	if _, err := s.try("gcc -O1 -g -fno-omit-frame-pointer -o work work.c -Wl,--no-as-needed " + library); err != nil {
		testinput.Lacks(s.t, "gcc "+library)
	}
}

func (s studio) file(pattern string) string {
	s.t.Helper()
	paths, _ := filepath.Glob(filepath.Join(s.dir, pattern))
	if len(paths) == 0 {
		s.t.Fatalf("nothing was written to %s", pattern)
	}
	return paths[len(paths)-1]
}

func (s studio) load(pattern string) imported {
	s.t.Helper()
	return load(s.t, readFile(s.t, s.file(pattern)))
}

// figure returns the number that follows a label in a program's output.
func (s studio) figure(output, label string) int64 {
	s.t.Helper()
	m := regexp.MustCompile(regexp.QuoteMeta(label) + `\s+(\d+)`).FindStringSubmatch(output)
	if m == nil {
		s.t.Fatalf("no %q in %s", label, output)
	}
	n, _ := strconv.ParseInt(m[1], 10, 64)
	return n
}

// cum sums the samples whose stack holds a text.
func (p imported) cum(sampleType, text string) int64 {
	p.t.Helper()
	return p.sums(sampleType, func(s *profile.Sample) string { return strconv.FormatBool(strings.Contains(stack(s), text)) })["true"]
}

func TestRecordedJemalloc(t *testing.T) {
	s := newStudio(t, "jeprof")
	s.compile("-ljemalloc")
	own := s.run("MALLOC_CONF=prof:true,prof_final:true,prof_accum:true,lg_prof_sample:13 ./work")
	p := s.load("jeprof.*.heap")
	p.wantWarnings()
	for _, sampleType := range []string{"inuse_space", "alloc_objects"} {
		report := s.run("jeprof --text --show_bytes --" + sampleType + " work " + s.file("jeprof.*.heap"))
		wantNear(t, sampleType+" against jeprof", p.total(sampleType), s.figure(report, "Total:"), 0.001)
	}
	inProgram := p.sums("", func(s *profile.Sample) string { return filepath.Base(s.Location[0].Mapping.File) })["work"]
	wantNear(t, "bytes against the program", inProgram, s.figure(own, "bytes"), 0.08)
}

func TestRecordedGperftools(t *testing.T) {
	s := newStudio(t, "google-pprof")
	s.compile("-ltcmalloc_and_profiler")
	own := s.run("HEAPPROFILE=heap ./work")
	wantNear(t, "bytes against the program", s.load("heap.*.heap").total(""), s.figure(own, "bytes"), 0.001)

	s.run("CPUPROFILE=cpu.prof ./work 500")
	report := s.run("google-pprof --text work cpu.prof")
	wantNear(t, "samples against google-pprof", s.load("cpu.prof").total("samples"), s.figure(report, "Total:"), 0)

	symbolized := load(t, s.run("google-pprof --raw work cpu.prof"))
	symbolized.wantWarnings()
	wantNear(t, "samples of --raw", symbolized.total("samples"), s.figure(report, "Total:"), 0)
	if symbolized.sums("samples", leaf)["spin"] == 0 {
		t.Errorf("no names in %v", symbolized.sums("", stack))
	}
}

func TestRecordedPerfWithAnyColumns(t *testing.T) {
	s := newStudio(t, "perf")
	s.compile("")
	for _, chains := range []string{"", "-g"} {
		if _, err := s.try("perf record -N -k mono -d -I --sample-cpu -e cpu-clock:u -c 1000000 -o perf.data " + chains + " ./work 100"); err != nil {
			t.Skipf("perf may not record here: %v", err)
		}
		plain := load(t, s.run("perf script --header"))
		plain.wantWarnings()
		wantNear(t, "cpu-clock against perf report", plain.total(""), s.figure(s.run("perf report --stdio"), "Event count (approx.):"), 0)
		for _, fields := range []string{"+misc,+tod", "+addr", "+insn,+insnlen", "+iregs", "-time,+misc", "-tid,-time,-cpu", "-event", "-event,-period"} {
			t.Run(chains+fields, func(t *testing.T) {
				p := load(t, s.run("perf script -F "+fields))
				p.want("samples", stack, plain.sums("samples", stack))
				p.want("samples", tag("thread"), sums{"work": plain.total("samples")})
				if !strings.Contains(fields, "-period") {
					p.want("", leaf, plain.sums("", leaf))
				}
				if strings.Contains(fields, "+") {
					p.wantWarnings("columns such as")
				}
			})
		}
	}
}

func TestRecordedNode(t *testing.T) {
	s := newStudio(t, "node")
	own := s.run("node --expose-gc --cpu-prof --cpu-prof-name=work.cpuprofile work.js")
	wantNear(t, "bytes against the program", s.load("work.heapprofile").cum("", "fill"), s.figure(own, "bytes"), 0.1)

	p := s.load("work.cpuprofile")
	p.wantWarnings()
	// On a busy machine the sampler misses turns, and its samples last the longer.
	wantNear(t, "time in spin against the program", p.cum("", "spin"), s.figure(own, "spin"), 0.5)
	wantNear(t, "waiting against the timer", p.total("wall")-p.total("cpu"), 600e6, 0.9)
	if lines := p.sums("samples", leafLine); lines["spin:9"] <= lines["spin:7"] {
		t.Errorf("the loop has %d samples, and the function's first line %d", lines["spin:9"], lines["spin:7"])
	}
}

func TestRecordedJava(t *testing.T) {
	s := newStudio(t, "java", "javac", "jfr")
	s.run("javac -J-XX:TieredStopAtLevel=1 Work.java")
	own := s.run("java -Xmx64m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 Work work.jfr")
	p, summary := s.load("work.jfr"), s.run("jfr summary work.jfr")
	wantNear(t, "bytes against the program", p.cum("alloc_space", "Work.main;Work$$Lambda_.run"), s.figure(own, "bytes"), 0.05)
	wantNear(t, "allocations against jfr", p.total("alloc_samples"),
		s.figure(summary, "jdk.ObjectAllocationInNewTLAB")+s.figure(summary, "jdk.ObjectAllocationOutsideTLAB"), 0)
	if parked := p.cum("park_time", "(truncated);Work.deep"); parked < 49e6 {
		t.Errorf("the stack that is too deep parked for %d ns", parked)
	}
	if all := strings.Join(p.Warnings, "\n"); !strings.Contains(all, "stackdepth") || !strings.Contains(all, "jdk.ObjectAllocationSample") {
		t.Errorf("warnings: %s", all)
	}
	for _, f := range p.Function {
		if strings.Contains(f.Name, "0x0") {
			t.Errorf("%s holds an address", f.Name)
		}
	}
}

func TestRecordedGoMutex(t *testing.T) {
	defer runtime.SetMutexProfileFraction(runtime.SetMutexProfileFraction(5))
	var lock sync.Mutex
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for range 50 {
				lock.Lock()
				time.Sleep(100 * time.Microsecond)
				lock.Unlock()
			}
		})
	}
	wg.Wait()
	var text, proto bytes.Buffer
	if err := cmp.Or(pprof.Lookup("mutex").WriteTo(&text, 1), pprof.Lookup("mutex").WriteTo(&proto, 0)); err != nil {
		t.Fatal(err)
	}
	want, err := profile.Parse(&proto)
	if err != nil {
		t.Fatal(err)
	}
	got := load(t, text.String())
	got.wantWarnings()
	for _, sampleType := range []string{"contentions", "delay"} {
		const own = "TestRecordedGoMutex.func"
		wantNear(t, sampleType+" against the protobuf", got.cum(sampleType, own), imported{Profile: want, t: t}.cum(sampleType, own), 0.001)
	}
}
