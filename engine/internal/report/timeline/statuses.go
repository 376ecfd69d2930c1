package timeline

import (
	"cmp"
	"slices"

	"proflens/internal/units"
	"proflens/model"
)

// splitByStatus gives lanes a layer for each status, if the view is of wall time that has them.
func (r *recording) splitByStatus() {
	bySet := r.view.WallStatuses()
	if bySet == nil {
		return
	}
	r.layerOf = make([]uint8, len(r.passing))
	for sample, set := range r.view.Catalog.Index.LabelSets {
		r.layerOf[sample] = uint8(slices.Index(model.Statuses, cmp.Or(bySet[set], model.Other)))
	}
	r.stretchInstants()
}

// stretchInstants makes a sample that was taken at an instant last for the time that it stands for, as the waits beside it do.
func (r *recording) stretchInstants() {
	unit := units.Parse(r.header.Type.Unit)
	if unit.Dimension != units.Time || r.weights.Lasting {
		return
	}
	var durations []int64
	for event := range uint32(r.Len()) {
		if r.Duration(int(event)) > 0 || r.weight(event) <= 0 {
			continue
		}
		if durations == nil {
			durations = make([]int64, r.Len())
			copy(durations, r.Durations)
		}
		durations[event] = int64(min(float64(r.weight(event))*unit.Factor, float64(r.span-r.Times[event])))
	}
	if durations != nil {
		table, selection := *r.Table, *r.Selection
		table.Durations, table.End, selection.Table = durations, r.span, &table
		r.Selection = &selection
	}
}

// layerCount returns how many layers each lane has: one for each status, or else just one.
func (r *recording) layerCount() int {
	if r.layerOf == nil {
		return 1
	}
	return len(model.Statuses)
}

func (r *recording) layer(sample uint32) int {
	if r.layerOf == nil {
		return 0
	}
	return int(r.layerOf[sample])
}

// status returns that of a sample. It is empty unless the lanes are split by status.
func (r *recording) status(sample uint32) model.Status {
	if r.layerOf == nil {
		return ""
	}
	return model.Statuses[r.layerOf[sample]]
}

// sumStatuses fills in each lane's ByStatus.
func (l *Lanes) sumStatuses() {
	if l.layerOf == nil {
		return
	}
	for id := range l.list {
		l.list[id].ByStatus = make(model.StatusTotals, len(model.Statuses))
	}
	for sample, value := range l.view.Values {
		if l.passing[sample] && l.Counts[sample] > 0 {
			for id := model.LaneID(l.laneOf[sample]); id != model.NoLane; id = l.list[id].Parent {
				l.list[id].ByStatus[l.layerOf[sample]] += value
			}
		}
	}
}
