package trend

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"proflens/internal/units"
	"proflens/model"
)

// changeSentence describes a change, without the sentence's subject. If scaled is set, it
// adds the change after scaling, which is what was tested.
func (s *search) changeSentence(x model.TrendFinding, scaled bool) string {
	unit, at := s.Type.Unit, s.Points[x.At].Name
	rises := x.After > x.Before
	if scaled {
		rises = x.Share > 0
	}
	var text string
	switch {
	case x.Shape == model.Growth && (x.PerPoint > 0) != rises:
		text = "grows as a share of the total"
	case x.Shape == model.Growth:
		text = s.ratePhrase(x)
	case x.Shape == model.Step && rises:
		text = "steps up at " + at
	case x.Shape == model.Step:
		text = "steps down at " + at
	case rises:
		text = "spikes at " + at
	default:
		text = "dips at " + at
	}
	if x.Shape == model.Spike && x.Last > x.At {
		text += " until " + s.Points[x.Last].Name
	}
	if x.Shape == model.Growth && x.At > s.template[1].point {
		text += " from " + at
	}
	text += ": " + units.Format(x.Before, unit) + " → " + units.Format(x.After, unit)
	if scaled {
		text += ", " + units.SignedPercent(x.Share) + " of the total after scaling"
	}
	return text
}

// growthSentence describes a growth within runs, without the sentence's subject.
func (s *search) growthSentence(x model.TrendFinding, g growth) string {
	text, last := s.ratePhrase(x), len(g.ramps)-1
	if len(s.runs) > 1 {
		text += " between restarts"
	}
	// Only a level run shows that the growth was absent. A run of one point is neither level nor growing.
	levelBefore := len(g.level) > 0 && g.level[0].top() < x.At
	levelAfter := len(g.level) > 0 && g.level[len(g.level)-1].top() > x.Last
	if levelBefore || x.At > g.runs[0][1].point {
		text += " from " + s.Points[x.At].Name
	}
	if levelAfter || x.Last < wholeRamp(g.runs[last]).top() {
		text += " until " + s.Points[x.Last].Name
	}
	text += ": " + units.Format(x.Before, s.Type.Unit) + " → " + units.Format(x.After, s.Type.Unit)
	if len(g.ramps) > 1 {
		text += " in its longest run"
	}
	return text
}

// ratePhrase states a rate of growth per second, minute, hour or day: the largest of these that the longest run lasts.
func (s *search) ratePhrase(x model.TrendFinding) string {
	amount, per := x.PerPoint, "a point"
	for _, u := range []struct {
		name   string
		length time.Duration
	}{{"a second", time.Second}, {"a minute", time.Minute}, {"an hour", time.Hour}, {"a day", 24 * time.Hour}} {
		if s.timed && (u.length == time.Second || s.longestRun() >= u.length) {
			amount, per = x.PerSecond*u.length.Seconds(), u.name
		}
	}
	verb := "grows"
	if amount < 0 {
		verb = "falls"
	}
	return fmt.Sprintf("%s by %s %s", verb, units.FormatFloat(math.Abs(amount), s.Type.Unit), per)
}

func (s *search) longestRun() time.Duration {
	var seconds float64
	for _, r := range s.runs {
		seconds = max(seconds, s.template[r.end-1].time-s.template[r.first].time)
	}
	return time.Duration(seconds * float64(time.Second))
}

// sentence returns the headline: the first finding, or else what the total does. Possible garbage never makes the headline.
func (s *search) sentence() string {
	if len(s.Findings) > 0 && (!s.Snapshot || s.Findings[0].Activity == "") {
		text := s.Findings[0].Name + " " + s.Findings[0].Sentence
		if more := len(s.Findings) - 1; more > 0 {
			text += " (and " + units.Counted(int64(more), "more finding") + ")"
		}
		return text
	}
	change, rest := s.totalSentence(), "No function stands out from the rest"
	if len(s.Findings) > 0 {
		rest = "No function clearly leaks: those that grow free nearly all that they allocate"
	}
	switch {
	case change == "" && len(s.Findings) > 0:
		return rest
	case change == "":
		return "No growth, step or spike beyond noise"
	case slices.ContainsFunc(s.Points, func(p model.TrendPoint) bool { return p.Kept != p.Total }):
		return "What the filters keep " + change + ". " + rest
	}
	return "The total " + change + ". " + rest
}

