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
	text := widget.NewLabel("Version " + version.String() + "\nA profile viewer, under the Apache License 2.0")
	text.Alignment = fyne.TextAlignCenter
	dialog.ShowCustom("Proflens", "Close", container.NewVBox(container.NewCenter(icon), text), m.window.Fyne)
}

func (m menus) showKeys() {
	form := widget.NewForm()
	for _, row := range [][2]string{
		{"Colon", "Find any command or function by typing"},
		{"1 to 9, 0", "Top, Flame graph, Tree, Tags, Threadpools, Diff, Info, Timeline, Trend, Requests"},
		{"S, G, L, A", "The selected function's sandwich, call graph, source listing, disassembly"},
		{"F, X, M", "Keep only its samples, drop its samples, charge its cost to its callers"},
		{"W, P, U", "Cut off its callers, cut off its callees; remove the last filter"},
		{"R, O", "Hide the runtime and the standard library; show only my code"},
		{"E", "Open the function or the line in the editor"},
		{"D", "Show or hide the details"},
		{"/", "Search; Enter or F3 goes to the next match"},
		{"Tab, Shift+Tab", "Move between the parts of the window"},
		{"Arrows, Home, End", "Move in a table or the flame graph; with Shift, select rows"},
		{"Enter", "Go to a function, zoom or expand there, or keep a tag's value"},
		{"H, I", "Go to the hottest path, line or instruction; turn the stacks upside down"},
		{"Menu key, F10", "The menu of the selected row"},
		{"Escape", "Cancel a load, dismiss a message, or clear the search"},
		{"Alt", "The menu bar, which shows the other shortcuts"},
	} {
		form.Append(row[0], widget.NewLabel(row[1]))
	}
	dialog.ShowCustom("Keyboard", "Close", form, m.window.Fyne)
}
