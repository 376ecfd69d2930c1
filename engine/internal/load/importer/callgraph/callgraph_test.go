package callgraph

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unique"

	"github.com/google/pprof/profile"

	"proflens/engine/internal/load/builder"
)

// A stack is root first.
type stack struct {
	functions []ID
	cost      int64
}

// figures are a profile's sums, in which a stack counts once for each function and call.
type figures struct {
	flat, cum map[ID]int64
	calls     map[[2]ID]int64
}

func figuresOf(stacks []stack) figures {
	f := figures{map[ID]int64{}, map[ID]int64{}, map[[2]ID]int64{}}
	for _, s := range stacks {
		f.flat[s.functions[len(s.functions)-1]] += s.cost
		seen := map[[2]ID]bool{}
		for i, id := range s.functions {
			if !slices.Contains(s.functions[:i], id) {
				f.cum[id] += s.cost
			}
			if call := [2]ID{s.functions[max(i-1, 0)], id}; call[0] != id && !seen[call] {
				seen[call] = true
				f.calls[call] += s.cost
			}
		}
	}
	return f
}

func newGraph(functions int) *Graph {
	g := New()
	g.Type(builder.ValueType{Type: "cost", Unit: "count"})
	for id := range functions {
		g.AddFunction(Function{Name: strconv.Itoa(id)})
	}
	return g
}

func (g *Graph) add(from, to ID, cost int64) {
	g.AddCost(g.At(Site{Function: from, Callee: to, File: unique.Make("")}), 0, cost, 1)
}

// record returns what a profiler keeps of some stacks.
func record(functions int, stacks []stack) *Graph {
	g := newGraph(functions)
	for _, s := range stacks {
		for i, id := range s.functions {
			g.add(id, append(slices.Clip(s.functions), None)[i+1], s.cost)
		}
	}
	return g
}

func estimate(t *testing.T, g *Graph) (stacks []stack) {
	t.Helper()
	b, err := g.Build(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	data, err := b.Bytes(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	p, err := profile.ParseData(data)
	if err != nil {
		t.Fatal(err)
	}
	for _, sample := range p.Sample {
		s := stack{cost: sample.Value[0]}
		for _, l := range slices.Backward(sample.Location) {
			id, _ := strconv.Atoi(l.Line[0].Function.Name)
			s.functions = append(s.functions, ID(id))
		}
		if s.cost != 0 {
			stacks = append(stacks, s)
		}
	}
	return stacks
}

func TestFiguresOutsideCyclesAreExact(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 1))
		const functions = 30
		var stacks []stack
		for range 1 + random.IntN(40) {
			s := stack{cost: 1 + random.Int64N(1<<random.IntN(40))}
			for id := random.IntN(3); id < functions && (len(s.functions) == 0 || random.IntN(8) > 0); id += 1 + random.IntN(5) {
				if seed%2 == 1 && random.IntN(25) == 0 {
					id = max(id-random.IntN(9), 0)
				}
				s.functions = append(s.functions, ID(id))
			}
			stacks = append(stacks, s)
		}
		g := record(functions, stacks)
		shape := newShape(g)
		got, want := figuresOf(estimate(t, g)), figuresOf(stacks)
		if !maps.Equal(got.flat, want.flat) {
			t.Errorf("seed %d: flat is %v, want %v", seed, got.flat, want.flat)
		}
		for id, cum := range want.cum {
			if len(shape.components[shape.componentOf[id]]) == 1 && got.cum[id] != cum {
				t.Errorf("seed %d: cum of %d is %d, want %d", seed, id, got.cum[id], cum)
			}
		}
		for call, cost := range want.calls {
			if (seed%2 == 0 || shape.componentOf[call[0]] != shape.componentOf[call[1]]) && got.calls[call] != cost {
				t.Errorf("seed %d: the call %v costs %d, want %d", seed, call, got.calls[call], cost)
			}
		}
		for call := range got.calls {
			if want.calls[call] == 0 {
				t.Errorf("seed %d: the call %v was made up", seed, call)
			}
		}
	}
}

func TestFlatIsExactWhateverTheCallsSay(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 2))
		const functions = 8
		g, want := newGraph(functions), map[ID]int64{}
		g.OutermostOnly = seed%2 == 0
		for id := range ID(functions) {
			f := &g.Functions[id]
			f.Cum, f.Calls, f.NotRecursive = random.Int64N(200), random.Int64N(2), random.IntN(2) == 0
			f.RunsWithin(ID(random.IntN(functions+1) - 1))
			if cost := random.Int64N(100) - 20; cost != 0 && random.IntN(3) > 0 {
				g.add(id, None, cost)
				want[id] = cost
			}
			for range random.IntN(4) {
				g.add(id, ID(random.IntN(functions)), random.Int64N(3)*(random.Int64N(300)-30))
			}
		}
		if got := figuresOf(estimate(t, g)).flat; !maps.Equal(got, want) {
			t.Errorf("seed %d: flat is %v, want %v", seed, got, want)
		}
	}
}

func TestCalleesAreSharedInProportion(t *testing.T) {
	// 0 and 1 call 2, at 3 to 1. 2 calls 3 and 4, at 4 to 1.
	stacks := estimate(t, record(5, []stack{{[]ID{0, 2, 3}, 750_000}, {[]ID{1, 2, 3}, 50_000}, {[]ID{1, 2, 4}, 200_000}}))
	want := map[string]int64{"[0 2 3]": 600_000, "[0 2 4]": 150_000, "[1 2 3]": 200_000, "[1 2 4]": 50_000}
	for _, s := range stacks {
		if path := fmt.Sprint(s.functions); abs(s.cost-want[path]) > 2000 {
			t.Errorf("%s costs %d, want about %d", path, s.cost, want[path])
		}
	}
}

func TestPathsAreBounded(t *testing.T) {
	// Each of 40 layers calls both functions of the next, which makes 2^40 paths.
	const layers, cost = 40, 1 << 40
	g := newGraph(2 * layers)
	for id := range ID(2 * layers) {
		if next := id/2*2 + 2; next < 2*layers {
			g.add(id, next, cost)
			g.add(id, next+1, cost)
		} else {
			g.add(id, None, 2*cost)
		}
	}
	stacks := estimate(t, g)
	if most := totalSlices + len(g.sites) + 2; len(stacks) > most {
		t.Errorf("%d stacks, want at most %d", len(stacks), most)
	}
	for id, cum := range figuresOf(stacks).cum {
		if cum != 2*cost {
			t.Errorf("cum of %d is %d, want %d", id, cum, 2*cost)
		}
	}
}

// Python's exec runs the program, and again each module that the program imports.
func TestAProgramThatImportsKeepsItsCum(t *testing.T) {
	const exec, program, work, load, module = 0, 1, 2, 3, 4
	truth := []stack{{[]ID{exec, program, work}, 700_000}, {[]ID{exec, program, load, exec, module}, 300_000}}
	g := record(5, truth)
	g.OutermostOnly = true
	for id, cum := range figuresOf(truth).cum {
		g.Functions[id].Cum, g.Functions[id].NotRecursive = cum, id != exec
	}
	if got, want := figuresOf(estimate(t, g)).cum, figuresOf(truth).cum; !maps.Equal(got, want) {
		t.Errorf("cum is %v, want %v", got, want)
	}
}

func TestOverflowIsRefused(t *testing.T) {
	g := newGraph(1)
	for range 4 {
		g.add(0, None, 1<<60)
	}
	if _, err := g.Build(t.Context()); err == nil || !strings.Contains(err.Error(), "64-bit") {
		t.Errorf("got error %v", err)
	}
}
