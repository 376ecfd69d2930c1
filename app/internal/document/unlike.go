package document

import (
	"slices"

	"proflens/model"
)

// A dropKind says how the inputs of a plan came together. What is dropped need not be alike.
type dropKind int

const (
	noDrop          dropKind = iota
	droppedTogether          // on an empty window
	droppedOnto              // as the new side, on an open profile
)

// Strictly returns the plan for which unlike profiles are an error, and no Unlike.
func (p Plan) Strictly() Plan {
	p.drop = noDrop
	return p
}

// Unlike is the outcome of a drop whose profiles have no sample type in common, such as the CPU and the heap.
type Unlike struct {
	// Here is for the window of the drop, and has no inputs if that stays as it is. Beside has a plan for each other kind.
	Here   Plan
	Beside []Plan
}

func (*Unlike) Error() string { return "the profiles have no sample type in common" }

// unlike sorts the profiles of a drop that has been read by their kind. It returns nil if there is only one.
func (p Plan) unlike() *Unlike {
	if p.drop == noDrop {
		return nil
	}
	groups := byKind(apart(p.All()))
	if len(groups) == 1 {
		return nil
	}
	u := &Unlike{Here: p.Strictly().together(groups[0])}
	if p.drop == droppedOnto {
		u.Here = Plan{}
		if fitting := groups[0][min(len(runsOf(p.Base)), len(groups[0])):]; len(fitting) > 0 {
			u.Here = p.Strictly()
			u.Here.New = fitting
		}
	}
	if len(u.Here.New) > 0 {
		first := &u.Here.New[0]
		first.warnings = folderWarnings(p.New)
	}
	for _, group := range groups[1:] {
		u.Beside = append(u.Beside, Plan{}.together(group))
	}
	return u
}

// byKind groups inputs of one run each, so that all of a group share a sample type with its first.
func byKind(inputs []Input) [][]Input {
	var groups [][]Input
	for _, in := range inputs {
		at := slices.IndexFunc(groups, func(group []Input) bool {
			types := group[0].runs[0].profile.Info().SampleTypes
			return slices.ContainsFunc(types, func(t model.SampleType) bool { return measures(in.runs[0].profile, t.Name) })
		})
		if at < 0 {
			groups = append(groups, []Input{in})
		} else {
			groups[at] = append(groups[at], in)
		}
	}
	for _, group := range groups {
		for i, in := range group {
			if len(group) <= fewRuns && in.runs[0].shared {
				group[i] = in.Fresh()
			}
		}
	}
	return groups
}
