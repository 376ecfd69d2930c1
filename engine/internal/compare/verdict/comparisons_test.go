package verdict_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"proflens/engine"
	"proflens/internal/testinput"
	"proflens/model"
)

const shop = "example.com/shop/internal/"

func recorded(t *testing.T, name string) []*engine.Profile {
	return open(t, testinput.Path(t, "open-faults/compare/"+name))
}

// soundDiff also holds the verdict to flawOf.
func soundDiff(t *testing.T, base, changed []*engine.Profile, q model.Query) model.Diff {
	t.Helper()
	d := diffOf(t, base, changed, q)
	if flaw := flawOf(d, q); flaw != "" {
		t.Errorf("%s: %+v", flaw, d.Verdict)
	}
	return d
}

func TestRealComparisons(t *testing.T) {
	for _, c := range []struct {
		base, changed string
		q             model.Query
		findings      string
		scale         float64
		fails         bool
	}{
		{"wrap-base.folded", "wrap-new.folded", model.Query{}, "", 1, false},
		{"eslint-base.folded.gz", "eslint-wrapped.folded.gz", model.Query{}, "", 1, false},
		{"marked-4.cpuprofile.gz", "marked-12.cpuprofile.gz", model.Query{}, "-list", 1, false},
		{"marked-12.cpuprofile.gz", "marked-4.cpuprofile.gz", model.Query{}, "+list", 1, true},
		{"shop-allocs-before.pb.gz", "shop-allocs-after.pb.gz", model.Query{}, "-" + shop + "report.buildCSV -" + shop + "catalog.normalize", 1, false},
		{"lost-finding-base.pb", "lost-finding-new.pb", model.Query{}, "+runtime.malg +main.churn", 1, true},
		{"rate-100hz.json.gz", "rate-1000hz.json.gz", sameWork, "", 10, false},
		{"shop-mutex-before.pb.gz", "shop-mutex-after.pb.gz", model.Query{}, "", 23.2 / 226, false},
		{"shop-mutex-after.pb.gz", "shop-mutex-before.pb.gz", model.Query{}, "", 226 / 23.2, false},
	} {
		v := soundDiff(t, recorded(t, c.base), recorded(t, c.changed), c.q).Verdict
		if named(v.Findings) != c.findings || math.Abs(v.Scale/c.scale-1) > 0.1 || v.Fails(0.15) != c.fails {
			t.Errorf("%s to %s: %s, at a scale of %.3f and a net change of %.3f", c.base, c.changed, v.Sentence, v.Scale, v.Net)
		}
	}
	if v := soundDiff(t, recorded(t, "lua53-dwarf.pb.gz"), recorded(t, "lua54-dwarf.pb.gz"), model.Query{}).Verdict; math.Abs(v.Scale-1) > 0.15 || v.Fails(0.02) {
		t.Errorf("Lua 5.4 is a little faster, but: %s, at a scale of %.3f", v.Sentence, v.Scale)
	}
}

func TestAFindingIsTheSameInEveryPanelAndUnderHideRuntime(t *testing.T) {
	const name = shop + "catalog.normalize"
	a := compare(t, recorded(t, "shop-before.pb.gz"), recorded(t, "shop-after.pb.gz"))
	for _, q := range []model.Query{{}, {HideRuntime: true}} {
		d, err := a.Diff(t.Context(), q)
		if err != nil || flawOf(d, q) != "" {
			t.Fatal(err, flawOf(d, q))
		}
		if f := d.Verdict.Findings[0]; f.Name != name || f.Direction != model.Improved || f.Base != 1940e6 || f.New != 0 || f.Within == "" {
			t.Errorf("%s: the first finding is %+v", q.Args(), f)
		}
		if row := rowOf(t, d, name); row.CumChange != model.Improved {
			t.Errorf("%s: its row is %q", q.Args(), row.CumChange)
		}
		boxes := slices.DeleteFunc(boxesOf(t, a, q), func(n model.Node) bool { return n.Name != name })
		if widest := slices.MaxFunc(boxes, func(a, b model.Node) int { return int(a.BaseCum - b.BaseCum) }); widest.Change != model.Improved {
			t.Errorf("%s: its box is %q", q.Args(), widest.Change)
		}
	}
}

func TestTheBreakdownLeadsWithTheLargestDifferenceWhereNothingIsCertain(t *testing.T) {
	for _, q := range []model.Query{{}, sameWork} {
		v := soundDiff(t, recorded(t, "shop-noisy-before.pb.gz"), recorded(t, "shop-noisy-after.pb.gz"), q).Verdict
		if p := v.Breakdown[0]; p.Name != shop+"report.buildCSV" || p.Base != 940e6 || p.New != 60e6 || !strings.Contains(v.Sentence, "buildCSV") {
			t.Errorf("%s: %s, and the breakdown starts with %+v", q.Args(), v.Sentence, p)
		}
	}
}

func TestTwoCapturesOfOneProcessAreSubtracted(t *testing.T) {
	first, second := recorded(t, "one-process-allocs-1.pb.gz"), recorded(t, "one-process-allocs-2.pb.gz")
	const want = "3.10 GB allocated in the 33.4 s between the two captures, 50% of it by " + shop + "report.buildCSV"
	for _, v := range []model.Verdict{soundDiff(t, first, second, model.Query{}).Verdict, soundDiff(t, second, first, model.Query{}).Verdict} {
		if v.Sentence != want || v.Scaling.Scaled || v.Fails(0.01) || v.Breakdown[0].Kind != model.AddedPart {
			t.Errorf("%s, with %+v", v.Sentence, v.Scaling)
		}
	}
	// These have other builds, and counters that fell.
	if v := diffOf(t, first, recorded(t, "shop-allocs-before.pb.gz"), model.Query{}).Verdict; strings.Contains(v.Sentence, "between") || !v.Scaling.Scaled {
		t.Errorf("two processes: %s, with %+v", v.Sentence, v.Scaling)
	}
}
