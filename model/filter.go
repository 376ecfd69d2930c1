package model

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"proflens/model/field"
)

// FilterKind is what a filter does. Each value is the name of its flag. All but the last two are pprof's.
type FilterKind string

// The kinds of filter.
const (
	Focus     FilterKind = "focus"      // keep samples with a matching frame
	Ignore    FilterKind = "ignore"     // drop samples with a matching frame
	Hide      FilterKind = "hide"       // remove matching frames
	Show      FilterKind = "show"       // remove all other frames
	ShowFrom  FilterKind = "show_from"  // remove the callers of the outermost match
	PruneFrom FilterKind = "prune_from" // remove the callees of the innermost match
	TagFocus  FilterKind = "tagfocus"   // keep samples with a matching tag
	TagIgnore FilterKind = "tagignore"  // drop samples with a matching tag
	Collapse  FilterKind = "collapse"   // show a package or a module as one frame
	Inside    FilterKind = "inside"     // show all frames outside a package or a module as one, Elsewhere
)

// Match is how a filter picks frames or tags.
type Match string

// The ways to match. The last two are for tag filters only.
const (
	// MatchPattern reads Text as pprof reads the flag: a regular expression,
	// or for tags "key=regexp,…" or a range such as "size=4kb:".
	MatchPattern Match = ""
	// MatchExact takes Text as a whole Frame.Function, or a whole TagRow.Value of Key.
	MatchExact Match = "exact"
	// MatchPackage and MatchModule take Text as a whole Origin.Package or Origin.Module. They are not for tags.
	MatchPackage Match = "package"
	MatchModule  Match = "module"
	// MatchRange picks numbers of Key from Min to Max inclusive, in the tag's own unit.
	MatchRange Match = "range"
	// MatchUntagged picks samples that lack Key.
	MatchUntagged Match = "untagged"
)

// A Filter narrows the samples or the frames of a view.
type Filter struct {
	Kind  FilterKind `json:"kind"`
	Match Match      `json:"match,omitempty"`
	Text  string     `json:"text,omitempty"`
	Key   string     `json:"key,omitempty"`
	Min   int64      `json:"min,omitempty"`
	Max   int64      `json:"max,omitempty"`
}

// KeepTag returns the filter that keeps the samples whose tag has exactly this value.
func KeepTag(key, value string) Filter {
	return Filter{Kind: TagFocus, Match: MatchExact, Key: key, Text: value}
}

// OnTags reports whether the filter looks at tags rather than frames.
func (f Filter) OnTags() bool { return f.Kind == TagFocus || f.Kind == TagIgnore }

// filterKinds describes what each kind does with a match, for help.
var filterKinds = []struct {
	kind   FilterKind
	does   string
	common bool
}{
	{Focus, "keep the samples with frames", true},
	{Ignore, "drop the samples with frames", true},
	{Hide, "remove the frames", false},
	{Show, "keep only the frames", false},
	{ShowFrom, "remove the callers of frames", false},
	{PruneFrom, "remove the callees of frames", false},
	{TagFocus, "keep samples", true},
	{TagIgnore, "drop samples", false},
	{Collapse, "show as one frame all frames", false},
	{Inside, "break down only the frames", false},
}

// A matchHelp describes one way to match, for help.
type matchHelp struct {
	match       Match
	value, help string
}

var (
	groupMatches = []matchHelp{{MatchPackage, "NAME", "of this package"}, {MatchModule, "NAME", "of this module"}}
	frameMatches = append([]matchHelp{{MatchPattern, "REGEXP", "that match"}, {MatchExact, "NAME", "of exactly this name"}}, groupMatches...)
	tagMatches   = []matchHelp{
		{MatchPattern, "KEY=REGEXP", "by a tag, or by a range such as size=4kb:"},
		{MatchExact, "KEY=VALUE", "with exactly this tag"},
		{MatchRange, "KEY=MIN:MAX", "with a number in this range, in the tag's own unit"},
		{MatchUntagged, "KEY", "that lack this tag"},
	}
)

// filtersField has a flag for each kind of filter and each way to match. They share one list, which keeps their order.
func filtersField(filters *[]Filter) field.Field {
	all := field.Field{Reset: func() { *filters = nil }, Args: func() (args []string) {
		for _, f := range *filters {
			args = append(args, field.Arg(f.flagName(), f.flagValue()))
		}
		return args
	}}
	for _, k := range filterKinds {
		matches := frameMatches
		if (Filter{Kind: k.kind}).OnTags() {
			matches = tagMatches
		} else if k.kind == Collapse || k.kind == Inside {
			matches = groupMatches
		}
		for i, m := range matches {
			blank := Filter{Kind: k.kind, Match: m.match}
			all.Flags = append(all.Flags, field.Flag{
				Name: blank.flagName(), Value: m.value, Help: k.does + " " + m.help,
				Common: k.common && m.match == MatchPattern, Variant: i > 0,
				Set: func(value string) error {
					f, err := blank.withFlagValue(value)
					*filters = append(*filters, f)
					return err
				},
			})
		}
	}
	return all
}

func (f Filter) flagName() string {
	if f.Match == MatchPattern {
		return string(f.Kind)
	}
	return string(f.Kind) + "_" + string(f.Match)
}

func (f Filter) flagValue() string {
	switch {
	case f.Match == MatchPattern || !f.OnTags():
		return f.Text
	case f.Match == MatchUntagged:
		return f.Key
	case f.Match == MatchRange:
		return fmt.Sprintf("%s=%d:%d", quoteKey(f.Key, "="), f.Min, f.Max)
	}
	return quoteKey(f.Key, "=") + "=" + f.Text
}

// withFlagValue reads what flagValue writes, into a filter that has its Kind and Match.
func (f Filter) withFlagValue(value string) (Filter, error) {
	switch {
	case f.Match == MatchPattern || !f.OnTags():
		f.Text = value
		return f, nil
	case f.Match == MatchUntagged:
		f.Key = value
		return f, nil
	}
	var found bool
	if f.Key, value, found = cutKey(value, "="); !found {
		return f, errors.New("it needs a KEY=")
	}
	if f.Match == MatchExact {
		f.Text = value
		return f, nil
	}
	low, high, _ := strings.Cut(value, ":")
	var lowErr, highErr error
	f.Min, lowErr = strconv.ParseInt(low, 10, 64)
	f.Max, highErr = strconv.ParseInt(high, 10, 64)
	if lowErr != nil || highErr != nil {
		return f, errors.New("it needs two whole numbers, MIN:MAX")
	}
	return f, nil
}
