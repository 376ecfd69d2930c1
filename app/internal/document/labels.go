package document

import (
	"regexp"
	"slices"
	"strings"
)

// matcher is one condition of a selector, such as version="2". Its first group is the label.
var matcher = regexp.MustCompile(`([^\s,{}=!~]+)\s*[=!][=~]?\s*(?:"(?:\\.|[^"\\])*"|[^,]*)`)

// WithoutLabels returns the conditions of a selector, except those on labels that the other selector has.
func WithoutLabels(labels, other string) string {
	var kept []string
	for _, m := range matcher.FindAllStringSubmatch(labels, -1) {
		if !slices.ContainsFunc(matcher.FindAllStringSubmatch(other, -1), func(o []string) bool { return o[1] == m[1] }) {
			kept = append(kept, m[0])
		}
	}
	return strings.Join(kept, ",")
}

// Relabelled returns the conditions of a selector, with those of another in place of any on the same labels.
func Relabelled(labels, other string) string {
	return strings.TrimPrefix(WithoutLabels(labels, other)+","+strings.Trim(other, "{} "), ",")
}
