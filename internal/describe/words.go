package describe

import (
	"fmt"
	"slices"
	"strings"

	"proflens/internal/units"
	"proflens/model"
)

// The words that mark a row, and the names of the rows that stand for a rest.
const (
	New      = "new"
	Gone     = "gone"
	Renamed  = "renamed"
	Moved    = "moved"
	Untagged = "(untagged)"
	NoThread = "(no thread)"
)

// presence is New or Gone for what only one side has, and otherwise empty.
func presence(inBase, inNew bool) string {
	switch {
	case inNew && !inBase:
		return New
	case inBase && !inNew:
		return Gone
	}
	return ""
}

// Tested says what a test made of a change. It is empty without a test.
func Tested(c model.Change) string {
	if c == model.WithinNoise {
		return "within noise"
	}
	return string(c)
}

// Noun is the title of the column of frames.
func Noun(q model.Query) string {
	switch q.Granularity {
	case model.Files:
		return "File"
	case model.Packages:
		return "Package"
	case model.Modules:
		return "Module"
	case model.Lines:
		return "Line"
	case model.Addresses:
		return "Address"
	}
	return "Function"
}

// Nouns is the word for so many frames, in running text.
func Nouns(q model.Query, count int) string {
	noun := strings.ToLower(Noun(q))
	switch {
	case count == 1:
		return noun
	case q.Granularity == model.Addresses:
		return noun + "es"
	}
	return noun + "s"
}

// BaseName returns the last part of a path from any system.
func BaseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// Kept says how much of one side the filters keep: "41.3% of 1.50 s", or the total alone.
func Kept(t model.Totals, unit string) string {
	if t.Filtered() {
		return units.Percent(units.Share(t.Kept, t.Unfiltered())) + " of " + units.Format(t.Unfiltered(), unit)
	}
	return units.Format(t.Total, unit)
}

// Totals says what a report's figures are, and how much of the profile the filters keep.
func Totals(h model.Header) string {
	title := TypeTitle(h.Type)
	if h.Filtered() || h.Base.Filtered() {
		title += " after filters"
	}
	if h.Compared {
		return title + ": base " + Kept(h.Base, h.Type.Unit) + ", new " + Kept(h.Totals, h.Type.Unit)
	}
	return title + ": " + Kept(h.Totals, h.Type.Unit)
}

// NegativeValues says why the Totals differ from the sum of the values. It is empty where no value is negative.
func NegativeValues(h model.Header) string {
	sum, baseSum := units.Format(h.Signed(), h.Type.Unit), units.Format(h.Base.Signed(), h.Type.Unit)
	switch {
	case h.Negative == 0 && h.Base.Negative == 0:
		return ""
	case h.Compared:
		return "Some values are negative. These totals count them as positive, and shares are of these totals. " +
			"With their signs, the values add up to " + baseSum + " in the base and " + sum + " on the new side."
	case h.SavedNew != 0:
		return "This is a diff saved by pprof, in which the base has negative values. Shares are of the base's total, " + units.Format(h.Total, h.Type.Unit) +
			". With their signs, the values add up to " + sum + "."
	}
	return "Some values are negative. This total counts them as positive, and shares are of this total. With their signs, the values add up to " + sum + "."
}

// Quantity writes a value with what it counts, short enough for a status bar: "1.50 s of CPU time", "828 goroutines", "1 event".
func Quantity(value int64, t model.SampleType) string {
	const longestName = 30
	t.Name = Clip(t.Name, longestName)
	noun, isPlural := strings.CutSuffix(strings.ToLower(TypeTitle(t)), "s")
	if value == 1 && isPlural && slices.Contains([]string{"sample", "event", "goroutine", "thread", "call", "object", "exception"}, noun) {
		return "1 " + noun
	}
	return amountOf(value, t)
}

// Runs names the runs of one side of a comparison.
func Runs(runs []model.Info) string {
	if len(runs) > 1 {
		return fmt.Sprintf("%s and %d more", runs[0].Name, len(runs)-1)
	}
	return runs[0].Name
}

// SideNames is Runs for both sides where room is short: two ranges of one recording go without its name.
func SideNames(base, next []model.Info) (baseName, newName string) {
	baseName, newName = Runs(base), Runs(next)
	at := strings.LastIndex(baseName, " (")
	if at < 0 || base[0].Path != "" || !strings.HasPrefix(newName, baseName[:at+2]) || !strings.HasSuffix(baseName, ")") {
		return baseName, newName
	}
	return strings.TrimSuffix(baseName[at+2:], ")"), strings.TrimSuffix(newName[at+2:], ")")
}
