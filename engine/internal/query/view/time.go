package view

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"proflens/engine/internal/query/tags"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/store/index"
	"proflens/model"
)

// ErrNoTimes is a question about time, put to a profile that does not record it.
var ErrNoTimes = fmt.Errorf("%w: the profile does not record when its samples were taken", ErrQuery)

// Select returns the events of an index in a range.
func Select(x *index.Index, r model.TimeRange) (events.Selection, error) {
	switch {
	case x.Events == nil:
		return events.Selection{}, ErrNoTimes
	case r.From < 0 || r.To != 0 && r.To <= r.From:
		return events.Selection{}, fmt.Errorf("%w: the range of time %v does not run forwards from 0", ErrQuery, r)
	}
	return events.Selection{Table: x.Events, From: int64(r.From), To: cmp.Or(int64(r.To), events.Forever)}, nil
}

// applyTime reads the values. Where the query picks among the events, the view gets
// a catalog with the sums of those, so that no later step has to know of time.
func (v *View) applyTime() error {
	x := v.Catalog.Index
	ranged := v.Query.Time != model.TimeRange{}
	if x.Events == nil && !ranged {
		return v.readValues()
	}
	selection, err := Select(x, v.Query.Time)
	if err != nil {
		return err
	}
	v.Events, v.counts = &selection, selection.Counts
	if ranged {
		var during *index.Index
		during, v.counts = x.During(selection, v.Column.Position)
		v.Catalog = v.Catalog.WithValues(during)
		v.noteRange(x)
	} else if w := selection.Weights[v.Column.Position]; w.ByEvent != nil && !w.Lasting {
		_, v.counts = selection.Sums(v.Column.Position)
	}
	if err := v.readValues(); err != nil {
		return err
	}
	total, savedNew := v.Total, v.savedNew // a tag filter does not change what shares are of
	for _, step := range []func() error{v.filterTimes, v.spellOutTimes, v.readValues} {
		if err := step(); err != nil {
			return err
		}
	}
	v.Total, v.savedNew = total, savedNew
	return nil
}

func (v *View) noteRange(whole *index.Index) {
	if v.Events.From > v.Events.End {
		end := time.Duration(v.Events.End)
		v.Notes = append(v.Notes, fmt.Sprintf("The range of time starts after the last sample, which is at %v", model.RoundTime(end, end)))
	}
	for sample, value := range whole.Values[v.Column.Position] {
		if value != 0 && !whole.Timed(sample) {
			v.Notes = append(v.Notes, "Some samples have no time, and are in no range")
			return
		}
	}
}

// A timeFilter is a tag filter that looks at the tag of the time.
type timeFilter struct {
	model.Filter
	sets []bool // whether the other tags match
	test func(number int64) bool
}

func (f *timeFilter) matches(set uint32, number int64) bool {
	return f.Match != model.MatchUntagged && (f.sets[set] || f.test(number))
}

// filterTimes applies the tag filters that look at the time, event by event.
func (v *View) filterTimes() error {
	x, clock := v.Catalog.Index, v.Events.Clock
	var filters []timeFilter
	for _, f := range v.Query.Filters {
		test := tags.MatchTime(f, clock)
		if !f.OnTags() || test == nil {
			continue
		}
		sets, err := v.Tags().Match(f)
		if err != nil {
			return fmt.Errorf("%s: %w: %w", f.Kind, ErrQuery, err)
		}
		filters, v.applied = append(filters, timeFilter{f, sets, test}), append(v.applied, f)
		if !slices.Contains(sets, true) && !slices.ContainsFunc(v.Events.Times, func(t int64) bool { return test(clock.Tag(t)) }) {
			v.Unmatched = append(v.Unmatched, f)
		}
	}
	if filters == nil {
		return nil
	}
	v.Events.Keep = func(sample uint32, time int64) bool {
		for i := range filters {
			if f := &filters[i]; f.matches(x.LabelSets[sample], clock.Tag(time)) != (f.Kind == model.TagFocus) {
				return false
			}
		}
		return true
	}
	var values [][]int64
	values, v.counts = v.Events.Sums(v.Column.Position)
	for sample, count := range v.Events.Counts {
		fails := func(f timeFilter) bool { return f.sets[x.LabelSets[sample]] != (f.Kind == model.TagFocus) }
		if count == 0 && !slices.ContainsFunc(filters, fails) {
			for t := range values {
				values[t][sample] = x.Values[t][sample]
			}
		}
	}
	v.Catalog = v.Catalog.WithValues(x.WithValues(values))
	return nil
}

// spellOutTimes gives each event a sample of its own where its time is to be a frame.
func (v *View) spellOutTimes() error {
	if !slices.Contains(slices.Concat(v.Query.TagRoots, v.Query.TagLeaves), v.Events.Clock.Key) {
		return nil
	}
	x, err := v.Catalog.Index.SpelledOut(*v.Events)
	if err != nil {
		return err
	}
	v.Catalog, v.Events, v.counts = v.Catalog.withSamples(x), nil, nil
	return nil
}

// Passing returns, by sample, whether it passes the filters and has a value.
func (v *View) Passing(ctx context.Context) ([]bool, model.Totals, error) {
	passing := make([]bool, len(v.Values))
	totals, err := v.Scan(ctx, func(_ int, c *Cursor) {
		for c.Next() {
			passing[c.Sample] = true
		}
	})
	return passing, totals, err
}
