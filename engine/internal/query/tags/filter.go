package tags

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"proflens/engine/internal/query/pattern"
	"proflens/engine/internal/support/javaname"
	"proflens/internal/units"
	"proflens/model"
)

// Match reports for each label set whether it matches a tag filter.
func (t *Table) Match(f model.Filter) ([]bool, error) {
	key := t.Find(f.Key)
	switch f.Match {
	case model.MatchExact:
		return t.setsWith(func(v Value) bool {
			return v.Key == key && (v.String() == f.Text || t.otherSpelling(v, func(text string) bool { return text == f.Text }))
		}), nil
	case model.MatchRange:
		return t.setsWith(func(v Value) bool { return v.Key == key && v.Numeric && f.Min <= v.Number && v.Number <= f.Max }), nil
	case model.MatchUntagged:
		sets := t.setsWith(func(v Value) bool { return v.Key == key })
		for i := range sets {
			sets[i] = !sets[i]
		}
		return sets, nil
	case model.MatchPattern:
		return t.matchPattern(f.Text)
	}
	return nil, fmt.Errorf("unknown way to match %q", f.Match)
}

// otherSpelling tests a Java type as [B where the tag has byte[], and the reverse.
func (t *Table) otherSpelling(v Value, test func(string) bool) bool {
	if v.Numeric || t.Keys[v.Key].Name != "class" {
		return false
	}
	other := javaname.OtherType(v.Text)
	return other != "" && test(other)
}

func (t *Table) setsWith(test func(Value) bool) []bool {
	passes := make([]bool, len(t.Values))
	for i, v := range t.Values {
		passes[i] = test(v)
	}
	sets := make([]bool, t.Sets())
	for set := range sets {
		sets[set] = slices.ContainsFunc(t.Of(uint32(set)), func(value uint32) bool { return passes[value] })
	}
	return sets
}

// matchPattern reads pprof's syntax. With "key=", any of the comma-separated
// expressions must match a value of the key. Without, each must match some "key:value".
func (t *Table) matchPattern(text string) ([]bool, error) {
	name, rest, ok := strings.Cut(text, "=")
	if !ok {
		name, rest = "", text
	}
	key := t.Find(name)
	if r, ok := parseRange(rest); ok {
		tests := make([]func(int64) bool, len(t.Keys))
		for i, k := range t.Keys {
			tests[i] = r.test(k.Unit)
		}
		return t.setsWith(func(v Value) bool {
			return v.Numeric && (name == "" || v.Key == key) && tests[v.Key](v.Number)
		}), nil
	}
	var sets []bool
	for expression := range strings.SplitSeq(rest, ",") {
		matches, err := pattern.Compile(expression)
		if err != nil {
			return nil, err
		}
		var these []bool
		if name == "" {
			these = t.matchAnyKey(matches)
		} else {
			these = t.setsWith(func(v Value) bool {
				return v.Key == key && !v.Numeric && (matches(v.Text) || t.otherSpelling(v, matches))
			})
		}
		for set, before := range sets {
			these[set] = name == "" && before && these[set] || name != "" && (before || these[set])
		}
		sets = these
	}
	return sets, nil
}

// matchAnyKey turns to the derived tag only when no real one matches. Otherwise
// "pool" would match every sample by the derived key's name, and differ from pprof.
func (t *Table) matchAnyKey(matches func(string) bool) (sets []bool) {
	for _, derived := range []bool{false, true} {
		sets = t.setsWith(func(v Value) bool {
			k := t.Keys[v.Key]
			withKey := func(text string) bool { return matches(k.Name + ":" + text) }
			return k.Derived == derived && !v.Numeric && (withKey(v.Text) || t.otherSpelling(v, withKey))
		})
		if slices.Contains(sets, true) {
			break
		}
	}
	return sets
}

// A numberRange has inclusive bounds in its unit.
type numberRange struct {
	low, high float64
	unit      units.Unit
}

var rangeSyntax = regexp.MustCompile(`^(?:([+-]?[0-9]+)([a-zA-Z]*))?(:)?(?:([+-]?[0-9]+)([a-zA-Z]*))?$`)

// parseRange reads "32kb", ":64kb", "4mb:" and "12kb:64mb".
func parseRange(text string) (numberRange, bool) {
	parts := rangeSyntax.FindStringSubmatch(text)
	if parts == nil {
		return numberRange{}, false
	}
	lowText, lowUnit, colon, highText, highUnit := parts[1], units.Parse(parts[2]), parts[3] != "", parts[4], units.Parse(parts[5])
	low, _ := strconv.ParseFloat(lowText, 64)
	high, _ := strconv.ParseFloat(highText, 64)
	switch {
	case !colon:
		return numberRange{low, low, lowUnit}, lowText != "" && highText == ""
	case highText == "":
		return numberRange{low, math.Inf(1), lowUnit}, lowText != ""
	case lowText == "":
		return numberRange{math.Inf(-1), high, highUnit}, true
	case highUnit.Dimension == units.None:
		return numberRange{low, high, lowUnit}, true
	}
	return numberRange{low, high * highUnit.Factor / lowUnit.Factor, lowUnit}, lowUnit.Dimension == highUnit.Dimension
}

// test takes a number whose unit is unknown as being in the range's own, as pprof does.
func (r numberRange) test(unit string) func(number int64) bool {
	u := units.Parse(unit)
	return func(number int64) bool {
		value := float64(number)
		if u.Dimension != units.None {
			if u.Dimension != r.unit.Dimension {
				return false
			}
			value = value * u.Factor / r.unit.Factor
		}
		return r.low <= value && value <= r.high
	}
}
