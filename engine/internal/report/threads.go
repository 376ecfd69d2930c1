package report

import (
	"cmp"
	"slices"
	"strings"

	"proflens/engine/internal/query/tags"
	"proflens/engine/internal/store/index"
	"proflens/model"
)

// A member is a thread under one name, in one pool. Its fields are positions in a table's values, or index.None.
type member struct{ pool, name, threadID, processID uint32 }

// threadsByPool lists the threads, largest first, from their costs.
func threadsByPool(table *tags.Table, costs map[member]int64, sharedIDs map[uint32]bool) map[uint32][]model.Thread {
	pools := map[uint32][]model.Thread{}
	for m, cost := range costs {
		thread := model.Thread{Name: table.Values[m.name].String(), Total: cost}
		if m.threadID != index.None {
			thread.IDs = append(thread.IDs, table.Keep(m.threadID))
		}
		if m.processID != index.None && (m.threadID == index.None || sharedIDs[m.threadID]) {
			thread.IDs = append(thread.IDs, table.Keep(m.processID))
		}
		thread.Whole = m.threadID != index.None && !sharedIDs[m.threadID]
		pools[m.pool] = append(pools[m.pool], thread)
	}
	for _, list := range pools {
		slices.SortFunc(list, func(a, b model.Thread) int {
			if order := larger(a.Total, b.Total); order != 0 {
				return order
			}
			return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.ID(), b.ID()))
		})
	}
	return pools
}