// totalSentence describes the change of all that is in view, without a subject. It is empty
// if there is no significant change.
func (s *search) totalSentence() string {
	kept := make([]int64, len(s.Points))
	for i, p := range s.Points {
		kept[i] = p.Kept
	}
	matters := func(x model.TrendFinding) bool {
		return math.Abs(float64(x.After-x.Before)) >= minTotalChange*float64(x.Before)
	}
	if s.asMeasured {
		l := leak{growth: s.growthOf(kept, s.weight, s.fillReadings, s.noiseFloor()), weight: s.weight}
		if s.persists(l, kept) && l.pValue() < finalAlpha {
			if x := s.measureGrowth(l.growth, kept, s.weight); matters(x) {
				return s.growthSentence(x, l.growth)
			}
		}
	}
	readings := s.afterWarmUp(kept, s.weight)
	for i, r := range readings {
		readings[i].exposure, readings[i].rate = 1, float64(kept[r.point])/s.weight
	}
	f := bestFit(readings)
	x := s.measure(f, kept)
	if s.pValue(f) >= finalAlpha || !matters(x) || s.asMeasured && len(s.runs) > 1 && !s.isReported(f) {
		return ""
	}
	return s.changeSentence(x, false)
}

// overview says how many points there are, and gives the first and the last total.
func (t *Table) overview() string {
	points := slices.DeleteFunc(slices.Clone(t.Points), func(p model.TrendPoint) bool { return p.Gap != "" })
	text := units.Counted(int64(len(points)), "point")
	if gaps := len(t.Points) - len(points); gaps > 0 {
		text += " and " + units.Counted(int64(gaps), "gap")
	}
	if len(points) < 2 {
		return text + "."
	}
	first, last := points[0], points[len(points)-1]
	if span := last.Time.Sub(first.Time); !first.Time.IsZero() && span > 0 {
		text += " over " + units.Format(int64(span), "nanoseconds")
	}
	text += restartPhrase(points)
	return fmt.Sprintf("%s. Total %s → %s.", text, units.Format(first.Total, t.Type.Unit), units.Format(last.Total, t.Type.Unit))
}

func restartPhrase(points []model.TrendPoint) string {
	var names []string
	noun := "restart"
	for _, p := range points {
		if p.Restart != "" {
			names = append(names, p.Name)
		}
		if p.Restart == model.SuddenDrop {
			noun = "probable restart"
		}
	}
	const maxNamed = 3
	switch last := len(names) - 1; {
	case last < 0:
		return ""
	case last == 0:
		return ", with a " + noun + " before " + names[0]
	case last < maxNamed:
		return ", with " + noun + "s before " + strings.Join(names[:last], ", ") + " and " + names[last]
	default:
		return ", with " + units.Counted(int64(len(names)), noun) + ", the last before " + names[last]
	}
}

func (s *search) context() string {
	var kept float64
	for _, r := range s.template {
		kept += float64(s.Points[r.point].Kept)
	}
	samples := units.Counted(int64(math.Round(kept/s.weight/float64(len(s.template)))), "sample")
	switch {
	case s.manyProcesses && s.Snapshot:
		return s.overview() + " The points do not follow one process, so a growth need not be a leak."
	case s.exact:
		return s.overview() + " The counts are exact."
	case s.Snapshot:
		return s.overview() + " Tested as measured, on about " + samples + " a point."
	case s.asMeasured:
		return s.overview() + " Each point counts from the start of the process, so it is bound to grow, and that is no leak."
	}
	return s.overview() + " Each function's share of the total is tested, on about " + samples + " a point."
}
