package units

import (
	"slices"
	"testing"
)

func TestLongFiguresShortenToTheSameSize(t *testing.T) {
	for text, want := range map[string][]string{
		"48,000,000,000":            {"48.0 G", "48G"},
		"+1,540,000/s":              {"+1.54 M/s", "+1.5M/s"},
		"-999,600":                  {"-1.00 M", "-1M"},
		"99,700":                    {"99.7 k", "99.7k"},
		"123,456 → 7,000":           {"123 k → 7.00 k", "123k→7k"},
		"9,223,372,036,854,775,807": {"9.22 E", "9.2E"},
		"98.9 ms":                   {"98.9 ms", "98.9ms"},
	} {
		if got := Shortened(text); !slices.Equal(got, want) {
			t.Errorf("%s shortens to %q, want %q", text, got, want)
		}
	}
}
