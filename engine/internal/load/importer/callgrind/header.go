package callgrind

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/limits"
	"proflens/internal/lazy"
	"proflens/internal/units"
)

// A producer is a program whose files say more than the format does.
type producer int

const (
	otherTool producer = iota
	callgrindTool
	cachegrindTool
	// xdebugTool writes a function's record once for each call.
	xdebugTool
)

const maxComments = 20

// A header is what the lines of the form "key: text" have said so far.
type header struct {
	producer producer
	// positions counts the numbers before a line's costs. lineAt is the place of the line number among them, or -1.
	positions, lineAt int
	events            []event
	// longUnits has the units that the long names of events state.
	longUnits map[string]string
	comments  []string

	part part
	// cutOff is set if a part lacks its last line, and mismatch describes one whose costs do not give its total.
	cutOff   bool
	mismatch string
}

// An event says where a column of costs goes.
type event struct {
	sampleType int
	factor     int64
}

// A part is one dump of a file. Its figures are of the first event.
type part struct {
	sum              int64
	hasCosts, closed bool
}

func (r *reader) readHeader(key, text string) {
	switch key {
	case "version":
		if major, _, _ := strings.Cut(text, "."); major != "0" && major != "1" {
			r.lines.Fail(fmt.Errorf("version %.20q of the callgrind format is not read; version 1 is", text))
		}
		if text == "0.9.6" { // Xdebug 2.0 names no creator
			r.producer = xdebugTool
		}
	case "creator":
		if strings.HasPrefix(text, "callgrind-") {
			r.producer = callgrindTool
		} else if strings.HasPrefix(text, "xdebug") {
			r.producer = xdebugTool
		}
		r.comment("Creator: " + text)
	case "cmd":
		r.comment("Command: " + text)
	case "desc":
		if strings.HasPrefix(text, "I1 cache:") {
			r.producer = cmp.Or(r.producer, cachegrindTool)
		}
	case "positions":
		r.readPositions(strings.Fields(text))
	case "event":
		r.readLongName(text)
	case "events":
		r.readEvents(strings.Fields(text))
	case "totals":
		r.checkTotal(text)
	case "summary": // Cachegrind's is its total. That of others may be more.
		if r.producer == cachegrindTool {
			r.checkTotal(text)
		}
		r.part.closed = r.part.closed || r.producer == xdebugTool
	}
}

func (r *reader) comment(text string) {
	if len(r.comments) < maxComments && !slices.Contains(r.comments, text) {
		r.comments = append(r.comments, text)
	}
}

func (r *reader) readPositions(kinds []string) {
	if len(kinds) == 0 || len(kinds) > maxPositions {
		r.lines.Fail(errors.New("the positions must be some of instr, bb and line"))
		return
	}
	r.positions, r.lineAt = len(kinds), slices.Index(kinds, "line")
}

var (
	// longUnit finds the unit in "sysTime : sysTime (elapsed ms)".
	longUnit = lazy.Regexp(`^(\w+)\s*:.*[( ](\pL+)\)$`)
	// nameAndUnit splits "Time_(10ns)".
	nameAndUnit = lazy.Regexp(`^(.+?)_?\(([1-9]\d{0,5})?(\pL+)\)$`)
)

func (r *reader) readLongName(text string) {
	if m := longUnit().FindStringSubmatch(text); m != nil && int64(len(r.longUnits)) < limits.SampleTypes.Max {
		if r.longUnits == nil {
			r.longUnits = map[string]string{}
		}
		r.longUnits[m[1]] = m[2]
	}
}

// readEvents starts a part.
func (r *reader) readEvents(names []string) {
	r.endPart()
	r.events = r.events[:0]
	for _, name := range names {
		t, factor := r.sampleType(name)
		r.events = append(r.events, event{r.g.Type(t), factor})
		if err := cmp.Or(r.g.Err(), limits.SampleTypes.Check(int64(len(r.events)))); err != nil {
			r.lines.Fail(err)
			return
		}
	}
}

// xdebugUnits are those of Xdebug 2, which does not state them.
var xdebugUnits = map[string]string{"Time": "us", "Memory": "bytes"}

// sampleType returns what an event measures, and the factor that gives nanoseconds or bytes.
func (r *reader) sampleType(event string) (builder.ValueType, int64) {
	name, unit, factor := event, units.Parse(cmp.Or(r.longUnits[event], event)), int64(1)
	if m := nameAndUnit().FindStringSubmatch(event); m != nil {
		name, unit = m[1], units.Parse(m[3])
		factor, _ = strconv.ParseInt(cmp.Or(m[2], "1"), 10, 64) // the pattern allows only a small number
	} else if r.producer == xdebugTool {
		unit = units.Parse(xdebugUnits[event])
	}
	const largestUnit = 1 << 30
	switch {
	case unit.Factor > largestUnit:
	case unit.Dimension == units.Time:
		return builder.ValueType{Type: name, Unit: "nanoseconds"}, factor * int64(unit.Factor)
	case unit.Dimension == units.Memory:
		return builder.ValueType{Type: name, Unit: "bytes"}, factor * int64(unit.Factor)
	}
	return builder.ValueType{Type: event, Unit: "count"}, 1
}

func (r *reader) checkTotal(text string) {
	r.part.closed = true
	first, _ := nextField([]byte(text))
	if total, ok := parseNumber(first); ok && total != r.part.sum && r.part.hasCosts {
		r.mismatch = fmt.Sprintf("The file's costs add up to %s, but it states a total of %s.", units.Count(r.part.sum), units.Count(total))
	}
}

func (r *reader) endPart() {
	r.cutOff = r.cutOff || r.part.hasCosts && !r.part.closed && r.producer != otherTool
	r.part = part{}
}

func (h *header) warnings() (all []string) {
	if h.cutOff {
		all = append(all, "The file ends before its totals, so it is cut off, and some costs and callers are missing.")
	}
	if h.mismatch != "" {
		all = append(all, h.mismatch)
	}
	return all
}
