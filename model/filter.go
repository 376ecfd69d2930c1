package model

import "fmt"

// FilterKind is what a filter does. Each value is the name of pprof's flag for it.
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

// OnTags reports whether the filter looks at tags rather than frames.
func (f Filter) OnTags() bool { return f.Kind == TagFocus || f.Kind == TagIgnore }

func (f Filter) arg() string {
	flag, value := string(f.Kind), f.Text
	if f.Match != MatchPattern {
		flag += "_" + string(f.Match)
	}
	switch {
	case f.Match == MatchRange:
		value = fmt.Sprintf("%s=%d:%d", f.Key, f.Min, f.Max)
	case f.Match == MatchUntagged:
		value = f.Key
	case f.Match == MatchExact && f.OnTags():
		value = f.Key + "=" + f.Text
	}
	return "--" + flag + "=" + value
}
