package perfdata

import (
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"proflens/engine/internal/symbols"
	"proflens/engine/internal/symbols/kernel"
	"proflens/engine/internal/symbols/symtab"
	"proflens/engine/internal/symbols/unwind"
)

// An identity is what a record says of the code that it maps.
type identity struct {
	kind binaryKind
	path string
	// A record has a build id or an inode, or from an old kernel, neither.
	recordedID string
	inode      uint64
	generation uint32
}

type binaryKind uint8

const (
	userFile binaryKind = iota
	generatedCode
	// kernelPage is code that the kernel puts into a process, such as the vdso.
	kernelPage
	kernelImage
	kernelModule
	// kernelProgram is a BPF program or a trampoline, whose path is the name of its one function.
	kernelProgram
	unknownCode
)

// A binary is what one or more mappings hold.
type binary struct {
	identity
	// id is the build id, once identified is set.
	id         string
	identified bool

	// file and rules are set for unwinding, or else lack says why they are not.
	file  *symbols.Binary
	rules *unwind.Table
	lack  error
	// stopped counts the stacks that could not be unwound for the lack.
	stopped int64
}

// binaries finds out which build each binary was.
type binaries struct {
	header *header
	list   []*binary
	known  map[identity]*binary
	byPath map[string][]*binary
	// written is when the recording ended, at the latest.
	written time.Time
	// kernelStart is the address of the symbol that ends the name of the kernel's mapping.
	kernelStart uint64
	// provisional is set once an answer rests on what this machine has at present.
	provisional bool
}

func (bs *binaries) intern(id identity) *binary {
	b := bs.known[id]
	if b == nil {
		b = &binary{identity: id}
		bs.known[id] = b
		bs.list = append(bs.list, b)
		bs.byPath[id.path] = append(bs.byPath[id.path], b)
	}
	return b
}

// buildID returns the id that a binary's mappings get in the profile. perf leaves
// many out: with -z, in pipe mode, after a crash, and for code that only callers are in.
func (bs *binaries) buildID(b *binary) string {
	if b.identified {
		return b.id
	}
	b.identified, b.id = true, b.recordedID
	if b.id == "" {
		b.id = bs.listedID(b)
	}
	if b.id == "" {
		b.id = bs.localID(b)
	}
	return b.id
}

// listedID returns the id in the header. That goes by path, so it is of no use for a path that held two files.
func (bs *binaries) listedID(b *binary) string {
	if b.kind == kernelImage {
		return bs.header.buildIDs[symtab.KernelPrefix]
	}
	differs := func(other *binary) bool {
		// perf does not know the generation of what was mapped before it started.
		generations := b.generation != 0 && other.generation != 0 && b.generation != other.generation
		return b.inode != 0 && other.inode != 0 && (b.inode != other.inode || generations)
	}
	if slices.ContainsFunc(bs.byPath[b.path], differs) {
		return ""
	}
	return bs.header.buildIDs[b.path]
}

// localID takes the id from this machine, if it has the very file or kernel that ran.
func (bs *binaries) localID(b *binary) (id string) {
	switch {
	case b.kind == userFile && bs.stillThere(b):
		id, _ = symbols.FileID(b.path) // the symbolizer tells what is wrong with a file
		bs.provisional = bs.provisional || id == ""
	case b.kind == userFile:
		id, bs.provisional = symbols.UnverifiedID(b.path), true
	case b.kind == kernelImage && bs.sameKernel():
		id = kernel.ID()
	case b.path == symbols.VDSO && bs.sameKernel():
		id = symbols.VDSOID()
	case b.kind == kernelImage:
		bs.provisional = true
	}
	return id
}

// stillThere reports whether a path has the inode that was mapped, not written to since.
func (bs *binaries) stillThere(b *binary) bool {
	if b.inode == 0 || !path.IsAbs(b.path) || !isInode(b.path, b.inode, b.generation) {
		return false
	}
	info, err := os.Stat(b.path)
	return err == nil && !info.ModTime().After(bs.written)
}

// sameKernel reports whether the recording was made on this machine, under the kernel that is running.
func (bs *binaries) sameKernel() bool {
	h := bs.header
	if kernel.ID() == "" {
		return false
	}
	if id := h.buildIDs[symtab.KernelPrefix]; id != "" {
		return id == kernel.ID()
	}
	// A kernel starts at another address after each boot, unless that is turned off.
	image := slices.IndexFunc(bs.list, func(b *binary) bool { return b.kind == kernelImage })
	if image >= 0 && bs.kernelStart != 0 {
		start := kernel.Address(strings.TrimPrefix(bs.list[image].path, symtab.KernelPrefix))
		if start != bs.kernelStart {
			return false
		}
	}
	if h.release == "" {
		return slices.ContainsFunc(bs.list, bs.stillThere)
	}
	hostname, _ := os.Hostname()
	return h.release == kernel.Release() && h.hostname == hostname
}
