package prompt

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"proflens/model"
)

func TestMatch(t *testing.T) {
	do := func() {}
	commands := Commands([]*fyne.Menu{fyne.NewMenu("View",
		&fyne.MenuItem{Label: "Threadpools", Action: do, Shortcut: &desktop.CustomShortcut{KeyName: fyne.Key5, Modifier: fyne.KeyModifierControl}},
		&fyne.MenuItem{Label: "Back", Action: do, Disabled: true},
		fyne.NewMenuItemSeparator(),
		&fyne.MenuItem{Label: "Theme", ChildMenu: fyne.NewMenu("", fyne.NewMenuItem("Not dark", do), fyne.NewMenuItem("Dark", do))})})
	var frames []model.Frame
	for _, name := range []string{"io.ReadAll", "os.(*File).Read", "os.(*File).Read", "com/acme/App.run", "app/theme.dark", "dark"} {
		frames = append(frames, model.Frame{Function: name})
	}
	for typed, want := range map[string]string{
		"read":         "os.(*File).Read, io.ReadAll",
		"file  READ":   "os.(*File).Read",
		"com.acme.App": "com/acme/App.run",
		"dark":         "dark, View › Theme › Dark, View › Theme › Not dark, app/theme.dark",
		"theme.dark":   "app/theme.dark, View › Theme › Not dark, View › Theme › Dark",
		"vi thr":       "View › ThreadpoolsCtrl+5",
		"back":         "",
		"(*":           "os.(*File).Read",
	} {
		items, err := Match(t.Context(), typed, commands, frames)
		var texts []string
		for _, item := range items {
			texts = append(texts, item.Text+item.Aside)
		}
		if got := strings.Join(texts, ", "); got != want || err != nil {
			t.Errorf("%q finds %q, %v; want %q", typed, got, err, want)
		}
	}
}
