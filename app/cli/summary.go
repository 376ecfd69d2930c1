package cli

import (
	"context"
	"strconv"

	"proflens/app/internal/command"
	"proflens/internal/describe"
	"proflens/internal/tabular"
	"proflens/model"
)

type summaryJSON struct {
	SampleType string `json:"sample_type"`
	Unit       string `json:"unit"`
	// Total is the sum of what passes the filters, so that the owners add up to it.
	Total       int64           `json:"total"`
	Summary     string          `json:"summary"`
	Owners      []ownerJSON     `json:"owners"`
	Statuses    []statusJSON    `json:"statuses,omitempty"`
	Idle        int64           `json:"idle,omitempty"`
	Modules     []moduleJSON    `json:"modules"`
	HotSpots    []hotSpotJSON   `json:"hot_spots"`
	SampleTypes []typeTotalJSON `json:"sample_types"`
}

type ownerJSON struct {
	Name  model.Owner `json:"name"`
	Total int64       `json:"total"`
}

type statusJSON struct {
	Name  model.Status `json:"name"`
	Total int64        `json:"total"`
}

type moduleJSON struct {
	Name  string      `json:"name"`
	Owner model.Owner `json:"owner"`
	Total int64       `json:"total"`
}

type hotSpotJSON struct {
	Name        string `json:"name"`
	Total       int64  `json:"total"`
	Flat        int64  `json:"flat"`
	File        string `json:"file"`
	Callee      string `json:"callee,omitempty"`
	CalleeTotal int64  `json:"callee_total,omitempty"`
}

type typeTotalJSON struct {
	typeJSON
	Title string `json:"title"`
	Total int64  `json:"total"`
}

// usualHotSpots keeps a summary for people on one screen.
const usualHotSpots = 10

func (in *invocation) summary(ctx context.Context) error {
	if err := in.loadOperands(ctx); err != nil {
		return err
	}
	contents, position, found := in.substituteType()
	if found {
		in.Request.Query.SampleType = strconv.Itoa(position)
		in.warnf("%s, so this is %s", describe.EmptyDefault(contents), contents.SampleTypes[position].Name)
	}
	s, err := timed("summary", func() (model.Summary, error) { return in.doc.Summary(ctx, in.Request.Query) })
	if err != nil {
		return err
	}
	in.warnOfNotes(s.Header)
	recorded, spots := describe.Recorded(s, contents, in.Request.Query), describe.First(s.HotSpots, in.maxRows())
	switch in.Format {
	case command.JSON:
		return writeJSON(in, summaryDocument(s, spots, recorded, contents))
	case command.CSV:
		return in.writeCSV(summaryRecords("owner", describe.Owners(s), s.Owners), summaryRecords("hot_spot", describe.HotSpots(s), spots),
			summaryRecords("status", describe.Statuses(s), s.Statuses))
	}
	out := in.printer()
	out.Paragraph(recorded+".", idleSentence(s.Header))
	out.Table(describe.Tabulate(describe.Statuses(s), s.Statuses, 0))
	out.Table(describe.Tabulate(describe.Owners(s), describe.OwnersInUse(s), 0))
	if len(spots) > 0 {
		out.Paragraph(describe.HotSpotsTitle+".", describe.HotSpotsMeaning)
		out.Table(describe.Tabulate(describe.HotSpots(s), s.HotSpots, in.Request.Table.Rows.Or(usualHotSpots)))
	} else if s.Kept > 0 {
		out.Paragraph(describe.NoHotSpots, "--mine MODULE says which code is.")
	}
	var others []string
	for _, other := range describe.OtherTypes(s.Type, contents) {
		others = append(others, other.Text+" under --sample_index "+contents.SampleTypes[other.Position].Name)
	}
	if spans := describe.SpanCount(contents); spans != "" {
		others = append(others, spans+" under the command spans")
	}
	if len(others) > 0 {
		out.Paragraph(describe.AlsoHolds(others))
	}
	return nil
}

func summaryRecords[T any](part string, columns []describe.Column[T], rows []T) tabular.Table {
	return describe.Records(append(columns, describe.Constant[T]("part", part)), rows, "part", "name", "total")
}

func summaryDocument(s model.Summary, spots []model.HotSpot, recorded string, c model.Contents) summaryJSON {
	document := summaryJSON{
		SampleType: s.Type.Name, Unit: s.Type.Unit, Total: s.Sum, Summary: recorded, Idle: s.Idle,
		Statuses: each(s.Statuses, func(c model.StatusCost) statusJSON { return statusJSON{c.Status, c.Total} }),
		Owners:   each(s.Owners, func(o model.OwnerCost) ownerJSON { return ownerJSON{o.Owner, o.Total} }),
		Modules:  each(s.Modules, func(m model.ModuleCost) moduleJSON { return moduleJSON{m.Name, m.Owner, m.Total} }),
		HotSpots: each(spots, func(h model.HotSpot) hotSpotJSON {
			return hotSpotJSON{h.Name, h.Total, h.Flat, h.File, h.Callee, h.CalleeTotal}
		}),
	}
	for i, total := range describe.TypeTotals(c) {
		t := c.SampleTypes[i]
		document.SampleTypes = append(document.SampleTypes, typeTotalJSON{typeJSON(t), describe.TypeTitle(t), total})
	}
	return document
}
