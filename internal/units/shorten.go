package units

import (
	"regexp"
	"strconv"
	"strings"
)

var grouped = regexp.MustCompile(`\d{1,3}(?:,\d{3})+`)

// Shortened returns ever shorter forms of a text with figures from Format, for
// where it does not fit: "+48,000,000,000/s" gives "+48.0 G/s" and "+48G/s".
func Shortened(text string) []string {
	short := grouped.ReplaceAllStringFunc(text, func(digits string) string {
		size, prefix := prefixed(digits)
		return threeDigits(size) + " " + prefix
	})
	shortest := grouped.ReplaceAllStringFunc(text, func(digits string) string {
		size, prefix := prefixed(digits)
		return strconv.FormatFloat(size, 'g', digitsOf(size), 64) + prefix
	})
	return []string{short, strings.ReplaceAll(shortest, " ", "")}
}

// prefixed splits a grouped number into a size below 1000 and its metric prefix.
func prefixed(digits string) (size float64, prefix string) {
	size, _ = strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64) // the pattern admits only digits
	for _, prefix = range []string{"k", "M", "G", "T", "P", "E", "Z", "Y"} {
		size /= 1000
		if size < 999.5 {
			break
		}
	}
	return size, prefix
}

// digitsOf keeps two digits, or all those before the point.
func digitsOf(size float64) int {
	if size >= 99.5 {
		return 3
	}
	return 2
}
