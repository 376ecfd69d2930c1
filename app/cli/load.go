package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"proflens/app/internal/document"
	"proflens/engine"
	"proflens/internal/atomicfile"
	"proflens/internal/describe"
	"proflens/model"
)

func (in *invocation) newLoader() (*document.Loader, error) {
	servers, err := in.newServers()
	places := document.Places{Binaries: in.Inputs.Binaries, SourceFolders: in.Inputs.SourceFolders, Versions: in.Inputs.Versions, Servers: servers}
	if !in.Inputs.NoCache {
		places.CacheDir = engine.DefaultCacheDir()
	}
	return &document.Loader{Places: places, Stdin: in.stdin, Symbolize: true}, err
}

// analyze sets doc, and warns where the default sample type has no values. It keeps that type, as pprof does.
func (in *invocation) analyze(ctx context.Context) error {
	if err := in.loadOperands(ctx); err != nil {
		return err
	}
	in.warnOfEmptyDefault()
	return nil
}

func (in *invocation) warnOfEmptyDefault() {
	if c, position, found := in.substituteType(); found {
		in.warnf("%s; try --sample_index %s", describe.EmptyDefault(c), c.SampleTypes[position].Name)
	}
}

// loadOperands sets doc. It merges the files or takes the latest snapshot, or with --base compares them with those.
func (in *invocation) loadOperands(ctx context.Context) error {
	plan := in.planOf(in.Inputs.Base, in.Inputs.Files)
	plan.KeepColumns = !in.Inputs.TwoColumns
	return in.load(ctx, plan)
}

// substituteType finds a sample type that has values, where the user has chosen none and the default one is empty.
func (in *invocation) substituteType() (c model.Contents, position int, found bool) {
	c = in.doc.Contents()
	position, found = describe.SubstituteType(c)
	return c, position, found && in.Request.Query.SampleType == ""
}

var errTwoSides = usagef("diff needs BASE and NEW, or --base and --new, or --time and one recording, or one file of two-column folded stacks")

// compare sets doc from the operands of diff.
func (in *invocation) compare(ctx context.Context) error {
	var plan document.Plan
	switch files := in.Inputs.Files; {
	case len(in.Inputs.Base) > 0:
		plan = in.planOf(in.Inputs.Base, slices.Concat(in.Inputs.New, files))
	case in.Inputs.BaseTime.Given:
		plan = in.planOf(nil, slices.Concat(in.Inputs.New, files))
	case len(in.Inputs.New) == 0 && len(files) == 2:
		plan = in.planOf(files[:1], files[1:])
	case len(in.Inputs.New) == 0 && len(files) == 1:
		plan = in.planOf(nil, files)
		if in.Request.Query.Time != (model.TimeRange{}) {
			in.Inputs.BaseTime.Given = true
		}
	default:
		return errTwoSides
	}
	if err := in.load(ctx, plan); err != nil {
		return err
	}
	if !in.doc.Plan.Compared() {
		return errTwoSides
	}
	return nil
}

// infos describes each profile on its own, or else their merge, or the two ranges of --base_time.
func (in *invocation) infos(ctx context.Context) ([]model.Info, error) {
	plan := in.planOf(nil, in.Inputs.Files)
	plan.KeepColumns = !in.Inputs.TwoColumns
	if !in.Inputs.Merge && !in.Inputs.BaseTime.Given {
		return in.eachInfo(ctx, plan)
	}
	if err := in.load(ctx, plan); err != nil {
		return nil, err
	}
	if in.doc.Plan.Compared() {
		return slices.Concat(in.doc.Infos()), nil
	}
	return in.infosDuring(ctx, in.doc.Shown)
}

func (in *invocation) eachInfo(ctx context.Context, plan document.Plan) ([]model.Info, error) {
	if err := in.readBy(plan, func() (document.Loaded, error) { return in.loader.Read(ctx, plan) }); err != nil {
		return nil, err
	}
	in.warnOfLoad(in.loaded.Warnings())
	return in.infosDuring(ctx, in.loaded.Profiles()...)
}

// infosDuring applies --time.
func (in *invocation) infosDuring(ctx context.Context, profiles ...*engine.Profile) (infos []model.Info, err error) {
	for _, p := range profiles {
		if in.Request.Query.Time != (model.TimeRange{}) {
			p, err = p.During(ctx, in.Request.Query.Time)
		}
		if err != nil {
			return nil, err
		}
		infos = append(infos, p.Info())
	}
	return infos, nil
}

