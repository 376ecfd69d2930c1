package noise

import "math"

// A LogDifference is the difference between two sides in the mean logarithm of their runs' values.
type LogDifference struct {
	// Log is the difference, and StdError its standard error.
	Log, StdError float64
	// df is the degrees of freedom of StdError. It is 0 if the error was assumed and not estimated.
	df float64
}

// CompareLogMeans sets up a two-sample t-test on the logarithms of the runs' values, which
// must be positive. The variance of one run is the pooled variance between runs, but at
// least floor. If neither side has a second run, it is floor plus assumed.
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

// PValue is the one-sided p-value of the difference.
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
	const score = 3.84 // the 95% quantile of chi-square with one degree of freedom
	if s.df == 0 {
		return math.Sqrt(score) * s.StdError
	}
	return math.Sqrt(s.df*math.Expm1(score/(s.df-0.5))) * s.StdError
}

// studentToNormalScore converts a squared Student's t into the score with the same p-value, by Wallace's approximation.
func studentToNormalScore(square, df float64) float64 {
	return (df - 0.5) * math.Log1p(square/df)
}
