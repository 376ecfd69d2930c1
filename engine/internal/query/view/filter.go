package view

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"proflens/engine/internal/store/index"
	"proflens/model"
)

// rules say, by location, what the name filters do to the samples that hold it.
// A rule that the query does not ask for is nil.
type rules struct {
	focus     [][]bool
	ignore    []bool
	hidden    []bool
	showFrom  [][]bool
	pruneFrom [][]bool
	// foreign marks the locations that have no line left once other people's code is hidden.
	foreign []bool
}

// order is the order in which pprof applies the kinds of filter.
var order = []model.FilterKind{
	model.Focus, model.Ignore, model.Hide, model.Show, model.ShowFrom, model.TagFocus, model.TagIgnore, model.PruneFrom,
}

// filter works out the rules, and the lines that survive in each location.
func (v *View) filter(ctx context.Context) error {
	if err := v.startSpans(ctx); err != nil {
		return err
	}
	filters := slices.Clone(v.Query.Filters)
	slices.SortStableFunc(filters, func(a, b model.Filter) int {
		return cmp.Compare(slices.Index(order, a.Kind), slices.Index(order, b.Kind))
	})
	for _, f := range filters {
		var err error
		switch {
		case f.Kind == model.Collapse || f.Kind == model.Inside: // see regroup
		case !slices.Contains(order, f.Kind):
			return fmt.Errorf("%w: unknown filter %q", ErrQuery, f.Kind)
		case f.Match == model.MatchPattern && f.Text == "", slices.Contains(v.applied, f):
			continue
		case f.OnTags():
			err = v.filterTags(f)
		default:
			err = v.filterNames(ctx, f)
		}
		if err != nil {
			return err
		}
	}
	if v.Query.HideRuntime || v.Query.OnlyMine {
		hidden, err := v.linesOfOrigin(ctx, func(o *model.Origin) bool { return hides(v.Query, o.Owner) })
		if err != nil {
			return err
		}
		v.foreign = v.keepLines(func(line uint32) bool { return !hidden[line] })
	}
	if v.Query.NoInlines {
		for i, s := range v.spans {
			v.spans[i].from = max(s.from+1, s.to) - 1
		}
	}
	return nil
}

// startSpans gives each location the lines that drop_frames leaves it.
func (v *View) startSpans(ctx context.Context) error {
	x := v.Catalog.Index
	v.spans = make([]span, 0, len(x.Locations)+len(v.made))
	for location := range x.Locations {
		v.spans = append(v.spans, span{x.LineStarts[location], x.LineStarts[location+1]})
	}
	for place := range v.made {
		line := uint32(len(x.Lines) + place)
		v.spans = append(v.spans, span{line, line + 1})
	}
	d, err := v.Catalog.dropped(ctx, v.demangle)
	if d != nil {
		v.lost = d.locations
		for location, lines := range d.lines {
			v.spans[location].from += lines
		}
	}
	return err
}

func (v *View) filterNames(ctx context.Context, f model.Filter) error {
	matched, err := v.match(ctx, f)
	if err != nil {
		return err
	}
	x := v.Catalog.Index
	switch f.Kind {
	case model.Focus:
		v.focus = append(v.focus, v.locationsWith(matched, nil))
	case model.Ignore:
		v.ignore = either(v.ignore, v.locationsWith(matched, nil))
	case model.Hide:
		v.hidden = v.keepLines(func(line uint32) bool { return !matched[line] })
	case model.Show:
		v.hidden = v.keepLines(func(line uint32) bool {
			// pprof shows no bare address, even in a binary that matches.
			bare := int(line) < len(x.Lines) && x.Lines[line].Function == index.None
			return matched[line] && (!bare || f.Match == model.MatchExact)
		})
	case model.ShowFrom:
		v.showFrom = append(v.showFrom, v.locationsWith(matched, func(s *span, _, outermost uint32) { s.to = outermost + 1 }))
	default:
		v.pruneFrom = append(v.pruneFrom, v.locationsWith(matched, func(s *span, innermost, _ uint32) { s.from = innermost }))
	}
	return nil
}

// locationsWith marks the locations that have a matched line, and lets trim shorten them.
func (v *View) locationsWith(matched []bool, trim func(s *span, innermost, outermost uint32)) []bool {
	marks := make([]bool, len(v.spans))
	for location, s := range v.spans {
		var innermost, outermost uint32
		for at := s.from; at < s.to; at++ {
			if matched[v.line(at)] {
				outermost = at
				if !marks[location] {
					innermost, marks[location] = at, true
				}
			}
		}
		if marks[location] && trim != nil {
			trim(&v.spans[location], innermost, outermost)
		}
	}
	return marks
}

// keepLines removes the other lines, and marks the locations that have none left.
func (v *View) keepLines(keep func(line uint32) bool) (emptied []bool) {
	emptied = make([]bool, len(v.spans))
	kept := make([]uint32, 0, len(v.Catalog.Index.Lines)+len(v.made))
	for location, s := range v.spans {
		from := uint32(len(kept))
		for at := s.from; at < s.to; at++ {
			if line := v.line(at); keep(line) {
				kept = append(kept, line)
			}
		}
		v.spans[location], emptied[location] = span{from, uint32(len(kept))}, int(from) == len(kept)
	}
	// A stand-in is put into its stack after the filters, and must keep its line.
	for place := firstStandInPlace; place < v.firstTagPlace(); place++ {
		v.spans[v.madeLocation(place)], emptied[v.madeLocation(place)] = span{uint32(len(kept)), uint32(len(kept) + 1)}, false
		kept = append(kept, uint32(len(v.Catalog.Index.Lines)+place))
	}
	v.lines = kept
	return emptied
}

func either(a, b []bool) []bool {
	for i := range a {
		b[i] = a[i] || b[i]
	}
	return b
}

func (v *View) filterTags(f model.Filter) error {
	sets, err := v.Tags().Match(f)
	if err != nil {
		return fmt.Errorf("%s: %w: %w", f.Kind, ErrQuery, err)
	}
	if !slices.Contains(sets, true) {
		v.Unmatched = append(v.Unmatched, f)
	}
	for set, matched := range sets {
		sets[set] = matched == (f.Kind == model.TagFocus) && (v.sets == nil || v.sets[set])
	}
	v.sets = sets
	return nil
}
