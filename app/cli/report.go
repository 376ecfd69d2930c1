package cli

import (
	"context"
	"flag"

	"proflens/engine"
)

// reportFlags say where an HTML report opens.
func reportFlags(flags *flag.FlagSet, o *options) {
	flags.StringVar(&o.report.ZoomOn, "zoom", "", "open an html report on the widest box of `FUNCTION`")
	flags.StringVar(&o.report.Selected, "select", "", "give an html report the callers, callees and lines of `FUNCTION`")
	flags.BoolVar(&o.report.WithSource, "with_source", false, "include the source of the function given to --select")
}

func (o *options) checkReportFlags() error {
	switch r := o.report; {
	case r.WithSource && r.Selected == "":
		return usagef("--with_source needs --select FUNCTION")
	case r.ZoomOn+r.Selected != "" && o.to != "html":
		return usagef("--zoom and --select need --to html")
	}
	return nil
}

// reportOptions applies reportFlags to what has been loaded.
func (in *invocation) reportOptions(ctx context.Context) (_ *engine.ReportOptions, err error) {
	options := in.doc.ReportOptions(in.binaries)
	options.WithSource, options.Source = in.report.WithSource, engine.SourceOptions{Folders: in.sourcePath}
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
