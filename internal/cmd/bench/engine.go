package main

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"runtime"
	"strconv"
	"time"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/model"
)

func clock(work func()) measured {
	runtime.GC()
	start := time.Now()
	work()
	return measured{took: time.Since(start)}
}

// engine times what follows a click, on a profile whose first table has been shown.
func (b *bench) engine() {
	ctx := context.Background()
	p := must(engine.Open(ctx, b.file, engine.Options{}))
	rows := must(engine.Analyze(p).Top(ctx, model.Query{})).Rows
	if len(rows) == 0 {
		return
	}
	// Each run names other functions, so that no verdict on a name is cached.
	name := func(i int) string { return rows[i%len(rows)].Function }
	report := func(work string, measure func(run int) measured) {
		m := median(runs, measure)
		row(work, m, b.ofGzip(m.took))
	}
	table := func(work string, query func(run int) model.Query) {
		report(work, func(run int) measured { return clock(func() { must(engine.Analyze(p).Top(ctx, query(run))) }) })
	}
	table("A new table: another sample type", func(run int) model.Query {
		return model.Query{SampleType: strconv.Itoa(run % len(p.Info().SampleTypes))}
	})
	for i, kind := range []model.FilterKind{model.Focus, model.Ignore, model.Hide} {
		table("A new table: `"+string(kind)+"` with a new expression", func(run int) model.Query {
			at := 2 * (i*runs + run)
			return model.Query{}.With(model.Filter{Kind: kind, Text: regexp.QuoteMeta(name(at)) + "|" + regexp.QuoteMeta(name(at+1))})
		})
	}
	if tags := must(engine.Analyze(p).Tags(ctx, model.Query{})).Tags; len(tags) > 0 && len(tags[0].Rows) > 0 {
		table("A new table: a tag value excluded", func(run int) model.Query {
			value := tags[0].Rows[run%len(tags[0].Rows)].Value
			return model.Query{}.With(model.Filter{Kind: model.TagIgnore, Match: model.MatchExact, Key: tags[0].Key, Text: value})
		})
	}
	b.trees(ctx, p, report)
	b.onAllCores("A function's details", func(run int) { must(engine.Analyze(p).Details(ctx, model.Query{}, name(run))) })
	b.onAllCores("The tags", func(int) { must(engine.Analyze(p).Tags(ctx, model.Query{})) })
	graphs(ctx, p, name(0), report)
	b.merge(ctx, p)
}

// onAllCores times work, and compares that with its time on one core.
func (b *bench) onAllCores(what string, work func(run int)) {
	measure := func() measured { return median(runs, func(run int) measured { return clock(func() { work(run) }) }) }
	all := measure()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	row(what, all, fmt.Sprintf("%s; %.1f × as fast as on one core", b.ofGzip(all.took), measure().took.Seconds()/all.took.Seconds()))
}

func (b *bench) trees(ctx context.Context, p *engine.Profile, report func(string, func(int) measured)) {
	whole := model.Viewport{To: 1, Pixels: 1600}
	newTree := func() model.Tree { return must(engine.Analyze(p).Tree(ctx, model.Query{}, model.TreeOptions{})) }
	report("The first flame graph", func(int) measured { return clock(func() { must(newTree().Layout(ctx, whole)) }) })
	report("The first tree, with its hottest path", func(int) measured { return clock(func() { must(newTree().HotPath(ctx, 0)) }) })
	report("A zoom into the widest box under the root", func(int) measured {
		tree := newTree()
		boxes := must(tree.Layout(ctx, whole)).Boxes
		box := boxes[0]
		for i := 0; i < len(boxes) && box.To-box.From > 0.5; i++ {
			box = boxes[i]
		}
		return clock(func() { must(tree.Layout(ctx, model.Viewport{From: box.From, To: box.To, Pixels: whole.Pixels})) })
	})
}

func (b *bench) merge(ctx context.Context, p *engine.Profile) {
	var data bytes.Buffer
	must(p.WriteTo(&data))
	second := must(engine.Open(ctx, b.file, engine.Options{}))
	ours := median(3, func(int) measured {
		return clock(func() { must(engine.Merge(ctx, []*engine.Profile{p, second}, engine.MergeOptions{})) })
	})
	copies := []*profile.Profile{must(profile.ParseUncompressed(data.Bytes())), must(profile.ParseUncompressed(data.Bytes()))}
	theirs := median(3, func(int) measured { return clock(func() { must(profile.Merge(copies)) }) })
	row("Merging two loaded copies", ours, b.ofGzip(ours.took))
	row("pprof's `profile.Merge`, on two parsed copies", theirs, timesOurs(theirs.took, ours.took))
}
