package pools

import (
	"cmp"
	"fmt"
	"slices"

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
	// thread is set where own picks several threads, of which the row is one.
	thread model.Thread
}

func (r row) name() string { return r.Value }

func (r row) part() describe.Part { return r.Part }

func (r row) key() string { return fmt.Sprintf("%q %q %t %s", r.pool, r.own.Key, r.Rest, r.Value) }

// filters keep or exclude the row's samples. They are none for a thread that no single tag can exclude.
func (r row) filters(kind model.FilterKind) []model.Filter {
	r.own.Kind = kind
	switch {
	case kind == model.TagFocus || r.thread.Name == "":
		return append([]model.Filter{r.own}, r.thread.IDs...)
	case !r.thread.Whole:
		return nil
	}
	id := r.thread.IDs[0]
	id.Kind = kind
	return []model.Filter{id}
}

func poolFilter(pool string) model.Filter {
	return model.KeepTag(model.PoolKey, pool)
}

// poolRows returns the pools, with all that they open into.
func poolRows(report model.Pools) []row {
	rows := make([]row, len(report.Pools))
	for i, pool := range report.Pools {
		o := opener{pool: pool, threadKey: report.Key, compared: report.Compared, byName: map[string][]model.Thread{}}
		for _, thread := range pool.Members {
			o.byName[thread.Name] = append(o.byName[thread.Name], thread)
		}
		rows[i] = row{Part: describe.PoolPart(pool), pool: pool.Name, threads: model.CountThreads(pool.Members), own: poolFilter(pool.Name)}
		for _, group := range pool.Groups {
			rows[i].children = append(rows[i].children, o.groupRow(group))
		}
		if pool.Groups == nil {
			rows[i].children = o.threadRows(pool.Threads, 1)
		}
	}
	return rows
}

// An opener makes the rows within one pool.
type opener struct {
	pool      model.Pool
	threadKey string
	compared  bool
	byName    map[string][]model.Thread
}

func (o opener) groupRow(group model.ThreadGroup) row {
	var names []model.TagRow
	var threads []model.Thread
	for _, member := range group.Members {
		name := o.pool.Threads[member]
		names, threads = append(names, name), append(threads, o.byName[name.Value]...)
	}
	return row{
		Part: describe.Part{TagRow: group.TagRow}, pool: o.pool.Name, depth: 1, threads: model.CountThreads(threads),
		own: model.Filter{Text: o.threadKey + "=" + group.Pattern}, children: o.threadRows(names, 2),
	}
}

// threadRows has a row for each thread. In a comparison it has one for each name, since ids differ from run to run.
func (o opener) threadRows(names []model.TagRow, depth int) (rows []row) {
	for _, name := range names {
		namesakes := o.byName[name.Value]
		r := row{Part: describe.Part{TagRow: name}, pool: o.pool.Name, depth: depth}
		r.own = model.Filter{Match: model.MatchExact, Key: o.threadKey, Text: name.Value}
		if len(namesakes) < 2 || o.compared {
			if len(namesakes) > 1 {
				r.threads = len(namesakes)
			}
			rows = append(rows, r)
			continue
		}
		for _, thread := range namesakes {
			r.TagRow, r.thread = model.TagRow{Value: model.WithID(name.Value, cmp.Or(thread.ID(), "no id")), Total: thread.Total}, thread
			rows = append(rows, r)
		}
	}
	if !o.compared {
		slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(max(b.Total, -b.Total), max(a.Total, -a.Total)) })
	}
	return rows
}
