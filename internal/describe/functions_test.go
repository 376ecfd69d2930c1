package describe

import (
	"math/rand/v2"
	"slices"
	"testing"

	"proflens/internal/tabular"
	"proflens/model"
)

func TestTopHasFlatAndCumWithTheirShares(t *testing.T) {
	rows := []model.TopRow{{Frame: function("leaf"), Flat: 50, Cum: 150, Calls: 1200}, {Frame: function("main"), Cum: 200, Calls: 1}}
	wantTable(t, Tabulate(Top(model.Query{}, single), rows, 0), `
		Flat    | Flat % | Cum    | Cum % | Function
		50.0 ms | 25.0%  | 150 ms | 75.0% | leaf
		0       | 0%     | 200 ms | 100%  | main`)

	// Shares are of the total before filters.
	h := single
	h.Kept, h.HasCalls = 150, true
	wantTable(t, Tabulate(Top(model.Query{Granularity: model.Lines}, h), rows, 1), `
		Flat    | Flat % | Cum    | Cum % | Calls | Line
		50.0 ms | 25.0%  | 150 ms | 75.0% | 1,200 | leaf`)
}

func TestANarrowTopDropsItsLeastUsefulColumnsFirst(t *testing.T) {
	for spare, want := range []string{"Flat | Function", "Flat | Flat % | Function", "Flat | Flat % | Cum | Function"} {
		wantTable(t, Tabulate(Narrowed(Top(model.Query{}, single), spare), nil, 0), want)
	}
}

func TestADiffHasBothSidesAndTheChangeOfFlatAndCum(t *testing.T) {
	rows := []model.DiffRow{
		{Frame: function("slower"), Cost: model.Cost{BaseFlat: 20, Flat: 30, BaseCum: 40, Cum: 42}, FlatChange: model.Regressed, CumChange: model.WithinNoise},
		{Frame: function("added"), Cost: model.Cost{Flat: 10, Cum: 10}},
		{Frame: function("wrapper"), Cost: model.Cost{BaseFlat: 10, BaseCum: 50, Cum: 25}},
	}
	columns := Diff(model.Query{}, cpu, Unscaled)
	// The wrapper has lost all of its flat, but is not gone.
	wantTable(t, Tabulate(columns, rows, 0), `
		Base flat | New flat | Δ flat    | %      | Base cum | New cum | Δ cum    | %      | Function
		20.0 ms   | 30.0 ms  | +10.0 ms* | +50.0% | 40.0 ms  | 42.0 ms | +2.00 ms | +5.0%  | slower
		0         | 10.0 ms  | +10.0 ms  | from 0 | 0        | 10.0 ms | +10.0 ms | from 0 | added [new]
		10.0 ms   | 0        | -10.0 ms  | -100%  | 50.0 ms  | 25.0 ms | -25.0 ms | -50.0% | wrapper`)
	ratio := Titled(columns, "Change flat %")
	wantEqual(t, "an exported ratio", ratio.Export(rows[0]), tabular.Float(50))
	wantEqual(t, "an infinite ratio", ratio.Export(rows[1]), tabular.Text("new"))
}

func TestTheToneOfAChangeFollowsItsTestOrElseItsSign(t *testing.T) {
	change := DiffFlat.Compare("ms", Unscaled).Change
	for _, c := range []struct {
		next   int64 // from a base of 10
		tested model.Change
		tone   Tone
		beyond bool
	}{
		{20, "", Regressed, false},
		{5, "", Improved, false},
		{10, "", Muted, false},
		{20, model.WithinNoise, Faint, false},
		{5, model.Moved, Muted, false},
		{20, model.Regressed, Regressed, true},
		{20, model.Improved, Improved, true}, // everything else grew more
	} {
		got := change.Cell(model.DiffRow{Cost: model.Cost{BaseFlat: 10, Flat: c.next}, FlatChange: c.tested})
		if got.Tone != c.tone || got.Beyond != c.beyond {
			t.Errorf("got %+v, want %+v", got, c)
		}
	}
}

