package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"proflens/app/internal/cmdline"
	"proflens/app/internal/document"
	"proflens/engine"
	"proflens/internal/atomicfile"
	"proflens/internal/plain"
	"proflens/model"
)

// analyze merges the named files or takes the latest snapshot, or with --base compares them with those. It
// also returns the first profile, which knows where to look for source.
func (in *invocation) analyze(ctx context.Context, names []string) (*engine.Analysis, *engine.Profile, error) {
	plan := in.planOf(in.base, names)
	plan.KeepColumns = !in.twoColumns
	if err := in.load(ctx, plan); err != nil {
		return nil, nil, err
	}
	return in.doc.Analysis, document.Profiles(in.doc.New)[0], nil
}

var errTwoSides = usagef("diff needs BASE and NEW, or --base and --new, or --time and one recording, or one file of two-column folded stacks")

// compare reads the operands of diff.
func (in *invocation) compare(ctx context.Context) (*engine.Analysis, error) {
	var plan document.Plan
	switch files := in.operands; {
	case len(in.base) > 0:
		plan = in.planOf(in.base, slices.Concat(in.changed, files))
	case in.baseTime != nil:
		plan = in.planOf(nil, slices.Concat(in.changed, files))
	case len(in.changed) == 0 && len(files) == 2:
		plan = in.planOf(files[:1], files[1:])
	case len(in.changed) == 0 && len(files) == 1:
		plan = in.planOf(nil, files)
		if in.query.Time != (model.TimeRange{}) {
			in.baseTime = &model.TimeRange{}
		}
	default:
		return nil, errTwoSides
	}
	if err := in.load(ctx, plan); err != nil {
		return nil, err
	}
	if !in.doc.Compared() {
		return nil, errTwoSides
	}
	return in.doc.Analysis, nil
}

// infos describes each profile on its own, or else their merge, or the two ranges of --base_time.
func (in *invocation) infos(ctx context.Context) ([]model.Info, error) {
	plan := in.planOf(nil, in.operands)
	plan.KeepColumns = !in.twoColumns
	if !in.merge && in.baseTime == nil {
		return in.eachInfo(ctx, plan)
	}
	if err := in.load(ctx, plan); err != nil {
		return nil, err
	}
	if in.doc.Compared() {
		return slices.Concat(in.doc.Infos()), nil
	}
	return in.infosDuring(ctx, in.doc.Shown)
}

func (in *invocation) eachInfo(ctx context.Context, plan document.Plan) ([]model.Info, error) {
	if err := in.readBy(plan, func(loader *document.Loader) (document.Plan, error) { return loader.Read(ctx, plan) }); err != nil {
		return nil, err
	}
	in.warnOfLoad(in.loaded.Warnings())
	return in.infosDuring(ctx, document.Profiles(in.loaded.All())...)
}

// infosDuring applies --time.
func (in *invocation) infosDuring(ctx context.Context, profiles ...*engine.Profile) (infos []model.Info, err error) {
	for _, p := range profiles {
		if in.query.Time != (model.TimeRange{}) {
			p, err = p.During(ctx, in.query.Time)
		}
		if err != nil {
			return nil, err
		}
		infos = append(infos, p.Info())
	}
	return infos, nil
}

func (in *invocation) planOf(base, changed []string) document.Plan {
	plan := document.Plan{Base: document.Inputs(base...), New: document.Inputs(changed...), SourceTag: in.sourceTag, Sum: in.merge || in.sourceTag}
	return plan.Over(cmdline.WithEnvironment(in.network))
}

// load sets doc.
func (in *invocation) load(ctx context.Context, plan document.Plan) (err error) {
	plan, err = in.withRanges(plan)
	if err != nil {
		return err
	}
	err = in.readBy(plan, func(loader *document.Loader) (document.Plan, error) { return loader.ReadLatest(ctx, plan) })
	if err != nil {
		return err
	}
	in.doc, err = document.Analyze(ctx, in.loaded)
	if err != nil {
		in.warnOfLoad(in.loaded.Warnings())
		return err
	}
	in.warnOfLoad(in.doc.Warnings())
	if overlap := in.doc.OverlapUnder(ctx, in.query); overlap != "" {
		in.warnf("%s. Give one file for one moment, or see the command trend", overlap)
	}
	if latest := in.doc.LatestOnly(); latest != "" {
		in.tellOfLatest(latest)
	}
	return nil
}

// tellOfLatest heads a table for people with which snapshot it shows. Other outputs get that as a warning.
func (in *invocation) tellOfLatest(latest string) {
	const advice = "Use --merge to add them up, or the command trend to follow them."
	switch {
	case in.to != "": // whoever reads an export cannot follow the advice
		in.warnf("%s", latest)
	case in.forPeople():
		in.printer().Paragraph(latest+".", advice)
	default:
		in.warnf("%s. %s", latest, advice)
	}
}

// series reads the operands as points in time.
func (in *invocation) series(ctx context.Context) (series *document.Series, err error) {
	plan := in.planOf(nil, in.operands)
	err = in.readBy(plan, func(loader *document.Loader) (loaded document.Plan, err error) {
		series, loaded, err = loader.Series(ctx, plan.New)
		return loaded, err
	})
	in.warnOfLoad(in.loaded.Warnings())
	return series, err
}

// readBy sets loaded.
func (in *invocation) readBy(plan document.Plan, read func(*document.Loader) (document.Plan, error)) (err error) {
	if len(plan.New) == 0 {
		return usagef("give a file; see proflens-cli help")
	}
	loader := &document.Loader{Stdin: in.stdin, Binaries: in.binaries, Symbolize: true}
	if !in.noCache {
		loader.CacheDir = engine.DefaultCacheDir()
	}
	stop := in.showProgress(loader, plan)
	in.loaded, err = read(loader)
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

// statOf returns nil for a writer that is no file.
func statOf(w io.Writer) os.FileInfo {
	file, ok := w.(*os.File)
	if !ok {
		return nil
	}
	info, _ := file.Stat()
	return info
}

// showProgress says that a server is awaited, and on a terminal keeps one line up to date during a long load.
func (in *invocation) showProgress(loader *document.Loader, plan document.Plan) (stop func()) {
	if slices.ContainsFunc(plan.All(), document.Input.Remote) {
		in.say(plan.Activity())
	}
	if info := statOf(in.stderr); info == nil || info.Mode()&os.ModeCharDevice == 0 {
		return func() {}
	}
	ended, wiped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(wiped)
		width := 0
		for wait := time.Second; ; wait = time.Second / 4 {
			select {
			case <-ended:
				if width > 0 {
					fmt.Fprint(in.stderr, "\r"+strings.Repeat(" ", width)+"\r")
				}
				return
			case <-time.After(wait):
				if download, _ := in.servers.Progress(); download != "" {
					continue // which has the line
				}
				line, at := loader.Progress(plan)
				if at.Size == 0 {
					continue // a pipe: its writer may be using the terminal
				}
				line = fmt.Sprintf("%.72s %d%%", plain.Text(line), min(100*at.Done/at.Size, 100))
				width = max(width, utf8.RuneCountInString(line))
				fmt.Fprintf(in.stderr, "\r%-*s", width, line)
			}
		}
	}()
	return func() {
		close(ended)
		<-wiped
	}
}
