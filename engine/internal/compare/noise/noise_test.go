package noise

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestFitRecoversTheNoise(t *testing.T) {
	for _, c := range []struct{ ratio, overdispersion, drift float64 }{{1, 1, 0}, {2.5, 4, 0}, {0.5, 1, 0.1}, {1, 5, 0.05}} {
		random := rand.New(rand.NewPCG(1, 2))
		var tallies []Tally
		var cells []Cell
		for i := range 400 {
			size := 100 * math.Pow(1000, float64(i)/400)
			count := func(mean float64) float64 { return mean + math.Sqrt(c.overdispersion*mean)*random.NormFloat64() }
			changed := size * c.ratio * math.Exp(c.drift*random.NormFloat64())
			if i%50 == 0 {
				changed *= 4 // a real change must not count as noise
			}
			tallies = append(tallies, Counted(count(size), count(changed)))
			cells = append(cells, Cell{tallies[i], 1})
		}
		m := Fit(cells, MedianRatio(tallies)).Centred(tallies)
		if math.Abs(m.Ratio/c.ratio-1) > 0.03 || math.Abs(math.Log(m.Overdispersion()/c.overdispersion)) > 0.5 || math.Abs(m.Drift()-c.drift) > 0.01+c.drift/10 {
			t.Errorf("want %+v, got a ratio of %.3f, overdispersion of %.2f and drift of %.3f", c, m.Ratio, m.Overdispersion(), m.Drift())
		}
	}
}

// With counting as the only noise, the new side's count is binomial.
func TestThePValueIsNearTheExactOne(t *testing.T) {
	m := QuasiPoisson(nil, 1)
	for _, c := range []struct{ base, changed int }{{0, 12}, {5, 25}, {27, 60}, {400, 520}} {
		n, exact := float64(c.base+c.changed), 0.0
		logFactorial := func(x float64) float64 { y, _ := math.Lgamma(x + 1); return y }
		for k := range c.base + 1 {
			exact += 2 * math.Exp(logFactorial(n)-logFactorial(float64(k))-logFactorial(n-float64(k))-n*math.Ln2)
		}
		if got := m.PValue(Counted(float64(c.base), float64(c.changed)), Spread{}); math.Abs(got/exact-1) > 0.25 {
			t.Errorf("%d against %d has a p-value of %.2g, want %.2g", c.base, c.changed, got, exact)
		}
	}
}

func TestOneHotFunctionDoesNotSetTheRatio(t *testing.T) {
	if got := MedianRatio([]Tally{Counted(90_000, 270_000), Counted(100, 200), Counted(80, 160), Counted(0, 500)}); got != 2 {
		t.Errorf("the ratio is %v, want 2", got)
	}
}
