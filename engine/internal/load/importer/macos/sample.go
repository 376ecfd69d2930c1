package macos

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/importer/native"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/load/lines"
	"proflens/internal/lazy"
)

const graphTitle = "Call graph:"

var (
	firstRow    = lazy.Regexp(`^\s*\d+ Thread_`)
	reportTitle = lazy.Regexp(`^Analysis of sampling (.*) \(pid (\d+)\) every (\d{1,6}) (milli|micro)seconds?`)
	// Thread_4153: Main Thread   DispatchQueue_1: com.apple.main-thread  (serial)
	threadRow = lazy.Regexp(`^Thread_(?:(\d+)|<multiple>)(?:: (.*?))??(?:\s+DispatchQueue_[^:\s]+(?:: (.*?))?(?:\s+\((?:serial|concurrent)\))?)?$`)
	// What follows "NAME  (in ": libz.dylib) + 12,40,...  [0x1f40,0x1f5c,...]  inflate.c:88
	framePlace = lazy.Regexp(`^(.*?)\)(?:\s+load address (0x[[:xdigit:]]+))?(?: \+ (\S+))?(?:\s+\[(0x[[:xdigit:]]+)[^\]]*\])?(?:\s+(\S.*):(\d+)(?::\d+)?)?$`)
	// 0x1000 - 0x1fff +org.example.app (1.0) <UUID> /Applications/App
	imageLine = lazy.Regexp(`^(0x[[:xdigit:]]+) -\s+0x[[:xdigit:]]+ .*<([[:xdigit:]-]{32,36})> (.+)$`)
)

// RecognizesSample reports whether a text has the call graph of a report by sample.
func RecognizesSample(head []byte) bool {
	_, graph, found := bytes.Cut(head, []byte(graphTitle))
	return found && firstRow().Match(graph)
}

// ReadSample converts the reports of sample, which Activity Monitor's Sample Process also writes.
func ReadSample(_ context.Context, input format.Input) (format.Output, error) {
	in := input.Lines
	b := builder.New(builder.ValueType{Type: "samples", Unit: "count"}, builder.ValueType{Type: "wall", Unit: "nanoseconds"})
	b.DefaultType = "samples"
	r := newReport(in, b)
	var warnings []string
	for in.Next() {
		line := bytes.TrimLeft(in.Line(), " \t")
		if r.part != inHeader && (bytes.HasPrefix(line, []byte("Analysis of sampling ")) || string(line) == graphTitle) {
			warnings = append(warnings, r.finish()...)
			r = newReport(in, b)
		}
		switch r.part {
		case inHeader:
			r.readHeader(string(line))
		case inGraph:
			r.readRow(in.Line())
		case inSummary:
			r.readImage(line)
		}
	}
	if in.Err() != nil {
		return format.Output{}, in.Err()
	}
	warnings = append(warnings, r.finish()...)
	b.DropUnusedTypes()
	return format.Output{Builder: b, Warnings: slices.Compact(slices.Sorted(slices.Values(warnings)))}, in.Err()
}

// The parts of a report, in order.
type reportPart int

const (
	inHeader reportPart = iota
	inGraph
	inSummary
)

// A report is one run of sample. Its frames are located last, since the list of binaries follows them.
type report struct {
	in       *lines.Reader
	tree     tree
	part     reportPart
	process  task
	interval time.Duration
	// rootIndent is that of the threads.
	rootIndent int
	// Images are known by their load address, and by the name of their file.
	imageAt    map[uint64]image
	imageNamed map[string]image
}

type image struct{ path, buildID string }

func newReport(in *lines.Reader, b *builder.Builder) *report {
	return &report{in: in, tree: tree{b: b, step: 2}, imageAt: map[uint64]image{}, imageNamed: map[string]image{}}
}

