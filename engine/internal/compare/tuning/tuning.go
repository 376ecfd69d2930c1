// Package tuning is the one table of the numbers that the verdict is tuned by, each with its reason.
// After changing one, run TestRatesOnPlantedChanges and TestRatesOnUpgrades in the package verdict.
package tuning

// What counts as a change.
const (
	// MinShare is the smallest change worth reporting, as a share of what is in view. A
	// function smaller than this on both sides cannot change by as much, and is not tracked.
	MinShare = 0.005
	// MinGrowth is the smallest change of a function's own size worth reporting. Code
	// layout and cache state move a function by about this much between builds.
	MinRelativeChange = 0.05
	// Noticeable is the change of a total that a verdict must mention, and that
	// a verdict of "no change" must have been able to see.
	NoticeableChange = 0.05
	// SameCost is how far two ratios may differ and still be taken for the same: a
	// shared machine's speed wanders by about this much from run to run.
	RatioTolerance = 0.15
	// AboutEqual is the factor within which two sizes may be those of one thing: a function
	// and its new name, or a finding and the tag that holds it. A wrong match would show as a change.
	MaxRenameSizeRatio = 1.5
	// SameLength is how far durations or sampling periods may differ and still be taken for equal.
	EqualityTolerance = 0.05
	// MinSamples is the fewest samples with which anything could stand out, or a rename be told from chance.
	MinSamples = 10
)

// Aligning the sides.
const (
	// MinSimilarity is how much of their callers and callees two functions must have in common to be one renamed function.
	MinSimilarity = 0.6
	// MaxStray is the share below which a cost counts as next to none: that of a call, or of a function's own code, against
	// the other side's, or that of its callees against its cum. A JIT compiler inlines a function only once it is hot, which leaves a few samples.
	MaxStrayCallRatio = 0.1
	// MinMoved is how much of a one-sided function's cost the other side must have in the same place for the function not to be new work.
	MinMovedShare = 0.25
)

// Finding the scale.
const (
	// MinAgreement is how much of each side must agree on a scale. Less is a start-up or a stray sample.
	MinAgreeingShare = 0.1
	// MinVotes is the share of the functions that must agree with a scale. In the noisiest runs, about half agree with the true one.
	MinVoteShare = 0.4
	// GoodPart is how much of a side must have kept its cost for the rest to be taken for the change: a smaller
	// part is more likely the fixed cost of a longer run. It is also the size from which a change could drag the scale.
	MinUnchangedShare = 0.25
	// ClearContrast is the score, four standard deviations, from which a part has another ratio than the rest, by counting alone.
	MinClearDeviance = 16
	// FullVote is the number of samples from which a function's vote on the scale
	// stops growing, so that one hot function cannot outvote the rest.
	MaxVoteSamples = 50
	// MinBenchmark is the fewest samples on each side from which a benchmark gets a scale of its own.
	MinBenchmarkSamples = 30
)

// Estimating the noise.
const (
	// MinCell is the fewest samples for which a deviance is close enough to a squared normal.
	MinCellSamples = 12
	// MaxCells bounds the time of the fit. More cells hardly sharpen it.
	MaxCells = 250
	// UsualDrift is the mean of the drift's prior, which rules while cells are few.
	PriorDrift = 0.04
	// ChangedCells is the share of cells that the fit expects to hold real changes.
	PriorChangedShare = 0.01
	// PriorRuns is how many runs' worth of trust the fitted noise gets against a function's own spread.
	PriorDF = 2
	// TimeDrift and OtherDrift are how much a total is taken to vary between runs where there is only one a side.
	// A shared machine's speed wanders, and what a program allocates hardly does.
	TimeDrift, OtherDrift = 0.09, 0.04
)

// Testing.
const (
	// FalseAlarms is the share of unchanged pairs that may get a finding if the noise
	// is as modelled. Real noise has longer tails, which the margin to 5% is for.
	FamilyAlpha = 0.02
	// LargeAlarms is a further budget that candidates share by size, since a profile has room for only a few large ones.
	SizeWeightedAlpha = 0.01
	// WideDrift is the drift from which one run a side is too roughly known for that further budget.
	MaxDriftForSizeWeighting = 0.07
	// MinTests keeps a profile with a handful of functions from getting a lax threshold.
	MinTests = 8
	// SingleTest is the significance level where there is one test: of a total, or of what is already known to have changed.
	SingleTestAlpha = 0.05
	// SlowSpell is the change of a total that a slow spell of the machine can bring about in every run of a side.
	// A smaller one must reach the level SlowSpellTest.
	MaxMachineSlowdown, SmallTotalAlpha = 0.1, 0.001
)

// Attributing and naming.
const (
	// Tie is the difference in score within which the data cannot choose between two explanations.
	ScoreTieMargin = 3
	// MinOffset is how much of a difference its counterpart must make up for the cost to count as rerouted, or as slid.
	// At a half, that is the nearer of the two explanations.
	MinOffsetShare = 0.5
	// MinOwned is how much of a change one caller of a library must have to be named for it, and how
	// much of a function a change must be for the finding to take all of it.
	MinRequesterShare = 0.6
	// MinHeld is how much of a change a new function, or the owner of some memory, must hold to be named for it.
	// The remainder is searched again.
	MinNewFunctionShare = 1.0 / 3
	// MinShown is how much of a change against the scale must remain in the figures as they are shown.
	// With less, it is the rest that has changed.
	MinDisplayedShare = 1.0 / 3
	// NearlyAll is the share from which a part stands for the whole.
	NearlyAll = 0.8
	// Garbage is how many times its growth a function must have allocated for that growth to be possibly uncollected garbage.
	MinGarbageFactor = 20
)
