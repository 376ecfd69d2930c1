package cli

import (
	"context"
	"fmt"
	"strings"

	"proflens/app/internal/command"
	"proflens/internal/describe"
	"proflens/model"
)

type diffJSON struct {
	SampleType   string        `json:"sample_type"`
	Unit         string        `json:"unit"`
	BaseTotal    int64         `json:"base_total"`
	NewTotal     int64         `json:"new_total"`
	Rows         []diffRowJSON `json:"rows"`
	Verdict      model.Outcome `json:"verdict"`
	Summary      string        `json:"summary"`
	Scale        float64       `json:"scale"`
	Findings     []findingJSON `json:"findings"`
	Breakdown    []partJSON    `json:"breakdown"`
	Net          float64       `json:"net"`
	Moves        []findingJSON `json:"moves"`
	Context      string        `json:"context"`
	Advice       string        `json:"advice,omitempty"`
	Scaled       bool          `json:"scaled"`
	TotalChange  float64       `json:"total_change"`
	RecordLonger float64       `json:"record_longer,omitempty"`
}

type diffRowJSON struct {
	Name     string `json:"name"`
	BaseFlat int64  `json:"base_flat"`
	NewFlat  int64  `json:"new_flat"`
	BaseCum  int64  `json:"base_cum"`
	NewCum   int64  `json:"new_cum"`
	BaseName string `json:"base_name,omitempty"`
}

type partJSON struct {
	Name string         `json:"name"`
	Base int64          `json:"base"`
	New  int64          `json:"new"`
	Kind model.PartKind `json:"kind"`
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

	Kind     model.FindingKind `json:"kind,omitempty"`
	Activity string            `json:"activity,omitempty"`
	Cause    string            `json:"cause,omitempty"`
	From     string            `json:"from,omitempty"`
	Within   string            `json:"within,omitempty"`
	Chain    []string          `json:"chain,omitempty"`
	Exact    bool              `json:"exact,omitempty"`

	ChangedLines []changedLineJSON `json:"changed_lines"`
	NoEdit       string            `json:"no_edit,omitempty"`
}

type changedLineJSON struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Function string `json:"function"`
	Removed  bool   `json:"removed,omitempty"`
}

func (in *invocation) diff(ctx context.Context) error {
	if err := in.compare(ctx); err != nil {
		return err
	}
	d, err := timed("diff", func() (model.Diff, error) { return in.doc.Diff(ctx, in.Request.Query) })
	if err != nil {
		return err
	}
	if in.Format != command.CSV {
		d.Verdict.Findings, err = timed("changed-lines", func() ([]model.Finding, error) { return in.doc.ChangedLines(ctx, in.Request.Query, d) })
		if err != nil {
			return err
		}
	}
	if in.Request.Table.Cum {
		d.Rows = sortedBySize(d.Rows, func(r *model.DiffRow) (uint64, string) { return distance(r.Cum, r.BaseCum), r.Name })
	}
	in.warnOfNotes(d.Header)
	rows := describe.First(d.Rows, in.maxRows())
	switch in.Format {
	case command.JSON:
		err = writeJSON(in, diffDocument(d, rows))
	case command.CSV:
		columns := describe.Diff(in.Request.Query, d.Header, describe.Unscaled)
		err = in.writeCSV(describe.Records(columns, rows, "name", "base_flat", "new_flat", "base_cum", "new_cum"))
	default:
		in.printDiff(d)
	}
	if err != nil {
		return err
	}
	return in.gate(d.Verdict)
}

func diffDocument(d model.Diff, rows []model.DiffRow) diffJSON {
	v := d.Verdict
	finding := func(f model.Finding) findingJSON {
		return findingJSON{
			f.Name, f.Direction, f.Base, f.New, f.BaseSamples, f.NewSamples, f.Share, f.Low, f.High,
			f.Kind, f.Activity, f.Cause, f.From, f.Within, f.Chain, f.Exact,
			each(f.ChangedLines, func(l model.ChangedLine) changedLineJSON {
				return changedLineJSON{l.File, l.Line, l.Function, l.Removed}
			}), f.NoEdit,
		}
	}
	return diffJSON{
		SampleType: d.Type.Name, Unit: d.Type.Unit, BaseTotal: d.Base.Total, NewTotal: d.Total,
		Rows: each(rows, func(r model.DiffRow) diffRowJSON {
			return diffRowJSON{r.Name, r.BaseFlat, r.Flat, r.BaseCum, r.Cum, r.BaseName}
		}),
		Verdict: v.Outcome, Summary: v.Sentence, Scale: v.Scale, Findings: each(v.Findings, finding), Moves: each(v.Moves, finding),
		Breakdown: each(v.Breakdown, func(p model.Part) partJSON { return partJSON{p.Name, p.Base, p.New, p.Kind} }), Net: v.Net,
		Context: v.Context, Advice: v.Advice, Scaled: v.Scaling.Scaled, TotalChange: v.Total.Share, RecordLonger: v.RecordLonger,
	}
}

// gate applies --fail-on-regression.
func (in *invocation) gate(v model.Verdict) error {
	if !in.Gate.Given {
		return nil
	}
	switch {
	case v.Empty != "":
		return fmt.Errorf("--fail-on-regression has nothing to judge: %s", v.Empty)
	case v.Fails(in.Gate.Limit()):
		return fmt.Errorf("%w: %s", errRegression, describe.Regression(v))
	case describe.Inconclusive(v):
		in.warnf("--fail-on-regression passes, but only because there is too little evidence. %s", strings.TrimSpace(v.Sentence+". "+v.Advice))
	}
	return nil
}

// postedRows keeps Markdown short enough for a comment on a pull request.
const postedRows = 10

func (in *invocation) printDiff(d model.Diff) {
	out, scale, most := in.printer(), in.scale(d.Header, d.Verdict.Scaling), in.maxRows()
	columns, rows := describe.Diff(in.Request.Query, d.Header, scale), d.Rows
	if scale.Mode != model.Absolute {
		by := describe.DiffFlat
		if in.Request.Table.Cum {
			by = describe.DiffCum
		}
		rows = describe.Sorted(rows, describe.Titled(columns, by.ChangeTitle()))
	}
	if out.Markdown && in.Request.Table.Rows == 0 {
		const allButDetailsOfCum = 2
		most, out.Brief = postedRows, true
		if !in.Request.Table.Cum {
			columns = describe.Narrowed(columns, allButDetailsOfCum)
		}
	}
	out.Verdict(d, in.Request.Table.Rows.Or(describe.UsualMoves))
	if out.Markdown && in.Gate.Given {
		out.Paragraph(describe.Gate(d.Verdict, in.Gate.Limit()))
	}
	in.printTotals(d.Header, scale)
	out.Table(describe.Tabulate(columns, rows, most))
}
