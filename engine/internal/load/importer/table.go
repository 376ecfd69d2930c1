package importer

import (
	"context"
	"slices"
	"strings"

	"proflens/engine/internal/load/importer/callgrind"
	"proflens/engine/internal/load/importer/chrome"
	"proflens/engine/internal/load/importer/cprofile"
	"proflens/engine/internal/load/importer/firefox"
	"proflens/engine/internal/load/importer/folded"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/importer/goroutines"
	"proflens/engine/internal/load/importer/gotrace"
	"proflens/engine/internal/load/importer/jemalloc"
	"proflens/engine/internal/load/importer/jfr"
	"proflens/engine/internal/load/importer/legacy"
	"proflens/engine/internal/load/importer/macos"
	"proflens/engine/internal/load/importer/otlp"
	"proflens/engine/internal/load/importer/perfdata"
	"proflens/engine/internal/load/importer/perfscript"
	"proflens/engine/internal/load/importer/speedscope"
	"proflens/engine/internal/load/importer/stackcounts"
	"proflens/engine/internal/load/importer/stackprof"
	"proflens/engine/internal/load/importer/threaddump"
	"proflens/engine/internal/load/importer/v8"
	"proflens/engine/internal/load/importer/v8heap"
)

// The names of the formats that the engine treats specially.
const (
	PprofFormat      = "pprof"
	FoldedFormat     = "folded stacks"
	ThreadDumpFormat = "Java thread dump"
	TwoColumnFormat  = folded.TwoColumns
)

// Formats is every format that Proflens reads. Of those with one syntax, the
// first that recognizes an input gets it. Binary data that none does is pprof.
var Formats = []Format{
	{Name: PprofFormat, Title: "pprof profile", Syntax: Protobuf, Own: "pprof prof pgo pb.gz pprof.gz pprof.zst pprof.lz4", Hints: "pb"},
	{Name: "legacy CPU profile", Title: "gperftools CPU profile", Syntax: Binary, recognizes: legacy.RecognizesBinary, read: legacy.ReadBinary},
	{Name: "JFR", Title: "Java Flight Recorder recording", Syntax: Binary, Own: "jfr jfr.gz", recognizes: jfr.Recognizes, read: jfr.Read},
	{Name: "perf.data", Title: "perf.data recording", Syntax: Binary, Own: "perf.data", unwinds: true, mainFile: perfdata.MainFile, recognizes: perfdata.Recognizes, read: perfdata.Read},
	{Name: "Go trace", Title: "Go execution trace", Syntax: Binary, recognizes: gotrace.Recognizes, read: gotrace.Read},
	{Name: "stackprof", Title: "stackprof dump", Syntax: Binary, recognizes: stackprof.RecognizesDump, read: stackprof.ReadDump},
	{Name: "cProfile", Title: "Python cProfile statistics", Syntax: Binary, Hints: "pstats pstat cprof", recognizes: cprofile.Recognizes, read: cprofile.Read},
	{Name: "OpenTelemetry", Title: "OpenTelemetry profile", Syntax: Binary, Own: "otlp", recognizes: otlp.RecognizesBinary, read: otlp.ReadBinary},
	{Name: "OpenTelemetry JSON", Title: "OpenTelemetry profile in JSON", Syntax: JSON, recognizes: otlp.RecognizesJSON, read: otlp.ReadJSON},
	{Name: "Firefox Profiler", Title: "Firefox Profiler or samply recording", Syntax: JSON, recognizes: firefox.Recognizes, read: firefox.Read},
	{Name: "Chrome trace", Title: "Chrome recording or Trace Event file", Syntax: JSON, recognizes: chrome.Recognizes, read: chrome.Read},
	{Name: "speedscope", Title: "speedscope profile", Syntax: JSON, Own: "speedscope speedscope.json", recognizes: speedscope.Recognizes, read: speedscope.Read},
	{Name: "V8 heapprofile", Title: "V8 heap profile", Syntax: JSON, Own: "heapprofile heapprofile.gz", recognizes: v8heap.Recognizes, read: v8heap.Read},
	{Name: "V8 cpuprofile", Title: "V8 CPU profile", Syntax: JSON, Own: "cpuprofile cpuprofile.gz", recognizes: v8.Recognizes, read: v8.Read},
	{Name: "stackprof JSON", Title: "stackprof profile in JSON", Syntax: JSON, recognizes: stackprof.RecognizesJSON, read: stackprof.ReadJSON},
	{Name: "callgrind", Title: "Callgrind or Xdebug profile", Syntax: Lines, Hints: "callgrind cachegrind", recognizes: callgrind.Recognizes, read: callgrind.Read},
	{Name: "jemalloc", Title: "jemalloc heap profile", Syntax: Lines, Hints: "heap", recognizes: jemalloc.Recognizes, read: jemalloc.Read},
	{Name: "legacy text profile", Title: "Go or gperftools text profile", Syntax: Lines, Hints: "heap", recognizes: legacy.RecognizesText, read: legacy.ReadText},
	{Name: "goroutine dump", Title: "Goroutine dump", Syntax: Lines, recognizes: goroutines.Recognizes, read: goroutines.Read},
	{Name: ThreadDumpFormat, Title: "Java thread dump", Syntax: Lines, Hints: "tdump", recognizes: threaddump.Recognizes, read: threaddump.Read},
	{Name: "macOS sample", Title: "macOS sample report", Syntax: Lines, recognizes: macos.RecognizesSample, read: macos.ReadSample},
	{Name: "xctrace export", Title: "xctrace export", Syntax: Lines, recognizes: macos.RecognizesExport, read: macos.ReadExport},
	{Name: "Instruments deep copy", Title: "Instruments deep copy", Syntax: Lines, recognizes: macos.RecognizesDeepCopy, read: macos.ReadDeepCopy},
	{Name: "bpftrace", Title: "bpftrace stack counts", Syntax: Lines, recognizes: stackcounts.RecognizesBpftrace, read: stackcounts.ReadBpftrace},
	{Name: "DTrace", Title: "DTrace stack counts", Syntax: Lines, unmarked: true, recognizes: stackcounts.RecognizesDTrace, read: stackcounts.ReadDTrace},
	{Name: "perf script", Title: "perf script text", Syntax: Lines, unmarked: true, recognizes: perfscript.Recognizes, read: perfscript.Read},
	{Name: FoldedFormat, Title: "Folded stacks", Syntax: Lines, Own: "folded collapsed folded.gz collapsed.gz", unmarked: true, recognizes: folded.Recognizes, read: folded.Read},
}

