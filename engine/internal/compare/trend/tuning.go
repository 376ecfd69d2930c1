package trend

// The tuning constants. The simulations in this package's tests measure what they give.
const (
	// Which frames are tested.

	// minShare is the share of some point that a frame must have, and that a leak must add. Less is not worth a finding.
	minShare = 0.005
	// minSamples is the fewest samples that show anything: a Poisson count with this mean is 0 in under 1% of cases.
	minSamples = 5

	// Significance. Each level is for a whole series, and is divided by the number of tests (Bonferroni).

	// screeningAlpha applies to changes of cost, which a diff must then confirm. That rejects most false ones.
	screeningAlpha = 0.2
	// finalAlpha applies where the series decides alone: to snapshots, to counters and to the total.
	finalAlpha = 0.02
	// minTests keeps a profile with a handful of functions from getting a lax threshold.
	minTests = 8
	// A change whose p-value is under clearMargin times its threshold needs no confirmation, only a name.
	// That takes minPointsForNoise points, since fewer say too little about their own noise.
	maxClearRelativeP, minPointsForNoise = 0.05, 4
	// oneSidedZ is the 95% quantile of the normal distribution, for telling whether one slope is below another.
	oneSidedZ = 1.645

	// Noise.

	// Residuals are winsorized at outlierFactor times their usual size, since the largest may be further
	// changes. With fewer than minPointsForOutliers, that size is not known.
	outlierFactor, minPointsForOutliers = 6, 8
	// maxAutocorrelation caps the lag-1 estimate, at which 19 points count as one. Near 1 it would hide any change.
	maxAutocorrelation = 0.9
	// minExactDispersion is the least variance of an exact count, as a share of a Poisson count's.
	minExactDispersion = 0.01

	// Shapes.

	// minGrowthIntervals is how long a growth must last, unless it fills its run. A shorter one is a step.
	minGrowthIntervals = 4
	// A stretch is level if its slope is under levelSlope times that of the growth beside it.
	maxLevelSlope = 0.25
	// It must also be long enough for the growth to have added minLevelSamples. A Poisson count with
	// that mean falls below a quarter of it in 0.3% of cases, so a slow leak's pauses are not level.
	minLevelSamples = 10
	// A growth must keep minRetained of its gain until its run ends: what is given back was load. Likewise,
	// a site that keeps less than that of what it allocates has begun to free.
	minRetainedShare = 0.5
	// Where only its shape shows a restart, the total must fall by minCollapse. Load alone often moves it by less,
	// and a false restart would turn the noise on either side into a sawtooth.
	minCollapseShare = 0.25
	// Two changes are one event if their ends lie within 1/coincidence of the series of each other.
	coincidenceDivisor = 10
	// A cost is constant if it varies by less than constantShare of its change relative to the rest.
	maxConstantVariation = 0.25
	// minTotalChange is the least change of the total that the headline mentions.
	minTotalChange = 0.05

	// Heaps.

	// A stack frees next to nothing if it has freed at most maxFreed of what it allocated, and next to
	// everything if it holds at most that. It is not 0, since a map or a slice frees its old storage as it grows.
	maxFreedShare = 0.1
	// What never frees is a leak once it has risen in minRises intervals. One or two rises may be a single load.
	minRises = 3

	// Limits on time and memory.

	// maxChanges bounds the changes of one frame, and maxEvents the diffs and the leaks of a series.
	maxChanges, maxDiffs = 4, 12
	// maxLeakPasses bounds how often the series is read again without the leaks found so far.
	maxLeakPasses = 4
	// A side of a diff has at most maxSidePoints points, and beyond the first at most maxSideRecords records.
	maxSidePoints, maxSideRecords = 32, 300_000
	// The load of a point is estimated from the maxScaleRows largest functions. With fewer than minScaleRows
	// their median is unsteady, and the total is used.
	maxScaleRows, minScaleRows = 100, 5
	// maxCells bounds the rows times the points, at 64 MB. The largest rows are kept, and at least minRows.
	maxCells, minRows = 4_000_000, 500
)
