package trend

import (
	"fmt"
	"math"
	"slices"
	"time"

	"proflens/internal/units"
	"proflens/model"
)

// words states a change without its subject. Scaled adds the change that the test saw.
func (s *search) words(x model.TrendFinding, scaled bool) string {
	unit, at := s.Type.Unit, s.Points[x.At].Name
	rises := x.After > x.Before
	if scaled {
		rises = x.Share > 0
	}
	var text string
	switch {
	case x.Shape == model.Growth && (x.PerPoint > 0) != rises:
		text = "grows against the rest"
	case x.Shape == model.Growth:
		text = s.rate(x)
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
	if x.Shape == model.Growth && x.At > s.blank[1].point {
		text += " from " + at
	}
	text += ": " + units.Format(x.Before, unit) + " → " + units.Format(x.After, unit)
	if scaled {
		text += ", " + units.SignedPercent(x.Share) + " of the total after scaling"
	}
	return text
}

// rate counts in the longest unit of time that the series lasts.
func (s *search) rate(x model.TrendFinding) string {
	amount, per := x.PerPoint, "a point"
	for _, u := range []struct {
		name   string
		length time.Duration
	}{{"a second", time.Second}, {"a minute", time.Minute}, {"an hour", time.Hour}, {"a day", 24 * time.Hour}} {
		if s.timed && (u.length == time.Second || s.span() >= u.length) {
			amount, per = x.PerSecond*u.length.Seconds(), u.name
		}
	}
	verb := "grows"
	if amount < 0 {
		verb = "falls"
	}
	return fmt.Sprintf("%s by %s %s", verb, units.FormatFloat(math.Abs(amount), s.Type.Unit), per)
}

func (s *search) span() time.Duration {
	return time.Duration(s.blank[len(s.blank)-1].time * float64(time.Second))
}

func (s *search) sentence() string {
	if len(s.Findings) == 0 {
		x, moved := s.ofTotal()
		if !moved {
			return "No growth, step or spike beyond noise"
		}
		subject := "The total "
		if slices.ContainsFunc(s.Points, func(p model.TrendPoint) bool { return p.Kept != p.Total }) {
			subject = "What is in view "
		}
		return subject + s.words(x, false) + ". No function stands out from the rest"
	}
	text := s.Findings[0].Name + " " + s.Findings[0].Sentence
	if more := len(s.Findings) - 1; more > 0 {
		text += " (and " + counted(more, "more finding") + ")"
	}
	return text
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return units.Count(int64(n)) + " " + noun
}

// extent says how many points there are, and where the total starts and ends.
func (t *Table) extent() string {
	points := slices.DeleteFunc(slices.Clone(t.Points), func(p model.TrendPoint) bool { return p.Gap != "" })
	text := counted(len(points), "point")
	if gaps := len(t.Points) - len(points); gaps > 0 {
		text += " and " + counted(gaps, "gap")
	}
	if len(points) < 2 {
		return text + "."
	}
	first, last := points[0], points[len(points)-1]
	if span := last.Time.Sub(first.Time); !first.Time.IsZero() && span > 0 {
		text += " over " + units.Format(int64(span), "nanoseconds")
	}
	return fmt.Sprintf("%s. Total %s → %s.", text, units.Format(first.Total, t.Type.Unit), units.Format(last.Total, t.Type.Unit))
}

func (s *search) context() string {
	var kept float64
	for _, r := range s.blank {
		kept += float64(s.Points[r.point].Kept)
	}
	samples := units.Count(int64(math.Round(kept / s.weight / float64(len(s.blank)))))
	switch {
	case s.exact:
		return s.extent() + " The counts are exact."
	case s.Snapshot:
		return s.extent() + " Tested as measured, on about " + samples + " samples a point."
	case s.asMeasured:
		return s.extent() + " Each point counts from the start of the process, so a growth is the rate of allocation, and no leak."
	}
	return s.extent() + " Each function is tested against the rest, on about " + samples + " samples a point."
}
