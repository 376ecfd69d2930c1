package engine_test

import (
	"io"
	"os"
	"strconv"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

// benchFile returns the file that the variable names, or else a generated one.
func benchFile(b *testing.B, variable string, run uint64) string {
	if path := os.Getenv(variable); path != "" {
		return path
	}
	shape := fixtures.Shape{Samples: 200_000, Functions: 60_000, Seed: 1, Run: run, Regress: run > 0}
	return saved(b, packed(fixtures.Bytes(fixtures.Generate(shape)), "gzip"))
}

func BenchmarkParse(b *testing.B) {
	path := benchFile(b, "PROFLENS_BENCH_PROFILE", 0)
	open := func() *engine.Profile { return must(engine.Open(b.Context(), path, engine.Options{})) }
	b.Run("proflens", func(b *testing.B) {
		for b.Loop() {
			open()
		}
	})
	b.Run("proflens-to-first-table", func(b *testing.B) {
		for b.Loop() {
			must(engine.Analyze(open()).Top(b.Context(), model.Query{}))
		}
	})
	b.Run("pprof", func(b *testing.B) {
		for b.Loop() {
			if _, err := parsedByPprof(path); err != nil {
				b.Skip(err)
			}
		}
	})
}

// BenchmarkSerialize writes a view, since an unfiltered profile is only copied.
func BenchmarkSerialize(b *testing.B) {
	p := must(engine.Open(b.Context(), benchFile(b, "PROFLENS_BENCH_PROFILE", 0), engine.Options{}))
	b.Run("proflens", func(b *testing.B) {
		for b.Loop() {
			must(0, engine.Analyze(p).WritePprof(b.Context(), io.Discard, model.Query{NoInlines: true}))
		}
	})
	b.Run("pprof", func(b *testing.B) {
		parsed := must(profile.ParseUncompressed(pristine(p)))
		for b.Loop() {
			must(0, parsed.Write(io.Discard))
		}
	})
}

func BenchmarkReports(b *testing.B) {
	ctx, q := b.Context(), model.Query{}
	p := must(engine.Open(ctx, benchFile(b, "PROFLENS_BENCH_PROFILE", 0), engine.Options{}))
	after := must(engine.Open(ctx, benchFile(b, "PROFLENS_BENCH_AFTER", 1), engine.Options{}))
	hottest := must(engine.Analyze(p).Top(ctx, q)).Rows[0].Function
	fresh := 0
	for _, report := range []struct {
		name string
		run  func(*engine.Analysis)
	}{
		{"top", func(a *engine.Analysis) { must(a.Top(ctx, q)) }},
		{"top-filtered", func(a *engine.Analysis) {
			fresh++
			must(a.Top(ctx, filtered(model.Hide, "Get"+strconv.Itoa(fresh)+"|Read"+strconv.Itoa(fresh))))
		}},
		{"top-modules", func(a *engine.Analysis) { must(a.Top(ctx, model.Query{Granularity: model.Modules})) }},
		{"summary", func(a *engine.Analysis) { must(a.Summary(ctx, q)) }},
		{"tags", func(a *engine.Analysis) { must(a.Tags(ctx, q)) }},
		{"pools", func(a *engine.Analysis) { must(a.Pools(ctx, q)) }},
		{"details", func(a *engine.Analysis) { must(a.Details(ctx, q, hottest)) }},
		{"tree", func(a *engine.Analysis) { must(must(a.Tree(ctx, q, model.TreeOptions{})).HotPath(ctx, 0)) }},
		{"flame", func(a *engine.Analysis) {
			must(must(a.Tree(ctx, q, model.TreeOptions{})).Layout(ctx, model.Viewport{To: 1, Pixels: 1600}))
		}},
		{"diff", func(*engine.Analysis) {
			must(must(engine.Compare(ctx, []*engine.Profile{p}, []*engine.Profile{after})).Diff(ctx, q))
		}},
	} {
		b.Run(report.name, func(b *testing.B) {
			for b.Loop() {
				report.run(engine.Analyze(p))
			}
		})
	}
}
