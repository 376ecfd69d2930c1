package palette

import (
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"proflens/internal/describe"
	"proflens/model"
)

func TestColoursGoByOwnerUnlessPackagesAreAskedFor(t *testing.T) {
	get := &model.Node{Frame: model.Frame{Function: "net/http.Get"}, Package: "net/http", Owner: model.StandardLibrary}
	post := &model.Node{Frame: model.Frame{Function: "net/http.Post"}, Package: "net/http", Owner: model.StandardLibrary}
	open := &model.Node{Frame: model.Frame{Function: "os.Open"}, Package: "os", Owner: model.StandardLibrary}
	if Of(get, "") != OfOwner(model.StandardLibrary) || Of(open, model.ByOwner) != Of(get, "") {
		t.Error("one owner has two colours")
	}
	if Of(get, model.ByPackage) != Of(post, model.ByPackage) || Of(get, model.ByPackage) == Of(open, model.ByPackage) {
		t.Error("colours do not follow the packages")
	}
}

func TestASharedPrefixStillGivesManyHues(t *testing.T) {
	for _, prefix := range []string{"acme::", "github.com/acme/app/", "com.acme."} {
		seen := map[Tint]bool{}
		for part := range strings.FieldsSeq("codec net store query plan cache log auth index sched") {
			seen[(ofPackage(prefix+part)-firstHue)/shades] = true
		}
		if len(seen) < 6 {
			t.Errorf("ten packages under %s have %d hues", prefix, len(seen))
		}
	}
}

func TestALegendNamesWhatIsDrawn(t *testing.T) {
	boxes := []model.Node{{To: 1}, {Owner: model.Runtime, Package: "runtime", To: 0.2}, {Owner: model.Program, Package: "github.com/acme/monorepo/app/store", From: 0.2, To: 1}}
	for by, want := range map[model.Coloring]string{model.ByOwner: "program runtime", model.ByPackage: "app/store runtime"} {
		legend := Legend(boxes, false, by)
		if len(legend) != 2 || legend[0].Text+" "+legend[1].Text != want || legend[0].Tints[0] != Of(&boxes[2], by) {
			t.Errorf("by %s the legend is %v", by, legend)
		}
	}
}

func TestHeatRisesWithCum(t *testing.T) {
	var got []Tint
	for _, cum := range []int64{0, 5, 25, -25, 100} {
		got = append(got, InCallGraph(model.Header{Totals: model.Totals{Kept: 100}}, model.GraphNode{Cost: model.Cost{Cum: cum}}, describe.Unscaled)-firstHeat)
	}
	if want := []Tint{0, 1, 4, 4, 7}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestChangesAreTintedByTheirScaledSignAndFaintlyWithinNoise(t *testing.T) {
	halved := describe.Scale{Mode: model.Scaled, Base: 1, New: 0.5}
	for _, c := range []struct {
		before, after int64
		change        model.Change
		scale         describe.Scale
		want          Tint
	}{
		{10, 30, "", describe.Unscaled, MostMore},
		{30, 0, "", describe.Unscaled, MostLess},
		{10, 10, "", describe.Unscaled, Neutral},
		{10, 30, model.WithinNoise, describe.Unscaled, FaintMore},
		{30, 10, model.WithinNoise, describe.Unscaled, FaintLess},
		{100, 102, model.WithinNoise, describe.Unscaled, Neutral},
		{10, 20, model.WithinNoise, halved, Neutral},
		{10, 0, model.Moved, describe.Unscaled, Neutral},
		{10, 12, model.Improved, halved, firstLess + 3},
		{10, 12, model.Improved, describe.Unscaled, firstFaintMore}, // never blue for what grew
	} {
		n := model.Node{Depth: 1, Cost: model.Cost{BaseCum: c.before, Cum: c.after}, Change: c.change}
		if got := OfChange(n, c.scale); got != c.want {
			t.Errorf("%+v has tint %d", c, got)
		}
	}
}

func TestTextIsLegibleOnEveryFill(t *testing.T) {
	luminance := func(c color.RGBA) float64 {
		linear := func(v uint8) float64 { return math.Pow((float64(v)/255+0.055)/1.055, 2.4) }
		return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B) + 0.05
	}
	for _, s := range []*Scheme{For(false), For(true)} {
		for tint := range tintsInAll {
			a, b := luminance(s.TextOn(tint)), luminance(s.Fill(tint))
			if contrast := max(a, b) / min(a, b); contrast < 4.5 {
				t.Errorf("%v on %v has contrast %.1f", s.TextOn(tint), s.Fill(tint), contrast)
			}
		}
	}
}
