package sampling

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine/internal/store/index"
	"proflens/fixtures"
)

// indexed makes a profile with one record for each row of values. Types are written as "cpu/nanoseconds".
func indexed(t *testing.T, types, periodType string, period int64, rows ...[]int64) *index.Index {
	t.Helper()
	valueType := func(text string) *profile.ValueType {
		name, unit, _ := strings.Cut(text, "/")
		return &profile.ValueType{Type: name, Unit: unit}
	}
	p := &profile.Profile{PeriodType: valueType(periodType), Period: period}
	for text := range strings.FieldsSeq(types) {
		p.SampleType = append(p.SampleType, valueType(text))
	}
	for _, values := range rows {
		p.Sample = append(p.Sample, &profile.Sample{Value: values})
	}
	x, _, err := index.Decode(fixtures.Bytes(p))
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func TestCountsAreRecovered(t *testing.T) {
	const cpu, heap, period = "cpu/nanoseconds", "inuse_objects/count inuse_space/bytes", 512 << 10
	// scaled is what Go writes for some samples of objects of one size.
	scaled := func(samples, size float64) []int64 {
		objects := samples / (1 - math.Exp(-size/period))
		return []int64{int64(objects), int64(objects * size)}
	}
	steps := func(divisor int64) (rows [][]int64) {
		for n := range int64(8) {
			rows = append(rows, []int64{(n + 2) * divisor})
		}
		return rows
	}
	twoToNine := []float64{2, 3, 4, 5, 6, 7, 8, 9}
	for _, c := range []struct {
		name   string
		x      *index.Index
		column int
		want   []float64 // nil when there are no counts
	}{
		{"round counts", indexed(t, "samples/count", "", 0, []int64{1000}, []int64{500}), 0, []float64{1000, 500}},
		{"periods in place of counts", indexed(t, "samples/count", "", 0, steps(250_000)...), 0, twoToNine},
		{"a count column", indexed(t, "samples/count "+cpu, cpu, 10, []int64{3, 30}, []int64{1, 10}), 1, []float64{3, 1}},
		{"varying periods", indexed(t, "samples/count cycles/count", "", 0, []int64{1, 17}, []int64{2, 90_000}), 1, []float64{1, 2}},
		{"multiples of the period", indexed(t, cpu, cpu, 1e7, []int64{2e7}, []int64{4e7}), 0, []float64{2, 4}},
		{"a period that does not fit", indexed(t, cpu, cpu, 1e9, steps(1e7)...), 0, twoToNine},
		{"heap bytes", indexed(t, heap, "space/bytes", period, scaled(3, 16), scaled(40, 1<<20), scaled(1, 40<<20)), 1, []float64{3, 40, 10}},
		{"heap objects", indexed(t, heap, "space/bytes", period, scaled(3, 16), scaled(40, 1<<20)), 0, []float64{3, 40}},
		{"heap bytes without objects", indexed(t, "inuse_space/bytes", "space/bytes", period, []int64{7 * period}), 0, []float64{7}},
		{"a heap without a period", indexed(t, heap, "space/bytes", 0, scaled(3, 16)), 1, nil},
		{"lock time", indexed(t, "contentions/count delay/nanoseconds", "contentions/count", 1, []int64{3, 1234}), 1, []float64{3}},
		{"many short waits", indexed(t, "contentions/count delay/nanoseconds", "", 0, []int64{90, 90e9}, []int64{5000, 10e9}), 1, []float64{90, 11}},
		{"the counts of another event", indexed(t, "samples/count lock_time/nanoseconds", "", 0, []int64{1, 0}, []int64{0, 77}), 1, nil},
		{"measured time", indexed(t, cpu, "", 0, steps(1001)...), 0, nil},
		{"negative values", indexed(t, "samples/count", "", 0, []int64{4}, []int64{-1}), 0, nil},
	} {
		counts := Of(c.x, c.column)
		var got []float64
		for i, value := range c.x.Values[c.column] {
			if counts.ByRecord != nil && counts.Problem == "" {
				got = append(got, float64(counts.ByRecord[i]))
			} else if counts.Problem == "" {
				got = append(got, float64(value)/counts.Weight)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the counts are %v (%q), want %v", c.name, got, counts.Problem, c.want)
		}
	}
}
