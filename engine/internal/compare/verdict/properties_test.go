package verdict_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/model"
)

func parsed(t *testing.T, path string) *profile.Profile {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	p, err := profile.ParseData(data)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// upgrades runs a test on the folder of each real upgrade and refactoring.
func upgrades(t *testing.T, test func(t *testing.T, folder string)) {
	for _, c := range readTruths(t, fixture(t, "upgrades")) {
		t.Run(c["set"], func(t *testing.T) {
			t.Parallel()
			test(t, fixture(t, "upgrades/"+c["set"]))
		})
	}
}

// An editor refactors a profile: it changes its frames, and none of its costs.
type editor struct {
	*profile.Profile
	random *rand.Rand
}

// newEditor gives each inlined frame a location of its own.
func newEditor(p *profile.Profile, seed uint64) editor {
	e := editor{p, rand.New(rand.NewPCG(seed, 0))}
	p.Location = nil
	locations := map[*profile.Function]*profile.Location{}
	for _, s := range p.Sample {
		var stack []*profile.Location
		for _, l := range s.Location {
			for _, line := range l.Line {
				if locations[line.Function] == nil {
					locations[line.Function] = e.location(line.Function)
				}
				stack = append(stack, locations[line.Function])
			}
		}
		s.Location = stack
	}
	return e
}

func (e editor) location(f *profile.Function) *profile.Location {
	l := &profile.Location{ID: uint64(len(e.Location) + 1), Line: []profile.Line{{Function: f}}}
	e.Location = append(e.Location, l)
	return l
}

func (e editor) newFrame() *profile.Location {
	f := &profile.Function{ID: uint64(1<<20 + len(e.Function)), Name: fmt.Sprint("edited", len(e.Function))}
	e.Function = append(e.Function, f)
	return e.location(f)
}

// pick returns a test for the frames of a random function, which is the likelier the more it costs.
func (e editor) pick() func(*profile.Location) bool {
	for {
		if stack := e.Sample[e.random.IntN(len(e.Sample))].Location; len(stack) > 0 {
			name := stack[e.random.IntN(len(stack))].Line[0].Function.Name
			return func(l *profile.Location) bool { return l.Line[0].Function.Name == name }
		}
	}
}

// edit makes one random change, and returns its name.
func (e editor) edit() string {
	picked, added := e.pick(), e.newFrame()
	edits := []struct {
		name    string
		replace func(l *profile.Location) []*profile.Location // leaf first
	}{
		{"rename", func(*profile.Location) []*profile.Location { return []*profile.Location{added} }},
		{"inline", func(*profile.Location) []*profile.Location { return nil }},
		{"wrap", func(l *profile.Location) []*profile.Location { return []*profile.Location{l, added} }},
		{"extract", func(l *profile.Location) []*profile.Location { return []*profile.Location{added, l} }},
	}
	edit := edits[e.random.IntN(len(edits))]
	// Only a part of a function is extracted.
	part := 0.2 + 0.8*e.random.Float64()
	for _, s := range e.Sample {
		var stack []*profile.Location
		for _, l := range s.Location {
			if picked(l) && (edit.name != "extract" || e.random.Float64() < part) {
				stack = append(stack, edit.replace(l)...)
			} else {
				stack = append(stack, l)
			}
		}
		s.Location = stack
	}
	return edit.name
}

func TestInsertingRemovingOrRenamingFramesGivesNoFinding(t *testing.T) {
	upgrades(t, func(t *testing.T, folder string) {
		original := parsed(t, filepath.Join(folder, "base-1.pb.gz"))
		base := load(t, newEditor(original.Copy(), 0).Profile)
		for seed := range uint64(*trials / 8) {
			e := newEditor(original.Copy(), seed)
			var edits []string
			for range 1 << (seed % 6) {
				edits = append(edits, e.edit())
			}
			changed := load(t, e.Profile)
			for _, p := range []pairing{{base, changed}, {changed, base}} {
				if v := soundDiff(t, p.base, p.changed, model.Query{}).Verdict; len(v.Findings) > 0 || math.Abs(v.Scale-1) > 0.02 {
					t.Errorf("seed %d, %v: %s, at a scale of %.3f", seed, edits, v.Sentence, v.Scale)
				}
			}
		}
	})
}

// A rename can be guessed wrongly. The sides then differ as if two functions had traded their names.
func TestMistakenNamesGiveNoAbsurdScale(t *testing.T) {
	upgrades(t, func(t *testing.T, folder string) {
		original := parsed(t, filepath.Join(folder, "base-1.pb.gz"))
		base := load(t, newEditor(original.Copy(), 0).Profile)
		for seed := range uint64(*trials / 4) {
			e := newEditor(original.Copy(), seed)
			for range 1 + seed%4 {
				a, b := e.Location[slices.IndexFunc(e.Location, e.pick())], e.Location[slices.IndexFunc(e.Location, e.pick())]
				a.Line, b.Line = b.Line, a.Line
			}
			if v := soundDiff(t, base, load(t, e.Profile), model.Query{}).Verdict; math.Abs(math.Log(v.Scale)) > math.Log(1.6) {
				t.Errorf("seed %d: %s, at a scale of %.3f", seed, v.Sentence, v.Scale)
			}
		}
	})
}

func TestSwappingTheSidesMirrorsTheFindings(t *testing.T) {
	mirrored := func(findings []model.Finding, swap bool) (all []string) {
		for _, f := range findings {
			if swap {
				f.Base, f.New, f.Share = f.New, f.Base, -f.Share
			}
			// A renamed function goes by the new side's name, so the figures tell which finding it is.
			all = append(all, fmt.Sprint(f.Base, f.New, f.Share > 0))
		}
		slices.Sort(all)
		return all
	}
	upgrades(t, func(t *testing.T, folder string) {
		for _, run := range []string{"1", "2", "3", "?"} {
			base, changed := openAll(t, filepath.Join(folder, "base-"+run+".pb.gz")), openAll(t, filepath.Join(folder, "new-"+run+".pb.gz"))
			there, back := diffOf(t, base, changed, model.Query{}).Verdict, diffOf(t, changed, base, model.Query{}).Verdict
			if a, b := mirrored(there.Findings, false), mirrored(back.Findings, true); !slices.Equal(a, b) || math.Abs(there.Scale*back.Scale-1) > 0.01 {
				t.Errorf("run %s: %s %v at a scale of %.3f, but %s %v at %.3f", run, named(there.Findings), a, there.Scale, named(back.Findings), b, 1/back.Scale)
			}
		}
	})
}

func TestTheBreakdownAddsUpUnderAnyQuery(t *testing.T) {
	upgrades(t, func(t *testing.T, folder string) {
		random := rand.New(rand.NewPCG(7, 0))
		a := compare(t, openAll(t, filepath.Join(folder, "base-[12].pb.gz")), openAll(t, filepath.Join(folder, "new-1.pb.gz")))
		whole, err := a.Diff(t.Context(), model.Query{})
		if err != nil {
			t.Fatal(err)
		}
		kinds := []model.FilterKind{model.Focus, model.Ignore, model.Hide, model.ShowFrom, model.PruneFrom}
		for trial := range *trials / 8 {
			q := model.Query{HideRuntime: trial%3 == 0, Granularity: []model.Granularity{model.Functions, model.Lines, model.Files}[random.IntN(3)]}
			if trial%2 == 0 {
				q.Work = model.Work{Base: 2, New: float64(1 + random.IntN(3))}
			}
			q = q.With(model.Filter{Kind: kinds[random.IntN(len(kinds))], Match: model.MatchExact, Text: whole.Rows[random.IntN(40)].Function})
			if d, err := a.Diff(t.Context(), q); err != nil || flawOf(d, q) != "" {
				t.Errorf("%s: %s (%v)", strings.Join(q.Args(), " "), flawOf(d, q), err)
			}
		}
	})
}
