package importer

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/internal/lazy"
	"proflens/model"
)

const callgrindText = `# callgrind format
version: 1
creator: callgrind-3.19.0
cmd: ./work
positions: instr line
event: sysTime : sysTime (elapsed ms)
events: Ir sysTime
summary: 1000 2

ob=(1) /bin/work
fl=(1) work.c
fn=(1) main
0x1000 10 20
fi=(2) inline.h
+4 +90 30
jfn=(2) walk
jump=1 +8 *
* *
fe=(1)
cfn=(2)
calls=2 0x2000 20
+4 -88 950 2

fn=(2)
0x2000 20 100
cfn=(3) walk'2
calls=3 * *
* +1 850 2

fn=(3)
0x2000 20 150
cob=(2) /lib/libc.so.6
cfi=(3) ???
cfn=(4) write
calls=7 0x90 0
+8 +2 700 2

ob=(2)
fl=(3)
fn=(4)
0x90 0 700 2

totals: 1000 2
`

const xdebugText = `version: 1
creator: xdebug 3.2.0 (PHP 8.2.7)
cmd: /srv/index.php
part: 1
positions: line

events: Time_(10ns) Memory_(bytes)

fl=(1) php:internal
fn=(1) php::usleep
3 501 0

fl=(2) /srv/index.php
fn=(2) App\Job->run
2 20 -64
cfl=(1)
cfn=(1)
calls=1 0 0
3 500 0

fl=(2)
fn=(3) {main}
1 9 400
cfl=(2)
cfn=(2)
calls=1 0 0
6 520 -64

summary: 600 2000
`

func leafName(s *profile.Sample) string { return s.Location[0].Line[0].Function.Name }

func leafPlace(s *profile.Sample) string {
	line := s.Location[0].Line[0]
	return line.Function.Filename + ":" + strconv.FormatInt(line.Line, 10)
}

// cumsOf counts a sample once for each function in it.
func (p imported) cumsOf(sampleType string) sums {
	cums := sums{}
	for path, cost := range p.sums(sampleType, stack) {
		for _, name := range slices.Compact(slices.Sorted(strings.SplitSeq(path, ";"))) {
			cums[name] += cost
		}
	}
	return cums
}

func TestCallgrind(t *testing.T) {
	p := load(t, callgrindText)
	p.wantTypes("Ir/count sysTime/nanoseconds calls/count")
	p.wantWarnings()
	p.want("Ir", stack, sums{"main": 50, "main;walk": 100, "main;walk;walk": 150, "main;walk;walk;write": 700})
	p.want("Ir", leafPlace, sums{"work.c:10": 20, "inline.h:100": 30, "work.c:20": 250, ":0": 700})
	p.want("sysTime", stack, sums{"main;walk;walk;write": 2e6})
	p.want("calls", stack, sums{"main;walk": 2, "walk;walk": 3, "walk;write": 7})
	p.want("Ir", func(s *profile.Sample) string { return s.Location[0].Mapping.File }, sums{"/bin/work": 300, "/lib/libc.so.6": 700})
	if p.DefaultSampleType != "Ir" || !slices.Contains(p.Comments, model.EstimatedPaths) {
		t.Errorf("the default type is %q, and the comments are %q", p.DefaultSampleType, p.Comments)
	}
}

func TestXdebugsRoundingMakesNoRoots(t *testing.T) {
	p := load(t, xdebugText)
	p.wantTypes("Time/nanoseconds Memory/bytes calls/count")
	p.wantWarnings()
	p.want("Time", stack, sums{"{main}": 90, `{main};App\Job->run`: 200, `{main};App\Job->run;php::usleep`: 5010})
	p.want("Memory", stack, sums{"{main}": 400, `{main};App\Job->run`: -64})
	p.want("calls", leafName, sums{"{main}": 1, `App\Job->run`: 1, "php::usleep": 1})
}

func TestCallgrindPartsAddUp(t *testing.T) {
	const between = "\n==== NEW PROFILING FILE ==============================================\n"
	p := load(t, between+xdebugText+between+strings.ReplaceAll(xdebugText, "usleep", "sleep"))
	p.wantWarnings()
	p.want("Time", leafName, sums{"{main}": 180, `App\Job->run`: 400, "php::usleep": 5010, "php::sleep": 5010})
}

func TestCachegrindHasNothingToEstimate(t *testing.T) {
	p := load(t, "desc: I1 cache: 32768 B\ncmd: a\nevents: Ir Dr\nfl=a.c\nfn=f\n1 5 .\n2 6 1\nfn=(below main)\n0 1\nsummary: 12 1\n")
	p.wantTypes("Ir/count Dr/count")
	p.wantWarnings()
	p.want("Ir", stack, sums{"f": 11, "(below main)": 1})
	if slices.Contains(p.Comments, model.EstimatedPaths) {
		t.Error("it is marked as estimated")
	}
}

func TestCallgrindContextsAreOneFunction(t *testing.T) {
	p := load(t, "creator: callgrind-3\nevents: Ir\nfn=main\n1 1\nfn=f'main\n1 2\nfn=f'2'f'main\n1 4\nfn=g<'a>'f\n1 8\n")
	p.want("Ir", stack, sums{"main": 1, "f": 6, "g<'a>": 8})
}

