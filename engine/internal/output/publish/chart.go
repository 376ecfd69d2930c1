package publish

import (
	"fmt"
	"math"
	"strings"
	"time"

	"proflens/internal/describe"
	"proflens/internal/plain"
	"proflens/internal/units"
	"proflens/model"
)

// A Chart is cost over time: a row of bars for each lane of a timeline, or for each layer of a trend.
type Chart struct {
	title, headline, remark, unit string
	// steps name the columns, and first and last the two ends.
	steps       []string
	first, last string
	// gaps are the positions of the steps that were not measured.
	gaps []int
	// restarts are the positions of the steps that a new process begins with.
	restarts []int
	rows     []chartRow
	// marked is the part of the width that the report is about, if it is not about all.
	marked     Span
	rangeWords string
	findings   []model.TrendFinding
}

type chartRow struct {
	name   string
	values []int64
}

// mostLanes is how many lanes get a row of their own.
const mostLanes = 10

// TimelineChart draws a whole recording, and marks a range of it that words describes.
func TimelineChart(title string, t model.Timeline, marked model.TimeRange, words string) Chart {
	at := func(bucket int) time.Duration { return t.Start + time.Duration(bucket)*t.Step }
	label := func(bucket int) string { return model.RoundTime(at(bucket), at(t.Buckets)-t.Start).String() }
	c := Chart{title: title, unit: t.Type.Unit, first: label(0), last: label(t.Buckets)}
	for bucket := range t.Buckets {
		c.steps = append(c.steps, model.TimeRange{From: at(bucket), To: at(bucket + 1)}.Words())
	}
	for i, lane := range t.Lanes {
		if i <= mostLanes {
			c.rows = append(c.rows, chartRow{lane.Name, make([]int64, t.Buckets)})
		}
		last := &c.rows[len(c.rows)-1]
		if i > mostLanes {
			last.name = fmt.Sprintf("(%d other lanes)", i-mostLanes+1)
		}
		for bucket, total := range lane.Totals {
			last.values[bucket] += total
		}
	}
	c.remark = fmt.Sprintf("A bar is %v.", model.RoundTime(t.Step, t.Step))
	if marked != (model.TimeRange{}) {
		share := func(d time.Duration) float64 { return min(float64(d-t.Start)/float64(at(t.Buckets)-t.Start), 1) }
		c.marked = Span{share(marked.From), 1}
		if marked.To != 0 {
			c.marked.To = share(marked.To)
		}
		c.rangeWords = "The shaded range, " + marked.Words() + ", is " + words + "."
	}
	return c
}

// TrendChart draws a series.
func TrendChart(t model.Trend) Chart {
	c := Chart{title: "Trend", headline: t.Sentence, remark: strings.TrimSpace(t.Context + " A bar is one profile."), unit: t.Type.Unit, findings: t.Findings}
	for _, point := range t.Points {
		name := point.Name
		if point.Gap != "" {
			name += " (missing: " + point.Gap + ")"
			c.gaps = append(c.gaps, len(c.steps))
		}
		if point.Restart != "" {
			name += " (" + describe.Restart(point.Restart) + ")"
			c.restarts = append(c.restarts, len(c.steps))
		}
		c.steps = append(c.steps, name)
	}
	if len(c.restarts) > 0 {
		c.remark += " A vertical line marks a restart."
	}
	if len(t.Points) > 0 {
		c.first, c.last = t.Points[0].Name, t.Points[len(t.Points)-1].Name
	}
	for _, layer := range t.Layers {
		c.rows = append(c.rows, chartRow{layer.Name, layer.Values})
	}
	return c
}

// A chart is a Chart as the page has it.
type chart struct {
	Title, Headline, Remark, First, Last string
	Lanes                                []lane
	// Left and Width place the marked range, in percent.
	Left, Width float64
	Range       string
	Restarts    []int
	Findings    []table
	Data        chartData
}

type lane struct {
	Name string
	// Bars is an SVG path, one unit wide for each step and laneHeight high.
	Bars string
	Sum  bool
}

const laneHeight = 100

// chartData is what chart.js needs to tell the figure of a bar.
type chartData struct {
	Steps []string `json:"steps"`
	// Bars has a position in Figures for each lane and step.
	Bars    [][]int  `json:"bars"`
	Figures []string `json:"figures"`
}

func (c Chart) laidOut(names *pool[string]) chart {
	out := chart{
		Title: c.title, Headline: plain.Text(c.headline), Remark: plain.Text(c.remark), First: plain.Text(c.first), Last: plain.Text(c.last),
		Restarts: c.restarts, Range: c.rangeWords, Left: 100 * c.marked.From, Width: 100 * (c.marked.To - c.marked.From),
	}
	for _, step := range c.steps {
		out.Data.Steps = append(out.Data.Steps, plain.Text(step))
	}
	var figures pool[string]
	add := func(r chartRow, full int64, isSum bool) {
		out.Lanes = append(out.Lanes, lane{plain.Text(r.name), bars(r.values, full), isSum})
		positions := make([]int, len(r.values))
		for i, value := range r.values {
			positions[i] = figures.add(units.Format(value, c.unit))
		}
		for _, gap := range c.gaps {
			positions[gap] = figures.add("no figure")
		}
		out.Data.Bars = append(out.Data.Bars, positions)
	}
	full := highest(c.rows...)
	if len(c.rows) > 1 {
		sum := c.sum()
		add(sum, highest(sum), true)
		out.Remark += " At full height it is " + units.Format(highest(sum), c.unit) + " in the first row, and " + units.Format(full, c.unit) + " in the others."
	} else {
		out.Remark += " At full height it is " + units.Format(full, c.unit) + "."
	}
	for _, r := range c.rows {
		add(r, full, false)
	}
	out.Data.Figures = figures.values
	if len(c.findings) > 0 {
		name := func(f model.TrendFinding) string { return f.Name }
		out.Findings = []table{functionTable("", describe.Folded(describe.TrendFindings()), c.findings, mostFunctions, names, name)}
	}
	return out
}

func (c Chart) sum() chartRow {
	sum := chartRow{"All", make([]int64, len(c.steps))}
	for _, r := range c.rows {
		for i, value := range r.values {
			sum.values[i] += value
		}
	}
	return sum
}

func highest(rows ...chartRow) (most int64) {
	for _, r := range rows {
		for _, value := range r.values {
			most = max(most, value, -value)
		}
	}
	return most
}

// bars leaves only 0 without a height.
func bars(values []int64, full int64) string {
	const lowest = 4
	var path strings.Builder
	fmt.Fprintf(&path, "M0 %d", laneHeight)
	for _, value := range values {
		height := laneHeight * math.Abs(units.Share(value, full))
		if height > 0 {
			height = max(height, lowest)
		}
		fmt.Fprintf(&path, "V%.0fh1", laneHeight-height)
	}
	fmt.Fprintf(&path, "V%dz", laneHeight)
	return path.String()
}
