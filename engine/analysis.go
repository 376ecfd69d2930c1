package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"proflens/engine/internal/compare/verdict"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/report/tree"
	"proflens/engine/internal/support/parallel"
	"proflens/internal/memo"
	"proflens/internal/units"
	"proflens/model"
)

// ErrQuery is wrapped by the errors that lie in a query, such as an expression
// that does not compile, rather than in a profile.
var ErrQuery = view.ErrQuery

// An Analysis answers queries about one profile, or about two sides.
type Analysis struct {
	// sides holds the new side, and then any base side: each the merge of its runs.
	sides []*Profile
	runs  [2][]*Profile
	// types are the sample types that all sides have, in the finest unit.
	types    []model.SampleType
	standard int
	// onlyCounting and asMeasured are as in verdict.Input.
	onlyCounting, asMeasured bool

	stacks       memo.Cache[string, *tree.Stacks]
	calibrations memo.Cache[calibrationKey, *verdict.Calibration]
	matchings    memo.Cache[matchingKey, *matching]
}

// Analyze returns the analysis of one profile.
func Analyze(p *Profile) *Analysis {
	return &Analysis{
		sides: []*Profile{p}, runs: [2][]*Profile{report.New: {p}},
		types: p.info.SampleTypes, standard: p.info.DefaultType,
	}
}

// Compare returns the analysis of a change. Several profiles on a side are runs
// of the same code: their figures add up, and their spread tells what noise is.
func Compare(ctx context.Context, base, changed []*Profile) (*Analysis, error) {
	if len(base) == 0 || len(changed) == 0 {
		return nil, errors.New("a comparison needs a profile on each side")
	}
	a := &Analysis{sides: make([]*Profile, 2), runs: [2][]*Profile{report.New: slices.Clone(changed), report.Base: slices.Clone(base)}}
	a.calibrations.Size, a.matchings.Size = 4, 2
	err := parallel.Do(len(a.sides), func(side int) (err error) {
		a.sides[side], err = Merge(ctx, a.runs[side], MergeOptions{})
		return cmp.Or(err, ctx.Err())
	})
	if err != nil {
		return nil, err
	}
	newInfo, baseInfo := a.sides[report.New].info, a.sides[report.Base].info
	a.standard = -1
	for position, t := range newInfo.SampleTypes {
		if at := counterpart(newInfo.SampleTypes, position, baseInfo.SampleTypes); at >= 0 {
			if position == newInfo.DefaultType {
				a.standard = len(a.types)
			}
			t.Unit, _ = units.Finest(t.Unit, baseInfo.SampleTypes[at].Unit)
			a.types = append(a.types, t)
		}
	}
	if len(a.types) == 0 {
		return nil, fmt.Errorf("%s has %s, and %s has %s: they have no sample type in common",
			baseInfo.Name, listTypes(baseInfo.SampleTypes), newInfo.Name, listTypes(newInfo.SampleTypes))
	}
	if a.standard < 0 {
		a.standard = len(a.types) - 1
	}
	return a, nil
}

// counterpart returns the position in others of types[position], or -1. Where
// two types share a name and a kind of unit, they pair up in order.
func counterpart(types []model.SampleType, position int, others []model.SampleType) int {
	alike := func(t model.SampleType) bool {
		_, convertible := units.Finest(t.Unit, types[position].Unit)
		return convertible && t.Name == types[position].Name
	}
	skip := 0
	for _, t := range types[:position] {
		if alike(t) {
			skip++
		}
	}
	for i, t := range others {
		if alike(t) {
			skip--
			if skip < 0 {
				return i
			}
		}
	}
	return -1
}

func listTypes(types []model.SampleType) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.Name + " (" + t.Unit + ")"
	}
	return strings.Join(names, ", ")
}

// SampleTypes returns the types that a query can pick, and the position of the default.
func (a *Analysis) SampleTypes() (types []model.SampleType, standard int) {
	return slices.Clone(a.types), a.standard
}

// pickType reads Query.SampleType as pprof reads sample_index.
func (a *Analysis) pickType(name string) (int, error) {
	if name == "" {
		return a.standard, nil
	}
	position, err := strconv.Atoi(name)
	if err != nil {
		position = slices.IndexFunc(a.types, func(t model.SampleType) bool { return t.Name == name })
	}
	if short, ok := strings.CutPrefix(name, "inuse_"); ok && position < 0 {
		position = slices.IndexFunc(a.types, func(t model.SampleType) bool { return t.Name == short })
	}
	if position < 0 || position >= len(a.types) {
		return 0, fmt.Errorf("%w: sample type %q is not one of %s", ErrQuery, name, listTypes(a.types))
	}
	return position, nil
}

// column says where a profile, be it a side or one of its runs, keeps a.types[position].
func (a *Analysis) column(p *Profile, position int) view.Column {
	at := counterpart(a.types, position, p.info.SampleTypes)
	return view.Column{Position: at, Factor: units.Ratio(p.info.SampleTypes[at].Unit, a.types[position].Unit)}
}

// settle adjusts a query so that the sides of a comparison can be matched by name.
func (a *Analysis) settle(q model.Query) (_ model.Query, notes []string) {
	if len(a.sides) == 1 {
		return q, nil
	}
	if q.Granularity == model.Addresses {
		q.Granularity, notes = model.Lines, append(notes, "Addresses differ from run to run, so the sides are compared by line")
	}
	if !q.ShortNames && a.runs[report.New][0].kind != a.runs[report.Base][0].kind {
		q.ShortNames, notes = true, append(notes, "The sides have different formats, so they are compared by short names")
	}
	return q, notes
}

// withSides runs work on a view of each side, under the rules of withCatalogs. In
// a comparison, code that has been renamed has its new name on both sides.
func withSides[T any](ctx context.Context, a *Analysis, q model.Query, work func(context.Context, report.Sides) (T, error)) (T, error) {
	return withMatching(ctx, a, q, func(s report.Sides, _ *matching) (T, error) { return work(ctx, s) })
}

// withMatching is withSides for work that needs to know what was renamed.
func withMatching[T any](ctx context.Context, a *Analysis, q model.Query, work func(report.Sides, *matching) (T, error)) (T, error) {
	return withCatalogs(ctx, a.sides, func(catalogs []*view.Catalog) (none T, err error) {
		var m *matching
		if len(catalogs) > report.Base {
			settled, _ := a.settle(q)
			m, err = a.match(ctx, catalogs, settled)
			if err != nil {
				return none, err
			}
			catalogs[report.Base] = m.base
		}
		sides, err := a.views(ctx, catalogs, q)
		if err != nil {
			return none, err
		}
		return work(sides, m)
	})
}

// views applies a query to the catalogs of the sides.
func (a *Analysis) views(ctx context.Context, catalogs []*view.Catalog, q model.Query) (report.Sides, error) {
	position, err := a.pickType(q.SampleType)
	if err != nil {
		return report.Sides{}, err
	}
	sides := report.Sides{Type: a.types[position], Views: make([]*view.View, len(catalogs))}
	q, sides.Notes = a.settle(q)
	a.noteEstimates(&sides, q)
	err = parallel.Do(len(catalogs), func(side int) (err error) {
		sides.Views[side], err = view.New(ctx, catalogs[side], q, a.column(a.sides[side], position))
		return err
	})
	return sides, cmp.Or(err, ctx.Err())
}
