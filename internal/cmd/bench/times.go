package main

import (
	"context"
	"time"

	"proflens/engine"
	"proflens/internal/units"
	"proflens/model"
)

// recording measures the command line on a long recording with times.
func (b *bench) recording() {
	file := b.given("RECORDING", "recording")
	report := func(work string, m measured) { row(work, m, b.ofGzip(m.took)) }
	b.run(cliProgram, "clear-cache")
	report("`top` on a long recording, writing the cache", b.run(cliProgram, "top", file))
	report("`top` on it again", b.repeat(runs, cliProgram, "top", file))
	report("`top --time` on it again", b.repeat(runs, cliProgram, "top", "--time", "1s:", file))
	report("`timeline` on it again", b.repeat(runs, cliProgram, "timeline", file))
	report("`diff --time` on it again", b.repeat(3, cliProgram, "diff", "--time", "1s:2s", file))
}

// ranges times what follows a drag on the strip, or a turn of the wheel over the lanes.
func (b *bench) ranges() {
	ctx := context.Background()
	p := must(engine.Open(ctx, b.given("RECORDING", "recording"), engine.Options{}))
	a, times := engine.Analyze(p), p.Info().Times
	must(a.Top(ctx, model.Query{}))
	report := func(work string, do func(run int)) {
		m := median(runs, func(run int) measured { return clock(func() { do(run) }) })
		row(work, m, b.ofGzip(m.took))
	}
	report("A new table: nearly all of "+units.Count(int64(times.Events))+" events, as a range", func(run int) {
		must(a.Top(ctx, model.Query{Time: model.TimeRange{From: times.Span / 1000 * time.Duration(1+run)}}))
	})
	report("The strip of activity", func(int) { must(a.Activity(ctx, model.Query{}, 1600, model.Search{})) })
	report("Preparing the lanes", func(int) { must(a.Lanes(ctx, model.Query{}, "")) })
}
