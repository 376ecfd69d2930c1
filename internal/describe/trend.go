package describe

import (
	"cmp"
	"slices"
	"time"

	"proflens/internal/tabular"
	"proflens/model"
)

// TrendOptions say what to print of a trend.
type TrendOptions struct {
	// By is the tag of the layers. Layers that only repeat the rows are left out.
	By string
	// Query says what the rows are.
	Query model.Query
	// Cum draws each row's cum, and not its flat. Rows is the most rows of a table, or 0 for all.
	Cum  bool
	Rows int
}

// Trend writes the headline, the findings, the points, and the layers and rows with a line of bars each.
func (p Printer) Trend(t model.Trend, v TrendOptions) {
	p.Heading(t.Sentence)
	p.Paragraph(t.Context)
	p.Table(Tabulate(Folded(TrendFindings()), t.Findings, 0))
	if first, _ := Ends(t.Points); first < 0 {
		return
	}
	p.Table(Tabulate(trendPoints(t), t.Points, v.Rows))
	if v.By != "" || t.Charged || len(t.Rows) == 0 {
		p.Table(Tabulate(trendLayers(t, v.By), t.Layers, 0))
	}
	flat := func(r model.TrendRow) []int64 { return r.Flat }
	cum := func(r model.TrendRow) []int64 { return r.Cum }
	latestFlat, flatChange := OverTime(t, "flat", flat)
	latestCum, cumChange := OverTime(t, "cum", cum)
	bars := sparkline("Flat over time", flat)
	if v.Cum {
		bars = sparkline("Cum over time", cum)
	}
	name := Names(Noun(v.Query), func(r model.TrendRow) string { return r.Name })
	p.Table(Tabulate([]Column[model.TrendRow]{latestFlat, flatChange, latestCum, cumChange, bars, name}, t.Rows, v.Rows))
}

func trendPoints(t model.Trend) []Column[model.TrendPoint] {
	type column = Column[model.TrendPoint]
	columns := []column{Amount(TypeTitle(t.Type), "total", t.Type.Unit, func(p model.TrendPoint) int64 { return p.Kept })}
	if slices.ContainsFunc(t.Points, func(p model.TrendPoint) bool { return !p.Time.IsZero() }) {
		columns = append(columns, Names("Recorded", recordedAt))
	}
	return append(columns, column{
		Heading: Heading{Title: "Point"},
		Cell:    func(p model.TrendPoint) Cell { return Cell{Text: p.Name, Note: cmp.Or(p.Gap, Restart(p.Restart))} },
	})
}

func recordedAt(p model.TrendPoint) string {
	if p.Time.IsZero() {
		return ""
	}
	return p.Time.UTC().Format(time.RFC3339)
}

func trendLayers(t model.Trend, by string) []Column[model.Layer] {
	first, last := Ends(t.Points)
	title := "Layer"
	if by != "" {
		title = by
	} else if t.Charged {
		title = "Where in the program"
	}
	return []Column[model.Layer]{
		Amount("First", "first", t.Type.Unit, func(l model.Layer) int64 { return l.Values[first] }),
		Amount("Latest", "latest", t.Type.Unit, func(l model.Layer) int64 { return l.Values[last] }),
		sparkline("Over time", func(l model.Layer) []int64 { return l.Values }),
		Names(title, func(l model.Layer) string { return l.Name }),
	}
}

// sparkline draws each row to its own scale. In a long series a bar is the highest of several points, so that no spike is lost.
func sparkline[T any](title string, values func(T) []int64) Column[T] {
	const mostBars = 40
	return Column[T]{Heading: Heading{Title: title}, Cell: func(row T) Cell {
		all := values(row)
		bars := make([]int64, min(mostBars, len(all)))
		for i, value := range all {
			bar := i * len(bars) / len(all)
			bars[bar] = max(bars[bar], value, -value)
		}
		return Cell{Text: blocks(bars, slices.Max(bars))}
	}}
}

// TrendRecords has a record for each point of each row, or of each layer. Gaps have none.
func TrendRecords(t model.Trend, rows []model.TrendRow, layers bool) tabular.Table {
	out := tabular.Table{Columns: []string{"point", "time", "name", "flat", "cum"}}
	if layers || len(t.Rows) == 0 {
		out.Columns, rows = []string{"point", "time", "name", "total"}, nil
	}
	for i, p := range t.Points {
		if p.Gap != "" {
			continue
		}
		record := func(name string, figures ...tabular.Cell) {
			out.Rows = append(out.Rows, append([]tabular.Cell{tabular.Text(p.Name), tabular.Text(recordedAt(p)), tabular.Text(name)}, figures...))
		}
		for _, row := range rows {
			record(row.Name, tabular.Int(row.Flat[i]), tabular.Int(row.Cum[i]))
		}
		for j := 0; rows == nil && j < len(t.Layers); j++ {
			record(t.Layers[j].Name, tabular.Int(t.Layers[j].Values[i]))
		}
	}
	return out
}
