package macos

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/importer/native"
	"proflens/engine/internal/load/lines"
)

const copyAgain = "in Instruments, turn off Invert Call Tree and Top Functions, select the top row, and use Deep Copy again"

// columns are the positions of a deep copy's cells. The weight is first, so 0 is a column that is absent.
type columns struct {
	self, count, symbol int
	// selfUnit is set by the title "Self (ms)".
	selfUnit string
}

func parseColumns(line []byte) (c columns, ok bool) {
	if !bytes.Contains(line, []byte("\tSymbol Name")) {
		return c, false
	}
	titles := strings.Split(string(lines.TrimEnd(line)), "\t")
	for i, title := range titles {
		switch {
		case title == "Self (ms)":
			c.self, c.selfUnit = i, "ms"
		case strings.HasPrefix(title, "Self") && i == 1:
			c.self = i
		case title == "Count":
			c.count = i
		case title == "Symbol Name" || title == "Symbol Names":
			c.symbol = i
		}
	}
	return c, c.symbol > 0 && slices.Contains([]string{"Weight", "Running Time", "Cycles", "Bytes Used"}, strings.TrimSpace(titles[0]))
}

// RecognizesDeepCopy reports whether a text has the column titles of a call tree in Instruments.
func RecognizesDeepCopy(head []byte) bool {
	at := bytes.Index(head, []byte("\tSymbol Name"))
	if at < 0 {
		return false
	}
	line, _, _ := bytes.Cut(head[bytes.LastIndexByte(head[:at], '\n')+1:], []byte("\n"))
	_, ok := parseColumns(line)
	return ok
}

// ReadDeepCopy converts a call tree of the Time Profiler, the CPU Profiler or Allocations.
func ReadDeepCopy(_ context.Context, input format.Input) (format.Output, error) {
	in, b := input.Lines, builder.New()
	r := deepCopy{in: in, tree: tree{b: b, step: 1}}
	for in.Next() {
		if c, ok := parseColumns(in.Line()); ok {
			r.tree.closeFrom(0)
			r.columns, r.rootPercent = c, 0
		} else if next, ok := r.parseRow(string(in.Line())); ok {
			r.add(next)
		} else {
			in.Skip("is not a row of the call tree")
		}
	}
	if in.Err() != nil {
		return format.Output{}, in.Err()
	}
	if r.measures == (builder.ValueType{}) {
		return format.Output{}, errors.New("this deep copy from Instruments has no row with a weight in time, cycles or bytes; " + copyAgain)
	}
	b.SampleTypes = []builder.ValueType{{Type: "objects", Unit: "count"}, r.measures}
	locate := func(text string, _ bool) uint32 { return native.Location(b, native.Frame{Name: text}) }
	err := r.tree.finish(locate, func(sample builder.Row, c cost) {
		b.Add(sample, 0, c.count)
		b.Add(sample, 1, c.weight)
	})
	b.DropUnusedTypes()
	return format.Output{Builder: b, Warnings: r.tree.warnings()}, err
}

type deepCopy struct {
	in   *lines.Reader
	tree tree
	columns
	measures builder.ValueType
	// rootPercent adds up the shares of the outermost rows.
	rootPercent float64
}

type copiedRow struct {
	row
	weight figure
}

func (r *deepCopy) parseRow(line string) (next copiedRow, ok bool) {
	last := max(r.self, r.count, r.symbol)
	cells := strings.SplitN(line, "\t", last+2)
	if r.symbol == 0 || len(cells) <= last {
		return next, false
	}
	weight, ok := parseFigure(cells[0], "")
	name := strings.TrimLeft(cells[r.symbol], " \u00a0")
	if !ok || name == "" || weight.value > 0 && weight.measures == (builder.ValueType{}) {
		return next, false
	}
	indent := len([]rune(cells[r.symbol][:len(cells[r.symbol])-len(name)]))
	next = copiedRow{row{indent: indent, text: []byte(name), total: cost{weight: weight.value}, rounding: weight.rounding}, weight}
	if r.self > 0 {
		self, ok := parseFigure(cells[r.self], r.selfUnit)
		if !ok || self.value > 0 && self.measures != weight.measures {
			return next, false
		}
		next.self, next.hasSelf, next.rounding = self.value, true, next.rounding+self.rounding
	}
	if r.count > 0 && weight.measures == spaceType {
		count, ok := parseFigure(cells[r.count], "")
		if !ok || count.measures != (builder.ValueType{}) {
			return next, false
		}
		next.total.count = count.value
	}
	return next, true
}

func (r *deepCopy) add(next copiedRow) {
	if next.weight.value > 0 {
		if r.measures != (builder.ValueType{}) && r.measures != next.weight.measures {
			r.in.Fail(fmt.Errorf("this row measures %s, and those above it %s; keep one call tree in a file", next.weight.measures.Type, r.measures.Type))
		}
		r.measures = next.weight.measures
	}
	r.tree.closeFrom(next.indent)
	caller := r.tree.last()
	if caller == nil {
		const whole = 110 // with room for rounding
		r.rootPercent += next.weight.percent
		if r.rootPercent > whole {
			r.in.Fail(errors.New("the outermost rows add up to more than 100%; " + copyAgain))
		}
	}
	if next.self == 0 {
		next.row = asHeading(next.row, caller)
	}
	if err := r.tree.add(next.row); errors.Is(err, errOverweight) {
		r.in.Fail(fmt.Errorf("%w; %s", err, copyAgain))
	} else {
		r.in.Fail(err)
	}
	r.in.Sampled()
}

// asHeading gives tags in place of a frame to an outermost process, and to a thread that is outermost or in one.
func asHeading(next row, caller *openRow) row {
	inProcess := caller != nil && caller.text == nil && !slices.ContainsFunc(caller.tags, func(l builder.Label) bool { return l.Key == "tid" })
	if caller != nil && !inProcess {
		return next
	}
	t, ok := parseThread(string(next.text))
	if inProcess {
		t.process, t.pid = "", ""
	} else if !ok {
		t, ok = parseProcess(string(next.text))
	}
	if ok {
		next.text, next.tags = nil, t.tags()
	}
	return next
}
