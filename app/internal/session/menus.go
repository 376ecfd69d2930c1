package session

import (
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"proflens/app/internal/document"
	"proflens/app/internal/prefs"
	"proflens/assets"
	"proflens/internal/plain"
	"proflens/internal/version"
	"proflens/views"
)

func item(label string, enabled bool, action func(), shortcut ...fyne.Shortcut) *fyne.MenuItem {
	i := &fyne.MenuItem{Label: plain.Text(label), Disabled: !enabled, Action: action}
	for _, s := range shortcut {
		i.Shortcut = s
	}
	return i
}

func ticked(on bool, i *fyne.MenuItem) *fyne.MenuItem {
	i.Checked = on
	return i
}

func submenu(label string, items ...*fyne.MenuItem) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, ChildMenu: fyne.NewMenu("", items...)}
}

// key is a shortcut with Ctrl, or Cmd on macOS.
func key(name fyne.KeyName, more ...fyne.KeyModifier) fyne.Shortcut {
	s := &desktop.CustomShortcut{KeyName: name, Modifier: fyne.KeyModifierShortcutDefault}
	for _, m := range more {
		s.Modifier |= m
	}
	return s
}

func (s *session) menuBar(own views.Menus) []*fyne.Menu {
	own.View.Items = append(own.View.Items, fyne.NewMenuItemSeparator(),
		item("Save this view…", s.doc != nil, s.askViewName), s.savedViews(), fyne.NewMenuItemSeparator(), s.themes())
	help := fyne.NewMenu("Help",
		item("Keyboard", true, s.showKeys, &desktop.CustomShortcut{KeyName: fyne.KeyF1}),
		item("Open the sample", true, s.openSample),
		item("About", true, s.showAbout))
	return []*fyne.Menu{s.fileMenu(), own.Edit, own.View, own.Filter, own.Function, own.Panel, s.compareMenu(own.Scaling), s.exportMenu(), help}
}

func (s *session) fileMenu() *fyne.Menu {
	open, settings := s.doc != nil, s.program.Prefs.Get()
	reload := fyne.Shortcut(&desktop.CustomShortcut{KeyName: fyne.KeyF5})
	if runtime.GOOS == "darwin" {
		reload = key(fyne.KeyR)
	}
	quit := item("Quit", true, s.program.quit, key(fyne.KeyQ))
	quit.IsQuit = true
	return fyne.NewMenu("File",
		item("New window", true, func() { s.program.newSession(nil) }, key(fyne.KeyN)),
		item("Open…", true, s.chooseOpen, key(fyne.KeyO)),
		item("Open a folder…", true, s.chooseSeries),
		item("Open URL…", true, s.askURL, key(fyne.KeyL)),
		submenu("Open recent", s.recentItems()...),
		item("Reload", open, s.reload, reload),
		fyne.NewMenuItemSeparator(),
		s.serverItem(),
		item("Stop watching", s.watch != nil, s.stopWatching),
		submenu("Captures", s.captureItems()...),
		item("Save the captures…", len(s.captures.Unsaved()) > 0, s.saveCaptures, key(fyne.KeyS)),
		fyne.NewMenuItemSeparator(),
		item("Merge files…", true, s.chooseMerge),
		item("Merge a folder…", true, s.chooseMergeFolder),
		ticked(s.plan().SourceTag, item("Tag merged samples with their file", open && s.doc.Merged(), s.toggleSourceTag)),
		fyne.NewMenuItemSeparator(),
		submenu("Folders",
			item("Add a folder of binaries…", true, s.chooseBinaryFolder),
			item("Add a folder of source…", true, s.chooseSourceFolder),
			item("Forget the folders", len(settings.BinaryFolders)+len(settings.SourceFolders) > 0, func() {
				s.changeFolders(func(p *prefs.Settings) { p.BinaryFolders, p.SourceFolders = nil, nil })
			})),
		item("Symbol servers…", true, s.askServers),
		item("Editor…", true, func() { s.askEditor(func() {}) }),
		submenu("Cache",
			ticked(s.program.cacheDir() != "", item("Reopen large profiles from the cache", !s.program.NoCache, func() {
				s.remember(func(p *prefs.Settings) { p.NoCache = !settings.NoCache })
			})),
			item("Clear the cache", s.program.CacheDir != "", s.clearCache)),
		fyne.NewMenuItemSeparator(),
		item("Close profile", open || len(s.captures.Entries()) > 0, s.closeProfile, key(fyne.KeyW, fyne.KeyModifierShift)),
		item("Close window", true, s.askToClose, key(fyne.KeyW)),
		quit,
	)
}

