package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"proflens/engine"
	"proflens/internal/units"
	"proflens/model"
)

// analyze merges the named files, or with --base compares them with those. It
// also returns the first profile, which knows where to look for source.
func (in *invocation) analyze(ctx context.Context, names []string) (*engine.Analysis, *engine.Profile, error) {
	if len(in.base) > 0 {
		return in.compareFiles(ctx, in.base, names)
	}
	profiles, err := in.open(ctx, names)
	if err != nil {
		return nil, nil, err
	}
	merged, err := engine.Merge(ctx, profiles, engine.MergeOptions{SourceTag: in.sourceTag})
	if err != nil {
		return nil, nil, err
	}
	return engine.Analyze(merged), profiles[0], nil
}

// compare reads the operands of diff.
func (in *invocation) compare(ctx context.Context) (a *engine.Analysis, err error) {
	switch files := in.operands; {
	case len(in.base) > 0:
		a, _, err = in.compareFiles(ctx, in.base, slices.Concat(in.changed, files))
	case len(in.changed) == 0 && len(files) == 2:
		a, _, err = in.compareFiles(ctx, files[:1], files[1:])
	case len(in.changed) == 0 && len(files) == 1:
		a, err = in.compareColumns(ctx, files)
	default:
		err = errTwoSides
	}
	return a, err
}

var errTwoSides = usagef("diff needs BASE and NEW, or --base and --new, or one file of two-column folded stacks")

func (in *invocation) compareColumns(ctx context.Context, names []string) (*engine.Analysis, error) {
	profiles, err := in.open(ctx, names)
	if err != nil {
		return nil, err
	}
	base, changed, err := profiles[0].Sides(ctx)
	if base == nil || len(profiles) > 1 {
		return nil, cmp.Or(err, errTwoSides)
	}
	return engine.Compare(ctx, []*engine.Profile{base}, []*engine.Profile{changed})
}

func (in *invocation) compareFiles(ctx context.Context, base, changed []string) (*engine.Analysis, *engine.Profile, error) {
	base, baseErr := expand(base)
	changed, changedErr := expand(changed)
	if err := cmp.Or(baseErr, changedErr); err != nil {
		return nil, nil, err
	}
	profiles, err := in.open(ctx, slices.Concat(base, changed))
	if err != nil {
		return nil, nil, err
	}
	a, err := engine.Compare(ctx, profiles[:len(base)], profiles[len(base):])
	return a, profiles[len(base)], err
}

// expand replaces each folder by its files.
func expand(names []string) (files []string, err error) {
	if len(names) == 0 {
		return nil, usagef("give a file; see proflens-cli help")
	}
	for _, name := range names {
		inside := []string{name}
		if stat, err := os.Stat(name); err == nil && stat.IsDir() {
			inside, err = engine.ListFolder(name)
			if err != nil {
				return nil, err
			}
		}
		files = append(files, inside...)
	}
	return files, nil
}

// open loads and symbolizes the named files, several at once, and gives their warnings.
func (in *invocation) open(ctx context.Context, names []string) ([]*engine.Profile, error) {
	names, err := expand(names)
	if err != nil {
		return nil, err
	}
	if first := slices.Index(names, "-"); first >= 0 && slices.Contains(names[first+1:], "-") {
		return nil, usagef("standard input can be read only once")
	}
	var options engine.Options
	if !in.noCache {
		options.CacheDir = engine.DefaultCacheDir()
	}
	profiles, symbols := make([]*engine.Profile, len(names)), make([]model.Symbols, len(names))
	group, loading := errgroup.WithContext(ctx)
	group.SetLimit(max(2, runtime.GOMAXPROCS(0)))
	for i, name := range names {
		group.Go(func() error {
			p, err := in.openOne(loading, name, options)
			if err == nil {
				profiles[i], symbols[i], err = p.Symbolize(loading, engine.SymbolOptions{Paths: in.binaries, CacheDir: options.CacheDir})
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, p := range profiles {
		for _, warning := range p.Info().Warnings {
			in.warnf("%s: %s", p.Info().Name, warning)
		}
		in.warnOfSymbols(p.Info().Name, symbols[i])
	}
	in.opened = profiles
	return profiles, nil
}

func (in *invocation) openOne(ctx context.Context, name string, options engine.Options) (*engine.Profile, error) {
	switch {
	case name == "-":
		return engine.Read(ctx, "standard input", in.stdin, options)
	case strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://"):
		fmt.Fprintln(in.stderr, "waiting for a capture…") // the address may hold a token
		return engine.Fetch(ctx, name, engine.FetchOptions{Options: options, Header: cmp.Or(in.header, os.Getenv("PROFLENS_HEADER")), Timeout: in.timeout})
	}
	return engine.Open(ctx, name, options)
}

func (in *invocation) warnOfSymbols(name string, symbols model.Symbols) {
	if symbols.Lacking > 0 {
		in.warnf("%s: %s of the total is in code without symbols, and %s passes through such code; see --binary",
			name, units.Percent(symbols.Inside), units.Percent(symbols.Lacking))
	}
	for _, b := range symbols.Binaries {
		if b.Problem != "" {
			in.warnf("%s: %s: %s", name, cmp.Or(b.File, "unnamed binary"), b.Problem)
		}
	}
}
