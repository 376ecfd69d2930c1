package verdict_test

import (
	"cmp"
	"flag"
	"math"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"proflens/engine"
	"proflens/internal/testinput"
	"proflens/model"
)

var (
	recordings = flag.String("recordings", "", "a folder of recordings with a TRUTH.tsv, to score in place of the usual one")
	onlySet    = flag.String("set", "", "score only the lines of TRUTH.tsv that contain this")
)

func fixture(t *testing.T, name string) string {
	return filepath.Join(testinput.Root(t), "fixtures", filepath.FromSlash(name))
}

// A truth is one line of TRUTH.tsv, by column.
type truth map[string]string

func readTruths(t *testing.T, folder string) (all []truth) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(folder, "TRUTH.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	for _, line := range lines[1:] {
		row := truth{}
		for i, value := range strings.Split(line, "\t") {
			row[strings.Split(lines[0], "\t")[i]] = value
		}
		if strings.Contains(strings.ReplaceAll(line, "\t", " "), *onlySet) {
			all = append(all, row)
		}
	}
	return all
}

func (c truth) accepts(name string) bool {
	return slices.Contains(strings.Split(c["accepted"], ";"), name)
}

func openAll(t *testing.T, pattern string) (all []*engine.Profile) {
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		all = append(all, open(t, path)...)
	}
	return all
}

// A pairing is the runs of two sides.
type pairing struct{ base, changed []*engine.Profile }

func (p pairing) String() (text string) {
	for _, side := range [][]*engine.Profile{p.base, p.changed} {
		for _, run := range side {
			name, _, _ := strings.Cut(run.Info().Name, ".")
			text += name + " "
		}
		text += "→ "
	}
	return strings.TrimSuffix(text, " → ")
}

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

// A rate is the share of some comparisons of which something holds. Either it must hold at least so often, or at most.
type rate struct {
	name        string
	least, most float64

	mu          sync.Mutex
	hits, tries int
}

// count logs the wrong answers.
func (r *rate) count(t *testing.T, holds bool, p pairing, v model.Verdict) {
	t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tries++
	if holds {
		r.hits++
	}
	if holds != (r.least > 0) {
		t.Logf("%s: %s: %s", r.name, p, v.Sentence)
	}
}

// score runs the comparisons of each truth, and holds the rates to their targets.
func score(t *testing.T, folder string, rates []*rate, compare func(*testing.T, truth)) {
	t.Run("sets", func(t *testing.T) {
		for _, c := range readTruths(t, folder) {
			t.Run(strings.TrimSpace(c["set"]+" "+c["variant"]+" "+c["sample_index"]), func(t *testing.T) {
				t.Parallel()
				compare(t, c)
			})
		}
	})
	for _, r := range rates {
		share := float64(r.hits) / float64(r.tries)
		t.Logf("%s: %d of %d, %.1f%%", r.name, r.hits, r.tries, 100*share)
		if share < r.least || share > r.most {
			t.Errorf("%s: want %v to %v", r.name, r.least, r.most)
		}
	}
}

// The rates that docs/verdict.md states. With -v, it lists each wrong answer.
func TestRatesOnPlantedChanges(t *testing.T) {
	folder := cmp.Or(*recordings, fixture(t, "comparisons"))
	var (
		alarms1   = &rate{name: "false alarms, 1 v 1", most: 0.03}
		alarms3   = &rate{name: "false alarms, 3 v 3", most: 0.02}
		unchanged = &rate{name: "an unchanged build fails the gate", most: 0.05}
		harmless  = &rate{name: "a harmless change fails the gate", most: 0.05}
		culprit1  = &rate{name: "culprit first, 1 v 1", least: 0.75, most: 1}
		culprit3  = &rate{name: "culprit first, 3 v 3", least: 0.90, most: 1}
		slower    = &rate{name: "a slower total fails the gate", least: 0.75, most: 1}
	)
	score(t, folder, []*rate{alarms1, alarms3, unchanged, harmless, culprit1, culprit3, slower}, func(t *testing.T, c truth) {
		try := func(r *rate, p pairing, work model.Work, holds func(model.Verdict) bool) {
			v := diffOf(t, p.base, p.changed, model.Query{SampleType: c["sample_index"], Work: work}).Verdict
			r.count(t, holds(v), p, v)
		}
		alarms := func(v model.Verdict) bool { return v.Outcome == model.Changed }
		fails := func(v model.Verdict) bool { return v.Fails(0.02) }
		blames := func(v model.Verdict) bool {
			return alarms(v) && v.Findings[0].Direction == model.Regressed && c.accepts(v.Findings[0].Name)
		}
		runsOf := func(variant string) []*engine.Profile {
			return openAll(t, filepath.Join(folder, c["set"], variant+"-?"+c["suffix"]))
		}
		base, changed, kind, unknown := runsOf("base"), runsOf(c["variant"]), c["kind"], model.Work{}
		for i := range base {
			for j := range changed {
				p := pairing{base[i : i+1], changed[j : j+1]}
				switch {
				case kind == "clean" && i < j:
					try(alarms1, p, unknown, alarms)
				case kind == "harmless":
					try(harmless, p, unknown, fails)
				case kind == "culprit":
					try(culprit1, p, unknown, blames)
				}
			}
		}
		for _, half := range halves(base) {
			p := pairing{half.base, changed}
			switch {
			case kind == "clean" && half.base[0] == base[0]:
				try(alarms3, half, unknown, alarms)
				if c["work"] == "same" {
					try(unchanged, half, sameWork.Work, fails)
				}
			case kind == "harmless":
				try(harmless, p, unknown, fails)
			case kind == "culprit":
				try(culprit3, p, unknown, blames)
			case kind == "total":
				try(slower, p, sameWork.Work, fails)
			}
		}
	})
}

