package pools

import (
	"fmt"

	"proflens/internal/describe"
	"proflens/model"
)

// A row is a pool, a group of its threads, a thread, or the samples in no pool.
type row struct {
	describe.Part
	pool  string
	depth int
	// threads counts those of a pool or a group.
	threads  int
	children []row
	// own picks the row's samples.
	own model.Filter
}

func (r row) name() string { return r.Value }

func (r row) part() describe.Part { return r.Part }

func (r row) key() string { return fmt.Sprintf("%q %q %t %s", r.pool, r.own.Key, r.Rest, r.Value) }

func (r row) filter(kind model.FilterKind) model.Filter {
	r.own.Kind = kind
	return r.own
}

func poolFilter(pool string) model.Filter {
	return model.Filter{Kind: model.TagFocus, Match: model.MatchExact, Key: model.PoolKey, Text: pool}
}

// poolRows returns the pools, with all that they open into.
func poolRows(report model.Pools) []row {
	rows := make([]row, len(report.Pools))
	for i, pool := range report.Pools {
		rows[i] = row{Part: describe.PoolPart(pool), pool: pool.Name, threads: len(pool.Threads), own: poolFilter(pool.Name)}
		for _, group := range pool.Groups {
			rows[i].children = append(rows[i].children, groupRow(pool, group, report.Key))
		}
		if pool.Groups == nil {
			for _, thread := range pool.Threads {
				rows[i].children = append(rows[i].children, threadRow(pool, thread, report.Key, 1))
			}
		}
	}
	return rows
}

func groupRow(pool model.Pool, group model.ThreadGroup, threadKey string) row {
	r := row{
		Part: describe.Part{TagRow: group.TagRow}, pool: pool.Name, depth: 1, threads: len(group.Members),
		own: model.Filter{Text: threadKey + "=" + group.Pattern},
	}
	for _, member := range group.Members {
		r.children = append(r.children, threadRow(pool, pool.Threads[member], threadKey, 2))
	}
	return r
}

func threadRow(pool model.Pool, thread model.TagRow, threadKey string, depth int) row {
	own := model.Filter{Match: model.MatchExact, Key: threadKey, Text: thread.Value}
	return row{Part: describe.Part{TagRow: thread}, pool: pool.Name, depth: depth, own: own}
}
