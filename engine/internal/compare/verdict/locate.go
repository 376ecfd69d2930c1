package verdict

import (
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/tuning"
	"proflens/engine/internal/query/owners"
)

// locate finds the candidate that best isolates a change. It starts at the most significant
// one, which may be a wrapper above the change or a shared leaf below it, and moves to
// overlapping candidates for as long as they fit better.
func (s *search) locate(start id, excluded []bool) cause {
	const maxMoves = 6
	var visited []id
	for at := start; ; {
		c := newCause(at, s.untaken(at))
		visited = append(visited, at)
		if len(visited) > maxMoves {
			return c
		}
		f := neighbourhood{s, c, s.overlaps(at, c.records), visited, excluded}
		next, ok := f.betterFit()
		if !ok {
			next, ok = f.firstOfSeveral()
		}
		switch {
		case !ok:
			return c
		case next.depth < 0 && f.onlyIntersectionChanged(next):
			if f.ownCodeChanged() {
				return c
			}
			both, _ := s.split(c.records, next.candidate)
			return newCause(next.candidate, both)
		}
		at = next.candidate
	}
}

// An overlap is the samples that another candidate shares with the current one.
type overlap struct {
	noise.Tally
	candidate id
	// depth is its mean distance below the current candidate in the paths. It is negative for a caller.
	depth float64
}

// overlaps returns those of a candidate's records with every other candidate.
func (e *evidence) overlaps(at id, records []*record) []overlap {
	// Each stage asks again about the same change.
	if last := &e.lastOverlaps; last.overlaps == nil || last.at != at || !slices.Equal(last.records, records) {
		*last = knownOverlaps{at, slices.Clone(records), e.findOverlaps(at, records)}
	}
	return slices.Clone(e.lastOverlaps.overlaps)
}

type knownOverlaps struct {
	at       id
	records  []*record
	overlaps []overlap
}

func (e *evidence) findOverlaps(at id, records []*record) []overlap {
	all := make([]overlap, len(e.candidates))
	for _, r := range records {
		path := e.path(r)
		own, t := slices.Index(path, at), r.tally()
		for depth, c := range path {
			o := &all[c]
			o.Tally, o.depth = o.Plus(t), o.depth+r.weight*float64(depth-own)
		}
	}
	found := all[:0]
	for c, o := range all {
		if id(c) != at && o.Size() > 0 {
			found = append(found, overlap{o.Tally, id(c), o.depth / o.Size()})
		}
	}
	return found
}

// A neighbourhood is the current candidate of locate, with the candidates that overlap it.
type neighbourhood struct {
	*search
	current  cause
	others   []overlap
	visited  []id
	excluded []bool
}

// support is positive if a part's ratio is closer to that of the changed core, and negative if it is
// closer to that of unchanged code. It is the difference between the scores of those two hypotheses.
func (f neighbourhood) support(part, core noise.Tally) float64 {
	return f.Score(part) - f.Contrast(part, core)
}

// supports returns the support of the samples that only the current candidate holds, and of
// those that only the other one holds.
func (f neighbourhood) supports(o overlap) (own, other float64) {
	return f.support(f.current.Minus(o.Tally), o.Tally), f.support(f.remaining.byCandidate[o.candidate].Minus(o.Tally), o.Tally)
}

// onlyIntersectionChanged reports whether the change lies in the samples that two candidates
// share, while the rest of each is unchanged.
func (f neighbourhood) onlyIntersectionChanged(o overlap) bool {
	own, other := f.supports(o)
	return max(own, other) < -f.criticalScore/2
}

// ownCodeChanged reports whether the current candidate is the self cost of a function of the
// program whose callees have not changed with it. If the function were only called more
// often they would have, so the change is not a caller's doing.
func (f neighbourhood) ownCodeChanged() bool {
	c := f.candidates[f.current.candidate]
	callees := f.remaining.byCandidate[c.function].Minus(f.current.Tally)
	return c.kind == selfKind && c.role == owners.Program && f.support(callees, f.current.Tally) < -singleTestScore
}

// reachable reports whether the search may move to an overlap.
func (f neighbourhood) reachable(o overlap) bool {
	spread := f.spreads[o.candidate]
	if !f.isEligible(o.candidate) || f.excluded[o.candidate] || !f.isSignificant(o.Tally, spread) {
		return false
	}
	if both := f.onlyIntersectionChanged(o); both && o.depth < 0 {
		return true
	} else if !both && !f.isSignificant(f.remaining.byCandidate[o.candidate], spread) {
		return false
	}
	return !slices.Contains(f.visited, o.candidate)
}

// betterFit returns the overlap that holds the change with less unchanged code around it.
func (f neighbourhood) betterFit() (best overlap, ok bool) {
	var better []overlap
	maxDeviance := 0.0
	for _, o := range f.others {
		if !f.isLargeEnough(o.Tally) {
			continue
		}
		own, other := f.supports(o)
		margin := float64(tuning.ScoreTieMargin)
		if f.prefer(o, overlap{candidate: f.current.candidate}) {
			margin = -tuning.ScoreTieMargin
		}
		if (other-own > margin || f.onlyIntersectionChanged(o)) && f.reachable(o) {
			better, maxDeviance = append(better, o), max(maxDeviance, o.Deviance(f.Ratio))
		}
	}
	for _, o := range better {
		if o.Deviance(f.Ratio) >= maxDeviance-tuning.ScoreTieMargin*f.Overdispersion() && (!ok || f.prefer(o, best)) {
			best, ok = o, true
		}
	}
	return best, ok
}

// prefer reports whether a is a better choice than b when both hold the same change. The
// inner one is better, since the outer only wraps it.
func (f neighbourhood) prefer(a, b overlap) bool {
	// Between two detours, prefer the larger function. It is the outer one, or the one on the costlier side.
	if x, y := f.candidates[a.candidate], f.candidates[b.candidate]; x.kind == detourKind && y.kind == detourKind {
		return f.whole.byCandidate[x.function].Size() > f.whole.byCandidate[y.function].Size()
	}
	return a.depth > b.depth
}

// firstOfSeveral checks whether the current candidate's change is the sum of a few separate
// changes within it, with the rest unchanged. If so, it returns the clearest of them.
func (f neighbourhood) firstOfSeveral() (first overlap, ok bool) {
	const maxParts = 5
	records, others, rest := f.current.records, f.others, f.current.Tally
	var parts noise.Tally
	for n := range maxParts {
		var part overlap
		maxContrast := float64(tuning.ScoreTieMargin)
		for _, o := range others {
			if !f.isLargeEnough(o.Tally) {
				continue
			}
			around := rest.Minus(o.Tally)
			stronger := (o.New*around.Base > around.New*o.Base) == (o.Growth(f.Ratio) > 0)
			if contrast := f.Contrast(o.Tally, around); stronger && contrast > maxContrast && f.reachable(o) {
				part, maxContrast = o, contrast
			}
		}
		if part.Size() == 0 {
			break
		}
		if n == 0 {
			first = part
		}
		// Each additional part must improve the fit by a critical score, as a penalty for the additional finding.
		parts, rest = parts.Plus(part.Tally), rest.Minus(part.Tally)
		if n > 0 && f.support(rest, parts) < -f.criticalScore*float64(n) {
			return first, true
		}
		_, records = f.split(records, part.candidate)
		others = f.overlaps(f.current.candidate, records)
	}
	return first, false
}