// Each pair is compared in both directions, with and without the work stated, 1 v 1 and 3 v 3.
func TestRatesOnUpgrades(t *testing.T) {
	if *recordings != "" {
		scoreUpgrades(t, *recordings)
		return
	}
	for _, name := range []string{"upgrades", "more-upgrades", "held-out"} {
		t.Run(name, func(t *testing.T) { scoreUpgrades(t, fixture(t, name)) })
	}
}

func scoreUpgrades(t *testing.T, folder string) {
	var (
		unsound   = &rate{name: "the answer contradicts itself, does not add up, or has an absurd scale"}
		refactor  = &rate{name: "a refactoring has a finding of 5% or more", most: 0.05}
		notSlower = &rate{name: "a version that is not slower fails the gate", most: 0.05}
		slower    = &rate{name: "a version 12% slower fails the gate, 3 v 3, same work", least: 0.9, most: 1}
		culprit   = map[int]*rate{
			1: {name: "culprit first and about the right size, 1 v 1", least: 0.65, most: 1},
			3: {name: "culprit first and about the right size, 3 v 3", least: 0.85, most: 1},
		}
	)
	score(t, folder, []*rate{unsound, refactor, notSlower, slower, culprit[1], culprit[3]}, func(t *testing.T, c truth) {
		try := func(p pairing, q model.Query, ratio float64) {
			d := diffOf(t, p.base, p.changed, q)
			v, totals := d.Verdict, float64(d.Total)/float64(d.Base.Total)
			// Both sides did the same work, so the scale lies near 1, or between 1 and the ratio of the totals.
			unsound.count(t, flawOf(d, q) != "" || v.Scale < min(1, totals)/1.6 || v.Scale > max(1, totals)*1.6, p, v)
			switch {
			case c["kind"] == "refactor":
				isLarge := func(f model.Finding) bool { return f.Kind != model.WholeProgram && math.Abs(f.Share) >= 0.05 }
				refactor.count(t, slices.ContainsFunc(v.Findings, isLarge), p, v)
			case ratio <= 1:
				notSlower.count(t, v.Fails(0.05), p, v)
			case ratio >= 1.12 && len(p.base) == 3 && q.Work.Stated():
				slower.count(t, v.Fails(0.05), p, v)
			}
			if c["accepted"] != "" {
				first := append(v.Findings, model.Finding{})[0]
				size := first.Share / (ratio - 1)
				culprit[len(p.base)].count(t, c.accepts(first.Name) && size >= 0.25 && size <= 2.5, p, v)
			}
		}
		ratio, err := strconv.ParseFloat(c["ratio"], 64)
		if err != nil {
			t.Fatal(err)
		}
		base, changed := openAll(t, filepath.Join(folder, c["set"], "base-?.pb.gz")), openAll(t, filepath.Join(folder, c["set"], "new-?.pb.gz"))
		pairings := []pairing{{base, changed}}
		for i := range base {
			pairings = append(pairings, pairing{base[i : i+1], changed[i : i+1]})
		}
		for _, p := range pairings {
			for _, q := range []model.Query{{}, sameWork} {
				try(p, q, ratio)
				try(pairing{p.changed, p.base}, q, 1/ratio)
			}
		}
	})
}
