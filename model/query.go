// Package model holds the plain data that the engine, the window and the
// command line exchange: a Request going in, the reports coming out, and the
// Reporter that turns the one into the other.
package model

import (
	"fmt"
	"slices"

	"proflens/model/field"
)

// Granularity says which frames count as the same row.
type Granularity string

// The zero Granularity means Functions.
const (
	Functions Granularity = "functions"
	Files     Granularity = "files"
	Lines     Granularity = "lines"
	Addresses Granularity = "addresses"
	Packages  Granularity = "packages"
	Modules   Granularity = "modules"
)

// Granularities lists them, with the default first.
var Granularities = []Granularity{Functions, Packages, Modules, Files, Lines, Addresses}

// IsGroup reports whether a row is a package or a module.
func (g Granularity) IsGroup() bool { return g == Packages || g == Modules }

// NamesFiles reports whether a row's name holds the path of a file.
func (g Granularity) NamesFiles() bool { return g == Files || g == Lines || g == Addresses }

// Demangle says how much of a mangled C++ or Rust name is shown.
type Demangle string

// The zero Demangle means DemangleDefault.
const (
	DemangleDefault   Demangle = "default"   // no parameters, no template arguments
	DemangleTemplates Demangle = "templates" // no parameters
	DemangleFull      Demangle = "full"
	DemangleNone      Demangle = "none"
)

// PoolKey is the tag that holds a sample's threadpool. Where a profile has no
// such label, it is derived from the thread's name.
const PoolKey = "threadpool"

// A Query says how to look at a profile. The zero Query is the default view.
// Each field has a line in Fields.
type Query struct {
	// SampleType is a name or a position; empty picks the profile's default.
	SampleType  string      `json:"sample_type,omitempty"`
	Granularity Granularity `json:"granularity,omitempty"`
	Demangle    Demangle    `json:"demangle,omitempty"`
	// Filters all apply, in pprof's order of kinds.
	Filters []Filter `json:"filters,omitempty"`
	// TagRoots and TagLeaves add a frame for each named tag above or below every stack.
	TagRoots  []string `json:"tag_roots,omitempty"`
	TagLeaves []string `json:"tag_leaves,omitempty"`
	// ThreadKey is the tag that names threads; empty tries the usual keys.
	ThreadKey string `json:"thread_key,omitempty"`
	// NoInlines charges inlined frames to the function that they were inlined into.
	NoInlines bool `json:"no_inlines,omitempty"`
	// FoldRecursion shows a;b;a;b;c as a;b;c in trees. No flat or cum figure changes.
	FoldRecursion bool `json:"fold_recursion,omitempty"`
	// HideRuntime charges runtime and standard library frames to their callers.
	HideRuntime bool `json:"hide_runtime,omitempty"`
	// OnlyMine charges dependencies to their callers too, so that only the program's own code is left.
	OnlyMine bool `json:"only_mine,omitempty"`
	// Mine and NotMine correct whose code a package or a module is. Of two names that cover a function, the longer counts.
	Mine    []string `json:"mine,omitempty"`
	NotMine []string `json:"not_mine,omitempty"`
	// ShortNames drops template and type arguments, which merges their instances.
	ShortNames bool `json:"short_names,omitempty"`
	// Time keeps the samples taken in a range. It needs a profile that has times.
	Time TimeRange `json:"time,omitzero"`
	// Idle counts the time that threads waited for work. Otherwise that is set apart, unless a filter asks for that status.
	Idle bool `json:"idle,omitempty"`
	// Spans keeps the samples that were taken for some spans.
	Spans SpanPick `json:"spans,omitzero"`
	// Work states how much work each side of a comparison did.
	Work Work `json:"work,omitzero"`
}

// With returns q with the filters added, each unless it is there already.
func (q Query) With(filters ...Filter) Query {
	q.Filters = slices.Clone(q.Filters)
	for _, f := range filters {
		if !slices.Contains(q.Filters, f) {
			q.Filters = append(q.Filters, f)
		}
	}
	return q
}

// Without returns q with the filter removed.
func (q Query) Without(f Filter) Query {
	q.Filters = slices.DeleteFunc(slices.Clone(q.Filters), func(g Filter) bool { return g == f })
	return q
}

// Equal reports whether two queries ask for the same view.
func (q Query) Equal(other Query) bool {
	return slices.Equal(q.Args(), other.Args())
}

