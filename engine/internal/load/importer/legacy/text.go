package legacy

import (
	"bytes"
	"context"
	"slices"

	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/load/lines"
	"proflens/internal/lazy"
)

var (
	headerLine = lazy.Regexp(`^(?:heap profile: *\d+:|\S+ profile: total \d+$|--- (?:(?:heapz|contentionz|threadz) \d+ ---|mutex:|contention:|Thread [[:xdigit:]]+ \(name: ))`)
	// The numbers of a count, contention or heap sample, before its "@".
	sampleValues = lazy.Regexp(`^(?:\d+|\d+ +\d+|-?\d+: *-?\d+ *\[ *\d+: *\d+ *\]) +$`)
	settingLine  = lazy.Regexp(`^[\w /]+=[\w ]+$`)
)

// RecognizesText reports whether the start of a text holds the first line of a
// heap, contention, thread or Go debug=1 profile.
func RecognizesText(head []byte) bool {
	for line := range bytes.Lines(head) {
		if headerLine().Match(bytes.TrimSpace(line)) {
			return true
		}
	}
	return false
}

// ReadText parses a text profile. pprof gets it without the title, blank lines
// and damaged samples that it would stop at.
func ReadText(_ context.Context, input format.Input) (format.Output, error) {
	in := input.Lines
	t := text{in: in, comments: newComments()}
	var warnings []string
	for in.Next() {
		line := bytes.TrimSpace(in.Line())
		if in.Unterminated() && t.section != title && isPartial(line, t.lastKept()) {
			warnings = append(warnings, cutLineWarning)
		} else if len(line) > 0 && t.wants(line) {
			t.clean = append(append(t.clean, line...), '\n')
		}
		t.size += int64(len(in.Line()))
		in.Fail(limits.LegacySize.Check(t.size))
	}
	if in.Err() != nil {
		return format.Output{}, in.Err()
	}
	p, err := parse(t.clean)
	if err != nil {
		return format.Output{}, err
	}
	t.comments.apply(p)
	t.symbols.Apply(p)
	if t.java {
		warnings = append(warnings, checkJavaNames(p)...)
	}
	return format.Output{Profile: p, Warnings: slices.Concat(warnings, t.counts.checkTotal(), t.counts.scaleMutex(p))}, nil
}

type section int

const (
	title   section = iota
	samples         // one a line
	other           // thread stacks, the memory map or Java's names, which pprof reads leniently
)

type text struct {
	in       *lines.Reader
	section  section
	clean    []byte
	size     int64
	comments *comments
	symbols  Symbols
	counts   counts
	java     bool
}

// lastKept returns the last line that pprof will see.
func (t *text) lastKept() []byte {
	kept := bytes.TrimSuffix(t.clean, []byte("\n"))
	return kept[bytes.LastIndexByte(kept, '\n')+1:]
}

// wants reports whether pprof should see a line.
func (t *text) wants(line []byte) bool {
	switch {
	case line[0] == '#':
		if t.section == samples && !t.comments.read(line) {
			t.in.Skip("is not a frame or a list of labels")
		}
		return false
	case t.section == title && t.symbols.Read(line):
		return false
	case t.section == title && headerLine().Match(line):
		t.counts.readHeader(line)
		t.section = samples
		if bytes.HasPrefix(bytes.ToLower(line), []byte("--- thread")) {
			t.section = other
		}
		return true
	case t.section == title:
		t.in.Skip("comes before the profile")
		return false
	case bytes.HasPrefix(line, []byte("--- Thread")):
		t.countSample()
		return true
	case t.in.Samples() == 0 && t.counts.readFraction(line):
		return false
	case t.section == other || t.in.Samples() == 0 && settingLine().Match(line):
		t.java = t.java || string(line) == "format = java"
		return true
	case isSample(line):
		t.countSample()
		t.counts.readSample(line)
		t.comments.startSample()
		return true
	case bytes.HasPrefix(line, []byte("---")) || bytes.HasPrefix(line, []byte("MAPPED_LIBRARIES:")) || bytes.HasPrefix(line, []byte("0x")):
		t.section = other
		return true
	}
	t.comments.endSample()
	t.in.Skip("is not a sample")
	return false
}

func (t *text) countSample() {
	t.in.Sampled()
	t.in.Fail(limits.LegacySamples.Check(t.in.Samples()))
}

func isSample(line []byte) bool {
	values, addresses, ok := bytes.Cut(line, []byte("@"))
	return ok && sampleValues().Match(values) && len(bytes.Trim(addresses, " x0123456789abcdef")) == 0
}
