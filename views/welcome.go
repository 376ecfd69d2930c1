package views

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"proflens/assets"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
)

const (
	// recentInSight is how many recent files fit the smallest window.
	recentInSight = 6
	// capturesInSight is how many captures are listed. Together they take the room of one recent file and what is spare.
	capturesInSight = 2
)

// An Entry is something that the welcome screen offers to open again.
type Entry struct {
	// Place, such as the folder, stands beside the Title.
	Title, Place string
	Open         func()
}

// Earlier is all that the welcome screen offers to open again. Its lists have the latest first.
type Earlier struct {
	// Last brings back the last windows. It is the zero Entry if there were none.
	Last             Entry
	Captures, Recent []Entry
}

// welcome is what a window shows with nothing open.
type welcome struct {
	w       *Workspace
	content *fyne.Container
	recent  *fyne.Container
}

func newWelcome(w *Workspace) *welcome {
	icon := canvas.NewImageFromResource(fyne.NewStaticResource("icon.png", assets.Icon))
	icon.SetMinSize(fyne.NewSquareSize(84))
	title := widget.NewLabel("Drop a profile here")
	title.SizeName, title.Alignment = theme.SizeNameHeadingText, fyne.TextAlignCenter
	line := func(text string) fyne.CanvasObject { return container.NewCenter(control.NewLabel(text, look.Muted)) }
	button := func(text string, importance widget.Importance, tapped func()) fyne.CanvasObject {
		return control.Sized(140, 32, &widget.Button{Text: text, Importance: importance, OnTapped: tapped})
	}
	target := control.Column(nil,
		container.NewCenter(icon), control.Pad(4, 0, title),
		line("Drop two to compare them. With more, or a folder, you get a Trend tab."),
		line("pprof, perf, Go traces, JFR, Chrome, Firefox, OpenTelemetry and more"),
		control.Pad(10, 0, &fyne.Container{}),
		container.NewCenter(control.Row(nil,
			button("Open…", widget.HighImportance, w.options.Open),
			button("Open URL…", widget.MediumImportance, w.options.OpenURL),
			button("Try the sample", widget.MediumImportance, w.options.OpenSample))))
	card := container.NewStack(control.Rule(),
		control.Pad(1, 1, control.NewFill(func(p *look.Palette) color.NRGBA { return p.Surface })), control.Pad(32, 56, target))
	v := &welcome{w: w, recent: control.Column(nil)}
	v.content = control.OnChrome(container.NewCenter(control.Column(nil, card, control.Pad(12, 0, v.recent))))
	return v
}

func (v *welcome) list(earlier Earlier) {
	v.recent.Objects = nil
	room := recentInSight
	if earlier.Last.Open != nil {
		v.section("Last time", earlier.Last)
		room -= 2
	}
	captures := earlier.Captures[:min(len(earlier.Captures), capturesInSight)]
	v.section("Captures", captures...)
	room -= min(len(captures), 1)
	v.section("Recent", earlier.Recent[:min(len(earlier.Recent), room)]...)
	v.content.Refresh()
}

func (v *welcome) section(title string, entries ...Entry) {
	if len(entries) == 0 {
		return
	}
	heading := control.NewLabel(title, look.Muted)
	heading.Bold = true
	v.recent.Add(control.Pad(2, look.Gap+1, heading))
	for _, entry := range entries {
		place := control.NewElasticLabel(look.Faint)
		place.Text, place.Right = entry.Place, true
		padded := control.Pad(0, look.Gap, place)
		v.recent.Add(control.Row(padded, control.NewButton(v.w.host, entry.Title, "", entry.Open), padded))
	}
}
