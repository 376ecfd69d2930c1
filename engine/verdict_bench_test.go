package engine

import (
	"bytes"
	"context"
	"os"
	"testing"
	"time"

	"proflens/engine/internal/report"
	"proflens/engine/internal/support/parallel"
	"proflens/fixtures"
	"proflens/model"
)

// BenchmarkVerdict reports what the verdict adds to a diff of two files, and to
// the table alone, which is all that a change of filter repeats. It reads
// $PROFLENS_BENCH_PROFILE and $PROFLENS_BENCH_AFTER, or else makes profiles up.
func BenchmarkVerdict(b *testing.B) {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	var files [2][]byte
	for side, variable := range []string{"PROFLENS_BENCH_PROFILE", "PROFLENS_BENCH_AFTER"} {
		if os.Getenv("PROFLENS_BENCH_PROFILE") == "" || os.Getenv("PROFLENS_BENCH_AFTER") == "" {
			files[side] = fixtures.Bytes(fixtures.Generate(fixtures.Shape{Samples: 100_000, Functions: 30_000, Run: uint64(side), Regress: side == 1}))
			continue
		}
		var err error
		files[side], err = os.ReadFile(os.Getenv(variable))
		check(err)
	}
	ctx := b.Context()
	var whole, table, verdict time.Duration
	for b.Loop() {
		start := time.Now()
		var sides [2][]*Profile
		check(parallel.Do(len(sides), func(side int) error {
			p, err := Read(ctx, "run", bytes.NewReader(files[side]), Options{})
			sides[side] = []*Profile{p}
			return err
		}))
		a, err := Compare(ctx, sides[0], sides[1])
		check(err)
		plainTable := func(ctx context.Context, s report.Sides) ([]model.DiffRow, error) {
			joined, err := report.Join(ctx, s)
			check(err)
			return joined.Rows(func(*model.DiffRow) {})
		}
		_, err = withSides(ctx, a, model.Query{}, plainTable)
		check(err)
		whole += time.Since(start)

		start = time.Now()
		_, err = withSides(ctx, a, model.Query{}, plainTable)
		check(err)
		tableTook := time.Since(start)
		table += tableTook

		start = time.Now()
		_, err = a.Diff(ctx, model.Query{})
		check(err)
		verdict += time.Since(start) - tableTook
	}
	b.ReportMetric(verdict.Seconds()*1000/float64(b.N), "verdict-ms")
	b.ReportMetric(verdict.Seconds()/whole.Seconds(), "verdict/diff")
	b.ReportMetric(verdict.Seconds()/table.Seconds(), "verdict/table")
}
