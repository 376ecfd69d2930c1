package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

// goStacks is fixtures.Stacks with the files that a Go build records: all but shop is in the module cache.
func goStacks(text string) *profile.Profile {
	p := fixtures.Stacks(text)
	for _, f := range p.Function {
		importPath := f.Name[:strings.LastIndexByte(f.Name, '.')]
		if f.Filename = "/src/" + importPath + "/a.go"; strings.HasPrefix(importPath, "lib.io/z") {
			f.Filename = "/go/pkg/mod/lib.io/z@v1.0.0" + importPath[len("lib.io/z"):] + "/a.go"
		} else if importPath == "main" {
			f.Filename = "/src/shop/main.go"
		}
	}
	return p
}

const shop = `
	runtime.main;main.main;shop/cart.Add                                              10
	runtime.main;main.main;shop/cart.Add;lib.io/z.Pack;lib.io/z/huff.Code             20
	runtime.main;main.main;shop/cart.Add;lib.io/z.Pack;runtime.memmove                 7
	runtime.main;main.main;sort.Slice;shop/cart.Less                                   5
	runtime.main;main.main;sort.Slice                                                  3
	runtime.gcBgMarkWorker;runtime.scanobject                                          8
	runtime.mcall;runtime.futex                                                        2
	lib.io/z.worker;runtime.memmove                                                    1`

func TestPackagesAndModulesCountASampleOnce(t *testing.T) {
	wantFigures(t, topOf(t, goStacks(shop), model.Query{Granularity: model.Packages}),
		figure{"lib.io/z/huff", 20, 20}, figure{"runtime", 18, 56}, figure{"shop/cart", 15, 42}, figure{"sort", 3, 8}, figure{"lib.io/z", 0, 28}, figure{"main", 0, 45})
	wantFigures(t, topOf(t, goStacks(shop), model.Query{Granularity: model.Modules}), figure{"std", 21, 56}, figure{"lib.io/z", 20, 28}, figure{"shop", 15, 45})
}

func TestOnlyMyCodeChargesTheRestToItsCallers(t *testing.T) {
	wantFigures(t, topOf(t, goStacks(shop), model.Query{OnlyMine: true}),
		figure{"shop/cart.Add", 37, 37}, figure{"(garbage collection)", 8, 8}, figure{"shop/cart.Less", 5, 5}, figure{"main.main", 3, 45},
		figure{"(scheduler)", 2, 2}, figure{"(in lib.io/z)", 1, 1})
	corrected := topOf(t, goStacks(shop), model.Query{OnlyMine: true, Mine: []string{"lib.io/z/huff"}})
	if got := figures(corrected)[:2]; !slices.Equal(got, []figure{{"lib.io/z/huff.Code", 20, 20}, {"shop/cart.Add", 17, 37}}) {
		t.Errorf("with a correction the rows start %v", got)
	}
}

func TestHideRuntimeFindsTheKernelInPlainFoldedStacks(t *testing.T) {
	p := fixtures.Stacks("main;save;__GI___libc_write;entry_SYSCALL_64;do_syscall_64;ext4_write 9\nmain;save 1")
	for _, f := range p.Function {
		f.Filename = ""
	}
	p.Mapping = nil
	for _, l := range p.Location {
		l.Mapping = nil
	}
	wantFigures(t, topOf(t, p, model.Query{HideRuntime: true}), figure{"save", 10, 10}, figure{"main", 0, 10})
}

func TestAKernelModuleThatIsKnownOnlyByItsNameIsTheKernels(t *testing.T) {
	p := fixtures.Stacks("save;entry_SYSCALL_64;crypt_convert 9")
	p.Mapping = nil
	for i, l := range p.Location {
		f := l.Line[0].Function
		l.Mapping = &profile.Mapping{ID: uint64(i + 1), File: map[string]string{"save": "shop", "entry_SYSCALL_64": "vmlinux", "crypt_convert": "dm_crypt"}[f.Name], HasFunctions: true}
		f.Filename, p.Mapping = "", append(p.Mapping, l.Mapping)
	}
	wantFigures(t, topOf(t, p, model.Query{HideRuntime: true}), figure{"save", 9, 9})
}

