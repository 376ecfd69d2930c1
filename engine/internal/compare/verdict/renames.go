package verdict

import (
	"cmp"
	"context"
	"math"
	"slices"

	"proflens/engine/internal/compare/rename"
	"proflens/engine/internal/compare/tuning"
	"proflens/engine/internal/report"
)

// neighbourShares holds the share of a function's samples that each caller, or each callee,
// has. The key none is the end of the stack.
type neighbourShares map[id]float64

// unpaired stands for every neighbour that is itself one-sided, and may turn out to be the same on both sides.
const unpaired id = -2

// A graphPosition is where a one-sided function lies in the call graph. For a recursive
// function, the callers are those of the outermost call and the callees those of the innermost.
type graphPosition struct {
	function         id
	suffixes         []string
	callers, callees neighbourShares
}

// maxRenameCandidates bounds how many of each side's largest one-sided functions are tried, since every pair is compared.
const maxRenameCandidates = 200

// pairRenamed merges a gone and a new function if they have the same position in the call graph. It
// works in rounds, because each pair found makes the callers and callees of other functions comparable.
func (a *alignment) pairRenamed(ctx context.Context) error {
	var sides [2][]*graphPosition
	for side := range sides {
		sides[side] = a.oneSidedOn(side)
	}
	if len(sides[report.Base]) == 0 || len(sides[report.New]) == 0 {
		return nil
	}
	for side, positions := range sides {
		if err := a.findNeighbours(ctx, side, positions); err != nil {
			return err
		}
	}
	order, err := a.readSourceOrder(ctx)
	if err != nil {
		return err
	}
	// sameAs gives each function of the base side the one that it has been paired with.
	sameAs := map[id]id{}
	for found := true; found && ctx.Err() == nil; {
		found = false
		for _, p := range a.likelyPairs(sides, order, sameAs) {
			if gone, added := &a.functions[p.gone], &a.functions[p.added]; gone.oneSided && added.oneSided {
				added.BaseFlat, added.BaseCum, added.baseName = gone.BaseFlat, gone.BaseCum, gone.Name
				gone.BaseFlat, gone.BaseCum, gone.oneSided, added.oneSided = 0, 0, false, false
				sameAs[p.gone], found = p.added, true
				both := a.tallyOfValues(added.BaseCum, added.Cum)
				a.renames = append(a.renames, &move{from: p.gone, to: p.added, Tally: both, size: both.Base})
			}
		}
	}
	for at, f := range a.ids[report.Base] {
		if added, ok := sameAs[f]; ok {
			a.ids[report.Base][at] = added
		}
	}
	return ctx.Err()
}

// oneSidedOn returns the largest functions that only the given side has.
func (a *alignment) oneSidedOn(side int) (all []*graphPosition) {
	for i, f := range a.functions {
		samples := sideOf(side, a.tallyOfValues(f.BaseCum, f.Cum))
		if f.oneSided && samples > 0 && (a.exact || samples >= tuning.MinSamples) {
			all = append(all, &graphPosition{id(i), rename.Suffixes(f.Name), neighbourShares{}, neighbourShares{}})
		}
	}
	size := func(p *graphPosition) int64 { return a.functions[p.function].Cum + a.functions[p.function].BaseCum }
	slices.SortStableFunc(all, func(x, y *graphPosition) int { return cmp.Compare(size(y), size(x)) })
	return all[:min(len(all), maxRenameCandidates)]
}

func (a *alignment) findNeighbours(ctx context.Context, side int, positions []*graphPosition) error {
	byFunction := make([]*graphPosition, len(a.functions))
	for _, p := range positions {
		byFunction[p.function] = p
	}
	return a.scan(ctx, side, func(r *record, stack []id) {
		at := func(i int) id {
			if i < 0 || i == len(stack) {
				return none
			}
			return stack[i]
		}
		for i, f := range stack {
			p := byFunction[f]
			if p == nil {
				continue
			}
			share := float64(r.value) / math.Abs(float64(a.functions[f].Cum+a.functions[f].BaseCum))
			if !slices.Contains(stack[:i], f) {
				p.callers[at(i-1)] += share
			}
			if !slices.Contains(stack[i+1:], f) {
				p.callees[at(i+1)] += share
			}
		}
	})
}

type pair struct {
	gone, added id
	score       float64
}

