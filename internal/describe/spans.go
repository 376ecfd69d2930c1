package describe

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"proflens/internal/plain"
	"proflens/internal/tabular"
	"proflens/internal/units"
	"proflens/model"
)

// Nanos writes a duration as costs are written: "21.8 ms".
func Nanos(d time.Duration) string { return units.Format(int64(d), "nanoseconds") }

func durations[T any](title, field string, value func(T) time.Duration) Column[T] {
	return Amount(title, field, "nanoseconds", func(row T) int64 { return int64(value(row)) })
}

func counts[T any](title, field string, value func(T) int) Column[T] {
	return Amount(title, field, "count", func(row T) int64 { return int64(value(row)) })
}

// SpanGroups returns the columns of the table of spans by name.
func SpanGroups() []Column[model.SpanGroup] {
	name := Names("Name", func(g model.SpanGroup) string { return g.Name })
	name.Value = func(g model.SpanGroup) tabular.Cell { return tabular.Text(g.Name) }
	name.Cell = func(g model.SpanGroup) Cell {
		if g.Unfinished > 0 {
			return Cell{Text: g.Name, Badge: units.Count(int64(g.Unfinished)) + " unfinished", BadgeTone: Muted}
		}
		return Cell{Text: g.Name}
	}
	return []Column[model.SpanGroup]{
		counts("Count", "count", func(g model.SpanGroup) int { return g.Count }),
		durations("Median", "p50", func(g model.SpanGroup) time.Duration { return g.P50 }),
		durations("p90", "p90", func(g model.SpanGroup) time.Duration { return g.P90 }).Ranked(1),
		durations("p99", "p99", func(g model.SpanGroup) time.Duration { return g.P99 }),
		durations("Longest", "max", func(g model.SpanGroup) time.Duration { return g.Max }),
		durations("Total", "total", func(g model.SpanGroup) time.Duration { return g.Total }).Ranked(2),
		name,
	}
}

// SpanRecords returns the spans by name for CSV, each with its first cause.
func SpanRecords(groups []model.SpanGroup) tabular.Table {
	cause := func(field string, value func(model.Cause) tabular.Cell) Column[model.SpanGroup] {
		return Column[model.SpanGroup]{Heading: Heading{Field: field}, Value: func(g model.SpanGroup) tabular.Cell {
			if len(g.Causes) == 0 {
				return tabular.Text("")
			}
			return value(g.Causes[0])
		}}
	}
	return Records(append(SpanGroups(),
		cause("cause", func(c model.Cause) tabular.Cell { return tabular.Text(c.Name) }),
		cause("status", func(c model.Cause) tabular.Cell { return tabular.Text(string(c.Status)) }),
		cause("extra", func(c model.Cause) tabular.Cell { return tabular.Int(int64(c.Extra)) }),
		cause("waits_for", func(c model.Cause) tabular.Cell { return tabular.Text(c.WaitsFor) }),
	), groups, "name", "count", "p50", "p90", "p99", "max", "total", "cause", "status", "extra", "waits_for")
}

// BinHeight returns how tall a bin is drawn, from 0 to 1. The scale is a square root, so that a few slow spans still show.
func BinHeight(b model.SpanBin, all []model.SpanBin) float64 {
	most := slices.MaxFunc(all, func(a, b model.SpanBin) int { return a.Count - b.Count }).Count
	return math.Sqrt(float64(b.Count) / float64(most))
}

// Histogram returns the columns of a histogram in text.
func Histogram(bins []model.SpanBin) []Column[model.SpanBin] {
	const widest = 40
	return []Column[model.SpanBin]{
		durations("From", "from", func(b model.SpanBin) time.Duration { return b.Lasting.From }),
		durations("To", "to", func(b model.SpanBin) time.Duration { return b.Lasting.To }),
		counts("Count", "count", func(b model.SpanBin) int { return b.Count }),
		Names("", func(b model.SpanBin) string { return strings.Repeat("▇", int(math.Ceil(widest*BinHeight(b, bins)))) }),
	}
}

// SlowestSpans returns the columns of a list of single spans.
func SlowestSpans() []Column[model.SpanEntry] {
	number := counts("Number", "number", func(s model.SpanEntry) int { return s.Number })
	number.Cell = func(s model.SpanEntry) Cell { return Cell{Text: strconv.Itoa(s.Number), Tone: Muted} }
	return []Column[model.SpanEntry]{
		durations("Took", "duration", func(s model.SpanEntry) time.Duration { return s.Duration }),
		durations("Start", "start", func(s model.SpanEntry) time.Duration { return max(s.Start, 0) }),
		number.Ranked(1),
		{Heading: Heading{Title: "Log messages", Field: "logs"}, Cell: logCell},
	}
}

func logCell(s model.SpanEntry) Cell {
	const mostShown, longest = 12, 200
	shown := slices.Clone(First(s.Logs, mostShown))
	var messages []string
	for i := range shown {
		shown[i].Message = Clip(shown[i].Message, longest)
		messages = append(messages, shown[i].Message)
	}
	if more := len(s.Logs) - len(shown); more > 0 {
		messages = append(messages, fmt.Sprintf("and %d more", more))
	}
	return Cell{Text: strings.Join(messages, " · "), Tip: strings.Join(LogLines(shown), " · ")}
}

// LogLines returns log messages with their times, safe to show.
func LogLines(logs []model.SpanLog) (lines []string) {
	for _, l := range logs {
		lines = append(lines, "After "+Nanos(l.After)+": "+plain.Text(l.Message))
	}
	return lines
}