func TestAModuleCanBeFocusedHiddenAndCollapsed(t *testing.T) {
	for kind, want := range map[model.FilterKind][]figure{
		model.Focus:    {{"lib.io/z/huff.Code", 20, 20}, {"runtime.memmove", 8, 8}},
		model.Ignore:   {{"shop/cart.Add", 10, 10}, {"runtime.scanobject", 8, 8}},
		model.Hide:     {{"shop/cart.Add", 30, 37}, {"runtime.memmove", 8, 8}},
		model.Collapse: {{"lib.io/z", 20, 28}, {"shop/cart.Add", 10, 37}},
	} {
		top := topOf(t, goStacks(shop), model.Query{}.With(model.Filter{Kind: kind, Match: model.MatchModule, Text: "lib.io/z"}))
		if got := figures(top)[:2]; !slices.Equal(got, want) {
			t.Errorf("%s gives %v, want %v", kind, got, want)
		}
	}
}

func TestTheSummarySplitsTheCostByOwnerAndHotSpot(t *testing.T) {
	a := analyzed(t, goStacks(shop))
	s := must(a.Summary(t.Context(), model.Query{}))
	if got, want := fmt.Sprint(s.Owners), "[{program 15} {dependencies 20} {standard library 3} {garbage collection 8} {runtime 10} {kernel 0} {unknown 0}]"; got != want {
		t.Errorf("the owners are %s, want %s", got, want)
	}
	if first := s.HotSpots[0]; len(s.HotSpots) != 3 || first.Name != "shop/cart.Add" || first.Total != 37 || first.Flat != 10 || first.Callee != "lib.io/z.Pack" || first.CalleeTotal != 27 {
		t.Errorf("the hot spots are %+v", s.HotSpots)
	}
	for _, n := range everyNode(t, must(a.Tree(t.Context(), model.Query{}, model.TreeOptions{}))) {
		if collects := n.Name == "runtime.gcBgMarkWorker" || n.Name == "runtime.scanobject"; collects != (n.Owner == model.GarbageCollection) {
			t.Errorf("in the flame graph %s belongs to %q", n.Name, n.Owner)
		}
	}
	if html := reportOf(t, model.Query{HideRuntime: true}, engine.Export{}, goStacks(shop)); !strings.Contains(html, "Garbage collection 14.3%") || !strings.Contains(html, `shop/cart.Add</a><div class="quiet">mostly in lib.io/z.Pack`) {
		t.Error("the HTML report lacks the summary")
	}
}

func randomGoStacks(random *rand.Rand) *profile.Profile {
	packages := []string{"main", "shop/cart", "shop/tax", "lib.io/z", "lib.io/z/huff", "sort", "runtime"}
	var text strings.Builder
	for range 30 {
		for depth := random.IntN(6); depth >= 0; depth-- {
			fmt.Fprintf(&text, "%s.f%d%c", packages[random.IntN(len(packages))], random.IntN(3), " ;+;;;"[depth])
		}
		fmt.Fprintln(&text, 1+random.IntN(50))
	}
	return goStacks(text.String())
}

