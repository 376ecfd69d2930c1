package importer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/text/transform"
	"google.golang.org/protobuf/encoding/protowire"

	"proflens/engine/internal/load/importer/macos"
	"proflens/engine/internal/load/lines"
	"proflens/internal/lazy"
)

const (
	executable = "this is a program or library, not a profile; open the profile first, then give this file for its symbols"
	artTrace   = "this is a method trace of Android's runtime, which is not read; load it in the Firefox Profiler, and open what that downloads"
	archive    = "this is %s, not a profile; unpack it and open the profile inside"
)

// signatures are binary files that get taken for profiles. None is a valid start of pprof protobuf.
var signatures = []struct {
	offset  int
	magics  []string
	message string
}{
	{0, []string{"2ELIFREP", "PERFFILE"}, "this is a perf.data recording from a big-endian machine, or from before Linux 3.4; run `perf script -i perf.data > perf.txt` on the machine that made it, and open the text"},
	{0, []string{"SIMPLEPERF"}, "this is simpleperf's protobuf report; convert its perf.data with report_sample.py or pprof_proto_generator.py, and open the result"},
	{0, []string{"JAVA PROFILE 1."}, "this is a Java heap dump, not a profile; record allocations with JFR or async-profiler instead"},
	{0, []string{"gmon\x01\x00\x00\x00", "gmon\x00\x00\x00\x01"}, "this is gprof's gmon.out, which has callers but no whole stacks; record with `perf record -g` instead"},
	{0, []string{"Nettrace"}, "this is a .NET trace; run `dotnet-trace convert --format speedscope`, and open the result"},
	{0, []string{"SLOW", "*version\n"}, artTrace},
	{0, []string{"HCAT", "TACH"}, "this is the binary output of Python's profiling.sampling, which is not read; convert it with `python -m profiling.sampling replay --gecko -o profile.json FILE`, or record with --gecko"},
	{0, []string{"memray\x00"}, "this is a capture of Memray, which is not read; view it with `memray flamegraph`, or record native allocations with jemalloc's or gperftools' heap profiler"},
	{0, []string{"MOJ"}, "this is Austin's binary output, which is not read; convert it with `mojo2austin`, and open the result"},
	{0, []string{"MMPD"}, "this is the output of `rustc -Z self-profile`, which is not read; convert it with measureme's `crox`, and open the result"},
	{0, []string{"\x17\x08\x44tracing"}, "this is a trace.dat of trace-cmd, which is not read; record with `perf record -g -e EVENT` instead"},
	{0, []string{"\x04\x08{"}, "this is data that Ruby's Marshal wrote, but no profile of stackprof; record with stackprof, or with `rbspy record --format speedscope`"},
	{0, []string{"SQLite format 3\x00"}, "this is an SQLite database, not a profile"},
	{0, []string{"\x7fELF", "MZ", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe"}, executable},
	{0, []string{"PK\x03\x04", "PK\x05\x06"}, fmt.Sprintf(archive, "a zip archive")},
	{257, []string{"ustar\x0000", "ustar  \x00"}, fmt.Sprintf(archive, "a tar archive")},
	{0, []string{"7z\xbc\xaf\x27\x1c"}, fmt.Sprintf(archive, "a 7-Zip archive")},
	{0, []string{"Rar!\x1a\x07"}, fmt.Sprintf(archive, "a RAR archive")},
	{0, []string{"\xfd7zXZ\x00"}, "this file is compressed with xz; undo that with `xz -d` first (gzip, zstd and lz4 open as they are)"},
	{0, []string{"BZh"}, "this file is compressed with bzip2; undo that with `bzip2 -d` first (gzip, zstd and lz4 open as they are)"},
	{0, []string{"\x89PNG", "\xff\xd8\xff", "GIF8", "%PDF-"}, "this is a picture or a document, not a profile; open the profile that it was made from"},
}

var errRedirected = errors.New("this is a binary profile that was saved as text, as PowerShell's `>` does, and bytes were lost; " +
	"fetch it again with `curl.exe -o FILE` or `Invoke-WebRequest -OutFile FILE`, or open its address here")

// explainBinary says what a binary file is, or returns nil when it may be a profile.
func explainBinary(head []byte) error {
	if isText(head) {
		return nil
	}
	for _, s := range signatures {
		for _, magic := range s.magics {
			if len(head) > s.offset && bytes.HasPrefix(head[s.offset:], []byte(magic)) {
				return errors.New(s.message)
			}
		}
	}
	if isPerfetto(head) {
		return errors.New("this is a Perfetto trace in protobuf, which is not read; convert it with `traceconv json`, and open the result")
	}
	// Binary data behind a byte order mark, or gzip's 1f 8b 08 with its second byte re-encoded.
	text := decode(head)
	if !bytes.HasPrefix(head, text) || len(head) > 5 && head[0] == 0x1f && head[1] != 0x8b && bytes.IndexByte(head[2:5], 8) >= 0 {
		return errRedirected
	}
	return nil
}

// isPerfetto looks for packets that name their sequence. They stand where pprof has its sample types, which have two fields.
func isPerfetto(head []byte) bool {
	const packetTag, sequenceField, enough = 0x0a, 10, 2
	found := 0
	for len(head) > 0 && head[0] == packetTag && found < enough {
		packet, n := protowire.ConsumeBytes(head[1:])
		if n < 0 {
			return false
		}
		head = head[1+n:]
		for len(packet) > 0 {
			number, _, size := protowire.ConsumeField(packet)
			if size < 0 {
				return false
			}
			if number == sequenceField {
				found++
			}
			packet = packet[size:]
		}
	}
	return found >= enough
}

// decode returns as much of head as is whole text.
func decode(head []byte) []byte {
	text, _, _ := transform.Bytes(textDecoder(), head) // fails only on a character that head cuts
	return text
}

// isText tells text from protobuf, which is full of control characters in any
// field order. Text may have a few of them in its names.
func isText(head []byte) bool {
	text := decode(head)
	if bytes.IndexByte(text, 0) >= 0 {
		return false // a pprof message has an empty string, whose length is a zero byte
	}
	controls := 0
	for _, c := range text {
		if c < ' ' && c != '\t' && c != '\n' && c != '\r' && c != '\x1b' {
			controls++
		}
	}
	if controls == 0 {
		return len(head) > 0
	}
	return controls*16 < len(text) && !startsLikeProtobuf(head)
}

// startsLikeProtobuf reports whether the first records are numbers or byte strings, as all of pprof's are.
func startsLikeProtobuf(head []byte) bool {
	for range 4 {
		number, kind, n := protowire.ConsumeTag(head)
		if n < 0 || kind != protowire.VarintType && kind != protowire.BytesType {
			return len(head) == 0
		}
		size := protowire.ConsumeFieldValue(number, kind, head[n:])
		if size < 0 {
			return true // cut off
		}
		head = head[n+size:]
	}
	return true
}

var (
	markup    = lazy.Regexp(`(?i)^\s*<(?:!doctype |\?xml|!--|a href|(?:html|head|body|svg|title|h1)(?: |>[^;]))`)
	xmlStart  = lazy.Regexp(`^\s*<\?xml`)
	pageTitle = lazy.Regexp(`(?is)<title[^>]*>(.+?)</title>`)
)

// A lookalike is a text that gets taken for a profile that we read.
type lookalike struct {
	mark    lazy.Pattern
	message string
}

var otherJSON = []lookalike{
	{lazy.Regexp(`"snapshot"\s*:\s*\{\s*"meta"`), "this is a V8 heap snapshot, which has objects but no stacks; record a .heapprofile (`node --heap-prof`) instead"},
	{lazy.Regexp(`(?s)"head"\s*:\s*\{.*"hitCount"\s*:`), "this is a V8 CPU profile in the nested form of before 2016, which is not read; record it again with a newer Chrome or Node"},
	{lazy.Regexp(`"resource_profiles"\s*:`), "this is an OpenTelemetry profile with keys in snake case, which OTLP does not allow; write it with keys such as resourceProfiles, or as protobuf"},
	{lazy.Regexp(`"resource(?:Spans|Metrics|Logs)"\s*:`), "this holds OpenTelemetry traces, metrics or logs, not profiles"},
	{lazy.Regexp(`^\s*\{\s*"threadDump"\s*:`), "this is a Java thread dump in JSON, which is not read; take it as text, with `jcmd PID Thread.dump_to_file -format=plain FILE`"},
	{lazy.Regexp(`"dhatFileVersion"\s*:`), "this is the output of DHAT, which is not read; load it in the Firefox Profiler, and open what that downloads"},
	{lazy.Regexp(`"run_id"\s*:\s*"\w+",\s*"sample_interval_usec"`), "this is the --jsonl output of Python's profiling.sampling, which has totals but no stacks; record with --gecko instead"},
	{lazy.Regexp(`"(?:root_frame|frame_records)"\s*:`), "this is the output of pyinstrument, which is not read; record with `pyinstrument -r speedscope -o profile.json` instead"},
	{lazy.Regexp(`"(?:max_footprint_mb|n_cpu_percent_python)"\s*:`), "this is the output of Scalene, which is not read; record with `py-spy record --format speedscope` instead"},
	{lazy.Regexp(`"timeline-record-type-`), "this is a timeline of Safari's Web Inspector, which is not read; record in Chrome or Firefox instead"},
	{lazy.Regexp(`"cost_centres"\s*:`), "this is GHC's profile in JSON, which is not read; record with `+RTS -p -l`, convert the eventlog with `hs-speedscope`, and open the result"},
	{lazy.Regexp(`^\{"type": ?"(?:attached_probes|map)", ?"data"`), "this is the JSON output of bpftrace, which is not read; run it without `-f json`, and open the text"},
	{lazy.Regexp(`"bug_type"\s*:`), "this is a crash or diagnostic report of an Apple system, not a profile; record with `sample PID` or Instruments instead"},
}

var otherTexts = []lookalike{
	{lazy.Regexp(`(?m)^# +(?:Overhead|Children +Self) +\S`), "this is the table that `perf report` prints, not the recording; open its perf.data, or the output of `perf script`"},
	{lazy.Regexp(`(?m)^ *Performance counter stats for `), "this is the output of `perf stat`, which has totals but no stacks; record with `perf record -g` instead"},
	{lazy.Regexp(`(?m)^ +flat +flat% +sum% +cum +cum%`), "this is the table that `pprof -top` prints; open the profile that it was made from"},
	{lazy.Regexp(`(?m)^ +ncalls +tottime +percall`), "this is the table that Python's cProfile prints; save the statistics with `python3 -m cProfile -o out.prof`, and open that file"},
	{lazy.Regexp(`(?m)^1TISIGINFO|^(?:Thread \d+: \(state = |===== FULL THREAD DUMP)`), "this is a Java thread dump in the form of OpenJ9's javacore, `jstack -F` or JRockit, which is not read; on HotSpot, take one with `jcmd PID Thread.print`"},
	{lazy.Regexp(`^\*version\n\d+\n`), artTrace},
	{lazy.Regexp(`^v8-version,`), "this is the log of `node --prof`, which is not read; record a .cpuprofile (`node --cpu-prof`) instead"},
	{lazy.Regexp(`(?m)^desc: .*\ncmd: .*\ntime_unit: `), "this is the output of Valgrind's Massif, which is not read; record with jemalloc's or gperftools' heap profiler instead"},
	{lazy.Regexp(`^v [[:xdigit:]]+ \d\r?\n[Xx] `), "this is the output of heaptrack, which is not read; convert it with `heaptrack_print FILE -F stacks.folded`, and open the result"},
	{lazy.Regexp(`<trace-toc>`), "this is the table of contents of an Instruments trace; export its samples with " + macos.ExportCommand},
	{lazy.Regexp(`Self Weight[ \t,;"]+Symbol Name`), "this is a deep copy from Instruments whose columns were changed, as by an editor; copy it again, and save it with `pbpaste > profile.txt`"},
	{lazy.Regexp(`Analysis of sampling .* every \d+ \w+seconds?\s`), "this is a report of macOS sample that has no threads in its call graph; it may be cut off, so record it again"},
	{lazy.Regexp(`Data Source: +(?:Stackshots|Microstackshots|KPerf)`), "this is a report of macOS spindump, which is not read; record with `sample PID` or Instruments instead"},
	{lazy.Regexp(`\n +- {2,}.* \(\d+\)\s*\n +\d+\s`), "this is the output of a BCC tool such as profile or offcputime, which is not read; run it with -f, and open the folded stacks"},
	{lazy.Regexp(`--- Execution profile ---\s+Total samples`), "this is async-profiler's text report, which is not read; record with `asprof -f app.jfr` instead"},
	{lazy.Regexp(`^@ \S+ \[\d+ samples\]`), "this is a call graph of FreeBSD's pmcstat, which is not read; convert it with FlameGraph's stackcollapse-pmc.pl, and open the result"},
	{lazy.Regexp(`^(?:\w+ profiling: )*sample\.interval=\d`), "this is the output of R's Rprof, which is not read; convert it to pprof with the R package profile, and open the result"},
	{lazy.Regexp(`^Flat profile:\s+Each sample counts`), "this is the table that gprof prints, which has callers but no whole stacks; record with `perf record -g` instead"},
	{lazy.Regexp(`^# tracer: \w+\s`), "this is the text of Linux's ftrace, which is not read; record with `perf record -g -e EVENT` instead"},
	{lazy.Regexp(`(?is)^\s*<!doctype html.*(?:<title>[^<]*flame ?graph|async-profiler)`), "this is a flame graph as an HTML page, not a profile; have the profiler write its data instead, such as JFR, folded stacks, or the format of speedscope or the Firefox Profiler"},
	{lazy.Regexp(`(?i)^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype )?svg`), "this is an SVG picture, not a profile; open the profile or the folded stacks that it was made from"},
	{lazy.Regexp(`^version https://git-lfs`), "this is a Git LFS pointer, not the profile itself; run `git lfs pull`"},
}

func firstLookalike(list []lookalike, head []byte) error {
	for _, l := range list {
		if l.mark().Match(head) {
			return errors.New(l.message)
		}
	}
	return nil
}

// explainKnownText says what a text is, or returns nil when it has no known mark.
func explainKnownText(head []byte) error {
	if document := jsonHead(head); document != nil {
		return cmp.Or(firstLookalike(otherJSON, document),
			fmt.Errorf("this is JSON in no format that Proflens reads (%s): %s", titles(JSON), lines.Quote(document)))
	}
	const markWithin = 8 << 10
	if err := firstLookalike(otherTexts, head[:min(len(head), markWithin)]); err != nil {
		return err
	}
	if !markup().Match(head) {
		return nil
	}
	kind := "an HTML page"
	if xmlStart().Match(head) && !bytes.Contains(head, []byte("<html")) {
		kind = "XML"
	}
	if m := pageTitle().FindSubmatch(head); m != nil {
		head = m[1]
	}
	return fmt.Errorf("this is %s, not a profile: %s; check the address and any login, and fetch the profile again", kind, lines.Quote(head))
}

// explainText describes a text that holds no profile.
func explainText(head []byte) error {
	if len(bytes.TrimSpace(head)) == 0 {
		return errors.New("the file is empty but for blank space")
	}
	return cmp.Or(explainKnownText(head),
		fmt.Errorf("this is text in no known profile format: %s; the texts that Proflens reads are: %s", lines.Quote(head), titles(Lines, JSON)))
}

// ExplainFolder says what a folder is that another profiler wrote, or returns nil for any other.
func ExplainFolder(dir string) error {
	for _, part := range []string{"form.template", "corespace", "instrument_data"} {
		if _, err := os.Stat(filepath.Join(dir, part)); err == nil {
			return errors.New("this is a trace of Instruments, which is not read as it is; open what " + macos.ExportCommand + " writes")
		}
	}
	return nil
}
