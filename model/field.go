package model

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"proflens/model/field"
)

// A Field describes one field of a Request: its flags, the panels that it applies to, and what it affects.
// The tables are Query.Fields and Request.Fields.
type Field struct {
	field.Field
	Topic Topic
	// Panels are those that use the field. Nil means every panel that shows figures, which is all but Info.
	Panels  []PanelID
	Affects Effect
	// WindowOnly marks a field that means nothing on the command line. No command takes its flag.
	WindowOnly bool
}

// AppliesTo reports whether a panel uses the field.
func (f Field) AppliesTo(panel PanelID) bool {
	return f.Panels == nil && panel != InfoPanel || slices.Contains(f.Panels, panel)
}

// A Topic is the heading under which help lists a flag.
type Topic string

// The topics of a request's fields.
const (
	ShowTopic    Topic = "What to show"
	FilterTopic  Topic = "Filters"
	CompareTopic Topic = "Comparing"
)

// An Effect is a set of things that a field can change. Caches use it to ignore the fields that do not concern them.
type Effect uint8

// The effects.
const (
	// AffectsNoise is the scale and the noise estimate of a comparison.
	AffectsNoise Effect = 1 << iota
	// AffectsTable is the flat or cum of a row, even when no other field is set.
	AffectsTable
	// AffectsStacks is which samples and frames are kept, and what the frames are called.
	AffectsStacks
	// AffectsTags is the values of derived tags.
	AffectsTags
	// AffectsLayout is any other part of a report, such as the shape of a tree.
	AffectsLayout
)

// A Limit is how many rows or nodes to show. The zero Limit is the usual number.
type Limit int

// NoLimit shows all. Its flag has the value 0, as in pprof.
const NoLimit Limit = -1

// Or returns the limit as a count, given the usual one. A count of 0 means all.
func (l Limit) Or(usual int) int {
	if l == 0 {
		return usual
	}
	return max(int(l), 0)
}

// String writes the limit as Set reads it.
func (l Limit) String() string {
	if l == 0 {
		return ""
	}
	return strconv.Itoa(l.Or(0))
}

// Set reads a count. As in pprof, 0 means all, and a negative number the usual count.
func (l *Limit) Set(text string) error {
	count, err := strconv.Atoi(text)
	switch {
	case err != nil:
		return errors.New("it needs a whole number")
	case count == 0:
		*l = NoLimit
	default:
		*l = Limit(max(count, 0))
	}
	return nil
}

// quoteKey writes the key of a tag so that cutKey reads it back, even if it holds the separator that follows it.
func quoteKey(key, separator string) string {
	if strings.Contains(key, separator) || strings.HasPrefix(key, `"`) {
		return strconv.Quote(key)
	}
	return key
}

// cutKey is strings.Cut for a text that starts with the key of a tag, which may be in double quotes.
func cutKey(text, separator string) (key, rest string, found bool) {
	if quoted, err := strconv.QuotedPrefix(text); err == nil && text[0] == '"' {
		rest, found = strings.CutPrefix(text[len(quoted):], separator)
		if found || rest == "" {
			key, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
			return key, rest, found
		}
	}
	return strings.Cut(text, separator)
}

// keysField is a list of tag keys. Its flag may be repeated, and takes several keys with commas between them.
func keysField(keys *[]string, usage, help string) field.Field {
	add := func(text string) error {
		for text != "" {
			var key string
			if key, text, _ = cutKey(text, ","); key != "" {
				*keys = append(*keys, key)
			}
		}
		return nil
	}
	return field.New(keys, usage, help, add, func() (values []string) {
		for _, key := range *keys {
			values = append(values, quoteKey(key, ","))
		}
		return values
	})
}
