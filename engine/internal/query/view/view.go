// Package view applies a query to an index without copying or changing it.
//
// A View knows, for each location, which of its lines survive the filters and
// what the filters make of a sample that holds it. Reports read the samples
// through a Cursor, which applies that on the fly.
package view

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/tags"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/store/index"
	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// ErrQuery marks an error in the query rather than in the profile.
var ErrQuery = errors.New("bad query")

// A Column picks the values to read: a sample type, times Factor to reach the
// unit that a comparison shares.
type Column struct {
	Position int
	Factor   int64
}

// A View is one profile under one query.
type View struct {
	// Catalog has the values of the query's range of time, in every sample type.
	Catalog *Catalog
	Query   model.Query
	Column  Column
	// Values holds each sample's value, and Total is what shares are of.
	Values []int64
	Total  int64
	// savedNew is as in model.Totals.
	savedNew int64
	// Frames are in order of name. Not all of them occur in a sample.
	Frames []model.Frame
	// Unmatched are the filters that match nothing in this profile.
	Unmatched []model.Filter
	// Notes are other things to know about the query.
	Notes []string
	// Events are those that the values are the sums of. It is nil where samples have no time.
	Events *events.Selection

	counts  []uint32       // by sample: the events behind its value
	idle    int64          // what was set apart from Values and Total
	applied []model.Filter // to the events, so that the values obey them already

	framing
	// Locations and lines are numbered as in the index, and those that the view
	// makes up follow: one line each, described by made.
	made    []frames.Place
	spans   []span   // by location, into lines
	lines   []uint32 // the surviving lines, innermost first; nil while spans index the lines themselves
	frameOf []uint32 // by line
	layout  func() layout
	// regrouped is set if filters have joined frames, so that the catalog's tables by frame do not hold.
	regrouped bool
	// joinsRuns reports whether a frame's calls of itself are left out of stacks. It is nil if none are.
	joinsRuns func(frame uint32) bool
	standIns  standIns

	lost      []uint32 // by sample: locations that drop_frames removes
	tagFrames []uint32 // by label set: the leaves, then the roots
	sets      []bool   // by label set: whether it passes the tag filters
	rules
}

type span struct{ from, to uint32 }

// New prepares a view. It reads no sample unless the profile has drop_frames.
func New(ctx context.Context, c *Catalog, q model.Query, column Column) (*View, error) {
	v := &View{Catalog: c, Query: q, Column: column}
	v.naming = namingOf(q)
	v.Granularity = cmp.Or(q.Granularity, model.Functions)
	v.Columns = v.Granularity == model.Addresses && !q.NoInlines
	if !slices.Contains([]model.Demangle{model.DemangleDefault, model.DemangleTemplates, model.DemangleFull, model.DemangleNone}, v.demangle) {
		return nil, fmt.Errorf("%w: demangle %q is not one of default, templates, full and none", ErrQuery, v.demangle)
	}
	if !slices.Contains(model.Granularities, v.Granularity) {
		return nil, fmt.Errorf("%w: granularity %q is not one of %v", ErrQuery, v.Granularity, model.Granularities)
	}
	if err := v.narrowToSpans(ctx); err != nil {
		return nil, err
	}
	if err := v.applyTime(); err != nil {
		return nil, err
	}
	v.setIdleApart()
	if err := v.findStandIns(ctx); err != nil {
		return nil, err
	}
	v.makeLocations()
	// Naming the frames and filtering the lines do not depend on each other.
	steps := []func(context.Context) error{v.nameFrames, v.filter}
	if err := parallel.Do(len(steps), func(i int) error { return steps[i](ctx) }); err != nil {
		return nil, err
	}
	if err := v.regroup(ctx); err != nil {
		return nil, err
	}
	v.layout = sync.OnceValue(v.sharedLayout)
	return v, nil
}

// Tags returns the profile's tags under the view's query.
func (v *View) Tags() *tags.Table { return v.Catalog.Tags(v.Query.ThreadKey) }

func (v *View) readValues() error {
	x, column := v.Catalog.Index, v.Column
	v.Values, v.Total = x.Values[column.Position], x.Totals[column.Position]
	if v.Total > math.MaxInt64/column.Factor {
		return errors.New("the total overflows int64 in the unit of the other profile")
	}
	if column.Factor != 1 {
		v.Values, v.Total = slices.Clone(v.Values), v.Total*column.Factor
		for i := range v.Values {
			v.Values[i] *= column.Factor
		}
	}
	v.savedNew = 0
	if base := savedBaseTotal(x, v.Values); base > 0 {
		v.Total, v.savedNew = base, v.Total-base
	}
	return nil
}

// savedBaseTotal sums the samples that pprof marked as the base of a saved diff.
func savedBaseTotal(x *index.Index, values []int64) (total int64) {
	const key, value = "pprof::base", "true"
	marks := func(l index.Label) bool {
		return l.Unit == index.TextUnit && x.Borrow(l.Key) == key && x.Borrow(index.StringID(l.Value)) == value
	}
	if !slices.ContainsFunc(x.Labels, marks) {
		return 0
	}
	for sample, set := range x.LabelSets {
		if slices.ContainsFunc(x.LabelsOf(set), marks) {
			total += Abs(values[sample])
		}
	}
	return total
}

// Abs returns the size of a value.
func Abs(value int64) int64 { return max(value, -value) }

func (v *View) nameFrames(ctx context.Context) (err error) {
	var table frames.Table
	if v.Granularity.IsGroup() {
		table, err = v.groupTable(ctx)
	} else {
		table, err = v.Catalog.frameTable(ctx, v.framing)
	}
	v.Frames, v.frameOf = table.Frames, table.OfLine
	if err != nil || len(v.made) == firstStandInPlace {
		return err
	}
	var madeFrames []model.Frame
	for i, place := range v.made[firstStandInPlace:] {
		if firstStandInPlace+i < v.firstTagPlace() || v.Granularity.IsGroup() {
			madeFrames = append(madeFrames, frames.Grain{Granularity: model.Functions}.Frame(place))
		} else {
			madeFrames = append(madeFrames, v.Frame(place))
		}
	}
	positions, err := v.addFrames(madeFrames)
	v.frameOf = append(v.frameOf, positions...)
	return err
}

// addFrames adds to the view's frames, and returns the positions of those added. Afterwards frameOf is the view's own to change.
func (v *View) addFrames(added []model.Frame) ([]uint32, error) {
	sorted, positions, err := frames.Sort(added)
	if err != nil {
		return nil, err
	}
	all, movedOld, movedAdded := frames.Union(v.Frames, sorted)
	frameOf := make([]uint32, len(v.frameOf), len(v.frameOf)+len(added))
	for line, frame := range v.frameOf {
		frameOf[line] = movedOld[frame]
	}
	for i, at := range positions {
		positions[i] = movedAdded[at]
	}
	v.Frames, v.frameOf = all, frameOf
	return positions, nil
}

// line returns the line at a position within a span.
func (v *View) line(at uint32) uint32 {
	if v.lines == nil {
		return at
	}
	return v.lines[at]
}
