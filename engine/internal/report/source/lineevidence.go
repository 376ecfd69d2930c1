package source

import (
	"slices"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report/source/code"
	"proflens/engine/internal/store/index"
	"proflens/model"
)

// minOwnShare is how much of a profile a function's own cost must be for its costliest line to be more than chance.
const minOwnShare = 0.05

// A lineEvidence is what the samples and the binary tell of the lines within a file's functions.
type lineEvidence struct {
	calls map[call]bool
	// hottest has the line with most of a costly function's own cost.
	hottest map[*function]int
	// compiled has the lines that the binary has instructions for, whether or not they ran.
	compiled map[int]bool
}

// A call is made on a line of the file, to the function with this word for its name.
type call struct {
	caller *function
	line   int
	callee string
}

// readSamples goes by the stacks as they were recorded, since a filter joins frames that never called each other.
func readSamples(x *index.Index, column int, inFile []*function) lineEvidence {
	type edge struct {
		caller index.Line
		callee uint32
	}
	type site struct {
		function *function
		line     int
	}
	edges, ofSite, ofFunction, total := map[edge]bool{}, map[site]float64{}, map[*function]float64{}, 0.0
	for sample := range x.Samples() {
		value := float64(view.Abs(x.Values[column][sample]))
		total += value
		callee, isLeaf := uint32(index.None), true
		for _, location := range x.Stack(sample) {
			for _, l := range x.LinesOf(location) {
				switch {
				case l.Function == index.None || inFile[l.Function] == nil:
				case isLeaf:
					ofSite[site{inFile[l.Function], int(l.Line)}] += value
					ofFunction[inFile[l.Function]] += value
				case callee != index.None:
					edges[edge{l, callee}] = true
				}
				callee, isLeaf = l.Function, false
			}
		}
	}
	known := lineEvidence{calls: map[call]bool{}, hottest: map[*function]int{}, compiled: map[int]bool{}}
	for e := range edges {
		known.calls[call{inFile[e.caller.Function], int(e.caller.Line), code.NameOf(recordedName(x, e.callee))}] = true
	}
	for s, value := range ofSite {
		if own := ofFunction[s.function]; own >= minOwnShare*total && 2*value > own {
			known.hottest[s.function] = s.line
		}
	}
	return known
}

// addInstructions adds the lines and the calls that no sample fell on.
func (known lineEvidence) addInstructions(x *index.Index, inFile []*function, routines []model.Routine) {
	files, byName := map[string]bool{}, map[string]*function{}
	for id, f := range inFile {
		if f != nil {
			files[x.String(x.Functions[id].File)], byName[f.recorded] = true, f
		}
	}
	for _, routine := range routines {
		for _, in := range routine.Instructions {
			callee := in.Callee
			for _, l := range in.Origin { // innermost first
				if files[l.File] && l.Line > 0 {
					known.compiled[l.Line] = true
					if caller := byName[l.Function]; caller != nil && callee != "" && !slices.Contains(impliedCalls, callee) {
						known.calls[call{caller, l.Line, code.NameOf(callee)}] = true
					}
				}
				callee = l.Function
			}
		}
	}
}
