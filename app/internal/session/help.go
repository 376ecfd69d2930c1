package session

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/widget"

	"proflens/assets"
	"proflens/internal/version"
)

func (m menus) showAbout() {
	icon := canvas.NewImageFromResource(fyne.NewStaticResource("icon.png", assets.Icon))
	icon.SetMinSize(fyne.NewSquareSize(84))
	text := widget.NewLabel("Version " + version.String() + "\nA viewer for pprof profiles, under the Apache License 2.0")
	text.Alignment = fyne.TextAlignCenter
	dialog.ShowCustom("Proflens", "Close", container.NewVBox(container.NewCenter(icon), text), m.window.Fyne)
}

func (m menus) showKeys() {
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
	dialog.ShowCustom("Keyboard", "Close", form, m.window.Fyne)
}
