package units

import (
	"math"
	"testing"
)

func TestFormat(t *testing.T) {
	for _, c := range []struct {
		value      int64
		unit, want string
	}{
		{0, "nanoseconds", "0"}, {12, "ns", "12 ns"}, {1500, "nanoseconds", "1.50 µs"}, {999_999_999, "ns", "1.00 s"},
		{98_900, "milliseconds", "98.9 s"}, {1234, "seconds", "20m 34s"}, {5100, "s", "1h 25m"}, {-108, "ms", "-108 ms"},
		{1000, "bytes", "1000 B"}, {1536, "Bytes", "1.50 kB"}, {3 << 30, "bytes", "3.00 GB"},
		{82610, "count", "82,610"}, {-100, "widgets", "-100"}, {math.MinInt64, "", "-9,223,372,036,854,775,808"},
	} {
		if got := Format(c.value, c.unit); got != c.want {
			t.Errorf("%d %s gives %q, want %q", c.value, c.unit, got, c.want)
		}
	}
}

func TestPercent(t *testing.T) {
	for share, want := range map[float64]string{0: "0%", 1e-7: "<0.01%", 0.0023: "0.23%", 0.413: "41.3%", 1: "100%", -0.05: "-5.0%"} {
		if got := Percent(share); got != want {
			t.Errorf("%v gives %s, want %s", share, got, want)
		}
	}
}

func TestFinest(t *testing.T) {
	if unit, ok := Finest("seconds", "us"); !ok || unit != "us" || Ratio("seconds", unit) != 1_000_000 {
		t.Errorf("seconds and us give %s, %v", unit, ok)
	}
	for _, other := range []string{"bytes", "count"} {
		if _, ok := Finest("ms", other); ok {
			t.Errorf("ms converts to %s", other)
		}
	}
}
