package engine_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

// must returns a result, and stops the test with a panic on an error.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func loaded(t testing.TB, p *profile.Profile) *engine.Profile {
	t.Helper()
	return must(engine.Read(t.Context(), "test", bytes.NewReader(fixtures.Bytes(p)), engine.Options{}))
}

func analyzed(t testing.TB, p *profile.Profile) *engine.Analysis {
	t.Helper()
	return engine.Analyze(loaded(t, p))
}

func compared(t testing.TB, base, changed *profile.Profile) *engine.Analysis {
	t.Helper()
	return must(engine.Compare(t.Context(), []*engine.Profile{loaded(t, base)}, []*engine.Profile{loaded(t, changed)}))
}

func topOf(t testing.TB, p *profile.Profile, q model.Query) model.Top {
	t.Helper()
	return must(analyzed(t, p).Top(t.Context(), q))
}

func saved(t testing.TB, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "profile")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func filtered(kind model.FilterKind, text string) model.Query {
	return model.Query{Filters: []model.Filter{{Kind: kind, Text: text}}}
}

// A figure is a name with its flat and cum.
type figure struct {
	name      string
	flat, cum int64
}

func figures(top model.Top) (all []figure) {
	for _, r := range top.Rows {
		all = append(all, figure{r.Name, r.Flat, r.Cum})
	}
	return all
}

func wantFigures(t *testing.T, top model.Top, want ...figure) {
	t.Helper()
	if got := figures(top); !slices.Equal(got, want) {
		t.Errorf("the rows are\n%v, want\n%v", got, want)
	}
}
