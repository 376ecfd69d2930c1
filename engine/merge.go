package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer"
	"proflens/engine/internal/load/inflate"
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
// that all of them have, in the finest unit. One profile is returned as it is.
func Merge(ctx context.Context, profiles []*Profile, options MergeOptions) (*Profile, error) {
	switch len(profiles) {
	case 0:
		return nil, errors.New("there is nothing to merge")
	case 1:
		return profiles[0], nil
	}
	names := distinctNames(profiles)
	return withSources(ctx, profiles, func(sources []*view.Source) (*Profile, error) {
		var clock phases
		clock.start()
		files := make([]merge.File, len(sources))
		for i, s := range sources {
			files[i] = merge.File{Index: s.Index, Name: names[i]}
		}
		b, warnings, err := merge.Merge(ctx, files, options.SourceTag)
		if err != nil {
			return nil, fmt.Errorf("cannot merge: %w", err)
		}
		x, err := decodeBuilt(ctx, b)
		if err != nil {
			return nil, fmt.Errorf("cannot merge: %w", err)
		}
		clock.end("merge")

		info := model.Info{
			Name:   fmt.Sprintf("%s and %d more", profiles[0].info.Name, len(profiles)-1),
			Format: fmt.Sprintf("merge of %d profiles", len(profiles)), Phases: clock.done, Warnings: warnings,
		}
		_, info.FramesStored = b.Frames()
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
		return newProfile(x, kind, info), nil
	})
}

// decodeBuilt indexes a profile on one core while another encodes the rest of it.
func decodeBuilt(ctx context.Context, b *builder.Builder) (*index.Index, error) {
	encoder, err := b.Encode(ctx)
	if err != nil {
		return nil, err
	}
	x, _, err := index.Read(encoder, int64(encoder.Size))
	return x, err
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
		return withSources(ctx, []*Profile{p}, func(s []*view.Source) (*Profile, error) {
			b, err := merge.Extract(ctx, s[0].Index, position, builder.ValueType{Type: "samples", Unit: "count"})
			if err != nil {
				return nil, err
			}
			x, err := decodeBuilt(ctx, b)
			if err != nil {
				return nil, err
			}
			info := p.info
			info.Name = fmt.Sprintf("%s (%s)", info.Name, info.SampleTypes[position].Name)
			return newProfile(x, importer.FoldedFormat, info), nil
		})
	}
	if base, err = side(0); err != nil {
		return nil, nil, err
	}
	if changed, err = side(1); err != nil {
		return nil, nil, err
	}
	return base, changed, nil
}

// ListFolder returns the paths of the profiles in a folder, by name. It leaves
// out subfolders, hidden files, and files that are plainly something else, such
// as notes or the profiled program. A file that is named like a profile is
// always listed, so that opening it tells what is wrong with it.
func ListFolder(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, named(dir, err)
	}
	var paths []string
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if strings.HasPrefix(entry.Name(), ".") || strings.EqualFold(entry.Name(), "Thumbs.db") {
			continue
		}
		if stat, err := os.Stat(path); err == nil && !stat.Mode().IsRegular() {
			continue
		}
		if namedLikeProfile(entry.Name()) || !isNoProfile(path) {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s: the folder holds no profiles", dir)
	}
	return paths, nil
}

func namedLikeProfile(name string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(name), ".")[1:], func(extension string) bool {
		return slices.Contains([]string{"pprof", "prof", "pb", "pgo", "heap", "folded", "collapsed", "cpuprofile", "speedscope", "jfr"}, extension)
	})
}

// isNoProfile is false for a file that cannot be read, whose error Open gives.
func isNoProfile(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	contents, err := inflate.Open(file, importer.HeadSize)
	if err != nil {
		return false
	}
	head, err := contents.Peek(importer.HeadSize)
	return len(head) == 0 && errors.Is(err, io.EOF) || importer.IsNoProfile(head)
}
