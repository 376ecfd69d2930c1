package symbols

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"proflens/engine/internal/symbols/kernel"
	"proflens/engine/internal/symbols/objfile"
	"proflens/engine/internal/symbols/perfmap"
)

var errNotRegular = errors.New("not a regular file")

// A regular is an open file, read no further than the size that it had.
type regular struct {
	*io.SectionReader
	io.Closer
}

// openRegular refuses pipes and devices: a profile can name any path, and to
// open or read one of those may block for ever.
func openRegular(path string) (regular, error) {
	info, err := os.Stat(path)
	if err != nil {
		return regular{}, err
	}
	if !info.Mode().IsRegular() {
		return regular{}, errNotRegular
	}
	// O_NONBLOCK covers a pipe that has taken the file's place since.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return regular{}, err
	}
	return regular{io.NewSectionReader(f, 0, info.Size()), f}, nil
}

// absent reports whether an error only says that nothing is at a path.
func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}

// cause leaves out the path, which our messages give already.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// A candidate is an open binary or debug file, with one part for each processor.
type candidate struct {
	path  string
	file  regular
	parts []*objfile.File
}

func openCandidate(path string) (*candidate, error) {
	file, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	parts, err := objfile.Parse(file.SectionReader)
	if err != nil {
		file.Close()
		return nil, err
	}
	return &candidate{path, file, parts}, nil
}

// runningVDSO returns this kernel's vdso, if that is the binary.
func runningVDSO(b binary) *candidate {
	if b.file != VDSO || b.id == "" {
		return nil
	}
	c := &candidate{path: "the running kernel's vdso", parts: parseVDSO()}
	if c.part(b.id) == nil {
		return nil
	}
	return c
}

func parseVDSO() []*objfile.File {
	image := kernel.VDSO()
	parts, _ := objfile.Parse(io.NewSectionReader(bytes.NewReader(image), 0, int64(len(image))))
	return parts
}

// VDSOID returns the build id of this kernel's vdso, or nothing.
func VDSOID() string {
	if parts := parseVDSO(); len(parts) > 0 {
		return parts[0].ID()
	}
	return ""
}

// part returns the part with a build id, or nil. Without an id, it is the only
// part, or the one that this machine would run.
func (c *candidate) part(id string) *objfile.File {
	for _, p := range c.parts {
		if p.HasID(id) || id == "" && (len(c.parts) == 1 || p.Arch == runtime.GOARCH) {
			return p
		}
	}
	return nil
}

func (c *candidate) hasChecksum(want uint32) bool {
	sum := crc32.NewIEEE()
	_, err := io.Copy(sum, io.NewSectionReader(c.file, 0, c.file.Size()))
	return err == nil && sum.Sum32() == want
}

// entries returns the paths in a folder.
func entries(folder string) []string {
	if !isFolder(folder) {
		return nil
	}
	list, _ := os.ReadDir(folder) // one that cannot be listed has nothing for us
	paths := make([]string, len(list))
	for i, entry := range list {
		paths[i] = filepath.Join(folder, entry.Name())
	}
	return paths
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// unbundle returns the debug files of a dSYM bundle, or any other path as it is.
func unbundle(path string) []string {
	if strings.HasSuffix(filepath.Clean(path), ".dSYM") && isFolder(path) {
		return entries(filepath.Join(path, "Contents", "Resources", "DWARF"))
	}
	return []string{path}
}

// IsBinary reports whether a path is a binary, a debug file, a dSYM bundle or a perf map.
func IsBinary(path string) bool {
	return slices.ContainsFunc(unbundle(path), func(path string) bool {
		file, err := openRegular(path)
		if err != nil {
			return false
		}
		defer file.Close()
		return perfmap.IsName(filepath.Base(path)) || objfile.Is(file)
	})
}
