package model

// Diff is the table of a comparison, largest change of flat first. Its rows
// and totals are never scaled.
type Diff struct {
	Header
	Rows    []DiffRow
	Verdict Verdict
}

// A DiffRow is one frame on both sides. A side without the frame has zeros.
type DiffRow struct {
	Frame
	Cost
	// BaseName is set when the base side had the same code under another name.
	BaseName string
	// OtherName is what the other side calls this function, if the verdict found a rename. Unlike
	// with BaseName, the sides' costs stay in two rows, one under each name.
	OtherName string
	// FlatChange and CumChange say whether each difference stands out from noise.
	FlatChange, CumChange Change
}

// Change is what a test made of a difference. The zero Change means not tested.
type Change string

// The outcomes of a test.
const (
	WithinNoise Change = "noise"
	Regressed   Change = "regressed"
	Improved    Change = "improved"
	// Moved is cost that the other side has too, under another name or in another
	// frame, as after a rename or a change of inlining. It is no regression.
	Moved Change = "moved"
)

// Outcome is a verdict in one word.
type Outcome string

// The outcomes of a comparison.
const (
	Changed       Outcome = "changed"
	NoChange      Outcome = "no-change"
	TooFewSamples Outcome = "too-few-samples"
	NotTested     Outcome = "not-tested"
)

// A Verdict tells change from noise in a comparison.
type Verdict struct {
	Outcome Outcome
	// Sentence states the outcome for a person.
	Sentence string
	// Context states the scale, the change of the total, and what the test rests on.
	Context string
	// Scale is how many times as large the unchanged code is on the new side.
	Scale float64
	// Detectable is the smallest change that the data could show, as a share of the base total.
	Detectable float64
	// Findings come most important first, with each side effect after its cause.
	// They share no sample, and no two have the same name.
	Findings []Finding
	// Breakdown leads from the base total to the new one. Its parts share no sample,
	// and begin with the findings other than Everything, in the same order.
	Breakdown []Part
	// Net is what a gate judges: the sum of the findings' shares. Where the values
	// cannot be tested, it is the change of all that is in view, after scaling.
	Net float64
	// Moves are the costs that only moved, largest first. They are of the kind
	// MovedCost, and do not make the outcome Changed.
	Moves []Finding
	// Scaling says how tables and flame graphs show the sides, unless the user chooses.
	Scaling Scaling
	// Total is the change of all that passes the filters.
	Total TotalChange
	// RecordLonger is how many times as long both recordings must be to show a
	// change of 5%. It is 0 unless the outcome is TooFewSamples and length would help.
	RecordLonger float64
	// Advice says what would give a firmer verdict, such as stating the work. It may be empty.
	Advice string
	// Empty says which run or side has nothing to compare, such as "the new side is empty".
	// A gate must not pass then. It is empty text where all have samples in view.
	Empty string
}

// Fails reports whether the verdict fails a gate at a limit, which is a share of the base total.
func (v Verdict) Fails(limit float64) bool { return v.Net > 0 && v.Net >= limit }

// A Part is one step of a Breakdown. Its figures are as recorded.
type Part struct {
	Frame
	Kind      PartKind
	Base, New int64
	// Direction is that of the finding, for a FindingPart.
	Direction Change
}

// PartKind says why a breakdown lists a part.
type PartKind string

// The kinds of parts, in the order in which a breakdown has them.
const (
	FindingPart PartKind = "finding"
	// UncertainPart is one of the largest differences that no test confirms.
	UncertainPart PartKind = "uncertain"
	// AddedPart is what a function added to the counters of one process between two captures.
	AddedPart PartKind = "added"
	// RestPart is named EverythingElse, and FilteredPart FilteredOut. Neither has a Function.
	RestPart     PartKind = "rest"
	FilteredPart PartKind = "filtered"
)

// The names of the parts that stand for no function.
const (
	EverythingElse = "(everything else)"
	FilteredOut    = "(filtered out)"
)

// A ScalingMode is a way to set the two sides of a comparison against each other.
type ScalingMode string

