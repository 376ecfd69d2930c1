// Package units converts and formats the values of profiles.
package units

import "strings"

// A Dimension is what a unit measures.
type Dimension int

// The dimensions. Units of None cannot be converted.
const (
	None Dimension = iota
	Time
	Memory
	Compute
)

// A Unit is a size within a dimension.
type Unit struct {
	Dimension Dimension
	// Factor is the size in nanoseconds, bytes or GCU.
	Factor float64
	// Symbol is pprof's spelling, which tag roots must share.
	Symbol string
}

var known = []struct {
	Unit
	names string
}{
	{Unit{Time, 1, "ns"}, "ns nanosecond"},
	{Unit{Time, 1e3, "us"}, "us μs µs microsecond"},
	{Unit{Time, 1e6, "ms"}, "ms millisecond"},
	{Unit{Time, 1e9, "s"}, "s sec second"},
	{Unit{Time, 3600e9, "hrs"}, "hr hour"},
	{Unit{Memory, 1, "B"}, "b byte"},
	{Unit{Memory, 1 << 10, "kB"}, "kb kbyte kilobyte"},
	{Unit{Memory, 1 << 20, "MB"}, "mb mbyte megabyte"},
	{Unit{Memory, 1 << 30, "GB"}, "gb gbyte gigabyte"},
	{Unit{Memory, 1 << 40, "TB"}, "tb tbyte terabyte"},
	{Unit{Memory, 1 << 50, "PB"}, "pb pbyte petabyte"},
	{Unit{Compute, 1e-9, "n*GCU"}, "nanogcu"},
	{Unit{Compute, 1e-6, "u*GCU"}, "microgcu"},
	{Unit{Compute, 1e-3, "m*GCU"}, "milligcu"},
	{Unit{Compute, 1, "GCU"}, "gcu"},
	{Unit{Compute, 1e3, "k*GCU"}, "kilogcu"},
	{Unit{Compute, 1e6, "M*GCU"}, "megagcu"},
	{Unit{Compute, 1e9, "G*GCU"}, "gigagcu"},
	{Unit{Compute, 1e12, "T*GCU"}, "teragcu"},
	{Unit{Compute, 1e15, "P*GCU"}, "petagcu"},
}

var byName = func() map[string]Unit {
	all := map[string]Unit{}
	for _, k := range known {
		for name := range strings.FieldsSeq(k.names) {
			all[name] = k.Unit
			if len(name) > 1 {
				all[name+"s"] = k.Unit
			}
		}
	}
	return all
}()

// Parse looks up a unit's name, in any case, singular or plural. An unknown
// name has dimension None and factor 1.
func Parse(name string) Unit {
	if u, ok := byName[strings.ToLower(name)]; ok {
		return u
	}
	return Unit{Factor: 1}
}

// Finest returns the smaller of two units, or false when they measure different things.
func Finest(a, b string) (string, bool) {
	ua, ub := Parse(a), Parse(b)
	switch {
	case a == b:
		return a, true
	case ua.Dimension != ub.Dimension || ua.Dimension == None:
		return "", false
	case ub.Factor < ua.Factor:
		return b, true
	}
	return a, true
}

// Ratio returns how many of the finer unit make one of from.
func Ratio(from, finer string) int64 {
	return int64(Parse(from).Factor/Parse(finer).Factor + 0.5)
}

// largest returns the largest unit of a dimension that size fills at least once.
func largest(d Dimension, size float64) Unit {
	var best Unit
	for _, k := range known {
		if k.Dimension == d && (best.Factor == 0 || size >= k.Factor) {
			best = k.Unit
		}
	}
	return best
}
