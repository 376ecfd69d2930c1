package verdict_test

import (
	"cmp"
	"encoding/csv"
	"flag"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"proflens/engine"
	"proflens/internal/testinput"
	"proflens/model"
)

var (
	comparisons = flag.String("comparisons", "", "a folder of recordings with a TRUTH.tsv, to score in place of the usual one")
	onlySet     = flag.String("set", "", "score only the sets whose folder, variant and sample type contain this")
)

// A rate is the share of some comparisons of which something holds.
type rate struct {
	name        string
	least, most float64
	hits, tries int
}

// A truth is one line of TRUTH.tsv: a variant of a program, and what was changed in it.
type truth struct{ set, variant, sampleType, suffix, work, kind, accepted string }

func readTruths(t *testing.T, folder string) (all []truth) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(folder, "TRUTH.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	r := csv.NewReader(strings.NewReader(string(text)))
	r.Comma = '\t'
	lines, err := r.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range lines[1:] {
		if strings.Contains(strings.Join(l[:3], " "), *onlySet) {
			all = append(all, truth{l[0], l[1], l[2], l[3], l[4], l[5], l[6]})
		}
	}
	return all
}

// A pairing is the runs of two sides.
type pairing struct{ base, changed []*engine.Profile }

// halves returns each way to pick three of six runs, with the other three.
func halves(runs []*engine.Profile) (all []pairing) {
	for picked := range uint(1) << len(runs) {
		if bits.OnesCount(picked) != 3 {
			continue
		}
		var p pairing
		for i, run := range runs {
			if picked>>i&1 == 1 {
				p.base = append(p.base, run)
			} else {
				p.changed = append(p.changed, run)
			}
		}
		all = append(all, p)
	}
	return all
}

func names(runs []*engine.Profile) (text string) {
	for _, run := range runs {
		name, _, _ := strings.Cut(run.Info().Name, ".")
		text += " " + name
	}
	return text
}

// The rates that docs/verdict.md states. With -v, it lists each wrong answer.
func TestRatesOnRealPrograms(t *testing.T) {
	folder := cmp.Or(*comparisons, testinput.Path(t, "comparisons"))
	var (
		alarms1   = &rate{name: "false alarms, 1 v 1", most: 0.03}
		alarms3   = &rate{name: "false alarms, 3 v 3", most: 0.02}
		unchanged = &rate{name: "an unchanged build fails the gate", most: 0.05}
		harmless  = &rate{name: "a harmless change fails the gate", most: 0.05}
		culprit1  = &rate{name: "culprit first, 1 v 1", least: 0.75, most: 1}
		culprit3  = &rate{name: "culprit first, 3 v 3", least: 0.90, most: 1}
		slower    = &rate{name: "a slower total fails the gate", least: 0.75, most: 1}
	)
	for _, c := range readTruths(t, folder) {
		runsOf := func(variant string) (all []*engine.Profile) {
			paths, _ := filepath.Glob(filepath.Join(folder, c.set, variant+"-?"+c.suffix))
			for _, path := range paths {
				all = append(all, open(t, path)...)
			}
			return all
		}
		try := func(r *rate, p pairing, work model.Work, holds func(model.Verdict) bool) {
			v := diffOf(t, p.base, p.changed, model.Query{SampleType: c.sampleType, Work: work}).Verdict
			r.tries++
			if holds(v) {
				r.hits++
			}
			if holds(v) != (r.least > 0) {
				t.Logf("%s: %s %s%s →%s: %s", r.name, c.set, c.sampleType, names(p.base), names(p.changed), v.Sentence)
			}
		}
		alarms := func(v model.Verdict) bool { return v.Outcome == model.Changed }
		fails := func(v model.Verdict) bool { _, failed := v.Regression(0.02); return failed }
		blames := func(v model.Verdict) bool {
			return alarms(v) && v.Findings[0].Direction == model.Regressed && slices.Contains(strings.Split(c.accepted, ";"), v.Findings[0].Name)
		}
		unknown, same := model.Work{}, model.Work{Base: 1, New: 1}
		base, changed := runsOf("base"), runsOf(c.variant)
		for i := range base {
			for j := range changed {
				p := pairing{base[i : i+1], changed[j : j+1]}
				switch {
				case c.kind == "clean" && i < j:
					try(alarms1, p, unknown, alarms)
				case c.kind == "harmless":
					try(harmless, p, unknown, fails)
				case c.kind == "culprit":
					try(culprit1, p, unknown, blames)
				}
			}
		}
		for _, half := range halves(base) {
			p := pairing{half.base, changed}
			switch {
			case c.kind == "clean" && half.base[0] == base[0]:
				try(alarms3, half, unknown, alarms)
				if c.work == "same" {
					try(unchanged, half, same, fails)
				}
			case c.kind == "harmless":
				try(harmless, p, unknown, fails)
			case c.kind == "culprit":
				try(culprit3, p, unknown, blames)
			case c.kind == "total":
				try(slower, p, same, fails)
			}
		}
	}
	for _, r := range []*rate{alarms1, alarms3, unchanged, harmless, culprit1, culprit3, slower} {
		share := float64(r.hits) / float64(r.tries)
		t.Logf("%s: %d of %d, %.1f%%", r.name, r.hits, r.tries, 100*share)
		if share < r.least || share > r.most {
			t.Errorf("%s: want %v to %v", r.name, r.least, r.most)
		}
	}
}
