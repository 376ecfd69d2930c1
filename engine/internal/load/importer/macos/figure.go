package macos

import (
	"math"
	"strconv"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/internal/lazy"
)

var (
	timeType   = builder.ValueType{Type: "time", Unit: "nanoseconds"}
	cyclesType = builder.ValueType{Type: "cycles", Unit: "count"}
	spaceType  = builder.ValueType{Type: "space", Unit: "bytes"}
)

// instrumentsUnits are the units in which Instruments prints a weight. Its KB is 1,024 bytes.
var instrumentsUnits = map[string]struct {
	measures builder.ValueType
	factor   float64
}{
	"ns": {timeType, 1}, "µs": {timeType, 1e3}, "μs": {timeType, 1e3}, "us": {timeType, 1e3}, "ms": {timeType, 1e6},
	"s": {timeType, 1e9}, "min": {timeType, 60e9}, "h": {timeType, 3600e9},
	"cycles": {cyclesType, 1}, "Kc": {cyclesType, 1e3}, "Mc": {cyclesType, 1e6}, "Gc": {cyclesType, 1e9}, "Tc": {cyclesType, 1e12},
	"K": {cyclesType, 1e3}, "M": {cyclesType, 1e6}, "G": {cyclesType, 1e9}, "T": {cyclesType, 1e12},
	"Byte": {spaceType, 1}, "Bytes": {spaceType, 1}, "bytes": {spaceType, 1},
	"KB": {spaceType, 1 << 10}, "MB": {spaceType, 1 << 20}, "GB": {spaceType, 1 << 30}, "TB": {spaceType, 1 << 40},
	"KiB": {spaceType, 1 << 10}, "MiB": {spaceType, 1 << 20}, "GiB": {spaceType, 1 << 30}, "TiB": {spaceType, 1 << 40},
}

// Separators follow the Mac's region. Instruments prints at most two decimals, so three digits are a group.
var figureText = lazy.Regexp(`^(\d+(?:[.,'’\x{a0}\x{202f}]\d{3})*)(?:[.,](\d\d?))?[\pZ]*(\pL*)(?:[\pZ]+(\d+(?:[.,]\d+)?)[\pZ]*%)?$`)

// A figure is a cell such as "4.93 s  99.9%".
type figure struct {
	value int64
	// rounding is what the last digit is worth.
	rounding int64
	// measures is zero for a number without a unit.
	measures builder.ValueType
	percent  float64
}

// parseFigure reads a cell, whose unit may be given by the column's title instead.
func parseFigure(cell, columnUnit string) (f figure, ok bool) {
	cell = strings.TrimSpace(cell)
	if cell == "-" {
		return f, true
	}
	m := figureText().FindStringSubmatch(cell)
	if m == nil {
		return f, false
	}
	whole, decimals, unitName := strings.Map(keepDigit, m[1]), m[2], m[3]
	if unitName == "" {
		unitName = columnUnit
	}
	lastDigit := math.Pow10(-len(decimals))
	if unitName != "" {
		unit, known := instrumentsUnits[unitName]
		if !known {
			return f, false
		}
		f.measures, lastDigit = unit.measures, unit.factor/math.Pow10(len(decimals))
	}
	const largestExact = 1 << 53
	digits, err := strconv.ParseFloat(whole+decimals, 64)
	if err != nil || digits*lastDigit > largestExact {
		return f, false
	}
	f.value = int64(math.Round(digits * lastDigit))
	if f.value > 0 && lastDigit > 1 {
		f.rounding = int64(math.Ceil(lastDigit))
	}
	f.percent, _ = strconv.ParseFloat(strings.Replace(m[4], ",", ".", 1), 64) // 0 where there is none
	return f, true
}

func keepDigit(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}
