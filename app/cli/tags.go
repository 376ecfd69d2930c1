package cli

import (
	"context"

	"proflens/internal/plain"
	"proflens/internal/tabular"
	"proflens/internal/units"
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
	Value string `json:"value"`
	Total int64  `json:"total"`
	Base  *int64 `json:"base,omitempty"`
}

func (in *invocation) tags(ctx context.Context) error {
	a, _, err := in.analyze(ctx, in.operands)
	if err != nil {
		return err
	}
	report, err := timed("tags", func() (model.Tags, error) { return a.Tags(ctx, in.query) })
	if err != nil {
		return err
	}
	s := in.begin(report.Header)
	switch in.format {
	case "json":
		return writeJSON(in, tagsJSON{s.Type.Name, s.Type.Unit, s.Total, s.optional(s.Base.Total), each(report.Tags, func(t model.Tag) tagJSON {
			rows, _ := limit(&in.options, t.Rows)
			return tagJSON{t.Key, t.Unit, t.Untagged, s.optional(t.BaseUntagged),
				each(rows, func(r model.TagRow) tagRowJSON { return tagRowJSON{r.Value, r.Total, s.optional(r.Base)} })}
		})})
	case "csv":
		return in.tagsCSV(s, report.Tags)
	}
	if len(report.Tags) == 0 {
		in.printf("The profile has no tags.\n")
	}
	for _, t := range report.Tags {
		in.printTag(s, t)
	}
	return nil
}

const untagged = "(untagged)"

func (in *invocation) tagsCSV(s scale, tags []model.Tag) error {
	var table [][]tabular.Cell
	for _, t := range tags {
		add := func(value tabular.Cell, total, base int64) {
			table = append(table, s.withBase([]tabular.Cell{tabular.Text(t.Key), value, tabular.Int(total)}, base))
		}
		rows, _ := limit(&in.options, t.Rows)
		for _, r := range rows {
			if t.Numeric {
				add(tabular.Int(r.Number), r.Total, r.Base)
			} else {
				add(tabular.Text(r.Value), r.Total, r.Base)
			}
		}
		if t.Untagged != 0 || t.BaseUntagged != 0 {
			add(tabular.Text(untagged), t.Untagged, t.BaseUntagged)
		}
	}
	return in.writeCSV(s.columns("key,value,total", ",base"), table)
}

func (in *invocation) printTag(s scale, t model.Tag) {
	in.printf("%s\n", plain.Text(t.Key))
	rows, remaining := limit(&in.options, t.Rows)
	table := each(rows, func(r model.TagRow) []string {
		if t.Numeric && units.Parse(t.Unit).Dimension != units.None {
			r.Value = units.Format(r.Number, t.Unit)
		}
		return append(s.figures(r.Total, r.Base), r.Value)
	})
	if t.Untagged != 0 || t.BaseUntagged != 0 {
		table = append(table, append(s.figures(t.Untagged, t.BaseUntagged), untagged))
	}
	in.printTable(table, remaining)
	in.printf("\n")
}
