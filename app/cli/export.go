package cli

import (
	"context"
	"io"
	"slices"

	"proflens/app/internal/document"
	"proflens/internal/atomicfile"
	"proflens/model"
)

func (in *invocation) export(ctx context.Context) (err error) {
	if err := in.checkExportFlags(); err != nil {
		return err
	}
	if err := in.loadForExport(ctx); err != nil {
		return err
	}
	header, err := in.doc.Header(ctx, in.Request.Query)
	if err != nil {
		return err
	}
	in.warnOfNotes(header)
	if in.Export.Format != model.Pprof { // which has every sample type
		in.warnOfEmptyDefault()
	}
	for _, name := range []*string{&in.Export.ZoomOn, &in.Request.Selected} {
		if *name != "" {
			d, err := in.details(ctx, *name)
			if err != nil {
				return err
			}
			*name = d.Function
		}
	}
	if len(in.Request.Graph.Expand) > 0 {
		g, err := in.doc.Graph(ctx, in.Request.Query, in.Request.Graph)
		if err != nil {
			return err
		}
		in.warnOfAbsent(g)
	}
	write := func(w io.Writer) error {
		remarks, err := in.doc.Export(ctx, w, in.Request, in.Export, in.warnings())
		in.warnOfAll(remarks)
		return err
	}
	if in.Output == "-" {
		return write(in.stdout) // pprof is no text, and the other formats pass a plain.Writer of their own
	}
	return atomicfile.Write(in.Output, slices.Concat(in.doc.Protected(), document.Existing(in.Inputs.Binaries)), write)
}

func (in *invocation) checkExportFlags() error {
	switch e := in.Export; {
	case e.Format == "" || in.Output == "":
		return usagef("export needs --to pprof, folded, svg, html, dot or graph-svg, and -o FILE")
	case e.WithSource && in.Request.Selected == "":
		return usagef("--with_source needs --select FUNCTION")
	case (e.ZoomOn != "" || in.Request.Selected != "" || e.WithTrend) && e.Format != model.HTML:
		return usagef("--zoom, --select and --trend need --to html")
	case e.WithTrend && len(in.Inputs.Base) > 0:
		return usagef("--trend takes one series, and does not go with --base")
	}
	return nil
}

func (in *invocation) loadForExport(ctx context.Context) error {
	if !in.Export.WithTrend {
		plan := in.planOf(in.Inputs.Base, in.Inputs.Files)
		plan.KeepColumns = in.Request.Query.SampleType != "" // it picks one of the columns
		return in.load(ctx, plan)
	}
	series, err := in.series(ctx)
	if err != nil {
		return err
	}
	return in.load(ctx, series.Opening(in.Inputs.Merge))
}