// Fields is the table of the query's fields, bound to q.
func (q *Query) Fields() []Field {
	const filters = AffectsTable | AffectsStacks
	const names = AffectsNoise | filters
	show := func(f field.Field, affects Effect) Field { return Field{Field: f, Topic: ShowTopic, Affects: affects} }
	filter := func(f field.Field) Field { return Field{Field: f, Topic: FilterTopic, Affects: filters} }
	return []Field{
		show(field.Text(&q.SampleType, "sample_index TYPE", "the sample type, by name or position").Common(), AffectsNoise|AffectsTable),
		show(field.Choice(&q.Granularity, "granularity KIND", "functions, packages, modules, files, lines or addresses", Granularities...).Common(), AffectsTable),
		show(field.Choice(&q.Demangle, "demangle MODE", "how much of C++ and Rust names: default, templates, full or none",
			DemangleDefault, DemangleTemplates, DemangleFull, DemangleNone), names),
		filter(filtersField(&q.Filters)),
		show(keysField(&q.TagRoots, "tagroot KEY,…", "add a root frame for each of these tags"), filters),
		show(keysField(&q.TagLeaves, "tagleaf KEY,…", "add a leaf frame for each of these tags"), filters),
		show(field.Text(&q.ThreadKey, "thread_key KEY", "derive threadpools from this tag"), AffectsTags),
		filter(field.Switch(&q.NoInlines, "noinlines", "charge inlined frames to their callers")),
		show(field.Switch(&q.FoldRecursion, "fold_recursion", "keep one turn of each recursion in call trees"), AffectsLayout),
		filter(field.Switch(&q.HideRuntime, "hide_runtime", "charge the runtime and standard library to their callers")),
		filter(field.Switch(&q.OnlyMine, "only_mine", "charge all but the program's own code to its callers").Common()),
		show(field.List(&q.Mine, "mine NAME", "count this package or module as the program's own; repeatable"), names),
		show(field.List(&q.NotMine, "not_mine NAME", "count this package or module as a dependency; repeatable"), names),
		show(field.Switch(&q.ShortNames, "short_names", "drop template and type arguments from names"), names),
		filter(field.Of(&q.Time, "time FROM:TO", "keep a range such as 1.5s:2s, counted from the first sample")),
		filter(field.Switch(&q.Idle, "idle", "count the wall time in which threads waited for work")),
		filter(field.Text(&q.Spans.Name, "span NAME", "keep what was done for the spans of this name")),
		filter(field.Of(&q.Spans.Lasting, "span_lasting MIN:MAX", "keep what was done for the spans that took so long, such as 20ms:")),
		filter(field.Number(&q.Spans.Number, "span_number N", "keep what was done for one span, by its number in the list of the slowest")),
		{Topic: CompareTopic, Affects: AffectsNoise | AffectsTable, Panels: comparingPanels,
			Field: field.WithWords(field.Of(&q.Work, "work same|BASE:NEW", "how much work each side did, so that the total is tested too"), "same")},
	}
}

// Args returns the flags that give this query to proflens-cli, unquoted, one flag a string.
func (q Query) Args() (args []string) {
	for _, f := range q.Fields() {
		args = append(args, f.Args()...)
	}
	return args
}

// Key returns a text that only equal queries share, for use in caches.
func (q Query) Key() string { return fmt.Sprintf("%q", q.Args()) }

// Only returns the query with just the fields that have one of the effects.
func (q Query) Only(effects Effect) Query {
	for _, f := range q.Fields() {
		if f.Affects&effects == 0 {
			f.Reset()
		}
	}
	return q
}

// WholeFunctions returns the query for a report on one function, which has no use for rows that are finer or coarser.
func (q Query) WholeFunctions() Query {
	if q.Granularity == Lines || q.Granularity == Addresses || q.Granularity.IsGroup() {
		q.Granularity = Functions
	}
	return q
}

// Corrected returns the query in which a package or a module is, or is not, the program's own.
func (q Query) Corrected(name string, mine bool) Query {
	without := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other == name })
	}
	q.Mine, q.NotMine = without(q.Mine), without(q.NotMine)
	if mine {
		q.Mine = append(q.Mine, name)
	} else {
		q.NotMine = append(q.NotMine, name)
	}
	return q
}

// MatchOf returns how a filter picks the code of a row, given the row's Frame.Function and its granularity.
func (q Query) MatchOf(function string, g Granularity) Match {
	for _, f := range q.Filters {
		if f.Kind == Collapse && f.Text == function {
			return f.Match
		}
	}
	switch g {
	case Packages:
		return MatchPackage
	case Modules:
		return MatchModule
	}
	return MatchExact
}
