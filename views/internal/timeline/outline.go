package timeline

import (
	"slices"
	"strconv"

	"proflens/model"
)

// An outline is the lanes as the user has opened them. It knows them by name, so that it holds under another query.
type outline struct {
	list []model.Lane
	// rows are the lanes that show, from the top.
	rows []model.LaneID
	open map[string]bool
}

func (o *outline) key(id model.LaneID) string {
	if id == model.NoLane {
		return ""
	}
	return o.key(o.list[id].Parent) + strconv.Quote(o.list[id].Name)
}

// find returns the lane with a key, or NoLane.
func (o *outline) find(key string) model.LaneID {
	return model.LaneID(slices.IndexFunc(o.list, func(lane model.Lane) bool { return o.key(lane.ID) == key }))
}

func (o *outline) set(list []model.Lane) {
	o.list = list
	isSecondPool := func(lane model.Lane) bool { return lane.ID > 0 && lane.Depth == 0 }
	if len(list) > 0 && !slices.ContainsFunc(list, isSecondPool) {
		o.open[o.key(0)] = true
	}
	o.arrange()
}

func (o *outline) isOpen(id model.LaneID) bool { return o.list[id].HasChildren && o.open[o.key(id)] }

func (o *outline) setOpen(id model.LaneID, open bool) {
	o.open[o.key(id)] = open
	o.arrange()
}

func (o *outline) setAllOpen(open bool) {
	for _, lane := range o.list {
		if lane.HasChildren {
			o.open[o.key(lane.ID)] = open
		}
	}
	o.arrange()
}

func (o *outline) arrange() {
	o.rows = nil
	deepest := 0 // that shows at this point of the list
	for _, lane := range o.list {
		if lane.Depth > deepest {
			continue
		}
		o.rows, deepest = append(o.rows, lane.ID), lane.Depth
		if o.isOpen(lane.ID) {
			deepest++
		}
	}
}

// rowOf returns the row of a lane, or of the closed one that holds it.
func (o *outline) rowOf(id model.LaneID) int {
	at, shows := slices.BinarySearch(o.rows, id)
	if shows {
		return at
	}
	return at - 1
}

// busiest returns the first thread within a lane, which may be that lane.
func (o *outline) busiest(id model.LaneID) model.LaneID {
	for o.list[id].HasChildren {
		id++
	}
	return id
}
