package format

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/internal/units"
)

// A Tally counts what a reader leaves out, by kind.
type Tally map[string]int64

// Add counts n of a kind. Kinds come from the input, so their number is bounded.
func (t Tally) Add(kind string, n int64) {
	const mostKinds = 1000
	if len(t) >= mostKinds && t[kind] == 0 {
		kind = "others"
	}
	t[kind] += n
}

// Note returns "WHAT: 73 a, 2 b" with the commonest kinds, or nothing for an empty tally.
func (t Tally) Note(what string) []string {
	const named = 6
	if len(t) == 0 {
		return nil
	}
	kinds := slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(cmp.Compare(t[b], t[a]), cmp.Compare(a, b)) })
	var parts []string
	var rest int64
	for i, kind := range kinds {
		if i < named {
			parts = append(parts, fmt.Sprintf("%s %.80s", units.Count(t[kind]), kind))
		} else {
			rest += t[kind]
		}
	}
	if rest > 0 {
		parts = append(parts, fmt.Sprintf("and %s more", units.Count(rest)))
	}
	return []string{what + ": " + strings.Join(parts, ", ")}
}

// FineWeight is the sample type for weights without a unit that rounding would distort.
var FineWeight = builder.ValueType{Type: "weight", Unit: "millionths"}

// FineScale is how many of FineWeight's units make 1.
const FineScale = 1e6

// NeedsFineWeight reports whether n weights, some with a fraction, are too small to be rounded.
func NeedsFineWeight(sum float64, n int) bool { return sum < 100*float64(n) }