func TestTheBadgeOfAFunctionInADiff(t *testing.T) {
	added, gone, both := model.Cost{Cum: 5}, model.Cost{BaseCum: 5}, model.Cost{BaseCum: 5, Cum: 5}
	name := Titled(Diff(model.Query{}, cpu, Unscaled), "Function")
	for what, c := range map[string]struct {
		row  model.DiffRow
		want Cell
	}{
		"on both sides":     {model.DiffRow{Cost: both}, Cell{BadgeTone: Muted}},
		"new":               {model.DiffRow{Cost: added}, Cell{Badge: New, BadgeTone: Regressed}},
		"gone":              {model.DiffRow{Cost: gone}, Cell{Badge: Gone, BadgeTone: Improved}},
		"new, within noise": {model.DiffRow{Cost: added, CumChange: model.WithinNoise}, Cell{Badge: New, BadgeTone: Muted}},
		"moved":             {model.DiffRow{Cost: added, CumChange: model.Moved}, Cell{Badge: Moved, BadgeTone: Muted}},
		"matched by name":   {model.DiffRow{Cost: both, BaseName: "f.func1"}, Cell{Badge: Renamed, BadgeTone: Muted, Note: "was f.func1"}},
		"the new name":      {model.DiffRow{Cost: added, OtherName: "old"}, Cell{Badge: Renamed, BadgeTone: Muted, Note: "was old"}},
		"the old name":      {model.DiffRow{Cost: gone, OtherName: "next"}, Cell{Badge: Renamed, BadgeTone: Muted, Tip: "is now next"}},
	} {
		wantEqual(t, what, name.Cell(c.row), c.want)
	}
}

func TestPathsShowTheirEndsAndExportTheWhole(t *testing.T) {
	frames := []model.Frame{{Binary: "/usr/bin/app", File: "/src/shop/cart.go"}, {File: `C:\src\shop\cart.cs`}, {File: "main.go"}}
	frame := func(f model.Frame) model.Frame { return f }
	columns := Paths(model.Query{}, frames, frame)
	binary, file := Titled(columns, "Binary"), Titled(columns, "File")
	wantEqual(t, "binary", binary.Cell(frames[0]), Cell{Text: "app", Tone: Muted, Tip: "/usr/bin/app"})
	wantEqual(t, "file", file.Cell(frames[0]).Text, "shop/cart.go")
	wantEqual(t, "Windows file", file.Cell(frames[1]).Text, `shop\cart.cs`)
	wantEqual(t, "short file", file.Cell(frames[2]), Cell{Text: "main.go", Tone: Muted})
	wantEqual(t, "export", file.Export(frames[0]), tabular.Text("/src/shop/cart.go"))
	wantEqual(t, "columns by files, without binaries", len(Paths(model.Query{Granularity: model.Files}, frames[1:], frame)), 0)
}

func TestSortingIgnoresTheSignAndBreaksTiesByCum(t *testing.T) {
	rows := []model.TopRow{
		{Frame: function("first"), Flat: 10, Cum: 10},
		{Frame: function("second"), Flat: 10, Cum: 10},
		{Frame: function("caller"), Flat: 10, Cum: 90},
		{Frame: function("negative"), Flat: -20, Cum: -20},
	}
	columns := Top(model.Query{}, single)
	wantTable(t, Tabulate(Narrowed(columns, 0), Sorted(rows, Titled(columns, "Flat")), 0), `
		Flat     | Function
		-20.0 ms | negative
		10.0 ms  | caller
		10.0 ms  | first
		10.0 ms  | second`)
}

func TestADiffIsSortedByItsScaledChange(t *testing.T) {
	rows := []model.DiffRow{
		{Frame: function("doubled"), Cost: model.Cost{BaseFlat: 100, Flat: 200}},
		{Frame: function("constant"), Cost: model.Cost{BaseFlat: 40, Flat: 40}},
	}
	first := func(s Scale) string { return Sorted(rows, DiffFlat.Compare("ms", s).Change)[0].Name }
	wantEqual(t, "as measured", first(Unscaled), "doubled")
	wantEqual(t, "halved", first(halved), "constant")
}

func TestSortedIsAStableSortOfACopy(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	flat := Titled(Top(model.Query{}, single), "Flat")
	abs := func(x int64) int { return int(max(x, -x)) }
	for range 100 {
		// Small values make many ties, and Calls tells equal rows apart.
		rows := make([]model.TopRow, random.IntN(60))
		for i := range rows {
			rows[i] = model.TopRow{Flat: random.Int64N(7) - 3, Cum: random.Int64N(7) - 3, Calls: int64(i)}
		}
		before, want := slices.Clone(rows), slices.Clone(rows)
		rank := func(r model.TopRow) int { return 10*abs(r.Flat) + abs(r.Cum) }
		slices.SortStableFunc(want, func(a, b model.TopRow) int { return rank(b) - rank(a) })
		if got := Sorted(rows, flat); !slices.Equal(got, want) || !slices.Equal(rows, before) {
			t.Fatalf("%v was sorted to %v, and left as %v", before, got, rows)
		}
	}
}
