package symbols

import (
	"math"
	"slices"
	"strings"

	"proflens/engine/internal/symbols/objfile"
	"proflens/engine/internal/symbols/perfmap"
	"proflens/engine/internal/symbols/symtab"
)

// A binary is what one or more mappings say that they hold.
type binary struct {
	file, id string
	// tried is set where the profiler has named what it could, and gives no build
	// id. What lies at the recorded path would add little, and may be another build.
	tried bool
	// unplaced is set where the profile has only a stand-in for the mapping, as perf's text has.
	unplaced bool
	// unverified is set for UnverifiedID. Only what the user gives is used.
	unverified bool
	// atPath is set for Mapping.AtPath.
	atPath bool
}

// A binaryKey is equal for all mappings of one build.
type binaryKey struct{ file, id string }

func (b binary) key() binaryKey { return binaryKey{b.file, b.id} }

// UnverifiedID stands in for the build id of a binary that has none in the
// recording, and whose path is known to hold another file on this machine, or none.
func UnverifiedID(file string) string { return file + " (unverified)" }

// VDSO is the name of the library that Linux puts into every process.
const VDSO = "[vdso]"

func binaryOf(m Mapping) binary {
	id, hex := objfile.NormalID(m.BuildID)
	// For want of an id, Parca writes "unknown", and Go on Windows the path and a time.
	if id == "unknown" || hex && strings.Trim(id, "0") == "" || !hex && m.File != "" && strings.HasPrefix(id, m.File) {
		id = ""
	}
	return binary{
		file: m.File, id: id,
		tried:      m.Symbolized && id == "",
		unplaced:   m.Symbolized && m.Start == 0 && m.Limit == math.MaxUint64,
		unverified: m.BuildID == UnverifiedID(m.File),
		atPath:     m.AtPath,
	}
}

func (b binary) path() string { return strings.TrimSuffix(b.file, " (deleted)") }

func (b binary) isKernel() bool { return strings.HasPrefix(b.file, symtab.KernelPrefix) }

// isGenerated reports whether the memory is of the kinds that JIT runtimes put code in.
func (b binary) isGenerated() bool {
	anonymous := []string{"//anon", "[anon", "[heap]", "/anon_hugepage", "/dev/zero", "/memfd:"}
	return b.file == "" || b.file == "jit" || b.file == "[unknown]" || perfmap.IsName(baseName(b.file)) ||
		slices.ContainsFunc(anonymous, func(prefix string) bool { return strings.HasPrefix(b.file, prefix) })
}

func (b binary) isFile() bool {
	return !b.isGenerated() && !strings.HasPrefix(b.file, "[") && !strings.HasPrefix(b.file, "linux-vdso")
}

// name returns what the file would be called in any folder, or nothing.
func (b binary) name() string {
	switch {
	case b.isKernel():
		return "vmlinux"
	case b.isFile():
		return baseName(b.path())
	}
	return ""
}

// claims reports whether a file that the user gave is meant for this binary.
func (b binary) claims(c *candidate) bool {
	name := strings.TrimSuffix(baseName(c.path), ".debug")
	return name == b.name() || b.isKernel() && strings.HasPrefix(name, "vmlinux") || b.id != "" && c.part(b.id) != nil
}

// mainBinary returns the program itself, which by convention is mapped first.
func mainBinary(mappings []Mapping) binary {
	for i, m := range mappings {
		if b := binaryOf(m); b.isFile() || i == 0 && b.file == "" {
			return b
		}
	}
	return binary{}
}

func (b binary) whyNoFile() string {
	switch {
	case b.file == "":
		return "the profile does not name the binary"
	case b.isGenerated():
		return "generated code, and no perf-PID.map was found"
	case b.isKernel():
		return "no vmlinux was found, and it is not known to be the running kernel"
	case !b.isFile():
		return "not a file"
	case b.unplaced:
		return "the profile does not say where it was loaded"
	case b.unverified:
		return "the recording has no build id for it, and this machine does not have the file that ran"
	case b.tried:
		return "the profiler found no symbol for some addresses"
	}
	return "not found"
}
