package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"proflens/engine"
	"proflens/internal/plain"
	"proflens/internal/tabular"
	"proflens/internal/units"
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
	profiles, err := in.open(ctx, in.operands)
	if err != nil {
		return err
	}
	var table [][]tabular.Cell
	for _, i := range each(profiles, (*engine.Profile).Info) {
		switch in.format {
		case "json":
			err = writeJSON(in, infoDocument(i))
		case "csv":
			for _, f := range facts(i) {
				table = append(table, []tabular.Cell{tabular.Text(i.Name), tabular.Text(f.name), tabular.Text(f.value)})
			}
		default:
			in.printf("%s\n", plain.Text(i.Name))
			for _, f := range facts(i) {
				in.printf("  %-13s %s\n", f.name, plain.Text(f.value))
			}
		}
		if err != nil {
			return err
		}
	}
	if in.format == "csv" {
		return in.writeCSV("file,field,value", table)
	}
	return nil
}

func infoDocument(i model.Info) infoJSON {
	list := func(texts []string) []string { return append([]string{}, texts...) }
	return infoJSON{
		i.Name, i.Format, each(i.SampleTypes, func(t model.SampleType) typeJSON { return typeJSON(t) }), i.SampleTypes[i.DefaultType].Name,
		typeJSON(i.PeriodType), i.Period, i.Time, i.Duration, i.Samples, i.Locations, i.Functions, i.FramesRead, i.FramesStored, i.Memory,
		list(i.TagKeys), list(i.Comments), each(i.Mappings, func(m model.Mapping) mappingJSON { return mappingJSON(m) }), list(i.Warnings),
	}
}

type fact struct{ name, value string }

func facts(i model.Info) (all []fact) {
	add := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				all = append(all, fact{name, value})
			}
		}
	}
	add("format", i.Format)
	types := each(i.SampleTypes, func(t model.SampleType) string { return t.Name + "/" + t.Unit })
	types[i.DefaultType] += " (default)"
	add("sample types", strings.Join(types, ", "))
	if i.Period != 0 {
		add("period", strings.TrimSpace(units.Format(i.Period, i.PeriodType.Unit)+" "+i.PeriodType.Name))
	}
	if !i.Time.IsZero() {
		add("time", i.Time.Format(time.RFC3339))
	}
	if i.Duration != 0 {
		add("duration", units.Format(int64(i.Duration), "ns"))
	}
	add("samples", units.Count(int64(i.Samples)))
	add("locations", units.Count(int64(i.Locations)))
	add("functions", units.Count(int64(i.Functions)))
	add("frames", fmt.Sprintf("%s read, %s stored", units.Count(i.FramesRead), units.Count(i.FramesStored)))
	add("memory", fmt.Sprintf("%s, of which the profile itself is %s", units.Format(i.Memory, "bytes"), units.Format(i.Size, "bytes")))
	add("tags", strings.Join(i.TagKeys, ", "))
	add("drop_frames", i.DropFrames)
	add("keep_frames", i.KeepFrames)
	add("comment", i.Comments...)
	add("mapping", each(i.Mappings, func(m model.Mapping) string {
		return strings.TrimSpace(fmt.Sprintf("%x-%x +%x %s %s", m.Start, m.Limit, m.Offset, m.File, m.BuildID))
	})...)
	add("warning", i.Warnings...)
	add("load", strings.Join(each(i.Phases, func(p model.Phase) string { return p.Name + " " + units.Format(int64(p.Took), "ns") }), ", "))
	return all
}