// The zero ScalingMode means AutoScaling.
const (
	AutoScaling ScalingMode = "auto"     // Absolute or Scaled, as the verdict says
	Absolute    ScalingMode = "absolute" // new minus base, as measured
	Scaled      ScalingMode = "scaled"   // the new side is divided by a factor first
	Shares      ScalingMode = "shares"
	PerSecond   ScalingMode = "per-second"
)

// Scaling says how the two sides of a comparison are set against each other.
type Scaling struct {
	// Scaled is false where the change to show is new minus base, as measured.
	Scaled bool
	// Factor divides the new side's figures. It is 1 unless Scaled is set.
	Factor float64
	// Reason says why, as a phrase such as "the runs differ in length".
	Reason string
	// Unchanged is Verdict.Scale: the factor for a user who asks for scaled figures.
	Unchanged float64
	// Snapshot is set for what exists at one moment, such as memory in use.
	Snapshot bool
}

// A TotalChange is how the total of one run has changed.
type TotalChange struct {
	// Share is the signed change as a share of the base: per run, and per unit
	// of work where the query states the work.
	Share float64
	// Moved is set when the change is too large to leave unsaid.
	Moved bool
	// Change is the outcome of testing the total. It is tested only where the
	// query states the work, and for snapshots.
	Change Change
	// Erratic is set where the test found nothing, but the runs differ so much that they would hide a considerable slowdown.
	Erratic bool
}

// MayBeGarbage is the Activity of a growth in memory that may only be waiting for the next collection.
const MayBeGarbage = "may be garbage that is not yet collected"

// FindingKind says what a finding stands for.
type FindingKind string

// The kinds of findings.
const (
	// OwnCode is a frame of the program, or of a library that it calls.
	OwnCode FindingKind = "own"
	// SideEffect is work of the language's runtime, such as garbage collection, or memory that it has yet to collect.
	SideEffect FindingKind = "side-effect"
	// MovedCost is the kind of Verdict.Moves.
	MovedCost FindingKind = "moved"
	// WholeProgram is a change of all that the other findings leave. Its name
	// is Everything, and its Function is empty.
	WholeProgram FindingKind = "everything"
)

// Everything names the finding of the kind WholeProgram.
const Everything = "(everything)"

// A Finding is a set of samples whose cost changed, named after the frame where the change enters the call tree.
type Finding struct {
	Frame
	Direction Change
	// Base and New are the cost of those samples as recorded, and BaseSamples and NewSamples their numbers.
	Base, New               int64
	BaseSamples, NewSamples int64
	// Share is their change as a signed share of the base total: per unit of work where that
	// is stated, and otherwise after scaling. Low and High bound it with 95% confidence.
	Share, Low, High float64
	// Within says which of the frame's samples these are, such as "its calls of hash". It is empty for all of them.
	Within string

	Kind FindingKind
	// Activity says what a SideEffect is, such as "garbage collection". Cause is
	// the Name of the finding that brings it about, and empty where none is known.
	Activity, Cause string
	// From names the frame that had this code on the base side, if that is another one. For a
	// MovedCost, Base and New are the cost in that place, and Share is how much of it moved.
	From string
	// Chain names a few frames that hold the same change, callers first, with this one among them.
	// Copies of a finding share the slice, and the engine may have cached one, so clone it before changing it.
	Chain []string
	// Exact is set when the values are counted, not sampled. Low and High then equal Share.
	Exact bool

	// ChangedLines are the edits that hold the change, most responsible first. Where there are none, NoEdit
	// says why, unless no source is at hand. Only Reporter.ChangedLines fills in the two.
	ChangedLines []ChangedLine
	NoEdit       string
}

// A ChangedLine is an edited line of the new version.
type ChangedLine struct {
	// File is as in a Listing. Short is its path in the repository, or else its last part.
	Function, File, Short string
	Line                  int
	// Removed is set where the edit took lines away. Line is then the one that followed them.
	Removed bool
	// Text is the source of the line, or of the one that was removed. It is for the window alone.
	Text string
}
