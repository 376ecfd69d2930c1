package trend

import (
	"math"

	"proflens/internal/describe"
	"proflens/model"
	"proflens/views/internal/functions"
	"proflens/views/internal/grid"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/plot"
	"proflens/views/internal/present"
)

type row = model.TrendRow

func newTable(host *panel.Host) *functions.Table[row] {
	return functions.New(host, func(r row) model.Frame { return r.Frame })
}

func columns(q model.Query, t model.Trend) []grid.Column[row] {
	if len(t.Rows) == 0 {
		return nil
	}
	figure := func(name, title string, tone look.Tone, values func(row) []int64) []grid.Column[row] {
		latest, change := describe.OverTime(t, name, values)
		line := grid.Column[row]{Short: title, Tip: "The cost at each point. Each row has its own scale, from zero", Width: 100, Grow: 1}
		line.Cell = func(r row) grid.Cell {
			return grid.Cell{Paint: func(sheet *ink.Sheet, x, top, width float32) {
				sparkline(sheet, x, top, width, values(r), t.Points, tone)
			}}
		}
		return []grid.Column[row]{line, present.Column(latest, t.Rows), present.Column(change.Ranked(1), t.Rows)}
	}
	name := present.Column(describe.Names(describe.Noun(q), func(r row) string { return r.Name }), t.Rows)
	all := append([]grid.Column[row]{name}, figure("flat", "Flat", look.Bar, func(r row) []int64 { return r.Flat })...)
	return append(all, figure("cum", "Cum", look.SecondBar, func(r row) []int64 { return r.Cum })...)
}

// sparkline draws values as small bars on a line, which breaks at gaps.
func sparkline(sheet *ink.Sheet, x, top, width float32, values []int64, points []model.TrendPoint, tone look.Tone) {
	const height = look.RowHeight - 7
	colors, peak, foot := look.Colors(), plot.Peak(values), top+look.RowHeight-3
	size := func(i int) float64 { return math.Abs(float64(values[i])) }
	for _, b := range (ruler{x, width, len(values)}).bars(size, points) {
		if points[b.point].Gap != "" {
			continue
		}
		sheet.Box(b.left, foot, b.width, 1, colors.Line)
		if size(b.point) > 0 {
			tall := float32(size(b.point)/peak) * height
			sheet.Box(b.left, foot-max(tall, 1), b.width, tall, colors.Of(tone))
		}
	}
}