func TestCallgrindKeepsPythonNamesakesApart(t *testing.T) {
	p := load(t, "events: ns\nfl=a.py\nfn=run\n1 1\ncfl=b.py\ncfn=run\ncalls=1 1\n1 2\nfl=b.py\nfn=run\n1 2\n")
	p.wantTypes("ns/nanoseconds calls/count")
	p.want("ns", stack, sums{"run (a.py)": 1, "run (a.py);run (b.py)": 2})
}

func TestDamagedCallgrind(t *testing.T) {
	for _, text := range []string{callgrindText, xdebugText} {
		for length := strings.Index(text, "\ncf"); length < strings.LastIndex(text, ":"); length += 3 {
			if p := load(t, text[:length]); !strings.Contains(strings.Join(p.Warnings, ""), "cut off") {
				t.Fatalf("cut at byte %d, the warnings are %q", length, p.Warnings)
			}
		}
	}
	load(t, strings.Replace(callgrindText, "0x2000 20 100\n", "", 1)).wantWarnings("The file's costs add up to 900, but it states a total of 1,000")
	for text, want := range map[string]string{
		"# callgrind format\nevents: Ir\ntotals: 0\n":                 "without any costs",
		"version: 2\nevents: Ir\nfn=f\n1 1\n":                         `version "2"`,
		"events: Ir\nfn=(4)\n1 1\n":                                   "line 2: the name (4) is used before it is defined",
		"events: Ir\nfn=f\ncfn=g\ncalls=x\n1 1\n":                     "line 4: a call needs a count",
		"events: Ir\nfn=f\n1 9223372036854775807\n":                   "64-bit",
		"events:" + strings.Repeat(" Ir", 1001) + "\nfn=f\n1 1 1 1\n": "sample types",
	} {
		wantError(t, strings.NewReader(text), want)
	}
}

func TestPublicCallgrindFiles(t *testing.T) {
	example := loadCorpus(t, "more-formats/callgrind-two-events.log")
	example.want("Time", stack, sums{"main": 200, "main;func1": 1000, "main;func1;func2": 3000, "main;func2": 4000})
	example.want("calls", leafName, sums{"main": 1, "func1": 1, "func2": 5})

	// Xdebug 2.0 names neither itself, nor its units, nor the files of callees.
	old := loadCorpus(t, "more-formats/xdebug.cachegrind.out.gz")
	old.wantWarnings()
	// The flat total is callgrind_annotate's. Only destructors run outside {main}.
	if total, cum := old.total("Time"), old.cumsOf("Time")["{main}"]; total != 234_563_000 || cum != 234_407_000 {
		t.Errorf("{main} has %d of %d", cum, total)
	}
}

var annotatedRow = lazy.Regexp(`(?m)^ *([\d,]+) +[^:\s]+:(.+?)(?:'\d+)?(?: \[.*\])?$`)

// annotated adds up the table that one of Valgrind's scripts prints, by function.
func annotated(table string) sums {
	_, table, _ = strings.Cut(table, "file:function")
	rows := sums{}
	for _, m := range annotatedRow().FindAllStringSubmatch(table, -1) {
		if n, _ := strconv.ParseInt(strings.ReplaceAll(m[1], ",", ""), 10, 64); n != 0 {
			rows[m[2]] += n
		}
	}
	return rows
}

func TestValgrindRecordingsEqualItsOwnTables(t *testing.T) {
	s := newStudio(t, "valgrind", "callgrind_annotate", "cg_annotate", "gcc")
	s.run("gcc -O0 -g -o calls calls.c")
	const options = " --auto=no --show-percs=no --show=Ir "

	s.run("valgrind --tool=cachegrind --cachegrind-out-file=cachegrind.out ./calls")
	p := load(t, readFile(t, s.dir+"/cachegrind.out"))
	p.wantWarnings()
	if table := s.run("cg_annotate --threshold=0" + options + "cachegrind.out"); !strings.Contains(table, "File:function summary") { // Valgrind 3.21's layout
		p.want("Ir", leafName, annotated(table))
	}

	s.run("valgrind --tool=callgrind --dump-instr=yes --collect-jumps=yes --callgrind-out-file=callgrind.out ./calls")
	p = load(t, readFile(t, s.dir+"/callgrind.out"))
	p.wantWarnings()
	p.want("Ir", leafName, annotated(s.run("callgrind_annotate --threshold=100"+options+"callgrind.out")))
	cums, calls := p.cumsOf("Ir"), p.sums("calls", leafName)
	inclusive := s.run("callgrind_annotate --threshold=100 --inclusive=yes" + options + "callgrind.out")
	for name, count := range (sums{"main": 1, "light": 1, "heavy": 1, "spin": 12, "fib": 177}) {
		// The script may list a function under two spellings of its file.
		row := inclusive[:strings.Index(inclusive, "calls.c:"+name+" [")+len("calls.c:"+name)]
		want := annotated("file:function" + row[strings.LastIndexByte(row, '\n'):])[name]
		if cums[name] != want || calls[name] != count {
			t.Errorf("%s has cum %d in %d calls, want %d in %d", name, cums[name], calls[name], want, count)
		}
	}
}

func FuzzCallgrind(f *testing.F) { fuzz(f, callgrindText, xdebugText) }
