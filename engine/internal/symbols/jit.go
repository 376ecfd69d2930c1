package symbols

import (
	"path/filepath"
	"slices"

	"proflens/engine/internal/symbols/perfmap"
	"proflens/engine/internal/symbols/symtab"
)

// mapsFor lists the perf maps that may name generated code, the likeliest first.
func (p *places) mapsFor(b binary, pid string) []string {
	name, recorded := baseName(b.file), b.file
	if !perfmap.IsName(name) {
		// Without the process, only the user can say which map it is.
		name = "perf-" + pid + ".map"
		if len(p.maps) > 0 || !perfmap.IsName(name) {
			return p.maps
		}
		recorded = "/tmp/" + name
	}
	paths := slices.DeleteFunc(slices.Clone(p.maps), func(path string) bool { return filepath.Base(path) != name })
	for _, folder := range p.folders {
		paths = append(paths, filepath.Join(folder, name))
	}
	if isLocal(recorded) {
		paths = append(paths, recorded)
	}
	return paths
}

// nameGenerated names the addresses from the first map that knows any of them.
func (j *job) nameGenerated() {
	for _, path := range j.mapsFor(j.binary, j.PID) {
		table, err := readMap(path)
		if err != nil {
			if !absent(err) || slices.Contains(j.maps, path) {
				j.notes = append(j.notes, problemf("%s: %v", path, cause(err)))
			}
			continue
		}
		for _, l := range j.locations {
			j.frames[l] = table.Frames(j.Locations[l].Address)
		}
		if j.bare() < len(j.locations) {
			j.namedFrom = path
			return
		}
		j.notes = append(j.notes, problemf("%s names none of the addresses", path))
	}
}

func readMap(path string) (*symtab.Table, error) {
	file, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return perfmap.Read(file)
}