func (in *invocation) planOf(base, changed []string) document.Plan {
	plan := document.Plan{Base: document.Inputs(base...), New: document.Inputs(changed...), SourceTag: in.Inputs.SourceTag, Sum: in.Inputs.Merge || in.Inputs.SourceTag}
	return plan.Over(in.Inputs.NetworkOrEnvironment())
}

// load sets doc.
func (in *invocation) load(ctx context.Context, plan document.Plan) (err error) {
	plan, err = in.withRanges(plan)
	if err != nil {
		return err
	}
	err = in.readBy(plan, func() (document.Loaded, error) { return in.loader.ReadLatest(ctx, plan) })
	if err != nil {
		return err
	}
	in.doc, err = document.Analyze(ctx, in.loaded)
	if err != nil {
		in.warnOfLoad(in.loaded.Warnings())
		return err
	}
	paceForReporting()
	in.warnOfLoad(in.doc.Warnings())
	if overlap := in.doc.OverlapUnder(ctx, in.Request.Query); overlap != "" {
		in.warnf("%s. Give one file for one moment, or see the command trend", overlap)
	}
	if latest := in.doc.LatestOnly(); latest != "" {
		in.tellOfLatest(latest)
	}
	unmatched, err := in.doc.UnmatchedCorrections(ctx, in.Request.Query)
	for _, name := range unmatched {
		in.warnf("no package or module is called %q, so it corrects no owner; top --granularity packages lists them", name)
	}
	return err
}

// tellOfLatest heads a table for people with which snapshot it shows. Other outputs get that as a warning.
func (in *invocation) tellOfLatest(latest string) {
	const advice = "Use --merge to add them up, or the command trend to follow them."
	switch {
	case in.Export.Format != "": // whoever reads an export cannot follow the advice
		in.warnf("%s", latest)
	case in.forPeople():
		in.printer().Paragraph(latest+".", advice)
	default:
		in.warnf("%s. %s", latest, advice)
	}
}

// series reads the operands as points in time.
func (in *invocation) series(ctx context.Context) (*document.Series, error) {
	plan := in.planOf(nil, in.Inputs.Files)
	err := in.readBy(plan, func() (document.Loaded, error) { return in.loader.Series(ctx, plan.New) })
	in.warnOfLoad(in.loaded.Warnings())
	return in.loaded.Series, err
}

// readBy sets loaded.
func (in *invocation) readBy(plan document.Plan, read func() (document.Loaded, error)) (err error) {
	if len(plan.New) == 0 {
		return usagef("give a file; see proflens-cli help")
	}
	stop := in.showProgress(plan)
	in.loaded, err = read()
	stop()
	if errors.Is(err, document.ErrStreamTwice) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	// The shell has opened this one, as in >> FILE. If it is empty, there is nothing to lose.
	if out := statOf(in.stdout); out != nil && out.Size() > 0 && atomicfile.IsInput(out, in.loaded.Protected()) {
		return fmt.Errorf("cannot write to standard output: %w", atomicfile.ErrInput)
	}
	return nil
}

// newServers returns the debuginfod servers that --debuginfod, or else the environment, names.
func (in *invocation) newServers() (*engine.Debuginfod, error) {
	addresses := os.Getenv("DEBUGINFOD_URLS")
	if in.Inputs.Debuginfod != nil {
		addresses = *in.Inputs.Debuginfod
	}
	meter := downloadMeter{invocation: in, terminal: isTerminal(in.stderr), told: map[string]bool{}}
	return engine.NewDebuginfod(addresses, meter.show)
}

// withRanges applies --base_time, which makes --time the new side rather than a part of the query.
func (in *invocation) withRanges(plan document.Plan) (document.Plan, error) {
	if !in.Inputs.BaseTime.Given {
		return plan, nil
	}
	if len(plan.Base) > 0 {
		return plan, usagef("--base_time compares two ranges of one recording, and does not go with --base")
	}
	plan = plan.CompareTimes(in.Request.Query.Time, in.Inputs.BaseTime.Range)
	if !plan.ComparesTimes() {
		return plan, usagef("--time or --base_time must name a range, such as 1.5s:2s")
	}
	plan.KeepColumns, in.Request.Query.Time = true, model.TimeRange{}
	return plan, nil
}
