package model

import "slices"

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
	// Findings come most important first, one for each cause.
	// Side effects follow the finding that they belong to.
	Findings []Finding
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
}

// Regression returns the first finding that fails a gate at least, a share of the
// base total. A finding counts together with its side effects. Moved cost never fails.
func (v Verdict) Regression(least float64) (Finding, bool) {
	for _, f := range v.Findings {
		share := f.Share
		for _, effect := range v.Findings {
			if effect.Kind == SideEffect && effect.Cause == f.Name && effect.Direction == Regressed {
				share += effect.Share
			}
		}
		if f.Direction == Regressed && share >= least {
			return f, true
		}
	}
	return Finding{}, false
}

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
	// WholeProgram is a change of the total that no function explains. Its name
	// is Everything, and its Function is empty.
	WholeProgram FindingKind = "everything"
)

// Everything names the finding of the kind WholeProgram.
const Everything = "(everything)"

// A Finding names the frame where a change enters the call tree.
type Finding struct {
	Frame
	Direction Change
	// Base and New are the frame's cum, unscaled.
	Base, New int64
	// BaseSamples and NewSamples are the counts that the test saw. They are
	// fewer than the cum's when only a part of the frame has changed.
	BaseSamples, NewSamples int64
	// Share is the change after scaling, as a signed share of the base total.
	// Low and High bound it with 95% confidence.
	Share, Low, High float64

	Kind FindingKind
	// Activity says what a SideEffect is, such as "garbage collection". Cause is
	// the Name of the finding that brings it about, and empty where none is known.
	Activity, Cause string
	// From is the name of the frame that had a MovedCost on the base side. Base
	// and New are then the cost in that place, and Share is how much of it moved.
	From string
	// Chain names a few frames that hold the same change, callers first, with this one among them.
	Chain Chain
	// Part is set when the samples and the share are those of a part of the frame, such as one of its calls.
	Part bool
	// Exact is set when the values are counted, not sampled. Low and High then equal Share.
	Exact bool
}

// A Chain is the names of a few frames, and is empty text after the last. It is no slice, so that findings can be compared with ==.
type Chain [5]string

// Names returns the frames' names.
func (c Chain) Names() []string {
	return slices.DeleteFunc(c[:], func(name string) bool { return name == "" })
}
