package model

import "time"

// A SeriesPoint is one moment of a series: a profile, or a gap where one is missing.
type SeriesPoint struct {
	// Name is that of the file. Time and Duration are zero where they were not recorded.
	Name     string
	Time     time.Time
	Duration time.Duration
	// Gap says why there is no profile, such as a capture that failed. All figures of a gap are 0.
	Gap string
}

// A Trend is a series under one query. Its figures are as measured, and each list of them has one for each point.
type Trend struct {
	Type SampleType
	// Snapshot is set for what exists at one moment. Such points are never added up.
	Snapshot bool
	Points   []TrendPoint
	// Layers add up to what each point keeps. The largest comes first, and the rest last.
	Layers []Layer
	// Charged is set where the layers are the program's functions, each with the cost of all other code beneath it, and not the flats of Rows.
	Charged bool
	// TagKeys are the tags that TrendOptions.By could pick.
	TagKeys []string
	// Rows are in order of their largest flat. More counts the smallest, which a very long series leaves out.
	Rows []TrendRow
	More int
	// Notes are things to know about this query, as in a Header.
	Notes []string

	// Findings come largest first, and side effects last.
	Findings []TrendFinding
	// Sentence states the outcome for a person, and Context what it rests on.
	Sentence, Context string
}

// A TrendPoint is a point with its totals under the query.
type TrendPoint struct {
	SeriesPoint
	Totals
	// Restart is set on the first point of a new process. Only snapshots and counters are checked for it.
	Restart Restart
}

// A Restart is the evidence that a process was replaced between two points.
type Restart string

// The kinds of evidence. All but SuddenDrop are certain.
const (
	// NewBuild is another build id of the program.
	NewBuild Restart = "build"
	// NewAddresses is the program or the kernel's code loaded at another address.
	NewAddresses Restart = "addresses"
	// CountersReset is a fall in what a heap profile has allocated since its process started.
	CountersReset Restart = "counters"
	// SuddenDrop is a total that loses at once most of what it had steadily gained, in profiles that do not identify their process.
	SuddenDrop Restart = "collapse"
)

// A Layer is one band of a stacked chart: a function's flat cost, or a value of a tag.
type Layer struct {
	Name string
	// Function is as in a Frame, and empty for a tag's value.
	Function string
	// Rest is set for all that the other layers leave.
	Rest   bool
	Values []int64
}

// A TrendRow is one frame's cost at each point.
type TrendRow struct {
	Frame
	Flat, Cum []int64
}

// A Shape is how a cost changes over a series.
type Shape string

// The shapes.
const (
	// Growth is a steady rise, as of a leak.
	Growth Shape = "growth"
	// Step is a rise or a fall that lasts.
	Step Shape = "step"
	// Spike is a rise that passes.
	Spike Shape = "spike"
)

// A TrendFinding names the frame where a change over time enters the call tree.
type TrendFinding struct {
	Frame
	Shape     Shape
	Direction Change
	// At is the position of the first changed point, and Last that of the last one.
	At, Last int
	// Before and After are the cost of the samples that the finding stands for. For a Growth they are those at the
	// points BeforeAt and AfterAt, which lie in one run. Otherwise they are the means of the unchanged and the changed points.
	Before, After     int64
	BeforeAt, AfterAt int
	// Share is the change, as a signed share of a point's total before it.
	Share float64
	// PerPoint and PerSecond are the rate of a Growth, within the runs between restarts. PerSecond is 0 unless the points have times.
	PerPoint, PerSecond float64
	// Kind, Activity and Chain are as in a Finding.
	Kind     FindingKind
	Activity string
	Chain    []string
	// Sentence states the finding for a person, without the frame's name: "grows by 547 kB a second".
	Sentence string
}
