package stackcounts

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/importer/native"
	"proflens/engine/internal/load/limits"
	"proflens/internal/lazy"
)

var (
	entryStart = lazy.Regexp(`^(?:\^C)?@(\w*)\[`)
	// A stack starts on a line of its own, so the line before it ends in a bracket or a comma.
	stackStart = lazy.Regexp(`^(?:\^C)?@\w*\[(?:[^\n]*,)?[ \t\r]*\n`)
	// What bpftrace prints around maps, and the rows of a histogram.
	chatter = lazy.Regexp(`^(?:Attach(?:ing|ed) \d+ probes?\.*|\^C|[\[(].*\|[@ ]*\|)$`)
	// [inlined] read+12@src/io.c:40, or in perf's style: 7f01c2 read+12 (/lib/libc.so.6)
	plainFrame = lazy.Regexp(`^(?:\[inlined\] )?(.*?)(?:\+\d+)?(?:@([^@]+):(\d+))?$`)
	perfFrame  = lazy.Regexp(`^([[:xdigit:]]{6,16})(?: (.*?)(?:\+\d+)?(?: \((/.*|\[.*\]|inlined)\))?)?$`)
	// The functions through which Linux is entered on x86-64 and arm64, with which each of its stacks starts.
	kernelEntry = lazy.Regexp(`^(?:entry_(?:SYS|INT80)|asm_(?:exc|sysvec|common)_|ret_from_fork|el0t?_|(?:secondary|common)_startup_64|__(?:primary|secondary)_switched|(?:page_fault|apic_timer_interrupt|ret_from_intr)$)`)
)

// RecognizesBpftrace reports whether a text has an entry of a map whose key holds a stack.
func RecognizesBpftrace(head []byte) bool {
	for from := 0; ; {
		at := bytes.IndexByte(head[from:], '@')
		if at < 0 {
			return false
		}
		start := from + bytes.LastIndexByte(head[from:from+at], '\n') + 1
		length := bytes.IndexByte(head[start:], '\n') + 1
		if length == 0 {
			return false
		}
		if line := bytes.TrimLeft(head[start:start+length], " \t"); (line[0] == '@' || line[0] == '^') && stackStart().Match(line) {
			return bytes.Contains(head[start:], []byte("]:"))
		}
		from = start + length
	}
}

// ReadBpftrace converts each map that has kstack or ustack in its key to a sample type.
func ReadBpftrace(_ context.Context, input format.Input) (format.Output, error) {
	in := input.Lines
	r := bpftrace{
		entry: entry{in: in, b: builder.New(), parse: parseBpftraceFrame},
		types: map[string]int{}, stackless: map[string][]stacklessCount{}, leftOut: format.Tally{},
	}
	for in.Next() {
		r.readLine(bytes.TrimLeft(in.Line(), " \t"))
	}
	switch {
	case in.Err() != nil:
		return format.Output{}, in.Err()
	case len(r.types) == 0:
		return format.Output{}, errors.New("this output of bpftrace has no stack with a single figure; aggregate with count() or sum(), not hist() or stats()")
	}
	for name, counts := range r.stackless {
		r.leftOut.Add("@"+name, int64(len(counts)))
	}
	r.b.DefaultType = r.b.SampleTypes[0].Type
	out := format.Output{Builder: r.b, Warnings: r.leftOut.Note("entries that are no stack with a count were left out")}
	if r.open {
		out.Warnings = append(out.Warnings, cutWarning)
	}
	return out, nil
}

type bpftrace struct {
	entry
	// open is set within an entry of the map called name, and hasStack once its key has run over a line.
	open, hasStack bool
	name           string
	// inlined has the lines of the functions that are inlined into the next frame.
	inlined []byte
	types   map[string]int
	// stackless holds the entries of maps that have shown no stack yet. An empty stack may be printed as nothing at all.
	stackless map[string][]stacklessCount
	leftOut   format.Tally
}

type stacklessCount struct {
	labels builder.Labels
	value  int64
}

func (r *bpftrace) readLine(text []byte) {
	if text[0] == '@' || text[0] == '^' {
		if m := entryStart().FindSubmatch(text); m != nil {
			if r.open {
				r.leftOut.Add("@"+r.name, 1)
			}
			r.reset()
			r.open, r.hasStack, r.name, r.inlined = true, false, string(m[1]), r.inlined[:0]
			r.readKeys(string(text[len(m[0]):]))
			return
		}
	}
	switch {
	case !r.open:
		if !chatter().Match(text) {
			r.in.Skip("is not part of a stack")
		}
	case text[0] == ',' || text[0] == ']':
		r.endStack()
		r.readKeys(string(text))
	case bytes.HasPrefix(text, []byte("[inlined] ")) || bytes.HasSuffix(text, []byte(" (inlined)")):
		r.inlined = append(append(r.inlined, text...), '\n')
	default:
		r.inlined = append(r.inlined, text...)
		r.addFrame(r.inlined)
		r.inlined = r.inlined[:0]
	}
}

// readKeys takes the part of an entry before, between or after its stacks.
func (r *bpftrace) readKeys(text string) {
	end := strings.LastIndex(text, "]:")
	if end < 0 || strings.HasSuffix(text, ",") {
		r.addKey(strings.Trim(text, ", "))
		r.hasStack = true
		return
	}
	r.addKey(strings.Trim(text[:end], ", "))
	r.open = false
	value, err := strconv.ParseInt(strings.TrimSpace(text[end+len("]:"):]), 10, 64)
	sampleType, known := r.types[r.name]
	switch {
	case err != nil:
		r.leftOut.Add("@"+r.name, 1)
	case known:
		r.count(sampleType, value)
	case r.hasStack:
		r.count(r.addType(), value)
	default:
		r.stackless[r.name] = append(r.stackless[r.name], stacklessCount{r.labels(), value})
		r.in.Sampled()
	}
}

// addType makes a sample type of the current map, and gives it the entries that were held back.
func (r *bpftrace) addType() int {
	sampleType, t := len(r.types), samplesType
	if r.name != "" {
		t.Type = r.name
	}
	r.types[r.name], r.b.SampleTypes = sampleType, append(r.b.SampleTypes, t)
	r.in.Fail(limits.SampleTypes.Check(int64(len(r.types))))
	for _, c := range r.stackless[r.name] {
		r.b.Add(r.b.Sample(nil, c.labels), sampleType, c.value)
	}
	delete(r.stackless, r.name)
	return sampleType
}

// parseBpftraceFrame reads a frame's line, after those of the functions inlined into it.
func parseBpftraceFrame(b *builder.Builder, text string) frame {
	var frames []native.Frame
	var address uint64
	for line := range strings.SplitSeq(text, "\n") {
		var f native.Frame
		if m := perfFrame().FindStringSubmatch(line); m != nil {
			address, _ = native.Address("0x" + m[1])
			f.Name = cmp.Or(m[2], "0x"+m[1])
			if m[3] != "[unknown]" {
				f.Binary = m[3]
			}
		} else {
			m := plainFrame().FindStringSubmatch(line) // matches any line
			f.Name, f.File = m[1], m[2]
			f.Line, _ = strconv.ParseInt(m[3], 10, 64) // 0 where there is none
			address, _ = native.Address(f.Name)
		}
		frames = append(frames, f)
	}
	last := len(frames) - 1
	return frame{native.Location(b, frames[last], frames[:last]...), isKernelAddress(address) || kernelEntry().MatchString(frames[last].Name)}
}
