package document

import (
	"slices"
	"time"

	"proflens/model"
)

// A dropKind says how the inputs of a plan came together. Dropped files may be of different kinds.
type dropKind int

const (
	noDrop          dropKind = iota
	droppedTogether          // on an empty window
	droppedOnto              // as the new side, on an open profile
)

// Strictly returns the plan for which profiles of different kinds are a plain error, rather than an Unlike.
func (p Plan) Strictly() Plan {
	p.drop = noDrop
	return p
}

// Unlike is the outcome of a drop whose profiles have no sample type in common, such as the CPU and the heap.
type Unlike struct {
	// Here is for the window of the drop. Its plan has no inputs if that window stays as it is.
	Here Loaded
	// Beside has the profiles of each other kind, for a window of their own.
	Beside []Loaded
}

func (*Unlike) Error() string { return "the profiles have no sample type in common" }

// unlike sorts the profiles of a drop by their kind. It returns nil if there is only one kind.
func (l Loaded) unlike() *Unlike {
	drop := l.Plan.drop
	if drop == noDrop {
		return nil
	}
	groups := byKind(oneForEachRun(l.all()))
	if len(groups) == 1 {
		return nil
	}
	l.Plan = l.Plan.Strictly()
	u := &Unlike{}
	if drop == droppedTogether {
		u.Here = l.together(groups[0])
	} else if fitting := groups[0][min(len(runsOf(l.base)), len(groups[0])):]; len(fitting) > 0 {
		u.Here = l.withSides(l.base, fitting)
	}
	if len(u.Here.next) > 0 {
		first := &u.Here.next[0]
		first.id, first.warnings = newID(), folderWarnings(l.next)
		u.Here = u.Here.withSides(u.Here.base, u.Here.next)
	}
	for _, group := range groups[1:] {
		u.Beside = append(u.Beside, Loaded{}.together(group))
	}
	return u
}

// together is Plan.together for inputs that have been read. It goes by their
// recorded times where both have one, since a copy or a checkout changes the times of files.
func (l Loaded) together(readings []Reading) Loaded {
	if len(readings) != 2 {
		return l.withSides(nil, readings)
	}
	first, second := readings[0].recorded(), readings[1].recorded()
	if first.IsZero() || second.IsZero() || first.Equal(second) {
		first, second = modified(readings[0].Path), modified(readings[1].Path)
	}
	if second.Before(first) {
		slices.Reverse(readings)
	}
	return l.withSides(readings[:1:1], readings[1:])
}

// recorded returns the time of the first profile, or else zero.
func (r Reading) recorded() time.Time {
	if len(r.runs) == 0 {
		return time.Time{}
	}
	return r.runs[0].profile.Info().Time
}

// byKind groups inputs of one run each, so that all of a group share a sample type with its first.
func byKind(inputs []Reading) [][]Reading {
	var groups [][]Reading
	for _, in := range inputs {
		at := slices.IndexFunc(groups, func(group []Reading) bool {
			types := group[0].runs[0].profile.Info().SampleTypes
			return slices.ContainsFunc(types, func(t model.SampleType) bool { return measures(in.runs[0].profile, t.Name) })
		})
		if at < 0 {
			groups = append(groups, []Reading{in})
		} else {
			groups[at] = append(groups[at], in)
		}
	}
	for _, group := range groups {
		for i, in := range group {
			if len(group) <= maxWholeRuns && in.runs[0].shared {
				group[i] = Reading{Input: in.Fresh()} // to be read again, and kept whole
			}
		}
	}
	return groups
}
