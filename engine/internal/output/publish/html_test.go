package publish

import (
	"context"
	"strings"
	"testing"

	"proflens/model"
)

func TestAReportStatesTheVerdictAndItsFindings(t *testing.T) {
	r := Report{Graph: Graph{
		Header: model.Header{Compared: true, Type: model.SampleType{Name: "cpu", Unit: "milliseconds"}},
		Layout: func(context.Context, model.Viewport) (model.Flame, error) { return model.Flame{}, nil },
	}}
	r.Diff.Verdict = model.Verdict{Sentence: "f<int> regressed", Context: "Equal runs.", Findings: []model.Finding{{
		Frame: model.Frame{Name: "f<int>"}, Direction: model.Regressed,
		Base: 108, New: 404, BaseSamples: 27, NewSamples: 101, Share: 0.12, Low: 0.08, High: 0.16, Chain: []string{"main", "f<int>"},
	}}}
	var page strings.Builder
	if err := HTML(t.Context(), &page, r); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`<p class="verdict">f&lt;int&gt; regressed</p>`, "Equal runs.",
		`<td>108 ms<td>404 ms<td class="regressed">&#43;12.0%<td class="muted">&#43;8.0% to &#43;16.0%<td class="muted">27 → 101`,
		`<td>f&lt;int&gt; <small class="regressed">regressed</small><div class="quiet">in main → f&lt;int&gt;</div>`,
	} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("the report lacks %s", want)
		}
	}
}
