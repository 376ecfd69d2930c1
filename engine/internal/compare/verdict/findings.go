package verdict

import (
	"cmp"
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/tuning"
	"proflens/engine/internal/query/owners"
	"proflens/engine/internal/report"
	"proflens/model"
)

// An outcome is a verdict under construction, with the search that it comes from.
type outcome struct {
	model.Verdict
	*search
	calibration *Calibration
	findings    []finding
	slides      []*move
	total       totalChange
}

// A finding is a model.Finding with the records that its figures were added up from.
type finding struct {
	model.Finding
	records []*record
}

// conclude turns the causes into a verdict.
func (c *Calibration) conclude(s *search, causes []cause) (*outcome, error) {
	h := s.Table.Header
	o := &outcome{search: s, calibration: c}
	o.Scale, o.Scaling, o.Empty, o.Detectable = c.scaling.Unchanged, c.Scaling(), emptySide(s.Input), 1
	for _, joined := range o.byFunction(causes) {
		if s.confirms(joined.Tally) && c.showsAsChange(joined.Tally) {
			o.findings = append(o.findings, o.findingOf(joined))
		}
	}
	if err := o.markSideEffects(); err != nil {
		return nil, err
	}
	var inFindings []*record
	for _, f := range o.findings {
		inFindings = append(inFindings, f.records...)
	}
	o.total = s.testTotal(s.figures, s.whole.all)
	o.Total = o.total.TotalChange
	if x, ok := o.wholeProgramFinding(inFindings); ok {
		o.findings = append(o.findings, finding{Finding: x})
	}
	o.findings = inOrder(o.findings)
	for _, f := range o.findings {
		o.Findings, o.Net = append(o.Findings, f.Finding), o.Net+f.Share
	}
	o.Breakdown = o.breakdown(inFindings)
	o.Moves = o.moves()

	inView := s.whole.all
	switch {
	case len(o.Findings) > 0:
		o.Outcome = model.Changed
	case c.countProblem != "":
		o.Outcome, o.Net = model.NotTested, o.shareOf(inView.Growth(c.shareRatio()))
	case !c.isTestable(h) || inView.Size() == 0:
		o.Outcome = model.TooFewSamples
	case !slices.ContainsFunc(s.Table.Costs, func(c model.Cost) bool { return o.differ(c.BaseFlat, c.Flat) || o.differ(c.BaseCum, c.Cum) }):
		o.Outcome = model.NoChange
	case o.hasNothingToCompareWith():
		o.Outcome = model.TooFewSamples
	case s.isSensitive(inView):
		o.Outcome = model.NoChange
	default:
		o.Outcome = model.TooFewSamples
		if !c.snapshot {
			o.RecordLonger = s.recordLonger(inView)
		}
	}
	if c.isTestable(h) && inView.Size() > 0 {
		o.Detectable = o.shareOf(s.detectable(inView))
	}
	o.Sentence, o.Context, o.Advice = o.sentence(), o.context(), o.advice()
	return o, nil
}

// differ reports whether two values differ at all at the nominal scale.
func (a assumptions) differ(base, changed int64) bool {
	return math.Abs(float64(changed)/a.nominalScale()-float64(base)) > 1e-6
}

// hasNothingToCompareWith reports whether a lack of findings proves nothing, because the
// sides have little code in common or the scale rests on one function.
func (o *outcome) hasNothingToCompareWith() bool {
	if isFiltered(o.Table.Header) {
		return false
	}
	return o.commonShare() < tuning.MinAgreeingShare || o.isOneFunction()
}

// isOneFunction reports whether the scale differs from the nominal one only because of a
// dominant function. A change in that function then cannot be told from a run of another length.
func (o *outcome) isOneFunction() bool {
	return o.calibration.scale.estimated && !ratiosAgree(o.Ratio, o.nominalRatio()) && !o.sinceStart && o.whole.dominantCell().Size() > 0 && !o.restRejectsNominal()
}

