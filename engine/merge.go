package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer"
	"proflens/engine/internal/load/merge"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/store/index"
	"proflens/model"
)

// MergeOptions adjust merging.
type MergeOptions struct {
	// SourceTag gives each sample the tag "source": the name of its file.
	SourceTag bool
}

// Merge adds profiles up, and equal samples become one. It keeps the sample types
// that all of them have, in the finest unit. One profile is returned as it is,
// unless it is a member of a Collection: then the result has only what it uses.
func Merge(ctx context.Context, profiles []*Profile, options MergeOptions) (*Profile, error) {
	switch {
	case len(profiles) == 0:
		return nil, errors.New("there is nothing to merge")
	case len(profiles) == 1 && !profiles[0].isMember():
		return profiles[0], nil
	}
	var clock phases
	clock.start()
	names := distinctNames(profiles)
	merged, err := addUp(ctx, profiles, merge.Options{Names: names, SourceTag: options.SourceTag && len(profiles) > 1})
	if err != nil {
		return nil, fmt.Errorf("cannot merge: %w", err)
	}
	if len(profiles) == 1 {
		return newProfile(merged.Index, profiles[0].kind, profiles[0].info), nil
	}
	clock.end("merge")

	info := model.Info{
		Name:   fmt.Sprintf("%s and %d more", profiles[0].info.Name, len(profiles)-1),
		Format: fmt.Sprintf("merge of %d profiles", len(profiles)), Phases: clock.done,
		Warnings: merged.Warnings, FramesStored: merged.FramesStored,
	}
	kind := profiles[0].kind
	for i, p := range profiles {
		info.FramesRead += p.info.FramesRead
		for _, warning := range p.info.Warnings {
			info.Warnings = append(info.Warnings, names[i]+": "+warning)
		}
		if p.kind != kind {
			kind = "several formats"
		}
	}
	return newProfile(merged.Index, kind, info), nil
}

func addUp(ctx context.Context, profiles []*Profile, options merge.Options) (merge.Result, error) {
	if slices.ContainsFunc(profiles, (*Profile).isMember) {
		c, members, err := collected(ctx, profiles)
		if err != nil {
			return merge.Result{}, err
		}
		return c.shared.Merge(ctx, members, options)
	}
	return withCatalogs(ctx, profiles, func(catalogs []*view.Catalog) (merge.Result, error) {
		files := make([]*index.Index, len(catalogs))
		for i, c := range catalogs {
			files[i] = c.Index
		}
		return merge.Merge(ctx, files, options)
	})
}

// distinctNames puts the folder before a name that several files share, and then the whole path.
func distinctNames(profiles []*Profile) []string {
	names := make([]string, len(profiles))
	for i, p := range profiles {
		names[i] = p.info.Name
	}
	withFolder := func(path string) string { return filepath.Join(filepath.Base(filepath.Dir(path)), filepath.Base(path)) }
	for _, longer := range []func(string) string{withFolder, filepath.Clean} {
		uses := map[string]int{}
		for _, name := range names {
			uses[name]++
		}
		for i, p := range profiles {
			if uses[names[i]] > 1 && filepath.IsAbs(p.info.Path) {
				names[i] = longer(p.info.Path)
			}
		}
	}
	return names
}

// Sides splits folded stacks with two counts a line into the two profiles that
// they compare. Both are nil for any other profile.
func (p *Profile) Sides(ctx context.Context) (base, changed *Profile, err error) {
	if p.kind != importer.TwoColumnFormat {
		return nil, nil, nil
	}
	side := func(position int) (*Profile, error) {
		info := p.info
		info.Name = fmt.Sprintf("%s (%s)", info.Name, info.SampleTypes[position].Name)
		return p.extract(ctx, position, builder.ValueType{Type: "samples", Unit: "count"}, importer.FoldedFormat, info)
	}
	base, err = side(0)
	if err != nil {
		return nil, nil, err
	}
	changed, err = side(1)
	if err != nil {
		return nil, nil, err
	}
	return base, changed, nil
}

// extract returns the sample type at a position as a profile of its own, which is recorded at the time in info.
func (p *Profile) extract(ctx context.Context, position int, as builder.ValueType, kind string, info model.Info) (*Profile, error) {
	return withCatalogs(ctx, []*Profile{p}, func(catalogs []*view.Catalog) (*Profile, error) {
		b, err := merge.Extract(ctx, catalogs[0].Index, position, as)
		if err != nil {
			return nil, err
		}
		if !info.Time.IsZero() {
			b.TimeNanos = info.Time.UnixNano()
		}
		x, err := merge.Decode(ctx, b)
		if err != nil {
			return nil, err
		}
		return newProfile(x, kind, info), nil
	})
}
