package importer

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine/internal/load/limits"
	"proflens/internal/testinput"
)

const sampleText = `Analysis of sampling My App (pid 412) every 2 milliseconds
Process:         My App [412]
Date/Time:       2026-03-04 10:21:28.347 -0600
----

Call graph:
    10 Thread_71   DispatchQueue_1: com.apple.main-thread  (serial)
    + 10 start  (in dyld) + 6076  [0x18000604c]
    +   7 main  (in My App) + 40  [0x100003f28]  main.swift:12
    +   ! 4 -[Store load:]  (in My App) + 8,20,...  [0x100003e08,0x100003e14,...]  Store.m:30
    +   ! 2 ???  (in My App)  load address 0x100000000 + 0x3d00  [0x100003d00]
    +   !   2 ???  (in <unknown binary>)  [0x2a0000010]
    +   3 main  (in My App) + 64  [0x100003f40]  main.swift:14
    +     3 _$LT$app..Job$u20$as$u20$app..Run$GT$::run::h0123456789abcdef (.llvm.77)  (in My App) + 4  [0x100003c04]
    6 Thread_72: worker: 1
    + 6 __psynch_cvwait  (in libsystem_kernel.dylib) + 8  [0x1800143cc]
    4 Thread_<multiple>   DispatchQueue_9: com.example.io  (concurrent)
      4 read  (in libsystem_kernel.dylib) + 8  [0x180011000]

Total number in stack (recursive counted multiple, when >=5):
        10       main  (in My App) + 40  [0x100003f28]

Sort by top of stack, same collapsed (when >= 5):
        __psynch_cvwait  (in libsystem_kernel.dylib)        6

Binary Images:
       0x100000000 -        0x100003fff +org.example.app (1.0 - 1) <4AF97FCF-4625-3F51-87A2-45C11F093B36> /Applications/My App.app/Contents/MacOS/My App
`

// unnamedFrames describes the locations that are left to the symbolizer.
func unnamedFrames(p imported) (list []string) {
	for _, l := range p.Location {
		if len(l.Line) == 0 && l.Mapping != nil && !l.Mapping.HasFunctions {
			list = append(list, fmt.Sprintf("%#x %s %s", l.Address, l.Mapping.File, l.Mapping.BuildID))
		}
	}
	return list
}

func leafSource(s *profile.Sample) string {
	if leaf(s) == "" || s.Location[0].Line[0].Function.Filename == "" {
		return ""
	}
	return fmt.Sprint(s.Location[0].Line[0].Function.Filename, ":", s.Location[0].Line[0].Line)
}

