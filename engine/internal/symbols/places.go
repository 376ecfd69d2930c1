package symbols

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"proflens/engine/internal/symbols/objfile"
	"proflens/engine/internal/symbols/perfmap"
	"proflens/model"
)

// systemDebug is where distributions install debug files.
const systemDebug = "/usr/lib/debug"

// places are where binaries are looked for.
type places struct {
	// given are the binaries that the user named, and maps the perf maps.
	given []*candidate
	maps  []string
	// refused are the paths that the user named and that are of no use.
	refused []model.Binary
	// folders start with those that the user named, which are givenFolders.
	folders, givenFolders []string
	// perfCache is where perf keeps a copy of each binary that it has recorded.
	perfCache string
	codeOnly  bool
}

func openPlaces(r Request) *places {
	p := &places{codeOnly: r.CodeOnly}
	for _, named := range r.Paths {
		for _, path := range unbundle(named) {
			p.add(path)
		}
	}
	p.givenFolders = slices.Clone(p.folders)
	search := os.Getenv("PPROF_BINARY_PATH")
	p.perfCache = os.Getenv("PERF_BUILDID_DIR")
	if home, err := os.UserHomeDir(); err == nil {
		search = cmp.Or(search, filepath.Join(home, "pprof", "binaries")) // as pprof does
		p.perfCache = cmp.Or(p.perfCache, filepath.Join(home, ".debug"))
	}
	p.folders = append(append(p.folders, filepath.SplitList(search)...), r.Beside)
	p.folders = slices.DeleteFunc(p.folders, func(folder string) bool { return !isFolder(folder) })
	return p
}

func (p *places) add(path string) {
	if isFolder(path) {
		p.folders = append(p.folders, path)
	} else if perfmap.IsName(filepath.Base(path)) {
		p.maps = append(p.maps, path)
	} else if c, err := openCandidate(path); err != nil {
		p.refused = append(p.refused, model.Binary{File: path, Problem: cause(err).Error()})
	} else {
		p.given = append(p.given, c)
	}
}

func (p *places) close() {
	for _, c := range p.given {
		c.file.Close()
	}
}

// forBinary lists the paths at which a mapped file may be. The recorded one
// comes late: on another machine, it holds another build of a system library.
func (p *places) forBinary(b binary) []string {
	if b.atPath {
		return []string{b.path()}
	}
	folders := p.folders
	if b.unverified {
		folders = p.givenFolders
	}
	var paths []string
	for _, folder := range folders {
		paths = append(paths, byID(folder, b.id)...)
		if name := b.name(); name != "" {
			path := filepath.Join(folder, name)
			paths = append(paths, path, path+".debug", path+".dSYM")
		}
		if b.isFile() {
			// A copy of the other machine's tree, or perf's cache of build ids.
			path := filepath.Join(folder, strings.TrimPrefix(b.path(), filepath.VolumeName(b.path())))
			if _, hex := objfile.NormalID(b.id); hex {
				paths = append(paths, filepath.Join(path, b.id), filepath.Join(path, b.id, "elf"))
			}
			paths = append(paths, path, path+".debug")
		}
	}
	if b.isFile() && isLocal(b.path()) && !b.tried && !b.unverified {
		paths = append(paths, b.path())
	}
	return slices.Concat(paths, byID(p.perfCache, b.id), byID(systemDebug, b.id))
}

// forDebug lists the paths at which the debug file of a binary may be.
func (p *places) forDebug(b found) []string {
	paths := []string{b.path + ".dSYM", b.path + ".debug"}
	for _, folder := range slices.Concat(p.folders, []string{systemDebug, p.perfCache}) {
		paths = append(paths, byID(folder, b.ID())...)
	}
	if b.DebugLink == "" {
		return paths
	}
	home := b.folder()
	mirror := strings.TrimPrefix(home, filepath.VolumeName(home))
	folders := []string{home, filepath.Join(home, ".debug"), filepath.Join(systemDebug, mirror)}
	for _, folder := range p.folders {
		folders = append(folders, folder, filepath.Join(folder, mirror), filepath.Join(folder, systemDebug, mirror))
	}
	for _, folder := range folders {
		paths = append(paths, filepath.Join(folder, baseName(b.DebugLink)))
	}
	return paths
}

// forShared lists the paths at which the supplement of a debug file may be.
func (p *places) forShared(debug found) []string {
	var paths []string
	if link := debug.SharedLink; !filepath.IsAbs(link) {
		paths = append(paths, filepath.Join(debug.folder(), link))
	} else if isLocal(link) {
		paths = append(paths, link)
	}
	for _, folder := range slices.Concat(p.folders, []string{systemDebug}) {
		paths = append(append(paths, filepath.Join(folder, baseName(debug.SharedLink))), byID(folder, debug.SharedID)...)
	}
	return paths
}

// byID lists the layouts of pprof, GDB, debuginfod's cache and perf's.
func byID(folder, id string) []string {
	entry := perfEntry(folder, id)
	if entry == "" {
		return nil
	}
	split := filepath.Join(id[:2], id[2:]+".debug")
	return append(entries(filepath.Join(folder, id)), filepath.Join(folder, split), filepath.Join(folder, ".build-id", split),
		entry, filepath.Join(entry, "elf"), filepath.Join(entry, "debug"), filepath.Join(entry, "vdso"))
}

// perfEntry returns the place of a build id in perf's cache: a folder, or from older versions the
// binary itself. It is empty for an id that cannot be part of a path.
func perfEntry(folder, id string) string {
	if _, hex := objfile.NormalID(id); !hex || len(id) < 3 || folder == "" {
		return ""
	}
	return filepath.Join(folder, ".build-id", id[:2], id[2:])
}

// isLocal keeps a profile from making Windows connect to a server of its choice.
func isLocal(path string) bool {
	return runtime.GOOS != "windows" || len(filepath.VolumeName(path)) <= len("C:")
}

// baseName takes either kind of slash, since the path may be from any system.
func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }
