package engine

import (
	"context"

	"proflens/engine/internal/compare/verdict"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/model"
)

// A split is rows that share out a cost, such as the values of one tag.
type split map[rowName]*verdict.Row

// A rowName is a row's value within a pool, if it has one. The rest is the samples without a value.
type rowName struct {
	pool, value string
	rest        bool
}

// splits are those of one report, by name. Their rows point at the report's marks.
type splits map[string]split

func tagSplits(t *model.Tags) (model.Header, splits) {
	all := splits{}
	for i := range t.Tags {
		tag := &t.Tags[i]
		all[tag.Key] = split{{rest: true}: {Base: tag.BaseUntagged, New: tag.Untagged, Change: &tag.UntaggedChange}}
		all[tag.Key].add("", tag.Rows)
	}
	return t.Header, all
}

func poolSplits(p *model.Pools) (model.Header, splits) {
	pools, threads := split{{rest: true}: {Base: p.BaseUntagged, New: p.Untagged, Change: &p.UntaggedChange}}, split{}
	groups := split{}
	for i := range p.Pools {
		pool := &p.Pools[i]
		pools[rowName{pool: pool.Name}] = &verdict.Row{Base: pool.Base, New: pool.Total, Change: &pool.Change}
		threads.add(pool.Name, pool.Threads)
		for j, group := range pool.Groups {
			groups[rowName{pool: pool.Name, value: group.Value}] = &verdict.Row{Base: group.Base, New: group.Total, Change: &pool.Groups[j].Change}
		}
	}
	return p.Header, splits{"pools": pools, "groups": groups, "threads": threads}
}

func (s split) add(pool string, rows []model.TagRow) {
	for i, row := range rows {
		s[rowName{pool: pool, value: row.Value}] = &verdict.Row{Base: row.Base, New: row.Total, Change: &rows[i].Change}
	}
}

// withSplits makes a report, and in a comparison tests its rows for noise.
func withSplits[T any](ctx context.Context, a *Analysis, q model.Query,
	read func(context.Context, report.Sides) (T, error), splitsOf func(*T) (model.Header, splits),
) (none T, err error) {
	if len(a.sides) == 1 {
		return withSides(ctx, a, q, read)
	}
	calibration, err := a.calibration(ctx, q)
	if err != nil {
		return none, err
	}
	return withMatching(ctx, a, q, func(s report.Sides, m *matching) (T, error) {
		return withRuns(ctx, a, s, m, func(views [2][]*view.View) (T, error) {
			whole, err := read(ctx, s)
			if err != nil {
				return none, err
			}
			header, all := splitsOf(&whole)
			for side, runs := range views {
				for i := 0; i < len(runs) && len(runs) > 1; i++ {
					one, err := read(ctx, report.Sides{Type: s.Type, Views: runs[i : i+1]})
					if err != nil {
						return none, err
					}
					_, own := splitsOf(&one)
					all.addRun(side, own)
				}
			}
			all.judge(calibration, header)
			return whole, nil
		})
	})
}

// addRun notes each row's cost in one more run of a side.
func (all splits) addRun(side int, run splits) {
	for key, rows := range all {
		for name, row := range rows {
			var cost int64
			if own := run[key][name]; own != nil {
				cost = own.New
			}
			row.Runs[side] = append(row.Runs[side], cost)
		}
	}
}

func (all splits) judge(calibration *verdict.Calibration, h model.Header) {
	for _, s := range all {
		rows := make([]verdict.Row, 0, len(s))
		for _, row := range s {
			rows = append(rows, *row)
		}
		calibration.JudgeRows(h, rows)
	}
}

// markDetails tests a function's calls as the paths of a tree are, and its tags as those of the profile.
func (a *Analysis) markDetails(ctx context.Context, q model.Query, d *model.Details) error {
	calibration, err := a.calibration(ctx, q)
	if err != nil {
		return err
	}
	d.OtherName = calibration.OtherName(d.Function)
	judge := calibration.Judge(d.Header, nil)
	if judge == nil {
		return nil
	}
	// A call is part of its callee's cost, and has moved if either end has.
	for i, caller := range d.Callers {
		d.Callers[i].Change = judge.Path(d.Function, caller.Base, caller.Total)
		if judge.Path(caller.Name, caller.Base, caller.Total) == model.Moved {
			d.Callers[i].Change = model.Moved
		}
	}
	for i, callee := range d.Callees {
		d.Callees[i].Change = judge.Path(callee.Name, callee.Base, callee.Total)
	}
	_, tags := tagSplits(&model.Tags{Tags: d.Tags})
	tags.judge(calibration, d.Header)
	return nil
}
