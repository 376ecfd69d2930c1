// Package atomicfile writes a file so that it is either whole or untouched.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// ErrInput is the refusal to replace a file that was read.
var ErrInput = errors.New("it is an input, which is never replaced; choose another name")

// Write replaces path with what write produces, or leaves it as it was on any
// error. It refuses a path that is one of the inputs under whatever name. A
// link is followed, and a device or pipe is written to directly.
func Write(path string, inputs []fs.FileInfo, write func(io.Writer) error) error {
	if err := replace(path, inputs, write); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// WritePrivate is Write for a new file that only its owner can read, from its first byte on.
func WritePrivate(path string, write func(io.Writer) error) error {
	if err := writeBeside(path, nil, 0o600, write); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// IsInput reports whether writing to a file would change one of the inputs.
func IsInput(file fs.FileInfo, inputs []fs.FileInfo) bool {
	return file.Mode().IsRegular() && slices.ContainsFunc(inputs, func(input fs.FileInfo) bool { return os.SameFile(file, input) })
}

func replace(path string, inputs []fs.FileInfo, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return writeBeside(path, nil, 0o666, write)
	}
	if err != nil {
		return cause(err)
	}
	if IsInput(old, inputs) {
		return ErrInput
	}
	if old.IsDir() {
		return errors.New("it is a folder")
	}
	if !old.Mode().IsRegular() {
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return cause(err)
		}
		return errors.Join(fill(f, write), f.Close())
	}
	path, err = filepath.EvalSymlinks(path)
	if err != nil {
		return cause(err)
	}
	return writeBeside(path, old, old.Mode().Perm(), write)
}

// writeBeside fills a new file in path's folder and renames it. It keeps the permissions of old, if any,
// and otherwise has those of perm that the umask allows.
func writeBeside(path string, old fs.FileInfo, perm fs.FileMode, write func(io.Writer) error) (err error) {
	temporary := filepath.Join(filepath.Dir(path), temporaryPrefix+rand.Text())
	f, err := begin(temporary, perm)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			discard(f)
		}
		forget(f)
	}()
	if old != nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	if err := fill(f, write); err != nil {
		return err
	}
	if err := f.Sync(); err != nil {
		return cause(err)
	}
	if err := f.Close(); err != nil {
		return cause(err)
	}
	return cause(os.Rename(temporary, path))
}

func fill(f *os.File, write func(io.Writer) error) error {
	w := bufio.NewWriterSize(f, 64<<10)
	if err := write(w); err != nil {
		return err
	}
	return cause(w.Flush())
}

// cause drops the name of the temporary file from an error of package os.
func cause(err error) error {
	if inner := errors.Unwrap(err); inner != nil {
		return inner
	}
	return err
}
