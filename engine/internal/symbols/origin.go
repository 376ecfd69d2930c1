package symbols

import (
	"context"
	"crypto/md5"
	"debug/buildinfo"
	"os"
	"time"

	"proflens/engine/internal/support/parallel"
	"proflens/engine/internal/symbols/dwarfsym"
)

// An Origin is what a binary tells of the source that it was built from. Any part may be missing.
type Origin struct {
	// Built is the time of the file, which is that of the build or of a later copy.
	Built time.Time
	// Revision is the git commit of a Go program. Modified is set if the working tree differed from it.
	Revision string
	Modified bool
	// GoVersion is such as "go1.22.3", and Modules has the version of each dependency by its path.
	GoVersion string
	Modules   map[string]string
	// Checksums has the MD5 of source files by their paths.
	Checksums map[string][md5.Size]byte
}

// Origin reads the binary of a mapping. One that is missing, damaged or of another build tells nothing.
func (f *Finder) Origin(ctx context.Context, m Mapping) (o Origin) {
	_ = parallel.Guard(func() error {
		b, err := f.Open(ctx, m)
		if err != nil {
			return err
		}
		defer b.Close()
		if file, err := os.Stat(b.Path); err == nil {
			o.Built = file.ModTime()
		}
		if b.Code.Go {
			return o.readGo(b.Path)
		}
		if b.Debug != nil {
			o.Checksums, err = dwarfsym.Checksums(ctx, b.Debug)
		}
		return err
	})
	return o
}

func (o *Origin) readGo(path string) error {
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return err
	}
	o.GoVersion, o.Modules = info.GoVersion, map[string]string{}
	for _, dependency := range info.Deps {
		if dependency.Replace == nil {
			o.Modules[dependency.Path] = dependency.Version
		}
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			o.Revision = setting.Value
		case "vcs.modified":
			o.Modified = setting.Value == "true"
		}
	}
	return nil
}
