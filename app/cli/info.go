package cli

import (
	"context"
	"slices"
	"time"

	"proflens/app/internal/command"
	"proflens/internal/describe"
	"proflens/internal/tabular"
	"proflens/model"
)

type infoJSON struct {
	Name              string        `json:"name"`
	Format            string        `json:"format"`
	SampleTypes       []typeJSON    `json:"sample_types"`
	DefaultSampleType string        `json:"default_sample_type"`
	PeriodType        typeJSON      `json:"period_type"`
	Period            int64         `json:"period"`
	Time              time.Time     `json:"time,omitzero"`
	DurationNanos     time.Duration `json:"duration_nanos"`
	Samples           int           `json:"samples"`
	Locations         int           `json:"locations"`
	Functions         int           `json:"functions"`
	FramesRead        int64         `json:"frames_read"`
	FramesStored      int64         `json:"frames_stored"`
	Memory            int64         `json:"memory"`
	Tags              []string      `json:"tags"`
	Comments          []string      `json:"comments"`
	Mappings          []mappingJSON `json:"mappings"`
	Warnings          []string      `json:"warnings"`
}

type typeJSON struct {
	Name string `json:"name"`
	Unit string `json:"unit"`
}

type mappingJSON struct {
	File    string `json:"file"`
	BuildID string `json:"build_id"`
	Start   uint64 `json:"start"`
	Limit   uint64 `json:"limit"`
	Offset  uint64 `json:"offset"`
}

// info describes each file on its own: in JSON, one object a line.
func (in *invocation) info(ctx context.Context) error {
	infos, err := in.infos(ctx)
	if err != nil {
		return err
	}
	if in.Format == command.CSV {
		records := each(infos, func(i model.Info) tabular.Table {
			columns := append(describe.Info(), describe.Constant[describe.Fact]("file", i.Name))
			return describe.Records(columns, describe.Facts(i), "file", "field", "value")
		})
		return in.writeCSV(records[0], records[1:]...)
	}
	if in.Format == command.JSON {
		return in.writeInfos(infos)
	}
	for _, i := range infos {
		in.printer().Heading(i.Name)
		in.printer().Table(describe.Tabulate(describe.Info(), describe.Facts(i), 0))
	}
	return nil
}

// writeInfos gives each object the warnings about its own file. The first also gets those that are about none of them.
func (in *invocation) writeInfos(infos []model.Info) error {
	own := map[string]bool{}
	for _, i := range infos {
		for _, warning := range i.Warnings {
			own[warning], own[i.Name+": "+warning] = true, true
		}
	}
	infos[0].Warnings = slices.Concat(infos[0].Warnings, slices.DeleteFunc(in.warnings(), func(warning string) bool { return own[warning] }))
	for _, i := range infos {
		text, err := encodeJSON(infoDocument(i))
		if err == nil {
			err = in.printJSON(text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func infoDocument(i model.Info) infoJSON {
	list := func(texts []string) []string { return append([]string{}, texts...) }
	return infoJSON{
		i.Name, i.Format, each(i.SampleTypes, func(t model.SampleType) typeJSON { return typeJSON(t) }), i.SampleTypes[i.DefaultType].Name,
		typeJSON(i.PeriodType), i.Period, i.Time, i.Duration, i.Samples, i.Locations, i.Functions, i.FramesRead, i.FramesStored, i.Memory,
		list(i.AllTagKeys()), list(i.Comments), each(i.Mappings, func(m model.Mapping) mappingJSON { return mappingJSON(m) }), list(i.Warnings),
	}
}