func TestGroupsAgreeWithTheirFunctions(t *testing.T) {
	for seed := range uint64(40) {
		a := analyzed(t, randomGoStacks(rand.New(rand.NewPCG(seed, 0))))
		top := func(q model.Query) model.Top { return must(a.Top(t.Context(), q)) }
		flats := func(top model.Top) (sum int64) {
			for _, row := range top.Rows {
				if row.Name != model.Elsewhere {
					sum += row.Flat
				}
			}
			return sum
		}
		total := top(model.Query{}).Total
		for granularity, match := range map[model.Granularity]model.Match{model.Packages: model.MatchPackage, model.Modules: model.MatchModule} {
			groups := top(model.Query{Granularity: granularity})
			if flats(groups) != total {
				t.Fatalf("seed %d: the %s add up to %d of %d", seed, granularity, flats(groups), total)
			}
			for _, g := range groups.Rows {
				with := func(kind model.FilterKind) model.Top {
					return top(model.Query{}.With(model.Filter{Kind: kind, Match: match, Text: g.Name}))
				}
				if with(model.Focus).Kept != g.Cum || with(model.Ignore).Kept != total-g.Cum || flats(with(model.Inside)) != g.Flat ||
					!slices.Contains(figures(with(model.Collapse)), figure{g.Name, g.Flat, g.Cum}) {
					t.Fatalf("seed %d: the filters on %+v disagree with its row", seed, g)
				}
			}
		}
		s, mine := must(a.Summary(t.Context(), model.Query{})), top(model.Query{OnlyMine: true})
		if s.Sum != total || flats(mine) != total || flats(top(model.Query{HideRuntime: true})) != total {
			t.Fatalf("seed %d: some of the total of %d is lost", seed, total)
		}
		for _, spot := range s.HotSpots {
			if !slices.ContainsFunc(mine.Rows, func(r model.TopRow) bool { return r.Name == spot.Name && r.Flat == spot.Total }) {
				t.Fatalf("seed %d: the hot spot %+v is no row under Only my code", seed, spot)
			}
		}
	}
}

func TestModulesAreComparedAcrossVersions(t *testing.T) {
	changed := goStacks(strings.Replace(shop, "20", "90", 1))
	for _, f := range changed.Function {
		f.Filename = strings.Replace(f.Filename, "@v1.0.0", "@v1.1.0", 1)
	}
	d := must(compared(t, goStacks(shop), changed).Diff(t.Context(), model.Query{Granularity: model.Modules}))
	if first := d.Rows[0]; len(d.Rows) != 3 || first.Name != "lib.io/z" || first.BaseFlat != 20 || first.Flat != 90 {
		t.Errorf("the rows are %+v", d.Rows)
	}
}

func TestGroupsAreComparedAcrossCheckoutsAndMajorVersions(t *testing.T) {
	inFolder := func(folder, stacks string) *profile.Profile {
		p := fixtures.Stacks(stacks)
		for _, f := range p.Function {
			f.Filename = folder + "/src/" + f.Name[:1] + ".js"
		}
		return p
	}
	checkouts := compared(t, inFolder("/shop-1", "a1;a2 5\na1;b1 7\na1;c1 1"), inFolder("/shop-2", "a1;a2 5\na1;b1 70\na1;d1 2"))
	upgrade := compared(t, goStacks("main.main;lib.io/z/v2/a.F 5\nmain.main;lib.io/z/v2/a.Old 2"), goStacks("main.main;lib.io/z/v3/a.F 50"))
	for _, c := range []struct {
		a    *engine.Analysis
		q    model.Query
		want string
	}{
		{checkouts, model.Query{Granularity: model.Modules}, "shop-2 13 77"},
		{checkouts, model.Query{Granularity: model.Packages}, "/shop-2/src/b.js 7 70, /shop-2/src/d.js 0 2, /shop-1/src/c.js 1 0, /shop-2/src/a.js 5 5"},
		{checkouts, model.Query{Granularity: model.Files}, "/shop-2/src/b.js 7 70, /shop-2/src/d.js 0 2, /shop-1/src/c.js 1 0, /shop-2/src/a.js 5 5"},
		{checkouts, model.Query{}.With(model.Filter{Kind: model.Focus, Match: model.MatchPackage, Text: "/shop-2/src/b.js"}), "b1 7 70, a1 0 0"},
		{upgrade, model.Query{Granularity: model.Packages}, "lib.io/z/v3/a 7 50, main 0 0"},
	} {
		var rows []string
		for _, row := range must(c.a.Diff(t.Context(), c.q)).Rows {
			rows = append(rows, fmt.Sprint(row.Name, " ", row.BaseFlat, row.Flat))
		}
		if got := strings.Join(rows, ", "); got != c.want {
			t.Errorf("%v gives %s, want %s", c.q.Args(), got, c.want)
		}
	}
}
