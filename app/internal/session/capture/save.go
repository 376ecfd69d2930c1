package capture

import (
	"context"
	"fmt"
	"io/fs"

	"proflens/app/internal/live"
	"proflens/app/internal/session/ui"
)

// BeforeLosing offers to save the captures that the archive could not keep, and then goes on unless the user cancels.
func (c *Captures) BeforeLosing(proceed func()) {
	inMemory := c.InMemoryOnly()
	if len(inMemory) == 0 {
		proceed()
		return
	}
	text := "A capture could not be kept on disk, and will be lost."
	if len(inMemory) > 1 {
		text = fmt.Sprintf("%d captures could not be kept on disk, and will be lost.", len(inMemory))
	}
	c.window.Question("Save the captures?", text, ui.Reply{Label: "Discard", Do: proceed}, ui.Reply{Label: "Save…", Do: func() { c.saveUnsaved(proceed) }})
}

// Save asks where to save the captures that the user has no copy of.
func (c *Captures) Save() { c.saveUnsaved(func() {}) }

// saveUnsaved asks for a file if there is one capture, and otherwise for the folder to save them in.
func (c *Captures) saveUnsaved(then func()) {
	switch unsaved := c.Unsaved(); {
	case len(unsaved) == 0:
		then()
	case len(unsaved) == 1 && !unsaved[0].IsWatch():
		one := unsaved[0].NewCopy()
		c.window.SaveFile("Save the capture", one.FileName(), func(_ context.Context, path string, protected []fs.FileInfo) error {
			return one.WriteAs(path, protected)
		}, func() {
			c.noteSaved(one)
			then()
		})
	default:
		c.window.ChooseNewFolder("Save the captures in", func(dir string) { c.saveInto(dir, then) })
	}
}

func (c *Captures) saveInto(dir string, then func()) {
	var copies []*live.Copy
	for _, e := range c.Unsaved() {
		copies = append(copies, e.NewCopy())
	}
	c.window.WriteTo(dir, func(ctx context.Context) error {
		for _, one := range copies {
			if err := one.WriteInto(ctx, dir); err != nil {
				return err
			}
		}
		return nil
	}, func() {
		c.noteSaved(copies...)
		then()
	})
}

// noteSaved records where captures have gone.
func (c *Captures) noteSaved(copies ...*live.Copy) {
	var paths []string
	for _, one := range copies {
		one.Done()
		paths = append(paths, one.Path)
	}
	c.host.NoteSaved(paths)
	c.showLive()
}
