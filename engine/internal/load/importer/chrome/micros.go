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

// UnmarshalJSON reads the whole part by itself: a float64 cannot hold the nanoseconds since 1970.
func (m *micros) UnmarshalJSON(data []byte) error {
	const furthest = events.Furthest / 2 / 1000
	text := bytes.Trim(data, `"`)
	if string(text) == "null" {
		return nil
	}
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil || !(math.Abs(value) < furthest) {
		return fmt.Errorf("%.40s is no time in microseconds", data)
	}
	*m = micros(math.Round(value * 1000))
	digits, _, _ := bytes.Cut(text, []byte("."))
	whole, err := strconv.ParseInt(string(digits), 10, 64)
	if err == nil && value > 0 && !bytes.ContainsAny(text, "eE") {
		fraction, _ := strconv.ParseFloat(string(text[len(digits):]), 64) // 0 if there is none
		*m = micros(whole*1000 + int64(math.Round(fraction*1000)))
	}
	return nil
}

func (m micros) float() float64 { return float64(m) / 1000 }