func (r *report) readHeader(line string) {
	b := r.tree.b
	if m := reportTitle().FindStringSubmatch(line); m != nil {
		r.process = task{process: m[1], pid: m[2]}
		n, _ := strconv.Atoi(m[3]) // the pattern allows six digits
		r.interval = time.Duration(n) * time.Millisecond
		if m[4] == "micro" {
			r.interval = time.Duration(n) * time.Microsecond
		}
		b.PeriodType, b.Period = b.SampleTypes[1], int64(r.interval)
	}
	if date, ok := strings.CutPrefix(line, "Date/Time:"); ok && b.TimeNanos == 0 {
		if start, err := time.Parse("2006-01-02 15:04:05 -0700", strings.TrimSpace(date)); err == nil {
			b.TimeNanos = start.UnixNano()
		}
	}
	if line == graphTitle {
		r.part = inGraph
	}
}

func (r *report) readRow(line []byte) {
	rest := bytes.TrimLeft(line, " \t+!:|")
	for _, title := range []string{"Total number in stack", "Sort by top of stack", "Binary Images"} {
		if bytes.HasPrefix(rest, []byte(title)) {
			r.part = inSummary
			return
		}
	}
	next := row{indent: len(line) - len(rest)}
	if len(r.tree.nodes) == 0 {
		r.rootIndent = next.indent
	}
	digits, text, _ := bytes.Cut(rest, []byte(" "))
	count, err := strconv.ParseUint(string(digits), 10, 40)
	var thread [][]byte
	if next.indent <= r.rootIndent {
		thread = threadRow().FindSubmatch(text)
	}
	switch {
	case err != nil || len(text) == 0 || next.indent <= r.rootIndent && thread == nil:
		r.in.Skip("is not a row of the call graph")
		if next.indent >= r.rootIndent {
			r.tree.skip(next.indent)
		}
		return
	case thread != nil:
		next.tags = r.threadTags(string(thread[1]), string(thread[2]), string(thread[3]))
	default:
		next.text = text
	}
	next.total.weight = int64(count)
	r.in.Fail(r.tree.add(next))
	r.in.Sampled()
}

// threadTags names a thread that has no name after its dispatch queue, or else its id.
func (r *report) threadTags(tid, name, queue string) []builder.Label {
	t := r.process
	t.tid, t.thread = tid, cmp.Or(name, queue, "Thread_"+cmp.Or(tid, "<multiple>"))
	return t.tags(builder.Label{Key: "queue", Text: queue})
}

func (r *report) readImage(line []byte) {
	m := imageLine().FindSubmatch(line)
	if m == nil {
		return
	}
	start, _ := native.Address(string(m[1]))
	found := image{path: string(m[3]), buildID: buildID(string(m[2]))}
	name := path.Base(found.path)
	r.imageAt[start] = found
	if _, taken := r.imageNamed[name]; taken {
		found = image{} // the name does not tell which of them a frame is in
	}
	r.imageNamed[name] = found
	r.in.Fail(limits.Metadata.Check(int64(len(r.imageAt))))
}

// finish adds the report's samples, and returns any warning.
func (r *report) finish() []string {
	if r.part != inSummary {
		r.tree.cut()
	}
	b := r.tree.b
	r.in.Fail(r.tree.finish(r.locate, func(sample builder.Row, c cost) {
		b.Add(sample, 0, c.weight)
		if r.interval > 0 {
			b.AddTimes(sample, 1, c.weight, int64(r.interval))
		}
	}))
	if r.part != inSummary {
		return []string{"the report is cut off in its call graph, so threads and calls may be missing"}
	}
	return r.tree.warnings()
}

func (r *report) locate(text string, calls bool) uint32 {
	name, place, _ := strings.Cut(text, "  (in ")
	f := native.Frame{Name: name}
	if m := framePlace().FindStringSubmatch(place); m != nil {
		binary, loadAddress, offset, address := m[1], m[2], m[3], m[4]
		f.File = m[5]
		f.Line, _ = strconv.ParseInt(m[6], 10, 64) // 0 where there is none
		in := r.imageNamed[binary]
		if start, ok := native.Address(loadAddress); ok {
			in = r.imageAt[start]
			f.Offset, _ = native.Address(offset)
			if calls && f.Offset > 0 {
				f.Offset-- // from the return address into the call
			}
		}
		if binary != "<unknown binary>" {
			f.Binary, f.BuildID = cmp.Or(in.path, binary), in.buildID
		}
		if name == "???" {
			f.Name = address
		}
	} else if strings.HasPrefix(name, "???") {
		f.Name = ""
	}
	return native.Location(r.tree.b, f)
}
