package document

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"proflens/engine"
	"proflens/model"
)

// Loaded is a plan together with what was read for it. It never changes: each method returns another.
type Loaded struct {
	// Plan is what was asked for, with all that the loader has decided since, such as which file is the base.
	Plan Plan
	// Series is nil unless the sides were picked from one.
	Series *Series
	Places Places

	// base, next and baseAside have a Reading for each of the plan's inputs.
	base, next, baseAside []Reading
	// latestOnly has a clause for each side of a comparison that was cut down to its latest snapshots.
	latestOnly []string
}

// Places say where symbols, binaries and source are looked for, beyond where a profile itself points.
type Places struct {
	// Binaries are the programs, libraries and folders of them that the user gave.
	Binaries      []string
	SourceFolders []string
	Versions      model.Versions
	// CacheDir is empty to go without the cache.
	CacheDir string
	// Servers is nil unless the user has named some.
	Servers *engine.Debuginfod
}

func (p Places) symbols() engine.SymbolOptions {
	return engine.SymbolOptions{Paths: p.Binaries, CacheDir: p.CacheDir}
}

// A Reading is what was read from one input.
type Reading struct {
	Input

	runs []run
	// skipped are the files of a folder that look like profiles and were not used.
	skipped  []string
	warnings []string
	// stream is what standard input was, if it was a file.
	stream fs.FileInfo
}

// A run is one profile of an input. A folder has one for each file.
type run struct {
	// file is empty unless the run was read from one.
	file string
	// column is set for one of several snapshots in a file.
	column column
	// whole is all that was read, and raw is the column that was picked from it, or else the same.
	whole, raw *engine.Profile
	// profile is raw with any symbols added.
	profile *engine.Profile
	// symbols is nil until they have been looked for.
	symbols *model.Symbols
	// shared is set once the run has joined a collection. It takes no more symbols then.
	shared bool
}

// withSides returns l with other readings, and with a plan that names them.
func (l Loaded) withSides(base, next []Reading) Loaded {
	l.base, l.next = base, next
	l.Plan.Base, l.Plan.New = inputsOf(base), inputsOf(next)
	return l
}

// withAll is withSides for readings in the places that all gives them.
func (l Loaded) withAll(readings []Reading) Loaded {
	return l.withSides(slices.Clip(readings[:len(l.base)]), readings[len(l.base):])
}

// withSeries returns l with another series, or with none, and with a plan that names it.
func (l Loaded) withSeries(s *Series) Loaded {
	l.Series, l.Plan = s, l.Plan.withSeries(s)
	return l
}

// all returns the readings of both sides, with runs that the caller may change.
func (l Loaded) all() []Reading {
	readings := slices.Concat(l.base, l.next)
	for i := range readings {
		readings[i].runs = slices.Clone(readings[i].runs)
	}
	return readings
}

// Profiles returns the profile of each run, those of the base first.
func (l Loaded) Profiles() []*engine.Profile { return profilesOf(l.all()) }

// Files returns the files that the sides were read from.
func (l Loaded) Files() []string { return filesOf(l.all()) }

// Protected returns the files that no output may replace: all that were read, or meant to be.
func (l Loaded) Protected() []fs.FileInfo {
	var files []fs.FileInfo
	readings := l.all()
	if l.Series != nil {
		readings = append(readings, l.Series.readings...)
	}
	paths := filesOf(readings)
	for _, in := range readings {
		paths = append(paths, in.skipped...)
		if in.stream != nil {
			files = append(files, in.stream)
		}
	}
	for _, recording := range slices.DeleteFunc(filesOf(readings), func(path string) bool { return !isFolder(path) }) {
		parts, _ := os.ReadDir(recording) // one that has gone needs no protection
		for _, part := range parts {
			if strings.HasPrefix(part.Name(), "data") { // as perf record --threads names them
				paths = append(paths, filepath.Join(recording, part.Name()))
			}
		}
	}
	for _, b := range l.Binaries() {
		paths = append(paths, b.Source)
	}
	return append(files, Existing(paths)...)
}

// Existing describes those of the paths that exist.
func Existing(paths []string) []fs.FileInfo {
	var files []fs.FileInfo
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			files = append(files, info)
		}
	}
	return files
}

// Warnings returns what reading each input had to say, under its name.
func (l Loaded) Warnings() []string {
	var all []string
	for _, in := range l.all() {
		all = append(all, in.warnings...)
		for _, r := range in.runs {
			for _, warning := range r.profile.Info().Warnings {
				all = append(all, r.whole.Info().Name+": "+warning)
			}
		}
	}
	return distinct(all) // the columns of a file share its warnings
}

// Bake writes the cache files that are due.
func (l Loaded) Bake(ctx context.Context) error {
	var failures []error
	for _, r := range runsOf(l.all()) {
		failures = append(failures, r.whole.Bake(ctx))
	}
	return errors.Join(failures...)
}

// trim frees what only an export to pprof needs, since a comparison that stays open holds two of everything.
func (l Loaded) trim(ctx context.Context) error {
	if len(l.base) == 0 {
		return nil
	}
	defer runtime.GC() // so that the first table is made in the room that was freed
	runs := runsOf(l.all())
	return parallel(ctx, len(runs), func(_ context.Context, i int) error {
		runs[i].raw.Trim()
		runs[i].profile.Trim()
		return nil
	})
}

func inputsOf(readings []Reading) (inputs []Input) {
	for _, r := range readings {
		inputs = append(inputs, r.Input)
	}
	return inputs
}

func runsOf(readings []Reading) (runs []run) {
	for _, r := range readings {
		runs = append(runs, r.runs...)
	}
	return runs
}

func profilesOf(readings []Reading) (profiles []*engine.Profile) {
	for _, r := range runsOf(readings) {
		profiles = append(profiles, r.profile)
	}
	return profiles
}

func filesOf(readings []Reading) (files []string) {
	for _, r := range runsOf(readings) {
		if r.file != "" {
			files = append(files, r.file)
		}
	}
	return files
}

// oneForEachRun splits the readings of folders, and of files with several snapshots, into one for each run.
func oneForEachRun(readings []Reading) (all []Reading) {
	for _, whole := range readings {
		for i, r := range whole.runs {
			one := Reading{Input: whole.Input, runs: whole.runs[i : i+1 : i+1], stream: whole.stream}
			one.id, one.Path, one.column = newID(), cmp.Or(r.file, whole.Path), cmp.Or(r.column, whole.column)
			all = append(all, one)
		}
	}
	return all
}
