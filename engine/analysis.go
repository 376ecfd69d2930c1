package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"proflens/engine/internal/compare/comparison"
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

	stacks  memo.Cache[string, *tree.Stacks]
	origins origins
	// comparison and matchings are nil for one profile.
	comparison *comparison.Comparison
	matchings  *comparison.Matchings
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
	a.comparison, a.matchings = comparison.New(a.readBothSides, a.infos(), a.types), comparison.NewMatchings()
	return a, nil
}

// infos describes the runs of each side.
func (a *Analysis) infos() (infos [2][]model.Info) {
	for side, runs := range a.runs {
		for _, p := range runs {
			infos[side] = append(infos[side], p.info)
		}
	}
	return infos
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
