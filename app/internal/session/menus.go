package session

import (
	"runtime"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"proflens/app/internal/document"
	"proflens/app/internal/prefs"
	"proflens/app/internal/session/ui"
	"proflens/views"
)

// menus makes the program's share of the menu bar.
type menus struct{ *session }

func (m menus) bar(own views.Menus) []*fyne.Menu {
	own.View.Items = append(own.View.Items, fyne.NewMenuItemSeparator(),
		ui.Item("Save this view…", m.doc != nil, options(m).askViewName), m.savedViews(), fyne.NewMenuItemSeparator(), m.themes())
	help := fyne.NewMenu("Help",
		ui.Item("Keyboard", true, m.showKeys, &desktop.CustomShortcut{KeyName: fyne.KeyF1}),
		ui.Item("Open the sample", true, files(m).openSample),
		ui.Item("About", true, m.showAbout))
	return []*fyne.Menu{m.fileMenu(), own.Edit, own.View, own.Filter, own.Function, own.Panel, m.compareMenu(own.Scaling), m.exporter.Menu(), help}
}

func (m menus) fileMenu() *fyne.Menu {
	open, stored := m.doc != nil, m.program.Prefs.Get()
	reload := fyne.Shortcut(&desktop.CustomShortcut{KeyName: fyne.KeyF5})
	if runtime.GOOS == "darwin" {
		reload = ui.Key(fyne.KeyR)
	}
	quit := ui.Item("Quit", true, m.program.quit, ui.Key(fyne.KeyQ))
	quit.IsQuit = true
	return fyne.NewMenu("File", slices.Concat([]*fyne.MenuItem{
		ui.Item("New window", true, func() { m.program.newSession(nil) }, ui.Key(fyne.KeyN)),
		ui.Item("Open…", true, files(m).chooseOpen, ui.Key(fyne.KeyO)),
		ui.Item("Open a folder…", true, files(m).chooseSeries),
		ui.Item("Open URL…", true, m.servers.AskURL, ui.Key(fyne.KeyL)),
		ui.Submenu("Open recent", recent(m).recentItems()...),
		ui.Item("Reload", open, files(m).reload, reload),
		fyne.NewMenuItemSeparator(),
		m.servers.ServerItem(),
	}, m.captures.FileItems(), []*fyne.MenuItem{
		fyne.NewMenuItemSeparator(),
		ui.Item("Merge files…", true, files(m).chooseMerge),
		ui.Item("Merge a folder…", true, files(m).chooseMergeFolder),
		ui.Ticked(m.plan().SourceTag, ui.Item("Tag merged samples with their file", open && m.doc.Merged(), files(m).toggleSourceTag)),
		fyne.NewMenuItemSeparator(),
		ui.Submenu("Folders",
			ui.Item("Add a folder of binaries…", true, options(m).chooseBinaryFolder),
			ui.Item("Add a folder of source…", true, options(m).chooseSourceFolder),
			ui.Item("Forget the folders", len(stored.BinaryFolders)+len(stored.SourceFolders) > 0, func() {
				options(m).changeFolders(func(p *prefs.Settings) { p.BinaryFolders, p.SourceFolders = nil, nil })
			})),
		ui.Item("Revision that ran…", open, panelActions(m).PickRevisions),
		ui.Item("Symbol servers…", true, options(m).askServers),
		ui.Item("Editor…", true, func() { options(m).askEditor(func() {}) }),
		ui.Submenu("Cache",
			ui.Ticked(m.program.cacheDir() != "", ui.Item("Reopen large profiles from the cache", !m.program.NoCache, func() {
				m.window.Remember(func(p *prefs.Settings) { p.NoCache = !stored.NoCache })
			})),
			ui.Item("Clear the cache", m.program.CacheDir != "", options(m).clearCache)),
		fyne.NewMenuItemSeparator(),
		ui.Item("Close profile", open || len(m.captures.Entries()) > 0, m.closeProfile, ui.Key(fyne.KeyW, fyne.KeyModifierShift)),
		ui.Item("Close window", true, m.askToClose, ui.Key(fyne.KeyW)),
		quit,
	})...)
}

func (m menus) compareMenu(scaling []*fyne.MenuItem) *fyne.Menu {
	compared := len(m.plan().Base) > 0
	menu := fyne.NewMenu("Compare",
		ui.Item("Compare with…", m.doc != nil, files(m).chooseCompare, ui.Key(fyne.KeyD)),
		m.captures.AgainItem(),
		ui.Item("Add runs to the base…", compared, files(m).chooseRuns(func(p *document.Plan) *[]document.Input { return &p.Base })),
		ui.Item("Add runs to the new side…", compared, files(m).chooseRuns(func(p *document.Plan) *[]document.Input { return &p.New })),
		ui.Item("Swap the sides", compared || m.plan().ComparesTimes(), files(m).swap),
		ui.Item("Close the comparison", compared || m.plan().ComparesTimes(), files(m).closeComparison, ui.Key(fyne.KeyD, fyne.KeyModifierShift)),
		fyne.NewMenuItemSeparator())
	menu.Items = append(menu.Items, scaling...)
	return menu
}

func (m menus) savedViews() *fyne.MenuItem {
	var apply, remove []*fyne.MenuItem
	for _, v := range m.program.Prefs.Get().Views {
		apply = append(apply, ui.Item(v.Name, m.doc != nil, func() { m.window.Apply(v.Request) }))
		remove = append(remove, ui.Item(v.Name, true, func() {
			m.window.Remember(func(p *prefs.Settings) { p.Views = withoutView(p.Views, v.Name) })
		}))
	}
	if len(apply) > 0 {
		apply = append(apply, fyne.NewMenuItemSeparator(), ui.Submenu("Delete", remove...))
	}
	return ui.Submenu("Saved views", apply...)
}

func (m menus) themes() *fyne.MenuItem {
	theme := func(label, mode string) *fyne.MenuItem {
		return ui.Ticked(m.program.Prefs.Get().Theme == mode, ui.Item(label, true, func() {
			m.program.app.Settings().SetTheme(views.Theme(mode))
			m.window.Remember(func(p *prefs.Settings) { p.Theme = mode })
		}))
	}
	return ui.Submenu("Theme", theme("Follow the system", ""), theme("Light", "light"), theme("Dark", "dark"))
}
