package stackcounts

import (
	"bytes"
	"context"
	"errors"
	"strconv"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/importer/native"
	"proflens/engine/internal/load/lines"
	"proflens/internal/lazy"
)

var (
	// The heading that DTrace prints without -q, and the line for each probe that fires.
	probeLine = lazy.Regexp(`^(?:CPU\s+ID\s+FUNCTION:NAME|\d+\s+\d+\s+\S*:\S+|dtrace: (?:description|script) .* matched \d+ probes?|dtrace: pid \d+ has exited|\^C)$`)
	// The kernel's own module on illumos, FreeBSD, macOS, Linux and Windows.
	kernelModule = lazy.Regexp(`^(?:unix|genunix|kernel(?:\.(?:release|development|debug).*)?|mach_kernel|vmlinux|nt)$`)
)

var errDistribution = errors.New("this is a histogram of DTrace, which has no single figure for a stack; aggregate with count() or sum() instead")

const distributionTitle = "- Distribution -"

// RecognizesDTrace reports whether a text has an indented frame with a count below it.
func RecognizesDTrace(head []byte) bool {
	_, ok := frameIndent(head)
	return ok
}

// frameIndent returns the indent of the first frame that ends a stack.
func frameIndent(head []byte) (indent int, ok bool) {
	if bytes.IndexByte(head, '`') < 0 && !bytes.Contains(head, []byte("    0x")) {
		return 0, false
	}
	inStack := false
	for line := range bytes.Lines(head) {
		line = lines.TrimEnd(line)
		text := bytes.TrimLeft(line, " \t")
		if len(text) == 0 {
			continue
		}
		keys, _, counted := cutNumber(text)
		indented := len(text) < len(line)
		switch {
		case inStack && (counted && !isFrame(keys) && (indented || len(keys) == 0) || bytes.Contains(text, []byte(distributionTitle))):
			return indent, true
		case isPlainlyFrame(text):
			inStack, indent = true, len(line)-len(text)
		case !indented || len(line)-len(text) != indent:
			inStack = false
		}
	}
	return 0, false
}

// isFrame accepts MODULE`FUNCTION and a bare address.
func isFrame(text []byte) bool {
	if !bytes.HasPrefix(text, []byte("0x")) || bytes.IndexByte(text, '`') >= 0 {
		return bytes.IndexByte(text, '`') > 0
	}
	_, ok := native.Address(string(text))
	return ok
}

// isPlainlyFrame is isFrame without what could be prose, or a folded stack made from DTrace's output.
func isPlainlyFrame(text []byte) bool {
	if !isFrame(text) || bytes.IndexByte(text, ';') >= 0 {
		return false
	}
	module, _, _ := bytes.Cut(text, []byte("`"))
	lastWord := text[bytes.LastIndexAny(text, " \t")+1:]
	return !bytes.ContainsAny(module, " \t") && len(bytes.Trim(lastWord, "0123456789.")) > 0
}

// cutNumber takes off a last column that is an integer. DTrace pads it, which tells it from a name that ends in one.
func cutNumber(text []byte) (rest []byte, n int64, ok bool) {
	start := bytes.LastIndexAny(text, " \t") + 1
	if last := text[len(text)-1]; last < '0' || last > '9' || start > 1 && text[start-1] == ' ' && text[start-2] != ' ' {
		return nil, 0, false
	}
	n, err := strconv.ParseInt(string(text[start:]), 10, 64)
	return lines.TrimEnd(text[:start]), n, err == nil
}

// ReadDTrace converts the aggregations of stack(), ustack() and jstack().
func ReadDTrace(_ context.Context, input format.Input) (format.Output, error) {
	in := input.Lines
	r := dtrace{entry: entry{in: in, b: builder.New(samplesType), parse: parseDTraceFrame}, leftOut: format.Tally{}}
	r.indent, _ = frameIndent(input.Head)
	for in.Next() {
		r.readLine(in.Line())
	}
	r.settle(true)
	out := format.Output{Builder: r.b, Warnings: r.leftOut.Note("entries were left out")}
	if len(r.stack) > 0 {
		out.Warnings = append(out.Warnings, cutWarning)
	}
	return out, in.Err()
}

type dtrace struct {
	entry
	// indent is that of frames.
	indent int
	// held is a line that ends in a number and follows no frame. The next line shows whether it is a count or a key.
	held []byte
	// awaitsCount is set by a key below a stack, which no blank line may follow.
	awaitsCount bool
	leftOut     format.Tally
}

func (r *dtrace) readLine(line []byte) {
	r.settle(r.in.AfterBlank())
	if r.in.AfterBlank() {
		r.endStack()
		if r.awaitsCount {
			r.leftOut.Add("with a damaged count", 1)
			r.reset()
		}
	}
	r.awaitsCount = false
	text := bytes.TrimLeft(line, " \t")
	indent := len(line) - len(text)
	keys, count, counted := cutNumber(text)
	switch {
	case counted && len(r.stack) > 0:
		r.addKeys(keys)
		r.count(0, count)
	case counted && (indent > 0 || len(keys) == 0):
		r.held = append(r.held, text...)
	case indent == r.indent && indent > 0 || isFrame(text) && (indent > 0 || r.indent == 0):
		r.addFrame(text)
	case probeLine().Match(text):
		r.keys = r.keys[:0]
	case bytes.Contains(text, []byte(distributionTitle)):
		r.in.Fail(errDistribution)
	case indent > 0:
		r.endStack()
		r.addKeys(text)
		r.awaitsCount = len(r.stack) > 0
	default:
		r.in.Skip("is not part of a stack")
	}
}

// settle decides on the held line: DTrace prints a blank line after a count, and none after a key.
func (r *dtrace) settle(isCount bool) {
	if len(r.held) == 0 {
		return
	}
	keys, count, _ := cutNumber(r.held)
	switch {
	case !isCount:
		r.addKeys(r.held)
	case len(keys) == 0:
		r.count(0, count)
	default:
		r.leftOut.Add("without a stack", 1)
		r.reset()
	}
	r.held = r.held[:0]
}

// addKeys takes values that are padded into columns.
func (r *dtrace) addKeys(text []byte) {
	for key := range strings.SplitSeq(string(text), "  ") {
		r.addKey(strings.TrimSpace(key))
	}
}

// parseDTraceFrame reads MODULE`FUNCTION+0x1f, any part of which may be absent.
func parseDTraceFrame(b *builder.Builder, text string) frame {
	f := native.Frame{Name: text}
	if module, function, found := strings.Cut(text, "`"); found {
		f.Binary, f.Name = module, function
	}
	if at := strings.LastIndexByte(f.Name, '+'); at > 0 {
		if _, isOffset := native.Address(f.Name[at+1:]); isOffset {
			f.Name = f.Name[:at]
		}
	}
	address, _ := native.Address(f.Name)
	return frame{native.Location(b, f), kernelModule().MatchString(f.Binary) || isKernelAddress(address)}
}
