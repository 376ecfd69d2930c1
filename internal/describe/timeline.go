package describe

import (
	"fmt"
	"math"
	"strings"
	"time"

	"proflens/internal/tabular"
	"proflens/internal/units"
	"proflens/model"
)

// Timeline describes the lanes of a timeline. All their bars have one scale, which TimelineLegend states.
func Timeline(t model.Timeline) []Column[model.LaneTotals] {
	total := func(l model.LaneTotals) int64 { return l.Total }
	highest, _ := highestBucket(t)
	bars := Column[model.LaneTotals]{
		Heading: Heading{Title: "Over time"},
		Cell:    func(l model.LaneTotals) Cell { return Cell{Text: blocks(l.Totals, highest)} },
	}
	return []Column[model.LaneTotals]{
		Amount("Total", "total", t.Type.Unit, total),
		Share("Total %", t.Total, total),
		bars,
		Names("Lane", func(l model.LaneTotals) string { return l.Name }),
	}
}

// TimelineLegend says what the bars of a timeline stand for, and when the most was spent.
func TimelineLegend(t model.Timeline) string {
	highest, busiest := highestBucket(t)
	if highest == 0 {
		return "No sample that has a time passes the filters."
	}
	at := func(bucket int) time.Duration { return t.Start + time.Duration(bucket)*t.Step }
	// The flag's range is exact, so that it selects just the samples of that step.
	return fmt.Sprintf("From %s in steps of %v; a full bar is %s. The busiest step is --time %v.",
		model.TimeRange{From: t.Start, To: at(t.Buckets)}.Words(), model.RoundTime(t.Step, t.Step),
		units.Format(highest, t.Type.Unit), model.TimeRange{From: at(busiest), To: at(busiest + 1)})
}

// TimelineRecords has a row for each bucket of the given lanes, with its times in nanoseconds.
func TimelineRecords(t model.Timeline, lanes []model.LaneTotals) tabular.Table {
	out := tabular.Table{Columns: []string{"lane", "from", "to", "total"}}
	for _, lane := range lanes {
		for bucket, total := range lane.Totals {
			from := t.Start + time.Duration(bucket)*t.Step
			out.Rows = append(out.Rows, []tabular.Cell{
				tabular.Text(lane.Name), tabular.Int(int64(from)), tabular.Int(int64(from + t.Step)), tabular.Int(total),
			})
		}
	}
	return out
}

// highestBucket returns the largest figure of any lane, and the bucket in which all lanes together have the most.
func highestBucket(t model.Timeline) (highest int64, busiest int) {
	var most int64
	for bucket := range t.Buckets {
		var sum int64
		for _, lane := range t.Lanes {
			size := max(lane.Totals[bucket], -lane.Totals[bucket])
			highest, sum = max(highest, size), sum+size
		}
		if sum > most {
			most, busiest = sum, bucket
		}
	}
	return highest, busiest
}

// blocks draws figures as a line of bars. Only 0 has none.
func blocks(figures []int64, highest int64) string {
	levels := []rune("·▁▂▃▄▅▆▇█")
	var b strings.Builder
	for _, figure := range figures {
		b.WriteRune(levels[int(math.Ceil(math.Abs(units.Share(figure, highest))*float64(len(levels)-1)))])
	}
	return b.String()
}