// likelyPairs returns the pairs that could be one function, likeliest first.
func (a *alignment) likelyPairs(sides [2][]*graphPosition, order sourceOrder, sameAs map[id]id) (pairs []pair) {
	var open [2][]graphPosition
	for side, positions := range sides {
		for _, p := range positions {
			if a.functions[p.function].oneSided {
				open[side] = append(open[side], graphPosition{p.function, p.suffixes, a.resolved(p.callers, sameAs), a.resolved(p.callees, sameAs)})
			}
		}
	}
	for _, gone := range open[report.Base] {
		expected := order.expected(gone.function, sameAs)
		for _, added := range open[report.New] {
			if score, ok := a.similarity(gone, added, expected.has(order[report.New][added.function])); ok {
				pairs = append(pairs, pair{gone.function, added.function, score})
			}
		}
	}
	slices.SortStableFunc(pairs, func(x, y pair) int { return cmp.Compare(y.score, x.score) })
	return pairs
}

// resolved applies the renames found so far to a set of neighbours, and pools those that are still one-sided as unpaired.
func (a *alignment) resolved(all neighbourShares, sameAs map[id]id) neighbourShares {
	shared := neighbourShares{}
	for f, share := range all {
		if added, ok := sameAs[f]; ok {
			f = added
		} else if f != none && a.functions[f].oneSided {
			f = unpaired
		}
		shared[f] += share
	}
	return shared
}

// inCommon returns the share that two sets of neighbours have in common, and the part of it that is in shared functions.
func inCommon(x, y neighbourShares) (all, known float64) {
	for f, share := range x {
		all += min(share, y[f])
		if f >= 0 {
			known += min(share, y[f])
		}
	}
	return all, known
}

// similarity scores two positions, and reports whether they may be one function. That requires one of these:
//
//   - the same short name, as after a type was renamed, and similar callers or callees;
//   - the same position in the source, about the same share of the caller, and similar callers or callees;
//   - about the same share of the caller, and both similar callers and callees, with shared functions among them.
func (a *alignment) similarity(gone, added graphPosition, sameSourcePosition bool) (score float64, ok bool) {
	callers, knownCallers := inCommon(gone.callers, added.callers)
	callees, knownCallees := inCommon(gone.callees, added.callees)
	// Measure the callees against the cost in calls only, so that a function that is mostly self
	// cost can still be recognized by them.
	knownCallees /= max(1-min(gone.callees[none], added.callees[none]), tuning.MinCalleeShare)
	h := a.Table.Header
	ratio := float64(h.Kept) / float64(h.Base.Kept)
	for f, share := range gone.callers {
		if f >= 0 && min(share, added.callers[f]) > 0.5 {
			ratio = float64(a.functions[f].Cum) / float64(a.functions[f].BaseCum)
		}
	}
	logSizeRatio := math.Abs(math.Log(float64(a.functions[added.function].Cum) / float64(a.functions[gone.function].BaseCum) / ratio))
	// The sums depend slightly on the order of map iteration. Rounding keeps that from deciding between equal pairs.
	score = math.Round(1e6 * (callers + callees + knownCallers + knownCallees - logSizeRatio))
	// A new wrapper has the callers and the size of the function that it wraps, but not its self cost.
	own := a.tallyOfValues(a.functions[gone.function].BaseFlat, a.functions[added.function].Flat)
	smaller, larger := min(own.Base*ratio, own.New), max(own.Base*ratio, own.New)
	// Many types have methods of the same name, so prefer the pair whose names have the longer common suffix.
	commonSuffixes := 0
	for commonSuffixes < min(len(gone.suffixes), len(added.suffixes)) && gone.suffixes[commonSuffixes] == added.suffixes[commonSuffixes] {
		commonSuffixes++
	}
	if sameSourcePosition {
		score += 1e6 // as much as having all callers in common
	}
	switch {
	case commonSuffixes > 0:
		return score + 1e9*float64(commonSuffixes), max(callers, callees) >= tuning.MinSimilarity
	case logSizeRatio > math.Log(tuning.MaxRenameSizeRatio), larger >= tuning.MinSamples && smaller < tuning.MinRenameSelfRatio*larger:
		return score, false
	case sameSourcePosition:
		return score, max(callers, callees) >= tuning.MinSimilarity
	}
	return score, min(callers, callees, max(knownCallers, knownCallees)) >= tuning.MinSimilarity
}