// A Format is one kind of profile.
type Format struct {
	// Name is what Info shows, and Title what a file manager or a message calls such a file.
	Name, Title string
	Syntax      Syntax
	// Own lists the extensions that belong to this format alone, so that Proflens may
	// become their default program. Hints are those that only suggest a profile.
	Own, Hints string

	// recognizes looks at the first HeadSize bytes, or at more of Lines.
	recognizes func(head []byte) bool
	read       func(context.Context, format.Input) (format.Output, error)
	// unmarked formats have no mark of their own, so other known texts are ruled out first.
	unmarked bool
	// unwinds is set for a reader that uses Place.Binaries.
	unwinds bool
	// mainFile is for a format that can be a folder. It returns the file to open, or nothing for any other folder.
	mainFile func(dir string) string
}

// A Syntax decides how an input is prepared for its reader. Text is decoded to UTF-8 with line feeds.
type Syntax int

// The syntaxes.
const (
	// Protobuf is pprof's own, which needs no conversion.
	Protobuf Syntax = iota
	Binary
	JSON
	Lines
)

// recognize returns the format of a syntax that takes head, or nil.
func recognize(syntax Syntax, head []byte) *Format {
	for i, f := range Formats {
		if f.Syntax == syntax && f.recognizes(head) {
			return &Formats[i]
		}
	}
	return nil
}

// titles lists the formats of some syntaxes, for a message.
func titles(syntaxes ...Syntax) string {
	var list []string
	for _, f := range Formats {
		if slices.Contains(syntaxes, f.Syntax) {
			list = append(list, f.Title)
		}
	}
	return strings.Join(list, ", ")
}

// NamedLikeProfile reports whether a file's name has an extension of any format, last or not.
func NamedLikeProfile(name string) bool {
	name = strings.ToLower(name) + "."
	for _, f := range Formats {
		for extension := range strings.FieldsSeq(f.Own + " " + f.Hints) {
			if strings.Contains(name, "."+extension+".") {
				return true
			}
		}
	}
	return false
}

// UsesBinaries reports whether the input that starts with head is read with the help of the profiled programs.
func UsesBinaries(head []byte) bool {
	f := recognize(Binary, head)
	return f != nil && f.unwinds
}

// MainFile returns the file through which a folder opens as one profile, or nothing for an ordinary folder.
func MainFile(dir string) string {
	for _, f := range Formats {
		if f.mainFile == nil {
			continue
		}
		if path := f.mainFile(dir); path != "" {
			return path
		}
	}
	return ""
}
