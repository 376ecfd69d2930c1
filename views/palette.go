package views

import (
	"context"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/background"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/prompt"
)

// A palette finds any entry of the menus, or any function, by typing. It lies over the window.
type palette struct {
	widget.BaseWidget
	w     *Workspace
	card  *fyne.Container
	entry *entry
	list  *grid.Grid[prompt.Item]

	commands []prompt.Item
	frames   []model.Frame
	// loading gets the frames, and matching the rows.
	loading, matching *background.Slot
	// confirmed is set if Enter was pressed before the rows had come.
	confirmed bool
}

func showPalette(w *Workspace) {
	p := &palette{w: w, list: grid.New[prompt.Item](w.host), loading: w.host.NewSlot(), matching: w.host.NewSlot()}
	p.ExtendBaseWidget(p)
	p.commands = prompt.Commands(w.menuBar.menu.Items)
	p.entry = newEntry(p.takes)
	p.entry.PlaceHolder, p.entry.OnChanged = "Type a command or a function", func(string) { p.match() }
	p.list.Empty, p.list.OnTap, p.list.OnActivate = "Nothing matches.", p.run, p.run
	p.list.Key = func(item prompt.Item) string { return item.Text }
	edge := control.NewFill(func(p *look.Palette) color.NRGBA { return p.Faint })
	p.card = container.NewStack(edge, control.Pad(1, 1, control.Column(p.list, control.OnChrome(control.Pad(6, 6, p.entry)), p.list)))

	c := w.options.Window.Canvas()
	w.host.Tip.Hide()
	c.Overlays().Add(p)
	p.Resize(c.Size())
	c.Focus(p.entry)
	if w.isOpen() {
		reporter, q := w.host.Reporter(), w.host.State().Query
		background.Run(p.loading, func(ctx context.Context) ([]model.Frame, error) { return panel.Frames(ctx, reporter, q) },
			func(frames []model.Frame, _ error) { // an error is the panel's to show, and the commands still work
				p.frames = frames
				p.match()
			})
	}
	p.match()
}

var promptColumns = []grid.Column[prompt.Item]{
	{Title: "Command or function", Width: 200, Grow: 1, Cell: func(item prompt.Item) grid.Cell {
		if item.Checked {
			return grid.Cell{Text: item.Text, Badge: "on", BadgeTone: look.Accent}
		}
		return grid.Cell{Text: item.Text}
	}},
	{Title: "Keys or file", Width: 150, Cell: func(item prompt.Item) grid.Cell { return grid.Cell{Text: item.Aside, Tone: look.Muted} }},
}

func (p *palette) match() {
	typed, commands, frames := p.entry.Text, p.commands, p.frames
	background.Run(p.matching, func(ctx context.Context) ([]prompt.Item, error) {
		return prompt.Match(ctx, typed, commands, frames)
	}, func(items []prompt.Item, _ error) {
		p.list.SetCursor("")
		p.list.Set(promptColumns, items)
		p.list.ScrollToTop()
		p.list.Step(1)
		if p.confirmed {
			p.confirm()
		}
	})
}

// confirm runs the row with the cursor, as soon as the rows are those of what was typed.
func (p *palette) confirm() {
	item, found := p.list.Current()
	p.confirmed = p.matching.Busy() || p.loading.Busy() && !found
	if found && !p.confirmed {
		p.run(item)
	}
}

func (p *palette) takes(e *fyne.KeyEvent) bool {
	switch e.Name {
	case fyne.KeyEscape:
		p.Hide()
	case fyne.KeyReturn, fyne.KeyEnter:
		p.confirm()
	case fyne.KeyUp, fyne.KeyDown, fyne.KeyPageUp, fyne.KeyPageDown:
		p.list.TypedKey(e)
	default:
		return false
	}
	return true
}

func (p *palette) run(item prompt.Item) {
	p.Hide()
	if item.Do != nil {
		item.Do()
		return
	}
	if _, canShow := shown[panel.Revealer](p.w); canShow {
		p.w.firstRows.wantsSelection = false
		p.w.host.Select(item.Function)
		p.w.tabs.reveal(item.Function)
	} else {
		p.w.host.GoTo(item.Function)
	}
}

// Hide takes the box away for good.
func (p *palette) Hide() {
	p.loading.Cancel()
	p.matching.Cancel()
	p.entry.FocusLost()
	p.w.options.Window.Canvas().Overlays().Remove(p)
	if p.w.isOpen() {
		p.w.tabs.focus()
	}
}

// Tapped implements fyne.Tappable: a click beside the box closes it.
func (p *palette) Tapped(*fyne.PointEvent) { p.Hide() }

// Cursor implements desktop.Cursorable, or the panel beneath would choose.
func (*palette) Cursor() desktop.Cursor { return desktop.DefaultCursor }

// CreateRenderer implements fyne.Widget.
func (p *palette) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.New(cardLayout{}, canvas.NewRectangle(color.NRGBA{A: 0x40}), p.card))
}

// cardLayout shades the whole window, and puts a card near its top.
type cardLayout struct{}

func (cardLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (cardLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const top = 60
	card := fyne.NewSize(720, 420).Min(size.SubtractWidthHeight(2*look.Gap, top+look.Gap))
	objects[0].Resize(size)
	objects[1].Move(fyne.NewPos(float32(int(size.Width-card.Width)/2), top))
	objects[1].Resize(card)
}
