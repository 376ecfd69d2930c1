package verdict_test

import (
	"bytes"
	"math"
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

// flawOf says how a verdict contradicts itself or fails to add up, if it does.
func flawOf(d model.Diff, q model.Query) string {
	v := d.Verdict
	var base, changed int64
	seen := map[string]bool{}
	for _, p := range v.Breakdown {
		if seen[p.Name] || p.Base < 0 || p.New < 0 {
			return "the breakdown has " + p.Name + " twice, or with a negative figure"
		}
		base, changed, seen[p.Name] = base+p.Base, changed+p.New, true
	}
	if base != d.Base.Total || changed != d.Total {
		return "the breakdown does not add up to the totals"
	}
	scale, net, parts := v.Scale, 0.0, v.Breakdown
	if q.Work.Stated() {
		scale = v.Scaling.Factor
	}
	for _, f := range v.Findings {
		net += f.Share
		share := (float64(f.New)/scale - float64(f.Base)) / float64(d.Base.Total)
		switch {
		case math.Abs(share-f.Share) > 1e-6 && !strings.Contains(v.Context, "benchmarks"):
			return f.Name + " has a share that its figures do not give"
		case (f.Share > 0) != (f.Direction == model.Regressed) || !(f.Low <= f.Share && f.Share <= f.High && f.Low*f.High >= 0):
			return f.Name + " has a direction or an interval against its share"
		case f.Kind == model.WholeProgram:
		case parts[0].Name != f.Name || parts[0].Base != f.Base || parts[0].New != f.New:
			return f.Name + " has other figures, or another place, in the breakdown"
		default:
			parts = parts[1:]
		}
	}
	for _, m := range v.Moves {
		if m.Base > d.Base.Total || m.New > d.Total {
			return m.Name + " moved more than the total"
		}
	}
	if v.Outcome != model.NotTested && math.Abs(net-v.Net) > 1e-9 || (v.Outcome == model.Changed) != (len(v.Findings) > 0) {
		return "the outcome or the net change is not that of the findings"
	}
	if !(v.Scale > 0 && v.Detectable > 0) || math.IsInf(v.Scale+v.Detectable, 0) || math.IsNaN(v.Net) {
		return "a figure is not finite"
	}
	return ""
}
