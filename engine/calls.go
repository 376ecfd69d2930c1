package engine

import (
	"context"
	"slices"
	"strconv"

	"proflens/engine/internal/report"
	"proflens/model"
)

// fromCallGraph reports whether the stacks of any side were made from a call graph.
func (a *Analysis) fromCallGraph() bool {
	return slices.ContainsFunc(a.sides, func(p *Profile) bool { return p.info.HasEstimatedPaths() })
}

// followsPaths reports whether a query's flat and cum depend on whole call paths.
func followsPaths(q model.Query) bool {
	return q.HideRuntime || slices.ContainsFunc(q.Filters, func(f model.Filter) bool { return !f.OnTags() })
}

// noteEstimates says in sides what a query takes from estimated stacks.
func (a *Analysis) noteEstimates(sides *report.Sides, q model.Query) {
	if !a.fromCallGraph() {
		return
	}
	sides.Estimated = sides.Type != model.CallCounts
	if !sides.Estimated {
		sides.Notes = append(sides.Notes, "Calls are counted by caller and callee only: flat is a function's calls, and cum adds those that it made")
	} else if followsPaths(q) {
		sides.Notes = append(sides.Notes, "Filtered figures are estimates, since the profiler recorded no whole stacks")
	}
}

// callCountQuery returns the query that counts the calls of q's functions. There is none unless the
// counts are exact: a filter on frames would keep a part of a function's cost, but all its calls or none.
func (a *Analysis) callCountQuery(q model.Query) (_ model.Query, ok bool) {
	counts := slices.Index(a.types, model.CallCounts)
	if counts < 0 || len(a.sides) > 1 || !a.fromCallGraph() {
		return q, false
	}
	shown, err := a.pickType(q.SampleType)
	byFunction := q.Granularity == "" || q.Granularity == model.Functions
	q.SampleType, q.TagRoots = strconv.Itoa(counts), nil
	return q, err == nil && shown != counts && byFunction && !followsPaths(q) && len(q.TagLeaves) == 0
}

// countTop adds to each row how often its function was called.
func (a *Analysis) countTop(ctx context.Context, q model.Query, top *model.Top) error {
	q, ok := a.callCountQuery(q)
	if !ok {
		return nil
	}
	counts, err := withSides(ctx, a, q, report.Top)
	calls := make(map[string]int64, len(counts.Rows))
	for _, row := range counts.Rows {
		calls[row.Name] = row.Flat
	}
	top.HasCalls = true
	for i, row := range top.Rows {
		top.Rows[i].Calls = calls[row.Name]
	}
	return err
}

// countDetails adds how often a function was called, in all and by each caller, and how often it called each callee.
func (a *Analysis) countDetails(ctx context.Context, q model.Query, d *model.Details) error {
	q, ok := a.callCountQuery(q)
	if !ok {
		return nil
	}
	counts, err := withSides(ctx, a, q, func(ctx context.Context, s report.Sides) (model.Details, error) {
		return report.Details(ctx, s, d.Name)
	})
	d.HasCalls, d.Calls = true, counts.Flat
	copyCounts(d.Callers, counts.Callers)
	copyCounts(d.Callees, counts.Callees)
	return err
}

func copyCounts(to, counts []model.Call) {
	byName := make(map[string]int64, len(counts))
	for _, c := range counts {
		byName[c.Name] = c.Total
	}
	for i, c := range to {
		to[i].Calls = byName[c.Name]
	}
}
