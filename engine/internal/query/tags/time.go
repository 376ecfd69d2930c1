package tags

import (
	"cmp"
	"strconv"
	"strings"

	"proflens/engine/internal/store/events"
	"proflens/model"
)

// TimeUnit returns the unit of a clock's tag, inferred as for any other.
func TimeUnit(c events.Clock) string { return cmp.Or(c.Unit, c.Key) }

// MatchTime returns how a tag filter tests the value of a clock's tag, which is
// in no Table. It is nil if the filter does not look at that tag. For MatchUntagged it passes all.
func MatchTime(f model.Filter, c events.Clock) func(number int64) bool {
	if f.Match == model.MatchPattern {
		name, rest, ok := strings.Cut(f.Text, "=")
		if !ok {
			name, rest = "", f.Text
		}
		r, ok := parseRange(rest)
		if !ok || name != "" && name != c.Key {
			return nil
		}
		return r.test(TimeUnit(c))
	}
	if f.Key != c.Key {
		return nil
	}
	switch f.Match {
	case model.MatchExact:
		wanted, err := strconv.ParseInt(f.Text, 10, 64)
		return func(number int64) bool { return err == nil && number == wanted }
	case model.MatchRange:
		return func(number int64) bool { return f.Min <= number && number <= f.Max }
	}
	return func(int64) bool { return true }
}
