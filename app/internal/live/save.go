package live

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"proflens/app/internal/document"
	"proflens/internal/atomicfile"
)

// A Copy is an entry on its way to a place that the user chose: a file, or for a watch a folder.
// Make it and call Done where the list is used; the writing between them may run in the background.
type Copy struct {
	// Path is where it has been written.
	Path string

	entry *Entry
	// captures is empty for an entry from an earlier window, whose files are listed when they are written.
	captures []*document.Taken
	files    map[*document.Taken]string
}

// NewCopy returns a copy of what an entry has now.
func (e *Entry) NewCopy() *Copy {
	return &Copy{entry: e, captures: e.captures(), files: map[*document.Taken]string{}}
}

// sources returns the captures to write, the oldest first.
func (c *Copy) sources() []*document.Taken {
	if len(c.captures) > 0 {
		return c.captures
	}
	files := c.entry.stored.files()
	all := make([]*document.Taken, len(files))
	for i, f := range files {
		all[len(all)-1-i] = &document.Taken{Origin: f.Origin, Time: f.Time, Extension: f.Extension, File: f.Path}
	}
	return all
}

// FileName suggests a name for the copy of a single capture.
func (c *Copy) FileName() string {
	t := c.sources()[0]
	return stem(t.Origin, t.Time) + t.Extension
}

// WriteAs writes the copy of a single capture to a file, which it replaces unless that is protected.
func (c *Copy) WriteAs(path string, protected []fs.FileInfo) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	t := c.sources()[0]
	c.Path, c.files[t] = path, path
	return atomicfile.Write(path, protected, t.Write)
}

// WriteInto writes the copy into a folder, which it makes if need be. It replaces nothing.
func (c *Copy) WriteInto(ctx context.Context, dir string) error {
	sources := c.sources()
	if len(sources) == 0 {
		return fmt.Errorf("%s has no captures any more", c.entry.stored.Path)
	}
	if c.entry.IsWatch() {
		dir = freeName(dir, stem(sources[0].Origin, sources[0].Time), "")
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for i, t := range sources {
		if err := ctx.Err(); err != nil {
			return err
		}
		c.Path = freeName(dir, stem(t.Origin, t.Time), t.Extension)
		switch err := atomicfile.Write(c.Path, nil, t.Write); {
		case err == nil:
			c.files[t] = c.Path
		case errors.Is(err, fs.ErrNotExist) && t.Watched && i < len(sources)-1: // the watch has thinned it out meanwhile
		default:
			return err
		}
	}
	if c.entry.IsWatch() {
		c.Path = dir
	}
	return nil
}

// Done records that the copy has been written.
func (c *Copy) Done() { c.entry.savedAs, c.entry.copies = c.Path, c.files }
