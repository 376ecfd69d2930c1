package verdict_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"proflens/engine"
	"proflens/model"
)

var trials = flag.Int("trials", 100, "pairs of runs in each simulation")

// A program is a call tree whose leaves are shared between callers.
type program struct {
	stacks []string
	shares []float64
	// owner is the function that does the work of each stack, and module the one above that.
	owner, module []int
}

// newProgram gives its functions shares that fall off as real ones do.
func newProgram(random *rand.Rand, functions int) program {
	var p program
	total := 0.0
	for f := range functions {
		module, share := random.IntN(12), 1/float64(f+3)
		for _, leaf := range []string{"", fmt.Sprint(";shared", random.IntN(6)), fmt.Sprintf(";helper%d", f)}[:1+random.IntN(3)] {
			p.stacks = append(p.stacks, fmt.Sprintf("main;loop;module%d;work%d%s", module, f, leaf))
			p.shares = append(p.shares, share*(0.2+random.Float64()))
			p.owner, p.module = append(p.owner, f), append(p.module, module)
			total += p.shares[len(p.shares)-1]
		}
	}
	for i := range p.shares {
		p.shares[i] /= total
	}
	return p
}

func (p program) shareOf(function int) (share float64) {
	for i, owner := range p.owner {
		if owner == function {
			share += p.shares[i]
		}
	}
	return share
}

// A machine says how noisy runs are, beyond counting.
type machine struct {
	name string
	// clump is the mean number of samples that come together.
	clump float64
	// The standard deviations of the cost of each function and of each module, in one run.
	functionDrift, moduleDrift float64
}

// record returns the stacks of a run, with the functions in slower costing that many times as much.
func (m machine) record(random *rand.Rand, p program, samples float64, slower map[int]float64) string {
	drifts := func(n int, deviation float64) []float64 {
		all := make([]float64, n)
		for i := range all {
			all[i] = math.Exp(deviation * random.NormFloat64())
		}
		return all
	}
	functions, modules := drifts(len(p.stacks), m.functionDrift), drifts(12, m.moduleDrift)
	var text strings.Builder
	for i, stack := range p.stacks {
		mean := samples * p.shares[i] * functions[p.owner[i]] * modules[p.module[i]] * max(1, slower[p.owner[i]])
		count := 0
		for at := random.ExpFloat64(); at < mean/m.clump; at += random.ExpFloat64() {
			for count++; random.Float64() > 1/m.clump; {
				count++
			}
		}
		if count > 0 {
			fmt.Fprintln(&text, stack, count)
		}
	}
	return text.String()
}

func (m machine) runs(t *testing.T, random *rand.Rand, p program, n int, samples float64, slower map[int]float64) (all []*engine.Profile) {
	for range n {
		all = append(all, drawn(t, m.record(random, p, samples, slower))...)
	}
	return all
}

var (
	quiet    = machine{name: "counting alone", clump: 1}
	clumped  = machine{name: "three times the variance", clump: 2}
	drifting = machine{name: "functions drift by 5%", clump: 1, functionDrift: 0.05}
	mixed    = machine{name: "clumps and drift", clump: 1.5, functionDrift: 0.04, moduleDrift: 0.02}
	rough    = machine{name: "functions drift by 15%", clump: 2, functionDrift: 0.15}
	shifting = machine{name: "modules drift by 5%", clump: 1, moduleDrift: 0.05}
)

func TestUnchangedPairsRarelyGetAFinding(t *testing.T) {
	for _, m := range []machine{quiet, clumped, drifting, mixed, rough, shifting} {
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			alarms, pairs := 0, *trials
			for trial := range pairs {
				random := rand.New(rand.NewPCG(1, uint64(trial)))
				p := newProgram(random, []int{20, 100, 400}[trial%3])
				samples, runs := []float64{500, 3000, 20_000, 20_000}[trial%4], []int{1, 1, 1, 1, 3}[trial%5]
				base := m.runs(t, random, p, runs, samples, nil)
				changed := m.runs(t, random, p, runs, samples*(0.5+1.5*random.Float64()), nil)
				if v := diffOf(t, base, changed, model.Query{}).Verdict; len(v.Findings) > 0 {
					alarms++
				}
			}
			t.Logf("%d of %d pairs got a finding", alarms, pairs)
			if alarms*20 > pairs {
				t.Error("that is more than 5%")
			}
		})
	}
}

func TestAChangeOfTwoPercentIsFoundFirst(t *testing.T) {
	const samples, planted = 20_000, 0.02
	for _, m := range []machine{quiet, clumped, drifting, mixed} {
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			first, covered, alone := 0, 0, 0
			for trial := range *trials {
				random := rand.New(rand.NewPCG(2, uint64(trial)))
				p := newProgram(random, []int{100, 400}[trial%2])
				// In a function that is larger still, so few samples hide 2% from any test.
				culprit := trial % 50
				for p.shareOf(culprit) > 0.05 {
					culprit++
				}
				slower := map[int]float64{culprit: 1 + planted/p.shareOf(culprit)}
				base := m.runs(t, random, p, 1, samples, nil)
				changed := m.runs(t, random, p, 1, samples*(0.8+0.5*random.Float64()), slower)
				findings := diffOf(t, base, changed, model.Query{}).Verdict.Findings
				if len(findings) == 0 || findings[0].Name != fmt.Sprint("work", culprit) || findings[0].Direction != model.Regressed {
					continue
				}
				first++
				if findings[0].Low < planted && planted < findings[0].High {
					covered++
				}
				if len(findings) == 1 {
					alone++
				}
			}
			t.Logf("first in %d of %d pairs; alone in %d; the interval held the truth in %d", first, *trials, alone, covered)
			if first*10 < *trials*9 || alone*10 < first*9 || covered*100 < first*85 {
				t.Error("want at least 90%, 90% of those, and 85% of those")
			}
		})
	}
}