// byFunction merges the causes that are named after the same function, and moves the slides to o.slides.
func (o *outcome) byFunction(causes []cause) (joined []cause) {
	for _, c := range causes {
		name := func(c cause) string { return o.functions[o.candidates[c.candidate].function].Name }
		switch at := slices.IndexFunc(joined, func(other cause) bool { return name(other) == name(c) }); {
		case c.slid != nil:
			o.slides = append(o.slides, c.slid)
		case at < 0:
			joined = append(joined, c)
		default:
			joined[at] = newCause(joined[at].candidate, slices.Concat(joined[at].records, c.records))
		}
	}
	return joined
}

// confirms retests samples that were found to have changed and have since been merged or
// filtered. It needs no correction for multiple tests.
func (t significance) confirms(x noise.Tally) bool {
	return t.isLargeEnough(x) && (t.noiseless || t.Score(x) > singleTestScore)
}

// showsAsChange reports whether a change against the scale also shows in the figures as tables
// display them. If not, the samples stand out only because everything else has changed.
func (c *Calibration) showsAsChange(x noise.Tally) bool {
	return x.Growth(c.ratioOf(c.scaling.Factor))/x.Growth(c.noise.Ratio) >= tuning.MinDisplayedShare
}

// shareRatio is the ratio that shares are measured against.
func (c *Calibration) shareRatio() float64 {
	if c.workRatio != 0 {
		return c.nominalRatio()
	}
	return c.noise.Ratio
}

// shareOf turns base samples into a share of the base total.
func (e *evidence) shareOf(samples float64) float64 {
	if e.Table.Header.Base.Total == 0 {
		return 0
	}
	return samples * e.weight[report.Base] / float64(e.Table.Header.Base.Total)
}

func (o *outcome) findingOf(c cause) finding {
	f := o.candidates[c.candidate].function
	x := o.figuresOf(c.records).finding()
	x.Frame, x.Kind, x.Direction, x.Exact = o.functions[f].Frame, model.OwnCode, o.direction(c.Tally), o.exact
	x.Share, x.From, x.Within = o.shareOf(c.Growth(o.calibration.shareRatio())), o.functions[f].baseName, o.within(f, c)
	if m := o.moved[f]; m != nil && m.to == f && m.from != none {
		x.From = o.functions[m.from].Name
	}
	margin := 0.0
	if !o.exact {
		margin = min(o.shareOf(o.Margin(c.Tally, o.spreads[c.candidate])), math.Abs(x.Share))
	}
	x.Low, x.High = x.Share-margin, x.Share+margin

	x.Chain = o.chain(f, c)
	if x.Activity = o.roles[f].Activity(); x.Activity != "" {
		x.Kind = model.SideEffect
	}
	return finding{x, c.records}
}

// maxChainFrames limits a finding's chain to its own function, two callers and two callees.
const maxChainFrames = 5

// chain returns model.Finding.Chain for a cause that is named after function f.
func (o *outcome) chain(f id, c cause) (names []string) {
	const eachWay = maxChainFrames / 2
	callers, callees := o.framesHolding(c)
	for _, g := range slices.Concat(callers[max(0, len(callers)-eachWay):], []id{f}, callees[:min(eachWay, len(callees))]) {
		if name := o.functions[g].Name; name != "" {
			names = append(names, name)
		}
	}
	return slices.Clip(names)
}

// within returns model.Finding.Within.
func (o *outcome) within(f id, c cause) string {
	own, others := o.split(c.records, f)
	switch {
	case len(own) < len(o.recordsOf(f)):
	case len(others) > 0 && !o.functions[f].oneSided:
		return "it and the code around it"
	default:
		return ""
	}
	sizes := make([]float64, len(o.functions)+1)
	for _, r := range own {
		sizes[o.calleeIn(r, f)+1] += r.weight
	}
	switch largest := slices.Max(sizes); {
	case largest < tuning.NearlyAll*tallyOf(own).Size():
		return "some of its calls"
	case sizes[0] == largest:
		return "its own code"
	default:
		return "its calls of " + o.functions[slices.Index(sizes, largest)-1].Name
	}
}

// markSideEffects finds the cause of each side effect. It also marks a growth of memory in
// use as a side effect if it is tiny compared with what the function allocated meanwhile.
// Nearly all of that was freed, so the rest may be awaiting the next collection.
func (o *outcome) markSideEffects() error {
	for i := range o.findings {
		x := &o.findings[i]
		if x.Kind == model.SideEffect {
			x.Cause = o.causeOf(x.Direction)
		}
		if o.Allocated == nil || x.Direction != model.Regressed {
			continue
		}
		allocated, err := o.Allocated(x.Name)
		if err != nil {
			return err
		}
		if allocated/tuning.MinGarbageFactor > x.New-x.Base {
			x.Kind, x.Activity = model.SideEffect, model.MayBeGarbage
		}
	}
	return nil
}

