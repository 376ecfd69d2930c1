package spans

import (
	"sort"
	"time"

	"proflens/model"
)

// steps divide a power of ten evenly on a logarithmic scale, in round hundredths of it.
var steps = []int64{100, 125, 160, 200, 250, 320, 400, 500, 630, 800}

// histogram counts spans, which are in order of duration. Where they differ widely, it takes every second step.
func histogram(spans []timed) (bins []model.SpanBin) {
	const wide = 100
	shortest, longest := spans[0].duration, spans[len(spans)-1].duration
	stride := 1
	if longest/wide > shortest {
		stride = 2
	}
	var from int64
	for step, scale := 0, int64(1); len(spans) > 0; step += stride {
		if step == len(steps) {
			step, scale = 0, scale*10
		}
		to := steps[step] * scale
		count := sort.Search(len(spans), func(i int) bool { return spans[i].duration >= to })
		if count > 0 || len(bins) > 0 {
			bins = append(bins, model.SpanBin{Lasting: model.TimeRange{From: time.Duration(from), To: time.Duration(to)}, Count: count})
		}
		from, spans = to, spans[count:]
	}
	return bins
}
