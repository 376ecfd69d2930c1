package symbols

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"proflens/engine/internal/symbols/debuginfod"
	"proflens/engine/internal/symbols/objfile"
)

// askServers gets from debuginfod what this machine lacks of a binary, if the context has servers.
func (s *search) askServers(ctx context.Context, b binary) {
	id := b.id
	if s.first.File != nil {
		id = s.first.ID()
	}
	if s.code.File == nil {
		s.takeServed(ctx, debuginfod.File{Kind: debuginfod.Executable, ID: id, Path: b.path()}, s.take)
	}
	// Go's own table has all that DWARF would tell.
	if s.debug.File == nil && !s.codeOnly && (s.code.File == nil || !s.code.Go) {
		s.takeServed(ctx, debuginfod.File{Kind: debuginfod.Debug, ID: id, Path: b.path()}, s.take)
	}
}

func (s *search) takeServed(ctx context.Context, f debuginfod.File, take func(part *objfile.File, path string)) {
	servers := debuginfod.From(ctx)
	if servers == nil || f.ID == "" {
		return
	}
	f.Check = func(path string) error { return checkID(path, f.ID) }
	path, err := servers.Fetch(ctx, f)
	if err != nil {
		if p := (problem{text: err.Error()}); !slices.Contains(s.served, p) {
			s.served = append(s.served, p)
		}
		return
	}
	if c, err := openCandidate(path); err == nil {
		s.opened = append(s.opened, c)
		if part := c.part(f.ID); part != nil {
			take(part, path)
		}
	}
}

func checkID(path, id string) error {
	c, err := openCandidate(path)
	if err != nil {
		return fmt.Errorf("it sent a file that cannot be read: %w", cause(err))
	}
	defer c.file.Close()
	if c.part(id) == nil {
		return errors.New("it sent a file of another build")
	}
	return nil
}
