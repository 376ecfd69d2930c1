package model

import "slices"

// An Owner says whose code a frame is.
type Owner string

// The owners.
const (
	Program         Owner = "program"
	Dependencies    Owner = "dependencies"
	StandardLibrary Owner = "standard library"
	// GarbageCollection is the part of the runtime that collects garbage.
	GarbageCollection Owner = "garbage collection"
	Runtime           Owner = "runtime"
	Kernel            Owner = "kernel"
	UnknownOwner      Owner = "unknown"
)

// Owners lists them from the program down to the machine.
var Owners = []Owner{Program, Dependencies, StandardLibrary, GarbageCollection, Runtime, Kernel, UnknownOwner}

// IsPlatform reports whether the code comes with the language or the system. Query.HideRuntime hides such code.
func (o Owner) IsPlatform() bool {
	return o == StandardLibrary || o == GarbageCollection || o == Runtime || o == Kernel
}

// An Origin says where a frame's code comes from. Package and Module are as docs/hotspots.md defines them for each language.
type Origin struct {
	Package, Module string
	Owner           Owner
}

// The names of the rows for code that cannot be placed.
const (
	NoPackage = "(unknown package)"
	NoModule  = "(unknown module)"
)

// Elsewhere names the row that has all code outside an Inside filter.
const Elsewhere = "(elsewhere)"

// A Summary says whose code the cost is in, and where to start.
type Summary struct {
	Header
	// Owners has one for each of model.Owners. They share no sample, and add up to Sum.
	Owners []OwnerCost
	// Sum is that of the values that pass the filters.
	Sum int64
	// NoWork is the part of it that the profiler marks as idle, as V8 does in its CPU time.
	NoWork int64
	// Statuses split wall time, largest first. They are nil for any other sample type, and where no sample has a status.
	Statuses []StatusCost
	// Modules split the same sum, largest first. One with code of several owners has a row for each.
	Modules []ModuleCost
	// HotSpots come largest first, and share no sample.
	HotSpots []HotSpot
}

// An OwnerCost is the cost of the samples that end in one owner's code.
type OwnerCost struct {
	Owner Owner
	Total int64
}

// A ModuleCost is the cost of the samples that end in one module.
type ModuleCost struct {
	Name string
	OwnerCost
}

// A HotSpot is a function of the program, with its own cost and that of all other code beneath it, down to the program's next function.
type HotSpot struct {
	Frame
	// Flat is the part of Total in the function itself.
	Total, Flat int64
	// Callee is the function of other code under which the most of the rest lies, and CalleeTotal that cost.
	Callee      string
	CalleeTotal int64
}

// ForSummary returns the query of the summary that heads a table. That goes on saying whose code the cost is in while the table charges it to callers.
func (q Query) ForSummary() Query {
	q.Granularity, q.HideRuntime, q.OnlyMine = "", false, false
	return q
}

// NamesGroups reports whether the rows or a filter go by package or module.
func (q Query) NamesGroups() bool {
	return q.Granularity.IsGroup() || slices.ContainsFunc(q.Filters, func(f Filter) bool { return f.Match == MatchPackage || f.Match == MatchModule })
}
