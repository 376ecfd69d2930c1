package cli

import (
	"context"
	"io"
	"slices"

	"proflens/app/internal/document"
	"proflens/engine"
	"proflens/internal/atomicfile"
	"proflens/model"
)

func (in *invocation) export(ctx context.Context) error {
	if in.to == "" || in.output == "" {
		return usagef("export needs --to pprof, folded, svg, html, dot or graph-svg, and -o FILE")
	}
	if err := in.checkReportFlags(); err != nil {
		return err
	}
	plan, err := in.exportPlan(ctx)
	if err != nil {
		return err
	}
	if err := in.load(ctx, plan); err != nil {
		return err
	}
	a := in.doc.Analysis
	header, err := a.Header(ctx, in.query)
	if err != nil {
		return err
	}
	in.warnOfNotes(header)
	options := engine.ExportOptions{Tree: model.TreeOptions{Inverted: in.inverted}, Title: in.title, Note: in.note, Scaling: in.scaling}
	options.Report, err = in.reportOptions(ctx)
	if err != nil {
		return err
	}
	if len(in.expand) > 0 {
		g, err := a.Graph(ctx, in.query, in.graphShape())
		if err != nil {
			return err
		}
		in.warnOfAbsent(g)
	}
	options.Warnings = in.warnings()
	write := func(w io.Writer) error {
		switch in.to {
		case "svg":
			return a.WriteSVG(ctx, w, in.query, options)
		case "html":
			return a.WriteHTML(ctx, w, in.query, options)
		case "dot":
			return a.WriteGraphDOT(ctx, w, in.query, in.graphShape(), options)
		case "graph-svg":
			return a.WriteGraphSVG(ctx, w, in.query, in.graphShape(), options)
		case "folded":
			return a.WriteFolded(ctx, w, in.query)
		}
		return a.WritePprof(ctx, w, in.query)
	}
	if in.output == "-" {
		return write(in.stdout) // pprof is no text, and the other formats pass a plain.Writer of their own
	}
	return atomicfile.Write(in.output, slices.Concat(in.doc.Protected(), document.Existing(in.binaries)), write)
}
