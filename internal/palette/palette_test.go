package palette

import (
	"image/color"
	"math"
	"strings"
	"testing"

	"proflens/internal/describe"
	"proflens/model"
)

func hueOf(name string) Tint {
	return (ofFrame(model.Frame{Function: name}) - firstHue) / shades
}

func TestOnePackageHasOneHue(t *testing.T) {
	if hueOf("net/http.(*conn).serve") != hueOf("net/http.Get") || hueOf("acme::db::Table::Scan") != hueOf("acme::db::open") {
		t.Error("functions of one package differ in hue")
	}
}

func TestASharedPrefixStillGivesManyHues(t *testing.T) {
	for _, pattern := range []string{"acme::%::Type::Run", "github.com/acme/app/%.Run", "com.acme.%.Type.run", "main.%", "%_run"} {
		seen := map[Tint]bool{}
		for part := range strings.FieldsSeq("codec net store query plan cache log auth index sched") {
			seen[hueOf(strings.Replace(pattern, "%", part, 1))] = true
		}
		if len(seen) < 6 {
			t.Errorf("ten names like %s have %d hues", pattern, len(seen))
		}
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
			a, b := luminance(s.Text), luminance(s.Fill(tint))
			if contrast := max(a, b) / min(a, b); contrast < 4.5 {
				t.Errorf("%v on %v has contrast %.1f", s.Text, s.Fill(tint), contrast)
			}
		}
	}
}