// LeadingSpans returns the group to tell of first: the one whose slow spans lose the most to a cause, or else the first.
func LeadingSpans(groups []model.SpanGroup) model.SpanGroup {
	lost := func(g model.SpanGroup) time.Duration {
		if len(g.Causes) == 0 || inItself(g, g.Causes[0]) {
			return 0
		}
		return g.Extra * time.Duration(g.Slow)
	}
	return slices.MaxFunc(groups, func(a, b model.SpanGroup) int { return cmp.Compare(lost(a), lost(b)) })
}

// inItself reports whether a cause is only the span's own time, which tells the reader nothing new.
func inItself(g model.SpanGroup, c model.Cause) bool { return c.Name == g.Name && NamesFunction(c) }

// OtherExplained returns the groups whose first cause is neither that of the leading one, nor
// that of an earlier group. Spans that lie within one another mostly have the same.
func OtherExplained(groups []model.SpanGroup, leading model.SpanGroup) (others []model.SpanGroup) {
	told := map[model.Cause]bool{}
	for i, g := range slices.Concat([]model.SpanGroup{leading}, groups) {
		if len(g.Causes) == 0 || inItself(g, g.Causes[0]) {
			continue
		}
		cause := model.Cause{Status: g.Causes[0].Status, Name: g.Causes[0].Name}
		if !NamesFunction(cause) {
			cause.Name = ""
		}
		if i > 0 && !told[cause] {
			others = append(others, g)
		}
		told[cause] = true
	}
	return others
}

// NamesFunction reports whether a cause's sentence names its function. A pause or a lack of CPU strikes anywhere.
func NamesFunction(c model.Cause) bool {
	return c.Pause == "" && c.Status != model.GC && c.Status != model.Ready
}

// WhySlow answers in one sentence why the slow spans of a group are slow.
func WhySlow(g model.SpanGroup, quote Quoting) string {
	if g.Outcome == model.TooFewSpans {
		return "There are too few of " + quote.Name(g.Name) + " to tell slow ones from typical ones."
	}
	subject, verbEnding := slowSpans(g, quote), ""
	if g.Slow == 1 {
		verbEnding = "s"
	}
	switch {
	case g.Outcome == model.Explained && inItself(g, g.Causes[0]):
		return fmt.Sprintf("%s lose%s %s outside of any inner span, and the recording does not say why.", subject, verbEnding, Nanos(g.Causes[0].Extra))
	case g.Outcome == model.Explained:
		return fmt.Sprintf("%s lose%s %s.", subject, verbEnding, Loss(g.Causes[0], quote))
	case g.Outcome == model.NoSingleCause:
		return fmt.Sprintf("%s take%s %s longer than typical ones, and no single place explains that.", subject, verbEnding, Nanos(g.Extra))
	case g.Outcome == model.Stalled:
		return fmt.Sprintf("%s take%s %s longer than typical ones. The whole program stood still for much of that, as it does on a busy machine.", subject, verbEnding, Nanos(g.Extra))
	case g.Extra <= 0:
		return fmt.Sprintf("%s take%s no longer than typical ones.", subject, verbEnding)
	}
	return fmt.Sprintf("%s take%s %s longer than typical ones, which is within noise.", subject, verbEnding, Nanos(g.Extra))
}

func slowSpans(g model.SpanGroup, quote Quoting) string {
	const enough = 100 // for a share to say more than a count
	count, name := units.Count(int64(g.Slow)), quote.Name(g.Name)
	percent := math.Round(100 * units.Share(int64(g.Slow), int64(g.Count)))
	switch {
	case g.Picked && g.Slow == 1:
		return "This " + name
	case g.Picked:
		return "These " + count + " of " + name
	case g.Slow == 1:
		return "The slowest " + name
	case g.Count >= enough && percent == 2:
		return "The slowest 2% of " + name
	}
	return "The slowest " + count + " of " + name
}

// OtherCauses is a sentence on the causes after the first, and empty if there are none.
func OtherCauses(g model.SpanGroup, quote Quoting) string {
	var losses []string
	for _, c := range g.Causes[min(len(g.Causes), 1):] {
		losses = append(losses, Loss(c, quote))
	}
	if len(losses) == 0 {
		return ""
	}
	return "Also " + strings.Join(losses, "; ") + "."
}

// Loss is such as "22 ms waiting in reserve, for a lock held by reindex".
func Loss(c model.Cause, quote Quoting) string {
	in, other := "", quote.Function(c.WaitsFor)
	if c.Name != "" {
		in = " in " + quote.Function(c.Name)
	}
	how := "waiting" + in
	switch {
	case c.Pause != "":
		how = "while the runtime stops the program for " + quote.Name(c.Pause)
	case c.Status == model.GC:
		how = "to garbage collection"
	case c.Status == model.Ready && c.WaitsFor != "":
		how = "waiting for a CPU, which " + other + " keeps busy"
	case c.Status == model.Ready:
		how = "waiting for a CPU"
	case c.Status == model.Running:
		how = "running" + in
	case c.Status == model.Other && c.WaitsFor == "":
		how = strings.TrimSpace(in)
	case c.Status == model.Sleep:
		how = "sleeping" + in
	case c.Status == model.Network:
		how += ", for the network"
	case c.Status == model.IO:
		how += ", for a file or a pipe"
	case c.Lock && c.WaitsFor == c.Name:
		how += ", for a lock that others hold there"
	case c.Lock && c.WaitsFor != "":
		how += ", for a lock held by " + other
	case c.Lock:
		how += ", for a lock"
	case c.WaitsFor == c.Name:
		how += ", behind others that wait there"
	case c.WaitsFor != "":
		how += ", for " + other
	}
	return Nanos(c.Extra) + " " + how
}

// A Quoting sets the names from a profile apart from the words of a sentence.
type Quoting struct{ Name, Function func(string) string }

// Backquoted is the Quoting of plain text.
var Backquoted = Quoting{backquote, backquote}

func backquote(name string) string { return "`" + name + "`" }
