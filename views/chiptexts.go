package views

import (
	"regexp"
	"slices"
	"strings"

	"proflens/internal/units"
	"proflens/model"
)

// A toggle is a switch of the query.
type toggle struct {
	label string
	key   rune
	field func(*model.Query) *bool
}

var toggles = []toggle{
	{"Fold recursion", 0, func(q *model.Query) *bool { return &q.FoldRecursion }},
	{"Hide runtime and standard library", 'r', func(q *model.Query) *bool { return &q.HideRuntime }},
	{"Only my code", 'o', func(q *model.Query) *bool { return &q.OnlyMine }},
	{"With idle time", 0, func(q *model.Query) *bool { return &q.Idle }},
	{"Short names", 0, func(q *model.Query) *bool { return &q.ShortNames }},
	{"No inlined frames", 0, func(q *model.Query) *bool { return &q.NoInlines }},
}

// chipsOf lists the parts of a query that are set. Hide runtime has a switch of its own.
func chipsOf(q model.Query, unitOf func(tag string) string) (chips []chip) {
	add := func(text string, remove func(*model.Query)) { chips = append(chips, chip{text, remove}) }
	if q.Time != (model.TimeRange{}) {
		add("time "+q.Time.Words(), func(q *model.Query) { q.Time = model.TimeRange{} })
	}
	if q.Spans != (model.SpanPick{}) {
		add(q.Spans.Words(), func(q *model.Query) { q.Spans = model.SpanPick{} })
	}
	for _, filter := range q.Filters {
		add(describeFilter(filter, unitOf(filter.Key)), func(q *model.Query) { *q = q.Without(filter) })
	}
	for _, key := range q.TagRoots {
		add("grouped by "+key, func(q *model.Query) { q.TagRoots = toggled(q.TagRoots, key) })
	}
	for _, key := range q.TagLeaves {
		add("split by "+key, func(q *model.Query) { q.TagLeaves = toggled(q.TagLeaves, key) })
	}
	if q.ThreadKey != "" {
		add("threads by "+q.ThreadKey, func(q *model.Query) { q.ThreadKey = "" })
	}
	if q.Demangle != "" && q.Demangle != model.DemangleDefault {
		add("demangle "+string(q.Demangle), func(q *model.Query) { q.Demangle = "" })
	}
	for _, t := range toggles {
		if *t.field(&q) && t.field(&q) != &q.HideRuntime {
			add(strings.ToLower(t.label), func(q *model.Query) { *t.field(q) = false })
		}
	}
	if q.Work.Stated() {
		add("work "+q.Work.String(), func(q *model.Query) { q.Work = model.Work{} })
	}
	return chips
}

// toggled returns a copy of keys with key added, or removed if it was there.
func toggled(keys []string, key string) []string {
	if i := slices.Index(keys, key); i >= 0 {
		return slices.Delete(slices.Clone(keys), i, i+1)
	}
	return append(slices.Clone(keys), key)
}

// describeFilter writes a chip's text; unit is that of the filter's tag, if known.
func describeFilter(f model.Filter, unit string) string {
	not := ""
	if f.Kind == model.TagIgnore {
		not = "not "
	}
	switch {
	case f.Match == model.MatchUntagged && not != "":
		return "with " + f.Key
	case f.Match == model.MatchUntagged:
		return "without " + f.Key
	case f.Match == model.MatchRange:
		from, to := units.Format(f.Min, unit), units.Format(f.Max, unit)
		if from == to && f.Min != f.Max {
			from, to = units.Count(f.Min), units.Count(f.Max)
		}
		return not + f.Key + " from " + from + " to " + to
	case f.OnTags() && f.Match == model.MatchExact:
		return not + f.Key + " = " + f.Text
	case f.OnTags():
		return not + "tag " + f.Text
	}
	verb := strings.ReplaceAll(string(f.Kind), "_", " ")
	switch f.Match {
	case model.MatchExact:
		return verb + " " + f.Text
	case model.MatchPackage, model.MatchModule:
		return verb + " " + string(f.Match) + " " + f.Text
	}
	if expression, err := regexp.Compile(f.Text); err == nil {
		if text, _ := expression.LiteralPrefix(); regexp.QuoteMeta(text) == f.Text {
			return verb + " “" + text + "”"
		}
	}
	return verb + " /" + f.Text + "/"
}
