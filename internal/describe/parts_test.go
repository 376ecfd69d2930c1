package describe

import (
	"testing"

	"proflens/model"
)

func TestATagListsItsValuesAndThenTheUntaggedRest(t *testing.T) {
	tag := model.Tag{Untagged: 50, Rows: []model.TagRow{{Value: "17", Name: "worker", Total: 120}, {Value: "18", Total: 30}}}
	columns := Tag(tag, single, Unscaled)
	wantTable(t, TabulateParts(columns, TagParts(tag), 0), `
		Total   | Share | Value
		120 ms  | 60.0% | worker (17)
		30.0 ms | 15.0% | 18
		50.0 ms | 25.0% | (untagged)`)

	cut := TabulateParts(columns, TagParts(tag), 1)
	wantTable(t, cut, `
		Total   | Share | Value
		120 ms  | 60.0% | worker (17)
		50.0 ms | 25.0% | (untagged)`)
	wantEqual(t, "rows left out", cut.More, 1)
}

func TestATagInAComparison(t *testing.T) {
	tag := model.Tag{BaseUntagged: 20, UntaggedChange: model.Improved, Rows: []model.TagRow{
		{Value: "/cart", Base: 80, Total: 300, Change: model.Regressed}, {Value: "/search", Total: 100},
	}}
	wantTable(t, Tabulate(Tag(tag, cpu, Unscaled), TagParts(tag), 0), `
		Base    | New    | Change    | %     | Value
		80.0 ms | 300 ms | +220 ms*  | +275% | /cart
		0       | 100 ms | +100 ms   | new   | /search
		20.0 ms | 0      | -20.0 ms* | gone  | (untagged)`)
}

func TestANumericTagIsFormattedOnlyIfItHasAUnit(t *testing.T) {
	tag := model.Tag{Numeric: true, Unit: "bytes", Rows: []model.TagRow{{Value: "4096", Number: 4096, Total: 200}}}
	parts := TagParts(tag)
	wantEqual(t, "parts, with nothing untagged", len(parts), 1)
	wantEqual(t, "a size", TagValues(tag).Cell(parts[0]), Cell{Text: "4.00 kB", Tip: "4,096 bytes"})
	wantCSV(t, Records(Tag(tag, single, Unscaled), parts, "value", "total"), "value,total", "4096,200")
	tag.Unit = ""
	wantEqual(t, "an id", TagValues(tag).Cell(parts[0]), Cell{Text: "4096"})
}

func TestPoolsAreParts(t *testing.T) {
	rest, hasRest := PoolRest(model.Pools{BaseUntagged: 10})
	parts := []Part{PoolPart(model.Pool{Name: "io", Base: 90, Total: 45, Change: model.Improved}), rest}
	wantTable(t, Tabulate(Tag(model.Tag{}, cpu, Unscaled), parts, 0), `
		Base    | New     | Change    | %      | Value
		90.0 ms | 45.0 ms | -45.0 ms* | -50.0% | io
		10.0 ms | 0       | -10.0 ms  | gone   | (no thread)`)
	wantEqual(t, "a rest on the base side alone", hasRest, true)
	_, hasRest = PoolRest(model.Pools{})
	wantEqual(t, "an empty rest", hasRest, false)
}

func TestAFunctionIsAShareOfTheTotalAndItsCallsAreSharesOfItsCum(t *testing.T) {
	d := model.Details{Header: single, Frame: function("walk"), Cost: model.Cost{Flat: 20, Cum: 80}, Calls: 7}
	d.HasCalls = true
	wantTable(t, Tabulate(Function(d.Header, Unscaled), []model.Details{d}, 0), `
		Flat    | Flat % | Cum     | Cum % | Calls | Function
		20.0 ms | 10.0%  | 80.0 ms | 40.0% | 7     | walk`)
	wantTable(t, Tabulate(Calls(d, Unscaled), CallParts([]model.Call{{Name: "leaf", Total: 60, Calls: 3000}}), 0), `
		Total   | Share | Calls | Function
		60.0 ms | 75.0% | 3,000 | leaf`)
}

func TestAComparisonListsCallsByTheirScaledChange(t *testing.T) {
	calls := []model.Call{{Name: "large", Base: 100, Total: 200}, {Name: "grown", Base: 10, Total: 60}, {Name: "gone", Base: 30}}
	order := func(h model.Header, scale Scale) (names string) {
		for _, c := range InReadingOrder(calls, h, scale) {
			names += c.Name + " "
		}
		return names
	}
	wantText(t, order(cpu, halved), "gone grown large ")
	wantText(t, order(single, halved), "large grown gone ")
}
