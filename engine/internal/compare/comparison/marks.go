package comparison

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

// Tags makes a report on tags, and tests its rows for noise.
func (c *Comparison) Tags(ctx context.Context, q model.Query, read func(context.Context, report.Sides) (model.Tags, error)) (model.Tags, error) {
	return withSplits(ctx, c, q, read, tagSplits)
}

// Pools splits the cost by threadpool, and tests the rows for noise.
func (c *Comparison) Pools(ctx context.Context, q model.Query) (model.Pools, error) {
	return withSplits(ctx, c, q, report.Pools, poolSplits)
}

// withSplits makes a report of the sides, and one of each run to see how much its rows vary.
func withSplits[T any](ctx context.Context, c *Comparison, q model.Query,
	read func(context.Context, report.Sides) (T, error), splitsOf func(*T) (model.Header, splits),
) (whole T, err error) {
	calibration, err := c.Calibration(ctx, q)
	if err != nil {
		return whole, err
	}
	err = c.read(ctx, q, func(s Sides) error {
		return s.WithRuns(func(views [2][]*view.View) (err error) {
			if whole, err = read(ctx, s.Sides); err != nil {
				return err
			}
			header, all := splitsOf(&whole)
			for side, runs := range views {
				for i := 0; i < len(runs) && len(runs) > 1; i++ {
					one, err := read(ctx, report.Sides{Type: s.Type, Views: runs[i : i+1]})
					if err != nil {
						return err
					}
					_, own := splitsOf(&one)
					all.addRun(side, own)
				}
			}
			all.judge(calibration, header)
			return nil
		})
	})
	return whole, err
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

// MarkDetails tests a function's calls as the paths of a tree are, and its tags as those of the profile.
func (c *Comparison) MarkDetails(ctx context.Context, q model.Query, d *model.Details) error {
	calibration, err := c.Calibration(ctx, q)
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

// MarkNodes gives the nodes of a call graph the marks of their rows in the table, so that the two never disagree.
func (c *Comparison) MarkNodes(ctx context.Context, q model.Query, nodes []model.GraphNode) error {
	diff, err := c.Diff(ctx, q)
	byName := make(map[string]*model.GraphNode, len(nodes))
	for i := range nodes {
		byName[nodes[i].Name] = &nodes[i]
	}
	for _, row := range diff.Rows {
		if n := byName[row.Name]; n != nil {
			n.Change = row.CumChange
		}
	}
	return err
}