func (s *session) compareMenu(scaling []*fyne.MenuItem) *fyne.Menu {
	compared := len(s.plan().Base) > 0
	_, captured := s.lastRemote()
	menu := fyne.NewMenu("Compare",
		item("Compare with…", s.doc != nil, s.chooseCompare, key(fyne.KeyD)),
		item("Capture again and compare", captured, s.captureAgain, key(fyne.KeyL, fyne.KeyModifierShift)),
		item("Add runs to the base…", compared, s.chooseRuns(func(p *document.Plan) *[]document.Input { return &p.Base })),
		item("Add runs to the new side…", compared, s.chooseRuns(func(p *document.Plan) *[]document.Input { return &p.New })),
		item("Swap the sides", compared || s.plan().ComparesTimes(), s.swap),
		item("Close the comparison", compared || s.plan().ComparesTimes(), s.closeComparison, key(fyne.KeyD, fyne.KeyModifierShift)),
		fyne.NewMenuItemSeparator())
	menu.Items = append(menu.Items, scaling...)
	return menu
}

func (s *session) savedViews() *fyne.MenuItem {
	var apply, remove []*fyne.MenuItem
	for _, v := range s.program.Prefs.Get().Views {
		apply = append(apply, item(v.Name, s.doc != nil, func() {
			s.workspace.SetQuery(v.Query)
			s.workspace.TurnTo(v.Panel)
		}))
		remove = append(remove, item(v.Name, true, func() {
			s.remember(func(p *prefs.Settings) { p.Views = withoutView(p.Views, v.Name) })
		}))
	}
	if len(apply) > 0 {
		apply = append(apply, fyne.NewMenuItemSeparator(), submenu("Delete", remove...))
	}
	return submenu("Saved views", apply...)
}

func (s *session) themes() *fyne.MenuItem {
	theme := func(label, mode string) *fyne.MenuItem {
		return ticked(s.program.Prefs.Get().Theme == mode, item(label, true, func() {
			s.program.app.Settings().SetTheme(views.Theme(mode))
			s.remember(func(p *prefs.Settings) { p.Theme = mode })
		}))
	}
	return submenu("Theme", theme("As the system", ""), theme("Light", "light"), theme("Dark", "dark"))
}

func (s *session) showAbout() {
	icon := canvas.NewImageFromResource(fyne.NewStaticResource("icon.png", assets.Icon))
	icon.SetMinSize(fyne.NewSquareSize(84))
	text := widget.NewLabel("Version " + version.String() + "\nA viewer for pprof profiles, under the Apache License 2.0")
	text.Alignment = fyne.TextAlignCenter
	dialog.ShowCustom("Proflens", "Close", container.NewVBox(container.NewCenter(icon), text), s.window)
}

func (s *session) showKeys() {
	form := widget.NewForm()
	for _, row := range [][2]string{
		{"Colon", "Find any command or function by typing"},
		{"1 to 9", "Turn to a panel"},
		{"S, G, L, A", "The selected function's sandwich, call graph, source listing, disassembly"},
		{"F, X, M", "Focus on the selected function, ignore it, hide it"},
		{"W, P, U", "Show from it, prune from it; remove the last filter"},
		{"R", "Hide the runtime and the standard library"},
		{"E", "Open the function or the line in the editor"},
		{"D", "Show or hide the details"},
		{"/", "Search; Enter or F3 goes to the next match"},
		{"Tab, Shift+Tab", "Move between the parts of the window"},
		{"Arrows, Home, End", "Move in a table or the flame graph; with Shift, select rows"},
		{"Enter", "Go to a function, zoom or expand there, or keep a tag's value"},
		{"H, I", "In the flame graph and the tree: the hottest path, and leaves first"},
		{"Menu key, F10", "The menu of the selected row"},
		{"Escape", "Cancel a load, dismiss a message, or clear the search"},
		{"Alt", "The menu bar, which shows the other shortcuts"},
	} {
		form.Append(row[0], widget.NewLabel(row[1]))
	}
	dialog.ShowCustom("Keyboard", "Close", form, s.window)
}
