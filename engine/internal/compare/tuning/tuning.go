// Package tuning holds the constants that the verdict is tuned by, each with its reason. The terms
// are defined in the packages noise and verdict. A score is a chi-square statistic with one degree
// of freedom, so a score of 9 is three standard deviations.
//
// After changing a constant, run TestRatesOnPlantedChanges and TestRatesOnUpgrades in the package verdict.
package tuning

// What counts as a change.
const (
	// MinShare is the smallest change worth reporting, as a share of what is in view. A function
	// that is smaller than this on both sides cannot change by as much, so it is not tracked.
	MinShare = 0.005
	// MinRelativeChange is the smallest change worth reporting, as a share of the function's own cost.
	// Code layout and cache state move a function's cost by about this much between builds.
	MinRelativeChange = 0.05
	// NoticeableChange is the share of the total that a user would notice. A verdict must mention a change
	// of the total by this much, and may say "no change" only if it could have detected one of this size.
	NoticeableChange = 0.05
	// RatioTolerance is the relative difference up to which two ratios of cost agree.
	// A shared machine's speed varies by about this much from run to run.
	RatioTolerance = 0.15
	// EqualityTolerance is the relative difference up to which durations, sampling rates or totals count as equal.
	EqualityTolerance = 0.05
	// MinSamples is the fewest samples from which anything is concluded. With fewer, no change
	// can be significant, and two functions may look like a rename by accident.
	MinSamples = 10
	// NearlyAll is the share from which a part is treated as the whole. It defines "nearly all" in the verdict's comments.
	NearlyAll = 0.8
)

// Aligning the sides.
const (
	// MinSimilarity is the share of their callers or callees that a gone and a new function must have in common to be a rename.
	MinSimilarity = 0.6
	// MaxRenameSizeRatio is the factor by which the cums of a gone and a new function may differ for them
	// to be a rename, unless their names match. A wrong pairing would show as a change.
	MaxRenameSizeRatio = 1.5
	// MinRenameSelfRatio is the lowest ratio of the smaller self cost to the larger in such a rename.
	// It rules out a new wrapper, which has the cum of the function that it wraps but hardly any self cost.
	MinRenameSelfRatio = 0.1
	// MinCalleeShare is the least share of a function's cum that its callees are taken to have when
	// their similarity is measured, so that a few stray samples in a callee cannot decide a rename.
	MinCalleeShare = 0.1
	// MaxStrayCallRatio is the ratio to the other side's cost below which a call counts as absent from a side.
	// It is not 0, because a JIT compiler inlines a function only once it is hot, which leaves a few samples.
	MaxStrayCallRatio = 0.1
	// MinBypassCallShare is the share of a side that a call must have for its absence from the other side to mean anything.
	// A large profile has so many small calls that thousands are on one side only, and none of them could make a finding.
	MinBypassCallShare = MinShare / 10
	// MinBypassShare is the share of a direct call's cost that the other side must
	// route through a helper for that helper to count as inlined.
	MinBypassShare = 0.5
	// MinUbiquitousCallers is the number of equally large callers from which a one-sided function that most
	// code calls is taken for new or removed work. A helper is hardly extracted from so many hot functions at once.
	MinUbiquitousCallers = 20
	// MinMovedShare is the share of a one-sided function's cost that the other side must
	// have at the same place in the stacks for the cost to count as moved, and not as new work.
	MinMovedShare = 0.25
)

// Finding the scale.
const (
	// MinAgreeingShare is the share of each side that must be in shared code and agree on a scale.
	// A smaller part may be no more than start-up code or stray samples.
	MinAgreeingShare = 0.1
	// MinVoteShare is the share of the functions' votes that must agree with a scale.
	// In the noisiest runs, about half of them agree with the true one.
	MinVoteShare = 0.4
	// MinOthersAgreeing is the share of the cost outside a dominant function that must agree
	// with a scale. The dominant function does not count, since it may be what changed.
	MinOthersAgreeing = 0.25
	// MinUnchangedShare is the share of a side that must have kept its cost for the rest to be
	// taken as the change. A smaller part is more likely a fixed cost in a longer run.
	MinUnchangedShare = 0.25
	// MinBiasingShare is the share of a side from which a changed subtree could bias the scale, and so is left out of it.
	MinBiasingShare = 0.25
	// MinClearDeviance is the deviance (four standard deviations) from which a part clearly has a different ratio.
	MinClearDeviance = 16
	// MaxVoteSamples caps the weight of a function's vote on the scale, so that one hot function cannot outvote the rest.
	MaxVoteSamples = 50
	// MinBenchmarkSamples is the fewest samples that a benchmark needs on each side to get a scale of its own.
	MinBenchmarkSamples = 30
	// MaxScaleRefinement is the factor by which the scale may move when it is estimated again without the likely changes.
	MaxScaleRefinement = 1.5
)

