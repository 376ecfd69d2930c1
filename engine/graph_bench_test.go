package engine_test

import (
	"testing"

	"proflens/engine"
	"proflens/model"
)

// BenchmarkGraph is for profiling; make bench holds the same work against gzip.
func BenchmarkGraph(b *testing.B) {
	a := engine.Analyze(must(engine.Open(b.Context(), benchFile(b, "PROFLENS_BENCH_PROFILE", 0), engine.Options{})))
	must(a.Top(b.Context(), model.Query{}))
	for b.Loop() {
		must(a.Graph(b.Context(), model.Query{}, usualGraph))
	}
}
