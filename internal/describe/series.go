package describe

import (
	"slices"

	"proflens/internal/tabular"
	"proflens/internal/units"
	"proflens/model"
)

// Ends returns the positions of the first and the last point that is no gap. Both are -1 where there is none.
func Ends(points []model.TrendPoint) (first, last int) {
	first = slices.IndexFunc(points, func(p model.TrendPoint) bool { return p.Gap == "" })
	last = len(points) - 1
	for last >= 0 && points[last].Gap != "" {
		last--
	}
	return first, last
}

// OverTime returns the columns of one figure of a trend, "flat" or "cum": its latest value, and the change since the first.
func OverTime(t model.Trend, name string, values func(model.TrendRow) []int64) (latest, change Column[model.TrendRow]) {
	first, last := Ends(t.Points)
	since := func(row model.TrendRow) float64 { return float64(values(row)[last] - values(row)[first]) }
	latest = Amount("Latest "+name, "latest_"+name, t.Type.Unit, func(row model.TrendRow) int64 { return values(row)[last] })
	change = Column[model.TrendRow]{
		Heading: Heading{
			Title: "Change " + name, Short: "Δ " + name, Field: "change_" + name, Unit: t.Type.Unit, Role: AmountRole,
			Tip: "The latest point minus the first. Only the findings are tested against noise.",
		},
		Cell:  func(row model.TrendRow) Cell { return Cell{Text: units.Signed(since(row), t.Type.Unit), Tone: Muted} },
		Size:  since,
		Value: func(row model.TrendRow) tabular.Cell { return tabular.Int(values(row)[last] - values(row)[first]) },
	}
	return latest, change
}

// Restart states a restart before a point, and what shows it. It is empty where there is none.
func Restart(r model.Restart) string {
	switch r {
	case model.NewBuild:
		return "restarted with another build"
	case model.NewAddresses:
		return "restarted: the process has other addresses"
	case model.CountersReset:
		return "restarted: its allocation counters fell"
	case model.SuddenDrop:
		return "probably restarted: the total fell back"
	}
	return ""
}

// TrendWarnings returns a trend's notes, and says how many functions it leaves out.
func TrendWarnings(t model.Trend) []string {
	if t.More == 0 {
		return t.Notes
	}
	return append(slices.Clip(t.Notes), "the series is so long that its "+units.Count(int64(t.More))+" smallest functions are left out")
}

// TrendTone returns the tone of a finding.
func TrendTone(f model.TrendFinding) Tone {
	if f.Direction == model.Improved {
		return Improved
	}
	return Regressed
}

// TrendFindings returns the columns of a trend's findings.
func TrendFindings() []Column[model.TrendFinding] {
	name := Names("Finding", func(f model.TrendFinding) string { return f.Name })
	name.Cell = func(f model.TrendFinding) Cell {
		return Cell{Text: f.Name, Badge: string(f.Shape), BadgeTone: TrendTone(f)}
	}
	what := Names("What it does", func(f model.TrendFinding) string { return f.Sentence })
	what.Field = "sentence"
	return []Column[model.TrendFinding]{name, what}
}
