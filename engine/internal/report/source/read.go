package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"proflens/model"
)

// maxSize is above the largest real sources, such as SQLite's 9 MB amalgamation.
const maxSize = 32 << 20

// A reader opens every file that a profile or a source map names. It holds the folders that
// the user has chosen: those may lie anywhere, and only the path below them is judged.
type reader struct{ chosen []string }

func (p Places) reader() (r reader) {
	for _, folder := range slices.Concat(p.Folders, projectFolders(p.Near), []string{p.Go.Root, p.Go.ModCache}) {
		if absolute, err := filepath.Abs(folder); folder != "" && err == nil {
			target, _ := filepath.EvalSymlinks(absolute) // empty for a folder that is gone
			r.chosen = append(r.chosen, absolute, target)
		}
	}
	return r
}

// judged returns the part of an absolute path that the rules apply to, with forward slashes.
func (r reader) judged(file string) string {
	shortest := file
	for _, folder := range r.chosen {
		isRoot := folder == filepath.Dir(folder)
		if below, err := filepath.Rel(folder, file); err == nil && !isRoot && filepath.IsLocal(below) && len(below) < len(shortest) {
			shortest = below
		}
	}
	return filepath.ToSlash(shortest)
}

// resolve follows all links to a file. Both its path and the one that they lead to must pass a check.
func (r reader) resolve(file string, check func(name string) error) (target string, err error) {
	file, err = filepath.Abs(file)
	if err != nil {
		return "", err
	}
	if err := check(r.judged(file)); err != nil {
		return "", err
	}
	target, err = filepath.EvalSymlinks(file)
	if err != nil {
		return "", err
	}
	if err := check(r.judged(target)); err != nil {
		return "", fmt.Errorf("it leads to %s, and %w", target, err)
	}
	return target, nil
}

// source returns the lines of a file that is a program's source.
func (r reader) source(file string, info fs.FileInfo) ([]string, error) {
	target, err := r.resolve(file, checkName)
	if err != nil {
		return nil, notRead(file, err)
	}
	lines, err := readAs(filepath.ToSlash(target), target, info)
	if err != nil {
		return nil, notRead(file, err)
	}
	return lines, nil
}

// readAs returns the lines of a file if they are source under a name that has passed checkName.
func readAs(name, file string, info fs.FileInfo) ([]string, error) {
	if !info.Mode().IsRegular() {
		return nil, errIrregular
	}
	return readSource(name, info.Size(), info.Mode()&0o111 != 0, func() ([]byte, error) { return readFile(file, info.Size()) })
}

// readSource holds the rules for a text under a name that has passed checkName, be it on the disk, in a commit or in an archive.
func readSource(name string, size int64, executable bool, read func() ([]byte, error)) ([]string, error) {
	if path.Ext(name) == "" && !mayLackExtension(name, executable) {
		return nil, errNotSource
	}
	text, err := decode(size, maxSize, read)
	if err == nil {
		err = checkText(name, text)
	}
	if err != nil {
		return nil, err
	}
	return splitLines(string(text)), nil
}

// ReadCopy reads a file that was downloaded for a recorded path which CanBeSource.
func ReadCopy(recorded, file string) model.Source {
	var lines []string
	info, err := os.Stat(file)
	if err == nil {
		lines, err = readAs(normalize(recorded), file, info)
	}
	if err != nil {
		return model.Source{Problem: notRead(file, err).Error()}
	}
	return model.Source{Path: file, Lines: lines}
}

// sourceMap returns the text of a file that is named as a source map.
func (r reader) sourceMap(file string, info fs.FileInfo) (text []byte, err error) {
	target, err := r.resolve(file, func(name string) error {
		if !strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".map") {
			return errors.New("it is not a source map")
		}
		return checkPlace(name)
	})
	if err == nil {
		text, err = readText(target, info, maxMapSize)
	}
	if err != nil {
		return nil, notRead(file, err)
	}
	return text, nil
}

func notRead(file string, why error) error { return fmt.Errorf("%s is not read: %w", file, why) }

func splitLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// errIrregular refuses a pipe or a device, which would never end.
var errIrregular = errors.New("it is not a regular file")

func readText(file string, info fs.FileInfo, limit int64) ([]byte, error) {
	if !info.Mode().IsRegular() {
		return nil, errIrregular
	}
	return decode(info.Size(), limit, func() ([]byte, error) { return readFile(file, info.Size()) })
}

func readFile(file string, size int64) ([]byte, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, size))
}

// decode reads a text of a known size, and gives it as UTF-8.
func decode(size, limit int64, read func() ([]byte, error)) ([]byte, error) {
	switch {
	case size == 0: // so are the files of /proc, some of which block
		return nil, errors.New("it is empty")
	case size > limit:
		return nil, fmt.Errorf("it is over the limit of %d MB", limit>>20)
	}
	text, err := read()
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("it is not text")
	}
	return text, nil
}
