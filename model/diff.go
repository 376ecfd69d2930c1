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
	Findings []Finding
}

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
}
