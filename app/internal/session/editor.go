package session

import (
	"context"
	"strings"

	"proflens/app/internal/editor"
	"proflens/app/internal/prefs"
	"proflens/internal/background"
	"proflens/views"
)

// askEditor calls then once a command is set.
func (o options) askEditor(then func()) {
	background.Run(o.window.Loop.NewSlot(), func(context.Context) ([]editor.Editor, error) { return editor.Installed(), nil }, func(found []editor.Editor, _ error) {
		typed := o.program.Prefs.Get().Editor
		o.window.Ask("Editor", "Use", func() {
			command := editorCommand(typed, found)
			err := editor.Check(command)
			o.window.Fail(err)
			if err != nil {
				return
			}
			o.window.Remember(func(p *prefs.Settings) { p.Editor = command })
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
