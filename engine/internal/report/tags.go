package report

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"proflens/engine/internal/query/tags"
	"proflens/engine/internal/query/view"
	"proflens/model"
)

// Tags splits the cost by every tag but that of the samples' times.
func Tags(ctx context.Context, s Sides) (model.Tags, error) { return splitByTags(ctx, s, false) }

// TagsWithTime is Tags with a row for each time too.
func TagsWithTime(ctx context.Context, s Sides) (model.Tags, error) {
	return splitByTags(ctx, s, true)
}

func splitByTags(ctx context.Context, s Sides, withTime bool) (model.Tags, error) {
	var splits [2]tagSplit
	header, err := s.Each(func(side int, v *view.View) (model.Totals, error) {
		bySet, totals, err := setCosts(ctx, v)
		splits[side] = splitTags(v.Tags(), bySet)
		if err == nil && withTime && v.Events != nil {
			err = splits[side].addTimes(ctx, v)
		}
		return totals, err
	})
	if err != nil {
		return model.Tags{}, err
	}
	return model.Tags{Header: header, Tags: joinTags(splits)}, nil
}

// setCosts adds up the samples by label set.
func setCosts(ctx context.Context, v *view.View) ([]int64, model.Totals, error) {
	parts := make([][]int64, v.Parts())
	totals, err := v.Scan(ctx, func(part int, c *view.Cursor) {
		bySet := make([]int64, v.Catalog.Index.Sets())
		for c.Next() {
			bySet[c.Set()] += c.Value
		}
		parts[part] = bySet
	})
	if err != nil {
		return nil, totals, err
	}
	for _, bySet := range parts[1:] {
		addCosts(parts[0], bySet)
	}
	return parts[0], totals, nil
}

func addCosts(sums, costs []int64) {
	for i, cost := range costs {
		sums[i] += cost
	}
}

// A tagSplit is one side's tags, unsorted, with the figures in the plain fields.
type tagSplit struct {
	tags []model.Tag
	sum  int64
}

func splitTags(table *tags.Table, bySet []int64) tagSplit {
	var sum int64
	byValue, byKey := make([]int64, len(table.Values)), make([]int64, len(table.Keys))
	lastSet := make([]int, len(table.Keys))
	for set, cost := range bySet {
		sum += cost
		for _, value := range table.Of(uint32(set)) {
			byValue[value] += cost
			if key := table.Values[value].Key; lastSet[key] != set {
				byKey[key], lastSet[key] = byKey[key]+cost, set
			}
		}
	}
	all := make([]model.Tag, len(table.Keys))
	for i, k := range table.Keys {
		all[i] = model.Tag{Key: k.Name, Numeric: !k.HasTexts, Unit: k.Unit, Untagged: sum - byKey[i]}
	}
	names := table.NamesOfIDs(bySet)
	for i, v := range table.Values {
		if byValue[i] != 0 {
			all[v.Key].Rows = append(all[v.Key].Rows, model.TagRow{Value: v.String(), Name: names[uint32(i)], Number: v.Number, Total: byValue[i]})
		}
	}
	return tagSplit{all, sum}
}

// addTimes adds the tag that a view's events stand for, with a row for each time at which one starts.
func (s *tagSplit) addTimes(ctx context.Context, v *view.View) error {
	passing, _, err := v.Passing(ctx)
	if err != nil {
		return err
	}
	e := v.Events
	at := slices.IndexFunc(s.tags, func(t model.Tag) bool { return t.Key == e.Clock.Key }) // it is there if a label was blank
	if at < 0 {
		at, s.tags = len(s.tags), append(s.tags, model.Tag{Key: e.Clock.Key, Numeric: true, Unit: tags.TimeUnit(e.Clock), Untagged: s.sum})
	}
	tag := &s.tags[at]
	first, end := e.Near(e.From, e.To)
	for event := first; event < end; event++ {
		cost := e.Weight(event, v.Column.Position) * v.Column.Factor
		if cost == 0 || !passing[e.Samples[event]] {
			continue
		}
		number := e.Clock.Tag(e.Times[event])
		if len(tag.Rows) == 0 || tag.Rows[len(tag.Rows)-1].Number != number {
			tag.Rows = append(tag.Rows, model.TagRow{Value: strconv.FormatInt(number, 10), Number: number})
		}
		tag.Rows[len(tag.Rows)-1].Total += cost
		tag.Untagged -= cost
	}
	tag.Rows = slices.DeleteFunc(tag.Rows, func(row model.TagRow) bool { return row.Total == 0 })
	return nil
}

// joinTags moves the base side's figures into the new side's tags, and sorts them.
func joinTags(splits [2]tagSplit) []model.Tag {
	all := splits[New].tags
	byKey := make(map[string]int, len(all))
	for i := range all {
		all[i].BaseUntagged, byKey[all[i].Key] = splits[Base].sum, i
	}
	for _, base := range splits[Base].tags {
		i, ok := byKey[base.Key]
		if !ok {
			i, all = len(all), append(all, model.Tag{Key: base.Key, Numeric: true, Unit: base.Unit, Untagged: splits[New].sum})
		}
		t := &all[i]
		t.Numeric, t.BaseUntagged, t.Rows = t.Numeric && base.Numeric, base.Untagged, joinRows(t.Rows, base.Rows)
	}
	for _, t := range all {
		sortRows(t.Rows)
	}
	slices.SortFunc(all, func(a, b model.Tag) int { return strings.Compare(a.Key, b.Key) })
	return all
}

func joinRows(rows, base []model.TagRow) []model.TagRow {
	byValue := make(map[string]int, len(rows))
	for i, row := range rows {
		byValue[row.Value] = i
	}
	for _, b := range base {
		if i, ok := byValue[b.Value]; ok {
			rows[i].Base += b.Total
		} else {
			rows = append(rows, model.TagRow{Value: b.Value, Name: b.Name, Number: b.Number, Base: b.Total})
		}
	}
	return rows
}

func sortRows(rows []model.TagRow) {
	slices.SortFunc(rows, func(a, b model.TagRow) int {
		if order := cmp.Or(larger(a.Total, b.Total), larger(a.Base, b.Base), cmp.Compare(a.Number, b.Number)); order != 0 {
			return order
		}
		return strings.Compare(a.Value, b.Value)
	})
}