// causeOf names the finding that causes a side effect. Among the findings in the same
// direction, that is the only one, or else the one whose time in the allocator changed most.
func (o *outcome) causeOf(direction model.Change) (name string) {
	own := slices.DeleteFunc(slices.Clone(o.findings), func(x finding) bool { return x.Kind != model.OwnCode || x.Direction != direction })
	if len(own) == 1 {
		return own[0].Name
	}
	largest := 0.0
	for _, x := range own {
		allocating := slices.DeleteFunc(slices.Clone(x.records), func(r *record) bool {
			return !slices.ContainsFunc(o.path(r), func(c id) bool { return o.candidates[c].role == owners.Allocator })
		})
		if change := tallyOf(allocating).Growth(o.Ratio) * math.Copysign(1, x.Share); change > largest {
			name, largest = x.Name, change
		}
	}
	return name
}

// inOrder sorts the findings by size, each followed by its side effects. Side effects without a known cause come last.
func inOrder(findings []finding) (ordered []finding) {
	findings = bySize(findings)
	addEffects := func(cause string) {
		for _, x := range findings {
			if x.Kind == model.SideEffect && x.Cause == cause {
				ordered = append(ordered, x)
			}
		}
	}
	for _, x := range findings {
		if x.Kind != model.SideEffect {
			ordered = append(ordered, x)
			addEffects(x.Name)
		}
	}
	addEffects("")
	return ordered
}

// bySize puts the largest findings first. Those whose confidence intervals overlap stay in
// the order in which they were found, which is the order of significance.
func bySize(findings []finding) (ordered []finding) {
	for findings = slices.Clone(findings); len(findings) > 0; {
		lowerBound := 0.0 // the largest size that some finding is known to reach
		for _, x := range findings {
			lowerBound = max(lowerBound, x.Low, -x.High)
		}
		at := slices.IndexFunc(findings, func(x finding) bool { return max(x.High, -x.Low) >= lowerBound })
		ordered, findings = append(ordered, findings[at]), slices.Delete(findings, at, at+1)
	}
	return ordered
}

// allMoves returns the renames, the one-sided functions that only moved cost, and the slides.
func (o *outcome) allMoves() []*move {
	return slices.DeleteFunc(slices.Concat(o.renames, o.moved, o.slides), func(m *move) bool { return m == nil })
}

// moves lists the largest moves, one for each function that the breakdown does not name.
func (o *outcome) moves() (all []model.Finding) {
	for _, m := range o.allMoves() {
		if m.from == none || m.to == none || m.size < o.minChange || effectiveSamples(m.Tally) < tuning.MinSamples {
			continue
		}
		// If one side costs far more there than the other, the code was replaced rather than moved.
		smaller, larger := min(m.Base, m.New/o.Ratio), max(m.Base, m.New/o.Ratio)
		if larger > tuning.MaxMoveCostRatio*smaller && !slices.Contains(o.renames, m) {
			continue
		}
		x := model.Finding{Frame: o.functions[m.to].Frame, From: o.functions[m.from].Name, Kind: model.MovedCost, Direction: model.Moved, Exact: o.exact}
		x.Base, x.New = int64(math.Round(m.Base*o.weight[report.Base])), int64(math.Round(m.New*o.weight[report.New]))
		x.Share = o.shareOf(min(m.size, smaller))
		x.Low, x.High = x.Share, x.Share
		all = append(all, x)
	}
	slices.SortStableFunc(all, func(a, b model.Finding) int { return cmp.Compare(b.Share, a.Share) })
	listed := map[string]bool{}
	for _, p := range o.Breakdown {
		listed[p.Name] = true
	}
	all = slices.DeleteFunc(all, func(x model.Finding) bool {
		again := listed[x.Name]
		listed[x.Name] = true
		return again
	})
	return all[:min(len(all), maxCauses)]
}
