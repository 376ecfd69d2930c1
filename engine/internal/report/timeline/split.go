package timeline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"proflens/engine/internal/query/tags"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/store/index"
	"proflens/internal/threads"
	"proflens/model"
)

// A branch is a lane before it has its place in the list.
type branch struct {
	name    string
	filters []model.Filter
	sets    []uint32
	total   int64
	// idle is the part of total that does not count for the order.
	idle     int64
	children []*branch
}

// A splitter sorts label sets into lanes.
type splitter struct {
	table       *tags.Table
	costs, idle []int64 // by set
}

// split lists the lanes of a tag, each before those that it opens into, busiest
// first. It also returns each passing sample's innermost lane.
func (r *recording) split(by string, opened bool) (lanes []model.Lane, laneOf []uint32, err error) {
	x := r.view.Catalog.Index
	s := splitter{table: r.view.Tags(), costs: make([]int64, x.Sets()), idle: make([]int64, x.Sets())}
	by = cmp.Or(by, model.PoolKey)
	if by != model.PoolKey && s.table.Find(by) == index.None {
		return nil, nil, s.unknown(by)
	}
	used := make([]bool, x.Sets())
	var sets []uint32
	for sample, set := range x.LabelSets {
		if !r.passing[sample] || r.Counts[sample] == 0 {
			continue
		}
		s.costs[set] += r.view.Values[sample]
		if r.status(uint32(sample)) == model.Idle {
			s.idle[set] += r.view.Values[sample]
		}
		if !used[set] {
			used[set], sets = true, append(sets, set)
		}
	}
	top := s.byTag(&branch{sets: sets}, by)
	if len(top) == 1 && top[0].name == model.UntaggedLane {
		top[0].name, top[0].filters = model.AllLane, nil
	}
	if slices.Contains(tags.IDKeys(), by) {
		s.nameIDs(top, by)
	}
	if opened && by == model.PoolKey {
		for _, pool := range top {
			s.open(pool)
		}
	}
	l := listing{laneOf: make([]uint32, x.Sets())}
	l.add(top, model.NoLane, 0)
	laneOf = make([]uint32, len(x.LabelSets))
	for sample, set := range x.LabelSets {
		laneOf[sample] = l.laneOf[set]
	}
	return l.lanes, laneOf, nil
}

func (s splitter) unknown(key string) error {
	var known []string
	for _, k := range s.table.Keys {
		known = append(known, k.Name)
	}
	if len(known) == 0 {
		return fmt.Errorf("%w: lanes cannot go by %q, since the profile has no tags", view.ErrQuery, key)
	}
	slices.Sort(known)
	return fmt.Errorf("%w: lanes cannot go by %q, which is not one of the tags %s", view.ErrQuery, key, strings.Join(known, ", "))
}

// byTag splits a branch by a tag. A set with several values of it is in a lane of its own, so that lanes add up.
func (s splitter) byTag(parent *branch, name string) []*branch {
	key, byName := s.table.Find(name), map[string]*branch{}
	var values []string
	for _, set := range parent.sets {
		values = values[:0]
		for _, id := range s.table.Of(set) {
			if value := s.table.Values[id]; value.Key == key {
				values = append(values, value.String())
			}
		}
		text := strings.Join(values, ",")
		b := byName[text]
		if b == nil {
			b = &branch{name: cmp.Or(text, model.UntaggedLane), filters: slices.Concat(parent.filters, filtersOf(name, values))}
			byName[text] = b
		}
		b.sets, b.total, b.idle = append(b.sets, set), b.total+s.costs[set], b.idle+s.idle[set]
	}
	return slices.Collect(maps.Values(byName))
}

func filtersOf(key string, values []string) (filters []model.Filter) {
	if len(values) == 0 {
		return []model.Filter{{Kind: model.TagFocus, Match: model.MatchUntagged, Key: key}}
	}
	for _, value := range values {
		filters = append(filters, model.KeepTag(key, value))
	}
	return filters
}

// open gives a pool its threads, in groups where they have any.
func (s splitter) open(pool *branch) {
	named := s.byTag(pool, s.table.ThreadKey)
	names := make([]string, len(named))
	for i, thread := range named {
		names[i] = thread.name
	}
	groups, byGroup := threads.Groups(names), map[string]*branch{}
	for i, thread := range named {
		parent := pool
		if groups != nil {
			parent = byGroup[groups[i].Name]
			if parent == nil {
				filter := model.Filter{Kind: model.TagFocus, Text: s.table.ThreadKey + "=" + groups[i].Pattern}
				parent = &branch{name: groups[i].Name, filters: []model.Filter{filter}}
				byGroup[parent.name], pool.children = parent, append(pool.children, parent)
			}
			parent.total, parent.idle = parent.total+thread.total, parent.idle+thread.idle
		}
		parent.children = append(parent.children, s.byID(thread)...)
	}
	if len(pool.children) == 1 && (names[0] == pool.name || names[0] == model.UntaggedLane) {
		pool.children = nil // it would open into itself
	}
}

// byID tells apart the threads that have one name: by their own ids, and where those are equal by their process's.
func (s splitter) byID(thread *branch) []*branch {
	threads, ids := []*branch{thread}, map[*branch]string{}
	for _, key := range tags.IDKeys() {
		if s.table.Find(key) == index.None {
			continue
		}
		var finer []*branch
		for _, parent := range threads {
			parts := s.byTag(parent, key)
			if len(parts) == 1 {
				finer = append(finer, parent)
				continue
			}
			for _, b := range parts {
				switch {
				case ids[parent] != "":
					ids[b] = ids[parent] + ", " + key + " " + b.name
				case thread.name == model.UntaggedLane:
					ids[b] = key + " " + b.name
				default:
					ids[b] = b.name
				}
			}
			finer = append(finer, parts...)
		}
		threads = finer
	}
	for _, b := range threads {
		switch {
		case b == thread:
		case thread.name == model.UntaggedLane:
			b.name = ids[b]
		default:
			b.name = model.WithID(thread.name, ids[b])
		}
	}
	return threads
}

// nameIDs gives the lanes of a tag such as pid the names of their threads or processes.
func (s splitter) nameIDs(lanes []*branch, by string) {
	key, names := s.table.Find(by), map[string]string{}
	for id, name := range s.table.NamesOfIDs(s.costs) {
		if value := s.table.Values[id]; value.Key == key {
			names[value.String()] = name
		}
	}
	for _, lane := range lanes {
		lane.name = model.WithID(names[lane.name], lane.name)
	}
}

type listing struct {
	lanes  []model.Lane
	laneOf []uint32 // by set
}

func (l *listing) add(branches []*branch, parent model.LaneID, depth int) {
	slices.SortFunc(branches, func(a, b *branch) int {
		return cmp.Or(cmp.Compare(view.Abs(b.total-b.idle), view.Abs(a.total-a.idle)), strings.Compare(a.name, b.name))
	})
	for _, b := range branches {
		id := model.LaneID(len(l.lanes))
		l.lanes = append(l.lanes, model.Lane{
			ID: id, Parent: parent, Depth: depth, HasChildren: len(b.children) > 0, Name: b.name, Total: b.total, Filters: b.filters,
		})
		for _, set := range b.sets {
			l.laneOf[set] = uint32(id)
		}
		l.add(b.children, id, depth+1)
	}
}
