package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"proflens/engine/internal/query/tags"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/store/index"
	"proflens/internal/threads"
	"proflens/model"
)

// Pools splits the cost by threadpool, and each pool by thread.
func Pools(ctx context.Context, s Sides) (model.Pools, error) {
	var pools [2][]model.Pool
	var untagged [2]int64
	header, err := s.Each(func(side int, v *view.View) (model.Totals, error) {
		bySet, totals, err := setCosts(ctx, v)
		pools[side], untagged[side] = splitPools(v.Tags(), bySet)
		return totals, err
	})
	if err != nil {
		return model.Pools{}, err
	}
	out := model.Pools{Header: header, Pools: joinPools(pools[New], pools[Base]), Untagged: untagged[New], BaseUntagged: untagged[Base]}
	for _, v := range s.Views {
		out.Key = cmp.Or(out.Key, v.Tags().ThreadKey)
		for _, k := range v.Tags().Keys {
			if k.Name != model.PoolKey {
				out.Keys = append(out.Keys, k.Name)
			}
		}
	}
	slices.Sort(out.Keys)
	out.Keys = slices.Compact(out.Keys)
	return out, nil
}

func splitPools(table *tags.Table, bySet []int64) (pools []model.Pool, untagged int64) {
	type named struct{ pool, thread uint32 }
	poolKey, threadKey := table.Find(model.PoolKey), table.Find(table.ThreadKey)
	byPool, byName, byMember := map[uint32]int64{}, map[named]int64{}, map[member]int64{}
	owners := table.Owners()
	for set, cost := range bySet {
		values, pooled := table.Of(uint32(set)), false
		for _, pool := range values {
			if cost == 0 || table.Values[pool].Key != poolKey {
				continue
			}
			byPool[pool], pooled = byPool[pool]+cost, true
			for _, thread := range values {
				if table.Values[thread].Key == threadKey {
					m := member{pool, thread, index.None, index.None}
					if owners != nil {
						m.threadID, m.processID = owners[set].ThreadID, owners[set].ProcessID
					}
					byName[named{pool, thread}] += cost
					byMember[m] += cost
				}
			}
		}
		if !pooled {
			untagged += cost
		}
	}
	names, members := map[uint32][]model.TagRow{}, threadsByPool(table, byMember, tags.SharedThreadIDs(owners))
	for m, cost := range byName {
		thread := table.Values[m.thread]
		names[m.pool] = append(names[m.pool], model.TagRow{Value: thread.String(), Number: thread.Number, Total: cost})
	}
	for pool, cost := range byPool {
		pools = append(pools, model.Pool{Name: table.Values[pool].String(), Total: cost, Threads: names[pool], Members: members[pool]})
	}
	return pools, untagged
}

func joinPools(pools, base []model.Pool) []model.Pool {
	byName := make(map[string]int, len(pools))
	for i, p := range pools {
		byName[p.Name] = i
	}
	for _, b := range base {
		i, ok := byName[b.Name]
		if !ok {
			i, pools = len(pools), append(pools, model.Pool{Name: b.Name, Members: b.Members})
		}
		pools[i].Base, pools[i].Threads = b.Total, joinRows(pools[i].Threads, b.Threads)
	}
	for i, p := range pools {
		sortRows(p.Threads)
		pools[i].Groups = groupThreads(p.Threads)
	}
	slices.SortFunc(pools, func(a, b model.Pool) int {
		return cmp.Or(larger(a.Total, b.Total), larger(a.Base, b.Base), strings.Compare(a.Name, b.Name))
	})
	return pools
}

// groupThreads returns the groups that a pool opens into first, largest first.
func groupThreads(rows []model.TagRow) (groups []model.ThreadGroup) {
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = row.Value
	}
	for i, group := range threads.Groups(names) {
		at := slices.IndexFunc(groups, func(g model.ThreadGroup) bool { return g.Value == group.Name })
		if at < 0 {
			at = len(groups)
			groups = append(groups, model.ThreadGroup{TagRow: model.TagRow{Value: group.Name}, Pattern: group.Pattern})
		}
		g := &groups[at]
		g.Total += rows[i].Total
		g.Base += rows[i].Base
		g.Members = append(g.Members, i)
	}
	slices.SortFunc(groups, func(a, b model.ThreadGroup) int {
		return cmp.Or(larger(a.Total, b.Total), larger(a.Base, b.Base), strings.Compare(a.Value, b.Value))
	})
	return groups
}
