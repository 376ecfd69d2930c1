package verdict

import (
	"cmp"
	"math"
	"slices"

	"proflens/engine/internal/compare/tuning"
	"proflens/engine/internal/report"
	"proflens/model"
)

// breakdown splits both totals into the findings, the largest other differences, and what is left.
func (o *outcome) breakdown(inFindings []*record) (parts []model.Part) {
	for _, f := range o.findings {
		if f.Kind != model.WholeProgram {
			parts = append(parts, model.Part{Frame: f.Frame, Kind: model.FindingPart, Base: f.Base, New: f.New, Direction: f.Direction})
		}
	}
	parts = append(parts, o.largestDifferences(inFindings)...)
	h := o.Table.Header
	left := model.Part{Frame: model.Frame{Name: model.EverythingElse}, Kind: model.RestPart, Base: h.Base.Kept, New: h.Kept}
	for _, p := range parts {
		left.Base, left.New = left.Base-p.Base, left.New-p.New
	}
	parts = append(parts, left)
	if isFiltered(h) {
		parts = append(parts, model.Part{Frame: model.Frame{Name: model.FilteredOut}, Kind: model.FilteredPart, Base: h.Base.Total - h.Base.Kept, New: h.Total - h.Kept})
	}
	return parts
}

// largestDifferences groups the records that no finding holds by their owner, and returns
// the groups that differ most. It returns nothing if the sum of those records changed
// little, compared with the total or with the findings, unless nothing could be tested.
func (o *outcome) largestDifferences(inFindings []*record) (parts []model.Part) {
	const maxParts = 5
	h, kind := o.Table.Header, model.UncertainPart
	scale := o.nominalScale()
	if o.isByShare() {
		scale = o.Scale
	}
	difference := func(p model.Part) float64 { return math.Abs(float64(p.New)/scale - float64(p.Base)) }
	rest := o.figures.without(inFindings).finding()
	inView, moved := float64(h.Base.Kept), difference(model.Part{Base: rest.Base, New: rest.New})
	minDifference := tuning.MinShare * max(inView, float64(h.Kept)/scale)
	explained := 0.0
	for _, f := range o.findings {
		if f.Kind != model.WholeProgram {
			explained += math.Abs(f.Share) * float64(h.Base.Total)
		}
	}
	switch {
	case o.captureInterval != 0:
		kind, minDifference = model.AddedPart, tuning.MinShare*moved
	case o.countProblem != "", len(o.findings) == 0 && o.Total.Moved && !o.isByShare():
	case moved < max(tuning.NoticeableChange*inView, explained/2):
		return nil
	}
	owned := make([][2]int64, len(o.functions))
	for _, r := range o.without(o.recordsWhere(everyRecord), inFindings) {
		if owner := o.ownerOf(r); owner != none {
			owned[owner][r.side] += r.value
		}
	}
	for f, values := range owned {
		p := model.Part{Frame: o.functions[f].Frame, Kind: kind, Base: values[report.Base], New: values[report.New]}
		isFinding := slices.ContainsFunc(o.findings, func(x finding) bool { return x.Name == p.Name })
		if difference(p) > minDifference && !isFinding {
			parts = append(parts, p)
		}
	}
	slices.SortStableFunc(parts, func(a, b model.Part) int { return cmp.Compare(difference(b), difference(a)) })
	return parts[:min(len(parts), maxParts)]
}

// isFiltered reports whether some cost of either side is out of view.
func isFiltered(h model.Header) bool { return h.Kept != h.Total || h.Base.Kept != h.Base.Total }
