package diff

import (
	"context"
	"slices"
	"testing"

	"proflens/model"
	"proflens/views/internal/panel/paneltest"
)

// withEdit gives the first finding a changed line.
type withEdit struct {
	model.Reporter
	line int
}

func (w withEdit) ChangedLines(_ context.Context, _ model.Query, d model.Diff) ([]model.Finding, error) {
	findings := slices.Clone(d.Verdict.Findings)
	findings[0].ChangedLines = []model.ChangedLine{{Function: "helper", Short: "a.go", Line: w.line, Text: "slow()"}}
	return findings, nil
}

func TestChangedLinesFollowTheSourceAndLeadToIt(t *testing.T) {
	const steady = "\nsteady 9000\nother 5000"
	r, p := paneltest.New(t, New, "work 1000"+steady, "work 4000"+steady)
	row := p.verdict.edits
	if !row.content.Hidden {
		t.Errorf("without source, it shows %q", row.text.Text)
	}
	for line, want := range map[int]string{7: "a.go:7", 9: "a.go:9"} {
		r.RefreshSources(withEdit{r.Reporter(), line})
		r.Settle()
		if row.content.Hidden || row.place.Text != want || row.text.Text != "slow()" {
			t.Errorf("it shows %q and %q, want %s", row.place.Text, row.text.Text, want)
		}
	}
	jumped := ""
	r.OnJump = func(to model.PanelID, function string) { jumped = string(to) + " " + function }
	r.Tap(row.place, 5, 5)
	if jumped != string(model.SourcePanel)+" helper" {
		t.Errorf("it went to %q", jumped)
	}
}
