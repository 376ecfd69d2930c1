package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"proflens/engine/internal/report"
	"proflens/engine/internal/report/source"
	"proflens/model"
)

// SourceOptions say where else to look for source files.
type SourceOptions struct {
	// Folders are searched first, at any depth.
	Folders []string
}

func sourcePlaces(p *Profile, options SourceOptions) source.Places {
	places := source.Places{Folders: options.Folders, Go: source.InstalledGo()}
	if path := p.Info().Path; path != "" && !strings.Contains(path, "://") {
		places.Near, _ = filepath.Abs(filepath.Dir(path)) // empty without a working folder
	}
	return places
}

// Listings puts the lines that Details gave for the same query on their source,
// costliest file first. It looks in the given folders, at the recorded path, in GOROOT, the
// module cache and vendor folders, and beside the profile. It finds a Java or Kotlin file by
// its class, follows source maps, and keeps base costs off a file that has changed.
func (a *Analysis) Listings(ctx context.Context, q model.Query, d model.Details, options SourceOptions) ([]model.Listing, error) {
	lister := source.Lister{Places: sourcePlaces(a.runs[report.New][0], options)}
	for side := range a.sides {
		lister.Recorded[side] = recordedAt(a.runs[side][0].Info())
	}
	q = q.WholeFunctions()
	listings, err := withSides(ctx, a, q, func(ctx context.Context, s report.Sides) ([]model.Listing, error) {
		lister.Sides = s
		return lister.List(ctx, d)
	})
	a.serve(ctx, d.Binary, listings)
	return listings, cmp.Or(err, ctx.Err())
}

// recordedAt takes the time of the file for a profile that states none.
func recordedAt(info model.Info) time.Time {
	if file, err := os.Stat(info.Path); err == nil && info.Time.IsZero() {
		return file.ModTime()
	}
	return info.Time
}
