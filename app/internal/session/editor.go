package session

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"proflens/app/internal/editor"
	"proflens/app/internal/prefs"
	"proflens/internal/background"
	"proflens/views"
)

// edit opens a file at a line. Without an editor it asks for one, and tries again.
func (s *session) edit(path string, line int) {
	command := s.program.Prefs.Get().Editor
	background.Run(s.loop.NewSlot(), func(context.Context) (struct{}, error) {
		return struct{}{}, editor.Open(command, path, line)
	}, func(_ struct{}, err error) {
		switch {
		case errors.Is(err, editor.ErrNone):
			s.askEditor(func() { s.edit(path, line) })
		case err != nil:
			s.workspace.Fail(fmt.Errorf("cannot open %s: %w. File → Editor… sets another editor", filepath.Base(path), err))
		default:
			s.workspace.Status(fmt.Sprintf("Opened %s:%d in the editor", path, line))
		}
	})
}

// askEditor calls then once a command is set.
func (s *session) askEditor(then func()) {
	background.Run(s.loop.NewSlot(), func(context.Context) ([]editor.Editor, error) { return editor.Installed(), nil }, func(found []editor.Editor, _ error) {
		typed := s.program.Prefs.Get().Editor
		s.workspace.Ask("Editor", "Use", func() {
			command := editorCommand(typed, found)
			err := editor.Check(command)
			s.workspace.Fail(err)
			if err != nil {
				return
			}
			s.remember(func(p *prefs.Settings) { p.Editor = command })
			if command != "" {
				then()
			}
		}, views.Field{Label: "Command", Example: "code --goto {file}:{line}", Hint: editorHint(found), Text: &typed})
	})
}

// editorCommand takes a command, or the name of an editor that was found.
func editorCommand(typed string, found []editor.Editor) string {
	typed = strings.TrimSpace(typed)
	for _, e := range found {
		if strings.EqualFold(typed, e.Name) {
			return e.Command
		}
	}
	return typed
}

func editorHint(found []editor.Editor) string {
	if len(found) == 0 {
		return "No editor was found. {file} and {line} stand for the place; no shell reads the command."
	}
	var others []string
	for _, e := range found[1:min(len(found), 4)] {
		others = append(others, e.Name)
	}
	hint := "Empty uses " + found[0].Name + "."
	if len(others) > 0 {
		hint += " These names work too: " + strings.Join(others, ", ") + "."
	}
	return hint
}
