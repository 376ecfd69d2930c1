package chrome

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"proflens/engine/internal/store/events"
)

// micros is a time that is written in microseconds, and held in nanoseconds.
type micros int64

const furthest = events.Furthest / 2 / 1000 // in microseconds

// UnmarshalJSON takes a number, which may be in quotes.
func (m *micros) UnmarshalJSON(data []byte) error {
	text := bytes.Trim(data, `"`)
	if exact, ok := parseDecimal(text); ok || string(text) == "null" {
		*m = exact
		return nil
	}
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil || !(math.Abs(value) < furthest) {
		return fmt.Errorf("%.40s is no time in microseconds", data)
	}
	*m = micros(math.Round(value * 1000))
	return nil
}

// parseDecimal reads a number with no sign or exponent by its digits: a float64 cannot hold the nanoseconds since 1970.
func parseDecimal(text []byte) (m micros, ok bool) {
	i := 0
	for ; i < len(text) && text[i] != '.'; i++ {
		digit := text[i] - '0'
		if m = 10*m + micros(digit); digit > 9 || m >= furthest {
			return 0, false
		}
	}
	// The fraction is summed in tenths of a nanosecond, to be rounded.
	fraction, place := micros(0), micros(1000)
	for _, c := range text[min(i+1, len(text)):] {
		if c-'0' > 9 {
			return 0, false
		}
		fraction, place = fraction+place*micros(c-'0'), place/10
	}
	return 1000*m + (fraction+5)/10, i > 0
}

func (m micros) float() float64 { return float64(m) / 1000 }
