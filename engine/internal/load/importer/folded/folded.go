// Package folded imports folded stacks: "main;work;leaf 12", or with two
// counts a line, as difffolded.pl writes them.
package folded

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/load/lines"
	"proflens/engine/internal/support/intern"
)

// A survey counts the kinds of line at the start of a text.
type survey struct {
	other, counted int
	spaced         int // counted lines with a space in the stack
	// nested lines have several frames, and paired ones two counts.
	nested, paired, nestedPaired int
	title                        map[int]bool
}

// titleLines finds the lines above the first stack of several frames that end in
// a number and still are no stack: "Content-Length: 12", or words set off by a
// blank line. They are counted from 0, without blank lines and comments.
func titleLines(head []byte) map[int]bool {
	title := map[int]bool{}
	position, words := -1, false
	for line := range bytes.Lines(head) {
		line = lines.TrimEnd(line)
		if len(line) == 0 || isComment(line) {
			title[position] = title[position] || words
			continue
		}
		stack, _, ok := cutCount(line)
		if ok && bytes.IndexByte(stack, ';') >= 0 {
			return title
		}
		if first, _, paired := cutCount(stack); paired {
			stack = first
		}
		position, words = position+1, bytes.IndexByte(stack, ' ') >= 0
		title[position] = bytes.HasSuffix(stack, []byte(":")) || bytes.HasSuffix(stack, []byte(","))
	}
	return nil
}

func surveyOf(head []byte) survey {
	s := survey{title: titleLines(head)}
	for whole := range bytes.Lines(head) {
		line := lines.TrimEnd(whole)
		if len(line) == 0 || isComment(line) {
			continue
		}
		stack, _, ok := cutCount(line)
		if !ok || s.title[s.other+s.counted] {
			s.other++
			continue
		}
		_, _, paired := cutCount(stack)
		if !paired && s.paired > 0 && s.paired == s.counted && !bytes.HasSuffix(whole, []byte("\n")) {
			break // cut off between its two counts
		}
		nested := bytes.IndexByte(stack, ';') >= 0
		s.counted++
		s.spaced += one(bytes.IndexByte(stack, ' ') >= 0)
		s.nested += one(nested)
		s.paired += one(paired)
		s.nestedPaired += one(nested && paired)
	}
	return s
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}

// twoColumns needs two counts on every stack, since a name too can end in a
// number. A title, which has no semicolon, does not get a say.
func (s survey) twoColumns() bool {
	return s.nestedPaired == s.nested && s.paired*2 > s.counted
}

// Recognizes reports whether a text starts like folded stacks, and not like
// prose in which some line ends in a number.
func Recognizes(head []byte) bool {
	const longestTitle = 20
	if undecided(head) {
		return true
	}
	s := surveyOf(head)
	if s.nested > 0 {
		return s.other <= s.counted+longestTitle
	}
	return s.other < s.counted && (s.counted > 1 || s.spaced == s.paired)
}

// undecided reports whether head ends before its first line of substance does, as with a very deep stack.
func undecided(head []byte) bool {
	const deep = 64 << 10
	for line := range bytes.Lines(head) {
		if line[0] != '#' && line[len(line)-1] == '\n' && len(lines.TrimEnd(line)) > 0 {
			return false
		}
	}
	return len(head) >= deep
}

// TwoColumns names the variant that holds both sides of a comparison: the base, then the new side.
const TwoColumns = "folded stacks in two columns"

// Read converts folded stacks.
func Read(_ context.Context, input format.Input) (format.Output, error) {
	in, head := input.Lines, input.Head
	s := surveyOf(head)
	r := reader{in: in, b: builder.New(sampleTypes(s, head)...)}
	r.b.PeriodType = r.b.SampleTypes[0]
	r.doubtful = !s.twoColumns() && s.paired*2 > s.counted
	for position := 0; in.Next(); {
		switch {
		case isComment(in.Line()):
			continue
		case position < len(s.title) && s.title[position]:
			in.Skip("comes before the profile")
		default:
			r.readLine(in.Line())
		}
		position++
	}
	out := format.Output{Builder: r.b}
	if s.twoColumns() {
		out.Name = TwoColumns
	}
	return out, in.Err()
}

func sampleTypes(s survey, head []byte) []builder.ValueType {
	if s.twoColumns() {
		return []builder.ValueType{{Type: "base", Unit: "count"}, {Type: "new", Unit: "count"}}
	}
	// Austin's counts are times, as its header says.
	for _, mode := range []string{"wall", "cpu"} {
		if bytes.Contains(head, []byte("# austin: ")) && bytes.Contains(head, []byte("# mode: "+mode)) {
			return []builder.ValueType{{Type: mode, Unit: "microseconds"}}
		}
	}
	return []builder.ValueType{{Type: "samples", Unit: "count"}}
}

