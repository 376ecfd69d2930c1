package session

import (
	"context"
	"fmt"
	"io/fs"

	"proflens/app/internal/live"
	"proflens/app/internal/prefs"
)

// beforeLosing offers to save the captures that the archive could not keep, and then goes on unless the user cancels.
func (s *session) beforeLosing(proceed func()) {
	inMemory := s.captures.InMemoryOnly()
	if len(inMemory) == 0 {
		proceed()
		return
	}
	text := "A capture could not be kept on disk, and will be lost."
	if len(inMemory) > 1 {
		text = fmt.Sprintf("%d captures could not be kept on disk, and will be lost.", len(inMemory))
	}
	s.question("Save the captures?", text, reply{"Discard", proceed}, reply{"Save…", func() { s.saveUnsaved(proceed) }})
}

func (s *session) saveCaptures() { s.saveUnsaved(func() {}) }

// saveUnsaved asks for a file if there is one capture, and otherwise for the folder to save them in.
func (s *session) saveUnsaved(then func()) {
	switch unsaved := s.captures.Unsaved(); {
	case len(unsaved) == 0:
		then()
	case len(unsaved) == 1 && !unsaved[0].IsWatch():
		c := unsaved[0].NewCopy()
		s.saveFile("Save the capture", c.FileName(), func(_ context.Context, path string, protected []fs.FileInfo) error {
			return c.WriteAs(path, protected)
		}, func() {
			s.noteSaved(c)
			then()
		})
	default:
		s.chooseNewFolder("Save the captures in", func(dir string) { s.saveInto(dir, then) })
	}
}

func (s *session) saveInto(dir string, then func()) {
	var copies []*live.Copy
	for _, e := range s.captures.Unsaved() {
		copies = append(copies, e.NewCopy())
	}
	s.writeTo(dir, func(ctx context.Context) error {
		for _, c := range copies {
			if err := c.WriteInto(ctx, dir); err != nil {
				return err
			}
		}
		return nil
	}, func() {
		s.noteSaved(copies...)
		then()
	})
}

// noteSaved records where captures have gone, and lists them under Recent.
func (s *session) noteSaved(copies ...*live.Copy) {
	for _, c := range copies {
		c.Done()
	}
	// The list is a convenience, and not worth a message where settings cannot be saved.
	_ = s.program.remember(func(p *prefs.Settings) {
		for _, c := range copies {
			rememberPath(p, c.Path)
		}
	})
	s.rememberOpened()
	s.showLive()
}
