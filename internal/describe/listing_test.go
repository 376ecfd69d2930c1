package describe

import (
	"strings"
	"testing"

	"proflens/model"
)

// listingOf returns costs in a file whose twelve lines read "a" to "l".
func listingOf(lines ...model.Line) model.Listing {
	return model.Listing{Source: model.Source{Lines: strings.Split("abcdefghijkl", "")}, Lines: lines}
}

func costlyLine(number int, cost int64) model.Line {
	return model.Line{Line: number, Cost: model.Cost{Flat: cost, Cum: cost}}
}

func TestAListingShowsTwoLinesAroundEachCostlyOne(t *testing.T) {
	part := Listing(single, Unscaled, listingOf(costlyLine(2, 20), costlyLine(4, 100), costlyLine(12, 50)), 0)[0]
	wantTable(t, part.Table, `
		Flat    | Flat % | Cum     | Cum % | Line | Source
		        |        |         |       | 1    | a
		20.0 ms | 10.0%  | 20.0 ms | 10.0% | 2    | b
		        |        |         |       | 3    | c
		100 ms  | 50.0%  | 100 ms  | 50.0% | 4    | d
		        |        |         |       | 5    | e
		        |        |         |       | 6    | f
		        |        |         |       | 10   | j
		        |        |         |       | 11   | k
		50.0 ms | 25.0%  | 50.0 ms | 25.0% | 12   | l`)
	wantEqual(t, "the hottest row", part.Hottest, 3)
}

func TestALineThatIsShownOnlyAsANeighbourKeepsItsCost(t *testing.T) {
	table := Listing(single, Unscaled, listingOf(costlyLine(1, 100), costlyLine(2, 20), costlyLine(9, 50)), 1)[0].Table
	wantTable(t, table, `
		Flat    | Flat % | Cum     | Cum % | Line | Source
		100 ms  | 50.0%  | 100 ms  | 50.0% | 1    | a
		20.0 ms | 10.0%  | 20.0 ms | 10.0% | 2    | b
		        |        |         |       | 3    | c`)
	wantEqual(t, "lines left out", table.More, 1)
}

func TestCostWithoutALineHidesNoNeighbours(t *testing.T) {
	wantTable(t, Listing(single, Unscaled, listingOf(costlyLine(0, 20), costlyLine(3, 100)), 0)[0].Table, `
		Flat    | Flat % | Cum     | Cum % | Line | Source
		20.0 ms | 10.0%  | 20.0 ms | 10.0% | 0    |
		        |        |         |       | 1    | a
		        |        |         |       | 2    | b
		100 ms  | 50.0%  | 100 ms  | 50.0% | 3    | c
		        |        |         |       | 4    | d
		        |        |         |       | 5    | e`)
}

func TestTheLinesOfAComparisonHaveNoRatios(t *testing.T) {
	l := model.Listing{
		Source: model.Source{Lines: []string{"\treturn"}},
		Lines:  []model.Line{{File: "/src/a.go", Line: 1, Cost: model.Cost{BaseFlat: 10, Flat: 30, BaseCum: 50, Cum: 40}}},
	}
	table := Listing(cpu, Unscaled, l, 0)[0].Table
	wantTable(t, table, `
		Base flat | New flat | Δ flat   | Base cum | New cum | Δ cum    | Line | Source
		10.0 ms   | 30.0 ms  | +20.0 ms | 50.0 ms  | 40.0 ms | -10.0 ms | 1    | return`)
	wantEqual(t, "a tab", table.Rows[0][7].Text, "    return")
	wantCSV(t, Records(Lines(cpu, Unscaled, nil), l.Lines, "file", "line", "flat", "base_cum"), "file,line,flat,base_cum", "/src/a.go,1,30,50")
}

func TestAFileThatChangedIsListedOnceForEachSide(t *testing.T) {
	parts := Listing(cpu, halved, model.Listing{
		Changed: "the function starts on another line", Source: model.Source{Lines: []string{"work()"}},
		Lines: []model.Line{costlyLine(1, 100)}, BaseLines: []model.Line{{Line: 1, Cost: model.Cost{BaseFlat: 50, BaseCum: 50}}},
	}, 0)
	wantText(t, parts[0].Lead, "The base may have run another version of this file: the function starts on another line. The new side:")
	wantTable(t, parts[0].Table, `
		Flat   | Flat % | Cum    | Cum % | Line | Source
		100 ms | 25.0%  | 100 ms | 25.0% | 1    | work()`)
	// The base side's shares are of its own total, and its line numbers do not belong to this source.
	wantTable(t, parts[1].Table, `
		Flat    | Flat % | Cum     | Cum % | Line | Source
		50.0 ms | 50.0%  | 50.0 ms | 50.0% | 1    |`)
}