type reader struct {
	in        *lines.Reader
	b         *builder.Builder
	names     intern.Bytes
	locations []uint32 // by name
	stack     []uint32
	// last is the last line's frames, path their locations from the root, and ends where each caller's semicolon ends.
	last []byte
	path []uint32
	ends []int
	rest [][]byte // the names to look up
	// carry is what rounding has left over in each column, so that totals stay right.
	carry   [2]float64
	rounded bool
	// doubtful is set while a warning is due that most lines, but not all, end in two numbers.
	doubtful bool
}

func (r *reader) readLine(line []byte) {
	var counts [2]count
	columns := len(r.b.SampleTypes)
	for column := columns - 1; column >= 0; column-- {
		var ok bool
		line, counts[column], ok = cutCount(line)
		if !ok {
			r.in.Skip([]string{"is not a stack with a count", "is not a stack with two counts"}[columns-1])
			return
		}
	}
	if r.doubtful {
		if _, _, paired := cutCount(line); !paired {
			r.in.Warn("has one count where most lines have two, so only the last number of each line is read as a count")
			r.doubtful = false
		}
	}
	if err := limits.Depth.Check(int64(bytes.Count(line, []byte(";")))); err != nil {
		r.in.Fail(err)
		return
	}
	row := r.b.Sample(r.locate(bytes.TrimLeft(line, " \t")), 0)
	for column, c := range counts[:columns] {
		r.b.Add(row, column, c.whole+r.round(column, c.fraction))
	}
	r.in.Sampled()
	r.in.Fail(r.b.Err())
}

// locate returns a stack's locations, leaf first. Folded files are mostly
// sorted, so it looks up only the frames after those shared with the last line.
func (r *reader) locate(frames []byte) []uint32 {
	start, shared := 0, 0
	for _, end := range r.ends {
		if end > len(frames) || !bytes.Equal(frames[start:end], r.last[start:end]) {
			break
		}
		start, shared = end, shared+1
	}
	r.last, r.ends, r.path = append(r.last[:start], frames[start:]...), r.ends[:shared], r.path[:shared]
	r.rest = r.rest[:0]
	for start < len(frames) {
		length := bytes.IndexByte(frames[start:], ';')
		if length < 0 {
			r.rest = append(r.rest, frames[start:])
			break
		}
		if length > 0 {
			r.rest, r.ends = append(r.rest, frames[start:start+length]), append(r.ends, start+length+1)
		}
		start += length + 1
	}
	if r.names.Large() {
		r.names.Warm(r.rest)
	}
	for _, name := range r.rest {
		number, added := r.names.Add(name)
		if added {
			name := string(name)
			r.locations = append(r.locations, r.b.Frame(builder.Function{Name: name, SystemName: name}, 0))
		}
		r.path = append(r.path, r.locations[number])
	}
	r.stack = append(r.stack[:0], r.path...)
	slices.Reverse(r.stack)
	return r.stack
}

func (r *reader) round(column int, fraction float64) int64 {
	if fraction == 0 {
		return 0
	}
	if !r.rounded {
		r.in.Warn(fmt.Sprintf("is the first with a fraction in its count; counts are rounded to whole numbers: %s", lines.Quote(r.in.Line())))
		r.rounded = true
	}
	whole := math.Round(r.carry[column] + fraction)
	r.carry[column] += fraction - whole
	return int64(whole)
}

// isComment lets a stack start with a name such as JavaScript's #private.
func isComment(line []byte) bool {
	return line[0] == '#' && (len(line) == 1 || lines.IsSpace(line[1]) || bytes.IndexByte(line, ';') < 0)
}

// EndsInCount reports whether a name at the end of a stack would be taken for a count.
func EndsInCount(name string) bool {
	_, _, ok := cutCount([]byte(name))
	return ok
}

type count struct {
	whole    int64
	fraction float64
}

// cutCount takes the last column off a line: 12, 1.5, or jfr-parser's [12].
func cutCount(line []byte) (rest []byte, c count, ok bool) {
	const longest = 40
	start := len(line)
	for start > 0 && !lines.IsSpace(line[start-1]) && len(line)-start < longest {
		start--
	}
	if start == 0 || start == len(line) || !lines.IsSpace(line[start-1]) {
		return nil, c, false
	}
	rest, text := lines.TrimEnd(line[:start]), line[start:]
	if n := len(text); n > 2 && text[0] == '[' && text[n-1] == ']' {
		text = text[1 : n-1]
	}
	if last := text[len(text)-1]; last < '0' || last > '9' {
		return nil, c, false
	}
	if n, err := strconv.ParseInt(string(text), 10, 64); err == nil {
		return rest, count{whole: n}, true
	}
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil || math.Abs(x) >= math.MaxInt64 || bytes.ContainsAny(text, "xX_") {
		return nil, c, false
	}
	whole, fraction := math.Modf(x)
	return rest, count{int64(whole), fraction}, true
}
