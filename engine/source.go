package engine

import (
	"path/filepath"
	"strings"

	"proflens/engine/internal/report/source"
	"proflens/model"
)

// SourceOptions say where else to look for source files.
type SourceOptions struct {
	// Folders are searched first, at any depth.
	Folders []string
}

// FindSource reads a source file that the profile names, such as a model.Line's
// File. It looks in the given folders, at the recorded path, in GOROOT, the
// module cache and vendor folders, and beside the profile.
func (p *Profile) FindSource(file string, options SourceOptions) model.Source {
	places := source.Places{Folders: options.Folders, Go: source.InstalledGo()}
	if path := p.Info().Path; path != "" && !strings.Contains(path, "://") {
		places.Near, _ = filepath.Abs(filepath.Dir(path)) // empty without a working folder
	}
	return source.Find(file, places)
}
