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

// TwoColumns names the variant that holds both sides of a comparison: the base, then the new side.
const TwoColumns = "folded stacks in two columns"

// Read converts folded stacks.
func Read(_ context.Context, input format.Input) (format.Output, error) {
	in, head := input.Lines, input.Head
	s := surveyOf(head)
	r := reader{in: in, b: builder.New(sampleTypes(s, head)...), pySpy: isPySpy(head)}
	r.b.PeriodType = r.b.SampleTypes[0]
	r.doubtful = !s.twoColumns() && s.mostlyPaired()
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
		if s.mayBeOneColumn() {
			out.Warnings = []string{"every line ends in two numbers, which are read as a base and a new count; if the first is part of a name, put a semicolon after it"}
		}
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
	if s.needsFineWeight() {
		return []builder.ValueType{format.FineWeight}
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
	pySpy    bool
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
		if r.b.SampleTypes[column] == format.FineWeight {
			r.b.AddTimes(row, column, c.whole, format.FineScale)
			r.b.Add(row, column, int64(math.Round(c.fraction*format.FineScale)))
		} else {
			r.b.Add(row, column, c.whole+r.round(column, c.fraction))
		}
	}
	r.in.Sampled()
	r.in.Fail(r.b.Err())
}

// locate returns a stack's locations, leaf first. Folded files are mostly
// sorted, so it looks up only the frames after those shared with the last line.
func (r *reader) locate(frames []byte) []uint32 {
	start, shared := 0, 0
	for _, end := range r.ends {
		if end > len(frames) || !bytes.Equal(frames[start:end], r.last[start:end]) || end < len(frames) && frames[end] == ' ' {
			break
		}
		start, shared = end, shared+1
	}
	r.last, r.ends, r.path = append(r.last[:start], frames[start:]...), r.ends[:shared], r.path[:shared]
	r.rest = r.rest[:0]
	for start < len(frames) {
		length := frameLength(frames[start:])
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
			r.locations = append(r.locations, r.b.Frame(parseFrame(string(name), r.pySpy)))
		}
		r.path = append(r.path, r.locations[number])
	}
	r.stack = append(r.stack[:0], r.path...)
	slices.Reverse(r.stack)
	return r.stack
}

// frameLength finds the semicolon that ends the first frame, or -1. That of a Rust array, [u8; 2], ends none.
func frameLength(frames []byte) int {
	open := 0
	for from := 0; ; {
		length := bytes.IndexByte(frames[from:], ';')
		if length < 0 {
			return -1
		}
		end := from + length
		if end+1 == len(frames) || frames[end+1] != ' ' {
			return end
		}
		open += bytes.Count(frames[from:end], []byte("[")) - bytes.Count(frames[from:end], []byte("]"))
		next, _, _ := bytes.Cut(frames[end+1:], []byte(";"))
		if open <= 0 || bytes.IndexByte(next, ']') < 0 {
			return end
		}
		from = end + 1
	}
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

// cutCount takes the last column off a line: 12, 1.5, 20., or jfr-parser's [12].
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
	if last := text[len(text)-1]; (last < '0' || last > '9') && last != '.' {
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
