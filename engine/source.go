package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"proflens/engine/internal/report"
	"proflens/engine/internal/report/assembly"
	"proflens/engine/internal/report/source"
	"proflens/engine/internal/report/source/edits"
	"proflens/engine/internal/symbols"
	"proflens/engine/internal/symbols/debuginfod"
	"proflens/model"
)

// SourceOptions say where else to look for source files, and for which versions.
type SourceOptions struct {
	// Folders are searched first, at any depth.
	Folders  []string
	Versions model.Versions
	// Symbols lead to the binaries, which tell what they were built from.
	Symbols SymbolOptions
}

func (a *Analysis) sourcePlaces(options SourceOptions) source.Places {
	places := source.Places{Folders: options.Folders, Go: source.InstalledGo(), Versions: options.Versions, Served: servedSource}
	if path := a.runs[report.New][0].info.Path; path != "" && !strings.Contains(path, "://") {
		places.Near, _ = filepath.Abs(filepath.Dir(path)) // empty without a working folder
	}
	places.Here, _ = os.Getwd() // empty if that folder is gone
	return places
}

// withLister runs work under the rules of withSides.
func withLister[T any](ctx context.Context, a *Analysis, q model.Query, options SourceOptions, work func(context.Context, *source.Lister) (T, error)) (T, error) {
	var runs [2]source.Run
	revisions := [2]string{report.New: options.Versions.Rev, report.Base: options.Versions.BaseRev}
	for side := range a.sides {
		runs[side] = source.Run{
			Recorded: a.earliest(side, startedAt), Revision: revisions[side],
			Origin: func(ctx context.Context, mapping uint32) symbols.Origin {
				return a.originOf(ctx, side, mapping, options.Symbols)
			},
			Disassemble: func(ctx context.Context, places assembly.Costs) []model.Routine {
				return a.routinesAt(ctx, side, places, options.Symbols)
			},
		}
	}
	result, err := withSides(ctx, a, q.WholeFunctions(), func(ctx context.Context, s report.Sides) (T, error) {
		return work(ctx, &source.Lister{Sides: s, Places: a.sourcePlaces(options), Runs: runs})
	})
	return result, cmp.Or(err, ctx.Err())
}

// origins keeps what the binaries of an analysis tell of their source.
type origins struct {
	sync.Mutex
	read map[originKey]symbols.Origin
}

// An originKey names a binary, and the paths that the user has given to find it.
type originKey struct {
	side    int
	mapping uint32
	paths   string
}

// originOf keeps what it has read, since a binary's DWARF may be large. No binary is downloaded for this alone.
func (a *Analysis) originOf(ctx context.Context, side int, mapping uint32, options SymbolOptions) symbols.Origin {
	key := originKey{side, mapping, strings.Join(options.Paths, "\x00")}
	a.origins.Lock()
	defer a.origins.Unlock()
	if origin, ok := a.origins.read[key]; ok {
		return origin
	}
	request, err := a.codeRequest(ctx, side, options)
	if err != nil || int(mapping) >= len(request.Mappings) {
		return symbols.Origin{}
	}
	finder := symbols.NewFinder(request)
	defer finder.Close()
	origin := finder.Origin(debuginfod.Detach(ctx), request.Mappings[mapping])
	if a.origins.read == nil {
		a.origins.read = map[originKey]symbols.Origin{}
	}
	if ctx.Err() == nil {
		a.origins.read[key] = origin
	}
	return origin
}

// Listings puts the lines that Details gave for the same query on the source that ran, costliest
// file first. It looks in the given folders, at the recorded path, in GOROOT, the module cache and
// vendor folders, beside the profile, in git and in Java's archives. It follows source maps.
func (a *Analysis) Listings(ctx context.Context, q model.Query, d model.Details, options SourceOptions) ([]model.Listing, error) {
	return withLister(ctx, a, q, options, func(ctx context.Context, l *source.Lister) ([]model.Listing, error) { return l.List(ctx, d) })
}

// ChangedLines returns the findings of a query's Diff with the edits that explain them.
func (a *Analysis) ChangedLines(ctx context.Context, q model.Query, d model.Diff, options SourceOptions) ([]model.Finding, error) {
	findings, places := slices.Clone(d.Verdict.Findings), a.sourcePlaces(options)
	if cmp.Or(q.WholeFunctions().Granularity, model.Functions) != model.Functions {
		return findings, nil // the findings are no functions
	}
	worthReading := edits.Screen(d, findings, places)
	if len(worthReading) == 0 {
		return findings, nil
	}
	return withLister(ctx, a, q, options, func(ctx context.Context, l *source.Lister) ([]model.Finding, error) {
		for _, f := range worthReading {
			if err := edits.Explain(ctx, l, f, d); err != nil {
				return nil, err
			}
		}
		return findings, nil
	})
}

// Commits returns the latest commits of the repository that holds one of some recorded files, or else the profile.
func (a *Analysis) Commits(ctx context.Context, files []string, options SourceOptions) ([]model.Commit, error) {
	const most = 30
	places := a.sourcePlaces(options)
	// Without folders to fall back on, each file answers for itself.
	at := slices.IndexFunc(files, func(file string) bool {
		return source.Places{}.Repository(file) != "" && !source.IsLibrary(file, places)
	})
	if at >= 0 {
		return source.Commits(ctx, places.Repository(files[at]), most)
	}
	if repository := places.Repository(""); repository != "" {
		return source.Commits(ctx, repository, most)
	}
	return nil, errors.New("no git repository holds the source or the profile; add its folder under File → Folders")
}

// earliest is the first of the times of a side's runs, or zero.
func (a *Analysis) earliest(side int, timeOf func(model.Info) time.Time) (first time.Time) {
	for _, run := range a.runs[side] {
		if at := timeOf(run.info); !at.IsZero() && (first.IsZero() || at.Before(first)) {
			first = at
		}
	}
	return first
}

// startedAt allows for a profile's file being written when the recording ends.
func startedAt(info model.Info) time.Time {
	if at := recordedAt(info); info.Time.IsZero() && !at.IsZero() {
		return at.Add(-info.Duration)
	}
	return info.Time
}

// recordedAt takes the time of the file for a profile that states none.
func recordedAt(info model.Info) time.Time {
	if file, err := os.Stat(info.Path); err == nil && info.Time.IsZero() {
		return file.ModTime()
	}
	return info.Time
}
