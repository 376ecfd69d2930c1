package cli

import (
	"context"
	"flag"

	"proflens/app/internal/document"
	"proflens/engine"
)

// reportFlags say where an HTML report opens.
func reportFlags(flags *flag.FlagSet, o *options) {
	flags.StringVar(&o.report.ZoomOn, "zoom", "", "open an html report on the widest box of `FUNCTION`")
	flags.StringVar(&o.report.Selected, "select", "", "give an html report the callers, callees and lines of `FUNCTION`")
	flags.BoolVar(&o.report.WithSource, "with_source", false, "include the source of the function given to --select")
	flags.BoolVar(&o.withTrend, "trend", false, "take the files for a series, and give an html report their trend")
}

func (o *options) checkReportFlags() error {
	switch r := o.report; {
	case r.WithSource && r.Selected == "":
		return usagef("--with_source needs --select FUNCTION")
	case (r.ZoomOn+r.Selected != "" || o.withTrend) && o.to != "html":
		return usagef("--zoom, --select and --trend need --to html")
	case o.withTrend && len(o.base) > 0:
		return usagef("--trend takes one series, and does not go with --base")
	}
	return nil
}

// exportPlan returns what to load for an export.
func (in *invocation) exportPlan(ctx context.Context) (document.Plan, error) {
	if !in.withTrend {
		plan := in.planOf(in.base, in.operands)
		plan.KeepColumns = in.query.SampleType != "" // it picks one of them
		return plan, nil
	}
	series, err := in.series(ctx)
	if err != nil {
		return document.Plan{}, err
	}
	return series.Opening(in.merge), nil
}

// reportOptions applies reportFlags to what has been loaded.
func (in *invocation) reportOptions(ctx context.Context) (_ *engine.ReportOptions, err error) {
	options := in.doc.ReportOptions()
	options.WithSource, options.Source = in.report.WithSource, engine.SourceOptions{Folders: in.sourcePath}
	options.OnSource = func(sentence string) { in.warnf("%s", sentence) }
	if in.withTrend {
		in.warnOfAll(in.doc.AddTrend(ctx, &options, in.query, ""))
	}
	options.ZoomOn, err = in.functionNamed(ctx, in.report.ZoomOn)
	if err == nil {
		options.Selected, err = in.functionNamed(ctx, in.report.Selected)
	}
	return &options, err
}

// functionNamed returns a name as the profile has it. An empty one stays empty.
func (in *invocation) functionNamed(ctx context.Context, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	d, err := in.details(ctx, in.doc.Analysis, in.doc.Shown, name)
	return d.Function, err
}
