package cli

import (
	"context"
	"fmt"
	"math"
	"slices"

	"proflens/internal/plain"
	"proflens/internal/tabular"
	"proflens/internal/units"
	"proflens/model"
)

type diffJSON struct {
	SampleType string        `json:"sample_type"`
	Unit       string        `json:"unit"`
	BaseTotal  int64         `json:"base_total"`
	NewTotal   int64         `json:"new_total"`
	Rows       []diffRowJSON `json:"rows"`
	Verdict    model.Outcome `json:"verdict"`
	Summary    string        `json:"summary"`
	Scale      float64       `json:"scale"`
	Findings   []findingJSON `json:"findings"`
}

type diffRowJSON struct {
	Name     string `json:"name"`
	BaseFlat int64  `json:"base_flat"`
	NewFlat  int64  `json:"new_flat"`
	BaseCum  int64  `json:"base_cum"`
	NewCum   int64  `json:"new_cum"`
	BaseName string `json:"base_name,omitempty"`
}

type findingJSON struct {
	Name        string       `json:"name"`
	Direction   model.Change `json:"direction"`
	Base        int64        `json:"base"`
	New         int64        `json:"new"`
	BaseSamples int64        `json:"base_samples"`
	NewSamples  int64        `json:"new_samples"`
	Share       float64      `json:"share"`
	Low         float64      `json:"low"`
	High        float64      `json:"high"`
}

func (in *invocation) diff(ctx context.Context) error {
	a, err := in.compare(ctx)
	if err != nil {
		return err
	}
	d, err := timed("diff", func() (model.Diff, error) { return a.Diff(ctx, in.query) })
	if err != nil {
		return err
	}
	if in.cum {
		sortBySize(d.Rows, func(r *model.DiffRow) (uint64, string) { return distance(r.Cum, r.BaseCum), r.Name })
	}
	s := in.begin(d.Header)
	rows, remaining := limit(&in.options, d.Rows)
	switch v := d.Verdict; in.format {
	case "json":
		err = writeJSON(in, diffJSON{
			d.Type.Name, d.Type.Unit, d.Base.Total, d.Total,
			each(rows, func(r model.DiffRow) diffRowJSON {
				return diffRowJSON{r.Name, r.BaseFlat, r.Flat, r.BaseCum, r.Cum, r.BaseName}
			}),
			v.Outcome, v.Sentence, v.Scale,
			each(v.Findings, func(f model.Finding) findingJSON {
				return findingJSON{f.Name, f.Direction, f.Base, f.New, f.BaseSamples, f.NewSamples, f.Share, f.Low, f.High}
			}),
		})
	case "csv":
		err = in.writeCSV("name,base_flat,new_flat,base_cum,new_cum", each(rows, func(r model.DiffRow) []tabular.Cell {
			return []tabular.Cell{tabular.Text(r.Name), tabular.Int(r.BaseFlat), tabular.Int(r.Flat), tabular.Int(r.BaseCum), tabular.Int(r.Cum)}
		}))
	default:
		in.printVerdict(s, v)
		in.printDiff(s, rows, remaining)
	}
	if err != nil {
		return err
	}
	return in.gate(d.Verdict)
}

// gate applies --fail-on-regression.
func (in *invocation) gate(v model.Verdict) error {
	if math.IsNaN(in.failAt) {
		return nil
	}
	if v.Outcome == model.NotTested || v.Outcome == model.TooFewSamples {
		in.warnf("--fail-on-regression passes for want of evidence. %s", v.Sentence)
	}
	if at := slices.IndexFunc(v.Findings, func(f model.Finding) bool { return f.Direction == model.Regressed && f.Share >= in.failAt }); at >= 0 {
		return fmt.Errorf("%w: %s, by %s of the base total", errRegression, v.Findings[at].Name, units.Percent(v.Findings[at].Share))
	}
	return nil
}

func (in *invocation) printVerdict(s scale, v model.Verdict) {
	in.printf("%s\n%s\n\n", plain.Text(v.Sentence), plain.Text(v.Context))
	if len(v.Findings) == 0 {
		return
	}
	table := [][]string{{"", "base", "new", "samples", "of base total", "95% interval", "finding"}}
	for _, f := range v.Findings {
		table = append(table, []string{
			string(f.Direction), s.value(f.Base), s.value(f.New), units.Count(f.BaseSamples) + " → " + units.Count(f.NewSamples),
			units.SignedPercent(f.Share), units.SignedPercent(f.Low) + " to " + units.SignedPercent(f.High), f.Name,
		})
	}
	in.printTable(table, 0)
	in.printf("\n")
}

func (in *invocation) printDiff(s scale, rows []model.DiffRow, remaining int) {
	marked := false
	change := func(base, changed int64, tested model.Change) string {
		text := units.Signed(float64(changed)-float64(base), s.Type.Unit)
		if tested == model.Regressed || tested == model.Improved {
			marked = true
			return text + "*"
		}
		return text + " "
	}
	table := [][]string{{"base flat", "new flat", "change ", "base cum", "new cum", "change ", "name"}}
	for _, r := range rows {
		switch {
		case r.BaseName != "":
			r.Name += " (was " + r.BaseName + ")"
		case r.BaseCum == 0 && r.BaseFlat == 0:
			r.Name += " (new)"
		case r.Cum == 0 && r.Flat == 0:
			r.Name += " (vanished)"
		}
		table = append(table, []string{
			s.value(r.BaseFlat), s.value(r.Flat), change(r.BaseFlat, r.Flat, r.FlatChange),
			s.value(r.BaseCum), s.value(r.Cum), change(r.BaseCum, r.Cum, r.CumChange), r.Name,
		})
	}
	in.printTable(table, remaining)
	if marked {
		in.printf(" * beyond noise, after allowing for the scale\n")
	}
}
