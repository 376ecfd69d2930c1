package verdict_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

// drawn loads one run for each text, which is as for fixtures.Stacks.
func drawn(t *testing.T, runs ...string) (all []*engine.Profile) {
	t.Helper()
	for _, stacks := range runs {
		all = append(all, load(t, fixtures.Stacks(stacks))...)
	}
	return all
}

func load(t *testing.T, profiles ...*profile.Profile) (all []*engine.Profile) {
	t.Helper()
	for _, source := range profiles {
		p, err := engine.Read(t.Context(), "run", bytes.NewReader(fixtures.Bytes(source)), engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, p)
	}
	return all
}

func compare(t *testing.T, base, changed []*engine.Profile) *engine.Analysis {
	t.Helper()
	a, err := engine.Compare(t.Context(), base, changed)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func diffOf(t *testing.T, base, changed []*engine.Profile, q model.Query) model.Diff {
	t.Helper()
	d, err := compare(t, base, changed).Diff(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// named writes findings as "+slower -faster".
func named(findings []model.Finding) string {
	var words []string
	for _, f := range findings {
		words = append(words, map[model.Change]string{model.Regressed: "+", model.Improved: "-"}[f.Direction]+f.Name)
	}
	return strings.Join(words, " ")
}
