package model

// NoStack names the row of the samples that have no frames.
const NoStack = "(no stack)"

// A SampleType names one column of a profile's values, such as cpu in nanoseconds.
type SampleType struct {
	Name, Unit string
}

// Totals sum up one profile under a query.
type Totals struct {
	// Total is the sum of absolute values before filters. Shares are of this.
	Total int64
	// Kept is the sum of the absolute values that pass the filters.
	Kept int64
	// Negative is the part of Kept that negative values make up.
	Negative int64
	// Samples counts the sample records that pass the filters and have a value.
	Samples int
	// Idle is the wall time in which threads waited for work, where that was set apart. It is not in Total.
	Idle int64
	// SavedNew is the sum of the new side's absolute values in a diff that pprof saved, where Total is the base side's alone.
	// It is 0 in any other profile.
	SavedNew int64
}

// Unfiltered is what Kept would be without filters.
func (t Totals) Unfiltered() int64 { return t.Total + t.SavedNew }

// Filtered reports whether the filters drop any value.
func (t Totals) Filtered() bool { return t.Kept != t.Unfiltered() }

// Signed is the sum of the values that pass the filters, with their signs.
func (t Totals) Signed() int64 { return t.Kept - 2*t.Negative }

// KeptTotal is what a share of the values that pass the filters is of. Without filters it is Total.
func (t Totals) KeptTotal() int64 {
	if t.Filtered() {
		return t.Kept
	}
	return t.Total
}

// A Header opens every report. In a comparison, the plain fields of a report
// describe the new side, and those named Base the base side, in the same unit.
type Header struct {
	Type SampleType
	Totals
	Compared bool
	Base     Totals
	// Notes are things to know about this query, such as a filter that matched nothing.
	Notes []string
	// Estimated is set if the call paths are: see EstimatedPaths.
	Estimated bool
	// HasCalls is set if the report's fields named Calls are filled in.
	HasCalls bool
	// Companion is the sample type of a Top's fields of that name: the objects beside bytes, or the bytes beside objects. It is zero if there is none.
	Companion SampleType
}

// A Frame is what a row or a box stands for. Its texts come from the profile
// as they are, and may hold any bytes.
type Frame struct {
	// Name identifies the frame at the query's granularity.
	Name string
	// Function is the name for details and exact filters: the function alone,
	// or else the file, the package or the module, at those granularities.
	Function string
	// File and Binary are the first, in sort order, of those that the name occurs with.
	File, Binary string
}

// Top is the table of all frames with a cost, largest flat first.
type Top struct {
	Header
	Rows []TopRow
}

// A TopRow is the cost in a frame itself, and with its callees.
type TopRow struct {
	Frame
	Flat, Cum int64
	// Calls is how often the function was called.
	Calls                       int64
	CompanionFlat, CompanionCum int64
}

// Tags splits the cost by every tag, in order of key.
type Tags struct {
	Header
	Tags []Tag
}

// A Tag splits the cost by the values of one key, largest first.
type Tag struct {
	Key string
	// Numeric is set when every value is a number, of Unit.
	Numeric bool
	Unit    string
	Rows    []TagRow
	// Untagged is the cost of the samples that lack the key.
	Untagged, BaseUntagged int64
	UntaggedChange         Change
}

// A TagRow is the cost of the samples with one value.
type TagRow struct {
	// Value is the text, or the number in decimal.
	Value string
	// Name is that of the thread or process whose id the value is, if it has one.
	Name        string
	Number      int64
	Total, Base int64
	// Change says whether the sides of a comparison differ beyond noise.
	Change Change
}

// Pools splits the cost by threadpool, largest first.
type Pools struct {
	Header
	// Key is the tag that named the threads; empty when there is none. A profile
	// with its own PoolKey label has pools even then.
	Key string
	// Keys are the tags that Query.ThreadKey could pick.
	Keys  []string
	Pools []Pool
	// Untagged is the cost of the samples in no pool.
	Untagged, BaseUntagged int64
	UntaggedChange         Change
}

// A Pool is a value of the PoolKey tag, with its values of Pools.Key.
type Pool struct {
	Name        string
	Total, Base int64
	// Threads has a row for each name. Ids differ from run to run, so sides are compared by these.
	Threads []TagRow
	// Members tells the threads apart by their ids, largest first. They are the new side's, unless only the base has the pool.
	Members []Thread
	// Change says whether the sides of a comparison differ beyond noise.
	Change Change
	// Groups share out the Threads by the first of several numbers in their names, where that makes few groups.
	Groups []ThreadGroup
}

// A Thread is one thread under one of its names.
type Thread struct {
	Name  string
	Total int64
	// IDs are the filters that pick it from those of its name. They are none where the profile has no ids.
	IDs []Filter
	// Whole is set where IDs is one filter that picks no other thread, whatever the name.
	Whole bool
}

// ID returns the ids as text, such as "4711", or "1, pid 80" where several processes have a thread 1.
func (t Thread) ID() (id string) {
	for i, f := range t.IDs {
		if i > 0 {
			id += ", " + f.Key + " "
		}
		id += f.Text
	}
	return id
}

// CountThreads counts a thread once, however many names it has had.
func CountThreads(threads []Thread) int {
	type identity struct{ id, name string }
	distinct := map[identity]bool{}
	for _, t := range threads {
		if t.Whole || len(t.IDs) > 1 {
			t.Name = ""
		}
		distinct[identity{t.ID(), t.Name}] = true
	}
	return len(distinct)
}

// WithID is how a thread or a process is shown: "cc1 (4711)".
func WithID(name, id string) string {
	if name == "" {
		return id
	}
	return name + " (" + id + ")"
}

// A ThreadGroup is a part of a pool, such as pool-2-thread-%d.
type ThreadGroup struct {
	TagRow
	// Members are positions in Pool.Threads.
	Members []int
	// Pattern is a regular expression for their names, as a tag filter takes it.
	Pattern string
}

// Cost is a flat and a cumulative figure, for both sides of a comparison.
type Cost struct {
	Flat, Cum         int64
	BaseFlat, BaseCum int64
}

// Details describe one function. However it recurses, a sample counts once
// for the function, once for each caller and callee, and once for each line.
type Details struct {
	Header
	Frame
	// Found is false when the profile has no function of this name.
	Found bool
	// Granularity says whether the name is that of a function, a file, a package or a module.
	Granularity Granularity
	// OtherName is what the other side of a comparison calls this function, if it was renamed.
	OtherName string
	Cost
	// Calls is how often the function was called.
	Calls            int64
	Callers, Callees []Call
	// Tags split the function's cum. PoolKey is among them where there are threads.
	Tags []Tag
	// Lines are in order of file and line. Line 0 means unknown.
	Lines []Line
}

// A Call is the cost of the samples in which one function calls another directly.
type Call struct {
	Name        string
	Total, Base int64
	// Calls is how often the one called the other.
	Calls int64
	// Change says whether the sides of a comparison differ beyond noise.
	Change Change
}

// A Line is the cost of one source line of a function.
type Line struct {
	File string
	Line int
	Cost
}
