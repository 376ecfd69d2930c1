// Package model holds the plain data that the engine, the window and the
// command line exchange: a Query going in, and reports coming out.
//
// Structs here gain fields over time, so write literals with field names.
package model

import "slices"

// Granularity says which frames count as the same row.
type Granularity string

// The zero Granularity means Functions.
const (
	Functions Granularity = "functions"
	Files     Granularity = "files"
	Lines     Granularity = "lines"
	Addresses Granularity = "addresses"
)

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
// Its JSON form is what saved views store.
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
	// ShortNames drops template and type arguments, which merges their instances.
	ShortNames bool `json:"short_names,omitempty"`
	// Time keeps the samples taken in a range. It needs a profile that has times.
	Time TimeRange `json:"time,omitzero"`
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

// Args returns the flags that give this query to proflens-cli, unquoted, one flag a string.
func (q Query) Args() []string {
	var args []string
	text := func(flag, value, standard string) {
		if value != "" && value != standard {
			args = append(args, "--"+flag+"="+value)
		}
	}
	toggle := func(flag string, on bool) {
		if on {
			args = append(args, "--"+flag)
		}
	}
	text("sample_index", q.SampleType, "")
	text("granularity", string(q.Granularity), string(Functions))
	text("demangle", string(q.Demangle), string(DemangleDefault))
	for _, f := range q.Filters {
		args = append(args, f.arg())
	}
	for _, key := range q.TagRoots {
		text("tagroot", key, "")
	}
	for _, key := range q.TagLeaves {
		text("tagleaf", key, "")
	}
	text("thread_key", q.ThreadKey, "")
	toggle("noinlines", q.NoInlines)
	toggle("fold_recursion", q.FoldRecursion)
	toggle("hide_runtime", q.HideRuntime)
	toggle("short_names", q.ShortNames)
	text("time", q.Time.String(), "")
	text("work", q.Work.String(), "")
	return args
}