func TestSampleReport(t *testing.T) {
	p := load(t, sampleText)
	p.wantWarnings()
	p.want("", stack, sums{
		"start;main": 1, "start;main;-[Store load:]": 4, "start;main;[My App];[unknown]": 2,
		"start;main;<app::Job as app::Run>::run": 3, "__psynch_cvwait": 6, "read": 4,
	})
	p.want("wall", tag("thread"), sums{"com.apple.main-thread": 20e6, "worker: 1": 12e6, "com.example.io": 8e6})
	p.want("", tag("tid"), sums{"71": 10, "72": 6, "": 4})
	p.want("", tag("process"), sums{"My App": 20})
	p.want("", leafSource, sums{"main.swift:12": 1, "Store.m:30": 4, "": 15})
	want := "[0x3cff /Applications/My App.app/Contents/MacOS/My App 4af97fcf46253f5187a245c11f093b36]"
	if got := fmt.Sprint(unnamedFrames(p)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	second := strings.NewReplacer("412", "413", "2 milli", "500 micro").Replace(sampleText)
	load(t, sampleText+second).want("wall", tag("pid"), sums{"412": 40e6, "413": 10e6})
}

func TestLostRowsAreNotChargedToTheirCallers(t *testing.T) {
	cut, _, _ := strings.Cut(sampleText, "    +   ! 4 -[Store")
	p := load(t, cut)
	p.wantWarnings("the report is cut off")
	p.want("", stack, sums{"start;main;(missing rows)": 7, "start;(missing rows)": 3})

	p = load(t, strings.Replace(sampleText, "3 main", "? main", 1))
	p.wantWarnings("line 13 ", "the call tree is cut off or lacks rows")
	if got := p.sums("", stack); got["start"] != 0 || got["start;(missing rows);<app::Job as app::Run>::run"] != 3 {
		t.Errorf("got %v", got)
	}

	cut, _, _ = strings.Cut(deepCopyText, "500.00 ms")
	p = load(t, cut)
	p.wantWarnings("the call tree is cut off")
	p.want("", stack, sums{"main": 1e6, "main;parse(char const*)": 1.5e9, "main;(missing rows)": 499e6, "(missing rows)": 250e6})

	wantError(t, strings.NewReader(strings.Replace(sampleText, "4 -[", "40 -[", 1)), "line 10: the rows below a caller add up to more")
}

const deepCopyText = "Weight\tSelf Weight\t\tSymbol Name\n" +
	"2.25 s  100.0%\t0 s\t \tserver (412)\n" +
	"2.00 s   88.8%\t0 s\t \t Main Thread  0x1f\n" +
	"2.00 s   88.8%\t1.00 ms\t \t  main\n" +
	"1.50 s   66.6%\t1.50 s\t \t   parse(char const*)\n" +
	"500.00 ms   22.2%\t500.00 ms\t \t   0x1000f0\n" +
	"250.00 ms   11.1%\t0 s\t \t worker (0x20) (server, pid: 412)\n" +
	"250.00 ms   11.1%\t250.00 ms\t \t  retry (3)\n"

func TestDeepCopy(t *testing.T) {
	for _, text := range []string{deepCopyText, strings.ReplaceAll(deepCopyText, ".", ",")} {
		p := load(t, text)
		p.wantWarnings()
		p.wantTypes("time/nanoseconds")
		p.want("", stack, sums{"main": 1e6, "main;parse(char const*)": 1.5e9, "main;[unknown]": 500e6, "retry (3)": 250e6})
		p.want("", tag("thread"), sums{"Main Thread": 2001e6, "worker": 250e6})
		p.want("", tag("tid"), sums{"31": 2001e6, "32": 250e6})
		p.want("", tag("pid"), sums{"412": 2251e6})
	}
	load(t, "Running Time\tSelf (ms)\t\tSymbol Name\n42.0ms  100.0%\t2\t \tmain\n40.0ms   95.2%\t40\t \t f\n").
		want("time", stack, sums{"main": 2e6, "main;f": 40e6})
	load(t, "Weight\tSelf Weight\t\tSymbol Name\n1.20 Gc  100.0%\t-\t \tmain\n1.20 Gc   99.9%\t1.20 Gc\t \t f\n532 cycles  0.0%\t532 cycles\t \t g\n").
		want("cycles", stack, sums{"main;f": 1.2e9, "main;g": 532})

	p := load(t, "Bytes Used\tCount\t\tSymbol Name\n 3.01 MB  100.0%\t1,030\t \tmain\n 3.00 MB  99.9%\t1,030\t \t f\n 1.00 MB  33.3%\t30\t \t  malloc\n")
	p.want("space", stack, sums{"main;f": 2 << 20, "main;f;malloc": 1 << 20})
	p.want("objects", stack, sums{"main;f": 1000, "main;f;malloc": 30})
}

func TestDeepCopyThatIsNoCallTreeIsRefused(t *testing.T) {
	const titles = "Weight\tSelf Weight\tSymbol Names\n"
	inverted := titles + "90.00 ms  90.0%\t90.00 ms\tleaf\n90.00 ms  90.0%\t0 s\t main\n"
	topFunctions := titles + "90.00 ms  100.0%\t0 s\tmain\n90.00 ms  100.0%\t90.00 ms\tleaf\n"
	for _, text := range []string{inverted, topFunctions, titles} {
		wantError(t, strings.NewReader(text), "turn off Invert Call Tree and Top Functions")
	}
}

func TestRealDeepCopy(t *testing.T) {
	p := load(t, readFile(t, testinput.Path(t, "more-formats/instruments-16-deep-copy.txt")))
	p.wantWarnings()
	wantNear(t, "the root row", p.total("time"), 4.93e9, 0.001)
	if got := p.sums("time", stack)["start;main;delta();alpha()"]; got != 786e6 {
		t.Errorf("alpha has %d", got)
	}
}

func TestRandomCallTreesGiveTheirStacks(t *testing.T) {
	random := rand.New(rand.NewPCG(23, 1))
	for range 40 {
		want := sums{}
		var grow func(path string, depth int) (total int64, report, copied string)
		grow = func(path string, depth int) (total int64, report, copied string) {
			name := string(rune('a' + random.IntN(3)))
			self, callees := random.Int64N(3), random.IntN(4)*min(5-depth, 1)
			if callees == 0 {
				self++
			}
			if self > 0 {
				want[path+name] += self * 1e6
			}
			total = self
			for range callees {
				n, r, c := grow(path+name+";", depth+1)
				total, report, copied = total+n, report+r, copied+c
			}
			return total, fmt.Sprintf("    + %s%d %s  (in app) + 4  [0x10]\n%s", strings.Repeat("! ", depth), total, name, report),
				fmt.Sprintf("%d.00 ms\t%d.00 ms\t%*s%s\n%s", total, self, depth, "", name, copied)
		}
		total, report, copied := grow("", 0)
		load(t, fmt.Sprintf("Analysis of sampling a (pid 1) every 1 millisecond\nCall graph:\n    %d Thread_1\n%sBinary Images:\n", total, report)).want("wall", stack, want)
		load(t, "Weight\tSelf Weight\tSymbol Names\n"+copied).want("time", stack, want)
	}
}

const (
	exportStart = `<?xml version="1.0"?>
<trace-query-result>
<node xpath='//trace-toc[1]/run[1]/data[1]/table[11]'><schema name="time-profile"><col><mnemonic>time</mnemonic></col></schema>`
	exportRows = `<row><sample-time id="1" fmt="00:00.050">50000000</sample-time>` +
		`<thread id="2" fmt="Main Thread  0x1f (server, pid: 412)"><tid id="3" fmt="0x1f">31</tid><process id="4" fmt="server (412)"><pid id="5" fmt="412">412</pid></process></thread>` +
		`<process ref="4"/><core id="6" fmt="CPU 3 (P Core)">3</core><thread-state id="7" fmt="Running">Running</thread-state><weight id="8" fmt="1.00 ms">1000000</weight>` +
		`<backtrace id="9"><frame id="10" name="parse(Text&amp;)" addr="0x100003e09"><binary id="11" name="server" UUID="C144ED77-219A-3695-845E-CA110204F8DB" load-addr="0x100000000" path="/opt/server"/>` +
		`<source line="7"><path id="12">/src/parse.cc</path></source></frame><frame id="13" name="main" addr="0x100003f28"><binary ref="11"/></frame></backtrace></row>
<row><sample-time id="14">51000000</sample-time><thread ref="2"/><process ref="4"/><core ref="6"/><thread-state ref="7"/><weight ref="8"/><backtrace ref="9"/></row>
<row><sample-time id="15">52000000</sample-time><thread ref="2"/><process ref="4"/><core ref="6"/><thread-state ref="7"/><weight ref="8"/>` +
		`<backtrace id="16"><frame id="17" name="0x100003d01" addr="0x100003d01"><binary ref="11"/></frame><frame ref="13"/></backtrace></row>
<row><sample-time ref="15"/><thread id="18" fmt="worker (0x20) (server, pid: 412)"/><process ref="4"/><sentinel/><thread-state ref="7"/><weight id="19">500000</weight><sentinel/></row>
`
	exportEnd  = "</node></trace-query-result>\n"
	exportText = exportStart + exportRows + exportEnd
)

func TestXctraceExport(t *testing.T) {
	xcode26 := strings.NewReplacer(`<backtrace id="9">`, `<tagged-backtrace id="9"><backtrace id="90">`, `<backtrace id="16">`, `<tagged-backtrace id="16"><backtrace id="160">`,
		`</backtrace>`, `</backtrace><uint64>0</uint64></tagged-backtrace>`, `<backtrace ref`, `<tagged-backtrace ref`).Replace(exportText)
	xcode27 := strings.ReplaceAll(exportText, "backtrace", "tagged-backtrace")
	for _, text := range []string{exportText, xcode26, xcode27, strings.ReplaceAll(exportText, "><", ">\n  <"), strings.ReplaceAll(exportText, "\n", "")} {
		p := load(t, text)
		p.wantWarnings()
		p.want("", stack, sums{"main;parse(Text&)": 2e6, "main;[server]": 1e6, "": 0.5e6})
		p.want("samples", tag("time"), sums{"0 nanoseconds": 1, "1000000 nanoseconds": 1, "2000000 nanoseconds": 2})
		p.want("samples", tag("thread"), sums{"Main Thread": 3, "worker": 1})
		p.want("samples", tag("tid"), sums{"31": 3, "32": 1})
		p.want("samples", tag("process"), sums{"server": 4})
		p.want("samples", leafSource, sums{"/src/parse.cc:7": 2, "": 2})
		if got, want := fmt.Sprint(unnamedFrames(p)), "[0x3d00 /opt/server c144ed77219a3695845eca110204f8db]"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestXctraceWaitsAndCycles(t *testing.T) {
	p := load(t, strings.Replace(exportText, `<sentinel/><thread-state ref="7"/>`, `<sentinel/><thread-state id="30" fmt="Blocked">Blocked</thread-state>`, 1))
	p.want("cpu", tag("state"), sums{"Running": 3e6})
	p.want("", tag("state"), sums{"Running": 3e6, "Blocked": 0.5e6})

	p = load(t, strings.NewReplacer("weight", "cycle-weight", "time-profile", "cpu-profile").Replace(exportText))
	p.wantTypes("samples/count cycles/count")
	p.want("", tag("pid"), sums{"412": 3.5e6})
}

func TestXctraceCountsEachRunOnce(t *testing.T) {
	table := func(run int) string {
		return fmt.Sprintf(`</node><node xpath='//trace-toc[1]/run[%d]/data[1]/table[12]'><row><weight ref="8"/><backtrace ref="9"/></row>`, run)
	}
	p := load(t, exportStart+exportRows+table(1)+table(2)+exportEnd)
	p.want("samples", tag("run"), sums{"1": 4, "2": 1})
	p.wantWarnings("rows of other tables were left out: 1 time-profile")
}

func TestXctraceRefersIntoOtherTables(t *testing.T) {
	other := `<trace-query-result><node><schema name="os-log"/><row><narrative><thread id="2" fmt="io  0x5 (a, pid: 1)"/></narrative></row></node>`
	p := load(t, other+`<node><schema name="time-profile"/><row><thread ref="2"/><weight id="3">7</weight></row>`+exportEnd)
	p.want("cpu", tag("thread"), sums{"io": 7})
	p.wantWarnings("rows of other tables were left out: 1 os-log")
}

func TestXctraceFaults(t *testing.T) {
	p := load(t, exportText[:strings.Index(exportText, `<frame id="17"`)+9])
	p.wantWarnings("the export is cut off")
	p.want("samples", stack, sums{"main;parse(Text&)": 2})
	for text, want := range map[string]string{
		exportStart: "cut off before its first sample",
		strings.Replace(exportText, "time-profile", "os-signpost", 1):             "4 os-signpost",
		strings.Replace(exportText, `<frame ref="13"`, `<frame ref="8"`, 1):       `line 5: a <frame> refers to the id "8"`,
		strings.Replace(exportText, ">500000<", ">-5<", 1):                        `line 6: a <weight> holds "-5"`,
		strings.Replace(exportText, "</weight>", "</wait>", 1):                    "line 3: the XML is damaged",
		exportStart + `<row><backtrace id="1"><text-addresses>4096 8192` + "\n</": "before Xcode 14.3",
	} {
		wantError(t, strings.NewReader(text), want)
	}
}

func TestEndlessXMLMeetsALimit(t *testing.T) {
	for _, start := range []string{exportStart, exportStart + "<row>"} {
		if _, err := convert(t.Context(), repeating(start, "<a>\n")); !errors.Is(err, limits.Error{Limit: limits.XMLNesting}) {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzSampleReport(f *testing.F) { fuzz(f, sampleText) }

func FuzzDeepCopy(f *testing.F) {
	fuzz(f, deepCopyText, "Bytes Used\tCount\t\tSymbol Name\n3.01 MB  100.0%\t1,030\t \tmain\n1 KB\t3\t \t f\n")
}

func FuzzXctrace(f *testing.F) {
	fuzz(f, exportText, strings.ReplaceAll(exportText, "backtrace", "tagged-backtrace"))
}
