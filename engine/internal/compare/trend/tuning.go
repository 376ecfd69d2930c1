package trend

// This file holds the constants that the trend is tuned by. The simulations in this package's tests measure their effect.

// Which frames are tested.
const (
	// minShare is the share that a frame must have of at least one point, and that a leak must add. Less is not worth a finding.
	minShare = 0.005
	// minSamples is the fewest samples from which anything is concluded. A Poisson count with this mean is 0 in under 1% of cases.
	minSamples = 5
)

// Significance. Each level is for a whole series, and is divided by the number of tests (Bonferroni).
const (
	// screeningAlpha applies to changes of cost. It can be lax, because a diff must then confirm each change.
	screeningAlpha = 0.2
	// finalAlpha applies where no diff confirms the result: to snapshots, to counters and to the total.
	finalAlpha = 0.02
	// minTests is the least number of tests that a level is divided by, so
	// that a profile with a handful of functions does not get a lax threshold.
	minTests = 8
	// maxClearRelativeP is the p-value, as a share of its threshold, up to which
	// a change needs no confirmation. The diff then only has to name it.
	maxClearRelativeP = 0.05
	// minPointsForNoise is the fewest points for that shortcut. Fewer say too little about their own noise.
	minPointsForNoise = 4
	// oneSidedZ is the 95% quantile of the normal distribution, for one-sided comparisons of slopes and levels.
	oneSidedZ = 1.645
)

// Noise.
const (
	// outlierFactor is the number of standard deviations at which residuals are winsorized, since the largest may be further changes.
	outlierFactor = 6
	// minPointsForOutliers is the fewest residuals from which that standard deviation is estimated.
	minPointsForOutliers = 8
	// maxAutocorrelation caps the lag-1 autocorrelation, because a value near 1 would hide any change. At the cap, 19 points count as one.
	maxAutocorrelation = 0.9
	// minExactDispersion is the least variance of an exact count, as a share of a Poisson count's.
	minExactDispersion = 0.01
)

// Shapes.
const (
	// minGrowthIntervals is how many intervals a growth must last, unless it spans its whole run. A shorter one is a step.
	minGrowthIntervals = 4
	// maxLevelSlope is the slope, as a share of the adjacent growth's, below which a stretch counts as level.
	maxLevelSlope = 0.25
	// minLevelSamples is how many samples the growth would have had to add during a level stretch. A Poisson count with
	// this mean falls below a quarter of it in 0.3% of cases, so the pauses of a slow leak do not count as level.
	minLevelSamples = 10
	// minRetainedShare is the share of its gain that a growth must still have when its run ends. What is given back was load.
	minRetainedShare = 0.5
	// coincidenceDivisor says when two changes are one event: their starts
	// and their ends must lie within the series' length divided by this.
	coincidenceDivisor = 10
	// maxConstantVariation is how much a constant cost may vary, as a share of its apparent change against the rest.
	maxConstantVariation = 0.25
	// minTotalChange is the smallest relative change of the total that the headline mentions.
	minTotalChange = 0.05
	// chainTolerance is the relative difference up to which a caller or a callee has the same gain as a leak, and is listed in its chain.
	chainTolerance = 0.25
)

// Restarts that show only as a collapse of the total. A false one would turn
// the noise on either side of it into a sawtooth, so all of these must hold.
const (
	// minCollapseShare is the share by which the total must fall. Load alone often moves it by less.
	minCollapseShare = 0.25
	// minCollapseDeviations is how large the fall must be, in standard deviations of the total about its growth.
	minCollapseDeviations = 6
	// maxGainAfterCollapse is the share of the run's gain that may be left after the fall.
	maxGainAfterCollapse = 0.5
	// maxReboundShare is the share of the fall that the next point may regain. With more, the fall was a dip.
	maxReboundShare = 0.75
)

// Heaps.
const (
	// maxFreedShare is the share of its allocations that a stack may have freed and still count as
	// never freeing. It is not 0, because a map or a slice frees its old storage as it grows.
	maxFreedShare = 0.1
	// maxGarbageShare is the largest gain, as a share of what a frame has allocated, that may be uncollected garbage.
	maxGarbageShare = 0.1
	// minRises is in how many intervals memory that is never freed must rise to be a leak. One or two rises may be data that is loaded once.
	minRises = 3
	// maxLostShare is how much such memory may fall between points in all, as a share of how much it rises.
	maxLostShare = 0.25
	// minFillingShare is the share of its memory that a cache keeps unfreed while it fills. Below it, the cache has begun to evict.
	minFillingShare = 0.5
	// capacityTolerance is the share by which a cache that is still filling may exceed the capacity that it showed in other runs.
	capacityTolerance = 0.25
)

// Limits on time and memory.
const (
	// maxChanges bounds the changes that are looked for in one frame.
	maxChanges = 4
	// maxRampRefits bounds how often a run is fitted again without a step or a warm-up.
	maxRampRefits = 4
	// maxDiffs and maxLeaks bound the diffs that are made for a series, and the leaks that it reports.
	maxDiffs, maxLeaks = 12, 12
	// maxLeakPasses bounds how often the series is read again without the leaks found so far.
	maxLeakPasses = 4
	// maxSidePoints and maxSideRecords bound one side of a diff, which always has at least one point.
	maxSidePoints, maxSideRecords = 32, 300_000
	// maxScaleRows is how many of the largest functions a point's exposure is estimated from. With
	// fewer than minScaleRows their median is unreliable, and the total is used instead.
	maxScaleRows, minScaleRows = 100, 5
	// maxCells bounds the number of rows times the number of points, which limits
	// the table to 64 MB. The largest rows are kept, and never fewer than minRows.
	maxCells, minRows = 4_000_000, 500
)
