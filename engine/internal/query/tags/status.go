package tags

import (
	"cmp"
	"slices"

	"proflens/engine/internal/store/index"
	"proflens/model"
)

// Statuses has the status of each label set of an index, or an empty one for a set without.
type Statuses []model.Status

// StatusesOf returns nil where no sample has a status. A program's own tag of that name, such as an HTTP code, is none.
func StatusesOf(x *index.Index) (statuses Statuses) {
	if x.FindType(model.WallType) < 0 {
		return nil
	}
	for set := range uint32(x.Sets()) {
		for _, l := range x.LabelsOf(set) {
			if l.Unit != index.TextUnit || x.Borrow(l.Key) != model.StatusKey {
				continue
			}
			known := slices.Index(model.Statuses, model.Status(x.Borrow(index.StringID(l.Value))))
			if known < 0 {
				return nil
			}
			if statuses == nil {
				statuses = make(Statuses, x.Sets())
			}
			statuses[set] = model.Statuses[known]
		}
	}
	return statuses
}

// Split adds up by status a cost for each label set, largest first.
func (s Statuses) Split(bySet []int64) (costs []model.StatusCost) {
	for _, status := range model.Statuses {
		cost := model.StatusCost{Status: status}
		for set, own := range s {
			if own == status {
				cost.Total += bySet[set]
			}
		}
		if cost.Total != 0 {
			costs = append(costs, cost)
		}
	}
	slices.SortStableFunc(costs, func(a, b model.StatusCost) int { return cmp.Compare(b.Total, a.Total) })
	return costs
}

// WallByStatus splits all the wall time of an index.
func WallByStatus(x *index.Index) []model.StatusCost {
	statuses := StatusesOf(x)
	if statuses == nil {
		return nil
	}
	wall := x.Values[x.FindType(model.WallType)]
	bySet := make([]int64, x.Sets())
	for sample, set := range x.LabelSets {
		bySet[set] += wall[sample]
	}
	return statuses.Split(bySet)
}
