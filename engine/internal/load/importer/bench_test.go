package importer

import (
	"bytes"
	"io"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/fixtures"
)

func benchmarkImport(b *testing.B, write func(io.Writer, *profile.Profile, int64) (int, error)) {
	var text bytes.Buffer
	if _, err := write(&text, fixtures.Generate(fixtures.Shape{Samples: 20_000, Functions: 20_000}), 100<<20); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(text.Len()))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := convert(b.Context(), bytes.NewReader(text.Bytes())); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkImportPerfScript(b *testing.B) { benchmarkImport(b, fixtures.WritePerfScript) }
func BenchmarkImportFolded(b *testing.B)     { benchmarkImport(b, fixtures.WriteFolded) }
