package describe

import (
	"slices"
	"strings"
	"testing"

	"proflens/model"
)

func TestOneDescriptionGivesTextMarkdownAndCSV(t *testing.T) {
	rows := []model.DiffRow{
		{Frame: model.Frame{Name: "a|b"}, Cost: model.Cost{BaseFlat: 100, BaseCum: 100}, FlatChange: model.Improved},
		{Frame: model.Frame{Name: "c"}},
	}
	columns := Diff(model.Query{}, cpu, Unscaled)
	table := func(p Printer) { p.Table(Tabulate(Narrowed(columns, 0), rows, 1)) }
	want := "   Δ flat      Δ cum   function\n -100 ms*   -100 ms   a|b (gone)\n … 1 more row\n * beyond noise\n\n"
	if got := printed(false, table); !slices.Equal(strings.Fields(got), strings.Fields(want)) {
		t.Errorf("the text is\n%s", got)
	}
	want = "| Function | Δ flat | Δ cum |\n| --- | ---: | ---: |\n| `a\\|b` _gone_ | **-100 ms** | -100 ms |\n\n"
	if got := printed(true, table); !strings.HasPrefix(got, want) {
		t.Errorf("the Markdown is\n%s", got)
	}
	var csv strings.Builder
	if err := Records(columns, rows, "name", "base_flat", "absent").WriteCSV(&csv); err != nil || csv.String() != "name,base_flat\na|b,100\nc,0\n" {
		t.Errorf("the CSV is (%v)\n%s", err, csv.String())
	}
}

func TestOnlyTheRowsShownAreDescribed(t *testing.T) {
	asked := 0
	names := Names("Name", func(int) string {
		asked++
		return ""
	})
	if table := Tabulate([]Column[int]{names}, make([]int, 200_000), 30); asked != 30 || table.More != 199_970 {
		t.Errorf("%d cells were worked out, and %d rows remain", asked, table.More)
	}
}

func TestALargeRiseIsAFactorThatFitsItsColumn(t *testing.T) {
	for next, want := range map[int64]string{90: "+800%", 109: "+990%", 110: "×11.0", 4340: "×434", 480_000: "×48,000"} {
		if got := Unscaled.FormatRatio(10, next); got != want {
			t.Errorf("10 → %d is %q, want %q", next, got, want)
		}
	}
}

func TestOnlyRangesGoWithoutTheirFilesName(t *testing.T) {
	for _, c := range []struct {
		base, next model.Info
		want       string
	}{
		{model.Info{Name: "a (1).data (without 1s to 2s)"}, model.Info{Name: "a (1).data (1s to 2s)"}, "without 1s to 2s; 1s to 2s"},
		{model.Info{Name: "cpu (1)", Path: "/cpu (1)"}, model.Info{Name: "cpu (2)", Path: "/cpu (2)"}, "cpu (1); cpu (2)"},
		{model.Info{Name: "a (1s to 2s)"}, model.Info{Name: "b (1s to 2s)"}, "a (1s to 2s); b (1s to 2s)"},
	} {
		if base, next := SideNames([]model.Info{c.base}, []model.Info{c.next}); base+"; "+next != c.want {
			t.Errorf("got %q and %q, want %q", base, next, c.want)
		}
	}
}
