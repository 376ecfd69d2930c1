package noise

import "math"

// A Shift is how the mean of the logarithms of some figures differs between two sides.
type LogDifference struct {
	// Log is the difference, and Error its standard error.
	Log, StdError float64
	// freedom is how many degrees of freedom the error has; 0 where it is assumed.
	df float64
}

// ShiftOf compares the runs of two sides, whose figures must be positive. The
// variance of a run's logarithm is that seen between runs, and at least floor.
// Where neither side has a second run, it is floor plus assumed.
func CompareLogMeans(base, changed []float64, floor, assumed float64) LogDifference {
	baseMean, baseSquares := logMoments(base)
	newMean, newSquares := logMoments(changed)
	s := LogDifference{Log: newMean - baseMean, df: float64(len(base) + len(changed) - 2)}
	variance := floor + assumed
	if s.df > 0 {
		variance = max(floor, (baseSquares+newSquares)/s.df)
	}
	s.StdError = math.Sqrt(variance * (1/float64(len(base)) + 1/float64(len(changed))))
	return s
}

func logMoments(figures []float64) (mean, squares float64) {
	for _, x := range figures {
		mean += math.Log(x) / float64(len(figures))
	}
	for _, x := range figures {
		off := math.Log(x) - mean
		squares += off * off
	}
	return mean, squares
}

// PValue is how often equal sides would differ this far in this direction.
func (s LogDifference) PValue() float64 {
	if s.Log == 0 {
		return 0.5
	}
	score := s.Log * s.Log / (s.StdError * s.StdError)
	if s.df > 0 {
		score = studentToNormalScore(score, s.df)
	}
	return chiSquareTail(score) / 2
}

// Margin is half the width of a 95% interval for Log.
func (s LogDifference) Margin() float64 {
	const score = 3.84
	if s.df == 0 {
		return math.Sqrt(score) * s.StdError
	}
	return math.Sqrt(s.df*math.Expm1(score/(s.df-0.5))) * s.StdError
}

// studentScore turns the square of Student's t into that of a normal with the same tail, as Wallace does.
func studentToNormalScore(square, df float64) float64 {
	return (df - 0.5) * math.Log1p(square/df)
}
