package session

import (
	"context"
	"os"
	"slices"
	"strings"

	"proflens/app/internal/prefs"
	"proflens/engine"
	"proflens/internal/background"
	"proflens/views"
)

// options has the dialogs that change the settings.
type options struct{ *session }

func (o options) chooseBinaryFolder() {
	o.window.ChooseFolder("The folder with the binaries", func(dir string) {
		o.window.Remember(func(p *prefs.Settings) { prefs.Remember(&p.BinaryFolders, dir) })
		if o.doc != nil && !o.loads.busy() {
			o.loads.useNewBinaries()
		}
	})
}

func (o options) chooseSourceFolder() {
	o.window.ChooseFolder("The folder with the source", func(dir string) {
		o.changeFolders(func(p *prefs.Settings) { prefs.Remember(&p.SourceFolders, dir) })
	})
}

func (o options) changeFolders(change func(*prefs.Settings)) {
	o.window.Remember(change)
	for _, each := range o.program.sessions {
		each.placesChanged()
	}
}

func (o options) clearCache() {
	dir := o.program.CacheDir
	background.Do(o.window.Loop.NewSlot(), func(context.Context) error { return engine.ClearCache(dir) }, func(err error) {
		o.window.Fail(err)
		if err == nil {
			o.window.Advise(views.Notice{Text: "The cache in " + dir + " is empty now."})
		}
	})
}

func (o options) askServers() {
	typed := o.program.Prefs.Get().Debuginfod
	hint := "debuginfod servers, with spaces between. They are asked for missing symbols, binaries and source, by build id."
	if os.Getenv("DEBUGINFOD_URLS") != "" {
		hint += " Empty uses $DEBUGINFOD_URLS."
	}
	o.window.Ask("Symbol servers", "Use", func() {
		_, err := engine.NewDebuginfod(typed, nil)
		o.window.Fail(err)
		if err != nil {
			return
		}
		o.window.Remember(func(p *prefs.Settings) { p.Debuginfod = strings.TrimSpace(typed) })
		if o.doc != nil && !o.loads.busy() {
			o.loads.downloads.Stop()
			o.loads.useDownloads(o.program.newDownloads())
			o.loads.useNewBinaries()
		}
	}, views.Field{Label: "Addresses", Example: "https://debuginfod.example.org", Hint: hint, Text: &typed})
}

func (o options) askViewName() {
	view := prefs.View{Request: o.window.Request()}
	o.window.Ask("Save this view", "Save", func() {
		if view.Name != "" {
			o.window.Remember(func(p *prefs.Settings) { p.Views = append(withoutView(p.Views, view.Name), view) })
		}
	}, views.Field{Label: "Name", Hint: "The panel with its options, the filters and the selection, for use on any profile", Text: &view.Name})
}

func withoutView(all []prefs.View, name string) []prefs.View {
	return slices.DeleteFunc(slices.Clone(all), func(v prefs.View) bool { return v.Name == name })
}