// Estimating the noise.
const (
	// MinCellSamples is the fewest samples for which a cell's deviance is close to chi-square distributed.
	MinCellSamples = 12
	// MaxCells bounds the time that the fit takes. More cells hardly improve it.
	MaxCells = 250
	// PriorDrift is the mean of the exponential prior on the drift. The prior dominates when there are few cells.
	PriorDrift = 0.04
	// PriorChangedShare is the prior probability that a cell holds a real change.
	PriorChangedShare = 0.01
	// PriorDF is the weight, in degrees of freedom, that the fitted noise gets when it
	// is pooled with the variance that one function shows between runs.
	PriorDF = 2
	// TimeDrift and OtherDrift are the assumed relative standard deviations of a total between runs, for time and for other
	// values, when each side has one run. A shared machine's speed varies far more than what a program allocates.
	TimeDrift, OtherDrift = 0.09, 0.04
)

// Testing.
const (
	// FamilyAlpha is the family-wise error rate: the share of unchanged pairs that may get a finding if
	// the noise is as modelled. It is well under 5%, because real noise has heavier tails.
	FamilyAlpha = 0.02
	// SizeWeightedAlpha is a further error rate that is divided among the candidates by their size. A profile
	// can hold only a few large disjoint parts, so they need less correction for multiple tests.
	SizeWeightedAlpha = 0.01
	// MaxDriftForSizeWeighting is the drift above which one run a side is too noisy for SizeWeightedAlpha to be used.
	MaxDriftForSizeWeighting = 0.07
	// MinTests is the least number of tests that FamilyAlpha is divided by, so
	// that a profile with a handful of functions does not get a lax threshold.
	MinTests = 8
	// SingleTestAlpha is the significance level where no correction for multiple tests is
	// needed: for a total, or for samples that are already known to have changed.
	SingleTestAlpha = 0.05
	// MaxMachineSlowdown is the change of a total that a temporarily slow machine can cause in
	// every run of one side. A smaller change must therefore reach the stricter SmallTotalAlpha.
	MaxMachineSlowdown, SmallTotalAlpha = 0.1, 0.001
	// MaxHiddenSlowdown is the largest slowdown of everything that the variation
	// between runs may hide before the verdict warns that the runs are erratic.
	MaxHiddenSlowdown = 0.15
)

// Attributing and naming.
const (
	// ScoreTieMargin is the difference in score within which two explanations fit the data equally well.
	ScoreTieMargin = 3
	// MinOffsetShare is the share of a change that an opposite change must cancel for the cost to count
	// as rerouted or as slid. From a half on, that is a closer explanation than a real change.
	MinOffsetShare = 0.5
	// MinOffsetScore is the score that the opposite change must exceed, so that noise does not cancel a real change.
	MinOffsetScore = 3
	// MinRequesterShare is the share of a change in a library or the runtime that one caller must account for to be named for it.
	MinRequesterShare = 0.6
	// MinMemoryOwnerShare is the share of a change in a snapshot that one function must own
	// to be named for it. It can be low, because the remainder is searched again.
	MinMemoryOwnerShare = 1.0 / 3
	// MinNewFunctionShare is the share of a change that a new or gone function must hold
	// to be named for it. It can be low, because the remainder is searched again.
	MinNewFunctionShare = 1.0 / 3
	// MinShareInCause is the share of that function's samples that must lie within the changed ones. The others were not tested.
	MinShareInCause = 0.6
	// MinShareToWiden is the share of a function that the changed samples must be for the finding to cover all of the function.
	MinShareToWiden = 0.6
	// MinDisplayedShare is the share of a change against the scale that must remain in the figures as tables
	// display them. With less, the function stands out only because everything else has changed.
	MinDisplayedShare = 1.0 / 3
	// MinGarbageFactor is how many times its growth in memory a function must have
	// allocated for that growth to be possible garbage that is not yet collected.
	MinGarbageFactor = 20
)

// Listing moves and marking rows.
const (
	// MaxMoveCostRatio is the factor by which the sides' costs may differ for code to be listed as moved. Beyond it, the code was replaced.
	MaxMoveCostRatio = 1.5
	// MaxCumToSlideRatio is how many times the cost that slid a function's cum may change by and still be marked as moved.
	MaxCumToSlideRatio = 1.5
	// MaxRowToFindingRatio is the factor by which the change in a row, such as a tag's value,
	// may differ from that of a finding for the row to be taken to hold the finding.
	MaxRowToFindingRatio = 1.5
)
