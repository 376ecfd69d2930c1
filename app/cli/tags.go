package cli

import (
	"context"

	"proflens/app/internal/command"
	"proflens/internal/describe"
	"proflens/internal/tabular"
	"proflens/model"
)

type tagsJSON struct {
	SampleType string    `json:"sample_type"`
	Unit       string    `json:"unit"`
	Total      int64     `json:"total"`
	BaseTotal  *int64    `json:"base_total,omitempty"`
	Tags       []tagJSON `json:"tags"`
}

type tagJSON struct {
	Key          string       `json:"key"`
	Unit         string       `json:"unit,omitempty"`
	Untagged     int64        `json:"untagged"`
	BaseUntagged *int64       `json:"base_untagged,omitempty"`
	Rows         []tagRowJSON `json:"rows"`
}

type tagRowJSON struct {
	Value  string       `json:"value"`
	Name   string       `json:"name,omitempty"`
	Total  int64        `json:"total"`
	Base   *int64       `json:"base,omitempty"`
	Change model.Change `json:"change,omitempty"`
}

func (in *invocation) tags(ctx context.Context) error {
	if err := in.analyze(ctx); err != nil {
		return err
	}
	split := in.doc.Tags
	if !in.forPeople() {
		split = in.doc.TagsWithTime
	}
	report, err := timed("tags", func() (model.Tags, error) { return split(ctx, in.Request.Query) })
	if err != nil {
		return err
	}
	h := report.Header
	scale, err := in.begin(ctx, h)
	if err != nil {
		return err
	}
	switch in.Format {
	case command.JSON:
		return writeJSON(in, tagsJSON{h.Type.Name, h.Type.Unit, h.Total, baseOf(h, h.Base.Total), each(report.Tags, func(t model.Tag) tagJSON {
			rows := each(describe.First(t.Rows, in.maxRows()), func(r model.TagRow) tagRowJSON {
				return tagRowJSON{r.Value, r.Name, r.Total, baseOf(h, r.Base), r.Change}
			})
			return tagJSON{t.Key, t.Unit, t.Untagged, baseOf(h, t.BaseUntagged), rows}
		})})
	case command.CSV:
		records := func(t model.Tag) tabular.Table {
			columns := append(describe.Tag(t, h, scale), describe.Constant[describe.Part]("key", t.Key))
			return describe.Records(columns, describe.FirstParts(describe.TagParts(t), in.maxRows()), "key", "value", "total", "base")
		}
		return in.writeCSV(records(model.Tag{}), each(report.Tags, records)...)
	}
	out := in.printer()
	if len(report.Tags) == 0 {
		out.Paragraph("The profile has no tags.")
	}
	for _, t := range report.Tags {
		out.Heading(t.Key)
		out.Table(describe.TabulateParts(describe.Tag(t, h, scale), describe.TagParts(t), in.maxRows()))
	}
	return nil
}
