package view

import (
	"slices"
	"strings"

	"proflens/engine/internal/query/tags"
	"proflens/model"
)

// setIdleApart takes the time that threads waited for work out of wall time. A server's idle
// workers would otherwise be nearly all of it, and bury the waits that made it slow.
func (v *View) setIdleApart() {
	x := v.Catalog.Index
	if v.Query.Idle {
		return
	}
	statuses := v.WallStatuses()
	idleSet := slices.Index(statuses, model.Idle)
	if idleSet < 0 || slices.ContainsFunc(v.Query.Filters, func(f model.Filter) bool { return v.asksForStatus(f, idleSet) }) {
		return
	}
	v.Values = slices.Clone(v.Values)
	for sample, set := range x.LabelSets {
		if statuses[set] == model.Idle {
			v.idle += Abs(v.Values[sample])
			v.Values[sample] = 0
		}
	}
	v.Total -= v.idle
}

// asksForStatus reports whether a filter keeps samples by their status, and that of a label set is one of those.
func (v *View) asksForStatus(f model.Filter, set int) bool {
	byPattern := f.Match == model.MatchPattern && (strings.HasPrefix(f.Text, model.StatusKey+"=") || strings.HasPrefix(f.Text, model.StatusKey+":"))
	if f.Kind != model.TagFocus || f.Key != model.StatusKey && !byPattern {
		return false
	}
	sets, err := v.Tags().Match(f) // an error is reported when the filter is applied
	return err == nil && sets[set]
}

// Statuses returns the status of each label set, and nil in a profile without any.
func (v *View) Statuses() tags.Statuses {
	return v.Catalog.statuses.Quick(struct{}{}, func() tags.Statuses { return tags.StatusesOf(v.Catalog.Index) })
}

// WallStatuses is Statuses if the view's values are wall time, and otherwise nil.
func (v *View) WallStatuses() tags.Statuses {
	if x := v.Catalog.Index; x.Borrow(x.SampleTypes[v.Column.Position].Type) != model.WallType {
		return nil
	}
	return v.Statuses()
}
