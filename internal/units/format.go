package units

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Format writes a value for a person: "98.9 s", "1h 25m", "1.50 MB", "82,610".
func Format(value int64, unit string) string {
	if Parse(unit).Dimension == None {
		return Count(value)
	}
	return FormatFloat(float64(value), unit)
}

// FormatFloat is Format for values that have been scaled.
func FormatFloat(value float64, unit string) string {
	u := Parse(unit)
	size := math.Abs(value) * u.Factor
	sign := ""
	if value < 0 {
		sign = "-"
	}
	switch {
	case size == 0:
		return "0"
	case u.Dimension == None && (size >= 100 || size == math.Trunc(size)):
		return sign + group(strconv.FormatFloat(size, 'f', 0, 64))
	case u.Dimension == None:
		return sign + threeDigits(size)
	case u.Dimension == Time && size >= 3599.5e9:
		minutes := int64(math.Round(size / 60e9))
		return fmt.Sprintf("%s%sh %02dm", sign, Count(minutes/60), minutes%60)
	case u.Dimension == Time && size >= 999.5e9:
		seconds := int64(math.Round(size / 1e9))
		return fmt.Sprintf("%s%dm %02ds", sign, seconds/60, seconds%60)
	}
	// Picking the unit by the rounded size avoids "1000 ms".
	shown := largest(u.Dimension, size*1.0005)
	symbol := strings.Replace(shown.Symbol, "us", "µs", 1)
	if shown.Factor == 1 && size == math.Trunc(size) {
		return fmt.Sprintf("%s%.0f %s", sign, size, symbol)
	}
	return sign + threeDigits(size/shown.Factor) + " " + symbol
}

// Signed is FormatFloat with a plus sign on growth.
func Signed(value float64, unit string) string {
	if value > 0 {
		return "+" + FormatFloat(value, unit)
	}
	return FormatFloat(value, unit)
}

func threeDigits(x float64) string {
	switch {
	case x >= 99.95:
		return strconv.FormatFloat(x, 'f', 0, 64)
	case x >= 9.995:
		return strconv.FormatFloat(x, 'f', 1, 64)
	}
	return strconv.FormatFloat(x, 'f', 2, 64)
}

// Count writes a whole number with its thousands grouped.
func Count(n int64) string {
	digits, negative := strings.CutPrefix(strconv.FormatInt(n, 10), "-")
	if negative {
		return "-" + group(digits)
	}
	return group(digits)
}

// Counted writes a number with its noun, which takes an s in the plural: "1 call", "1,200 calls".
func Counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

func group(digits string) string {
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Share returns part over total, and 0 of an empty total.
func Share(part, total int64) float64 {
	if total == 0 {
		return 0
	}
	return float64(part) / float64(total)
}

// Percent writes a share as "41.3%". A small share never reads as nothing.
func Percent(share float64) string {
	switch size := math.Abs(share); {
	case size == 0:
		return "0%"
	case size < 0.00005 && share < 0:
		return ">-0.01%"
	case size < 0.00005:
		return "<0.01%"
	case size < 0.00995:
		return fmt.Sprintf("%.2f%%", share*100)
	case size >= 0.9995:
		return fmt.Sprintf("%.0f%%", share*100)
	}
	return fmt.Sprintf("%.1f%%", share*100)
}

// SignedPercent is Percent with a plus sign on growth.
func SignedPercent(share float64) string {
	if share > 0 {
		return "+" + Percent(share)
	}
	return Percent(share)
}

// Growth is SignedPercent up to a tenfold rise, and from there how many times as large: "×434".
func Growth(share float64) string {
	switch times := 1 + share; {
	case times >= 999.5:
		return "×" + group(strconv.FormatFloat(times, 'f', 0, 64))
	case share >= 9.995:
		return "×" + threeDigits(times)
	}
	return SignedPercent(share)
}

// TagFrame writes a numeric tag as pprof names the frame of a tag root: "4kB", "1.50ms".
func TagFrame(value int64, unit string) string {
	u := Parse(unit)
	if u.Dimension == None || value == 0 {
		return strconv.FormatInt(value, 10)
	}
	size := float64(value) * u.Factor
	shown := largest(u.Dimension, math.Abs(size))
	return strings.TrimSuffix(fmt.Sprintf("%.2f", size/shown.Factor), ".00") + shown.Symbol
}
