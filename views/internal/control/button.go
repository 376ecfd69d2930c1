// Package control has the small widgets of toolbars: Fyne's own are too tall, and have no tooltips.
package control

import (
	"cmp"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/plain"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

const (
	// Height is that of a button.
	Height   = 24
	iconSize = 16
	// widest is where a button's text is cut.
	widest = 300
)

// Kind is how a button is drawn.
type Kind int

// The kinds of button.
const (
	Flat     Kind = iota
	Outlined      // for a choice or a main action
	Tab           // underlined when on
	Chip          // a pill
)

// A Button has a text, an icon or both. Call Refresh after changing a field.
type Button struct {
	widget.BaseWidget
	Text, Tip string
	// Icon stands before the text, and After behind it.
	Icon, After fyne.Resource
	// TrueColor draws the icons at full strength, as a legend needs.
	TrueColor bool
	Kind      Kind
	On, Off   bool // On marks a switch that is set; Off disables
	OnTapped  func()
	// Widest, if set, is where the text is cut.
	Widest float32

	host             *panel.Host
	hovered, focused bool
}

// NewButton returns a flat button.
func NewButton(host *panel.Host, text, tip string, tapped func()) *Button {
	b := &Button{host: host, Text: text, Tip: tip, OnTapped: tapped}
	b.ExtendBaseWidget(b)
	return b
}

// NewIconButton returns a flat button without text.
func NewIconButton(host *panel.Host, icon fyne.Resource, tip string, tapped func()) *Button {
	b := NewButton(host, "", tip, tapped)
	b.Icon = icon
	return b
}

// NewMenuButton returns a button that drops a menu down.
func NewMenuButton(host *panel.Host, text, tip string, menu func() *fyne.Menu) *Button {
	b := NewButton(host, text, tip, nil)
	b.Kind, b.After = Outlined, theme.MenuDropDownIcon()
	b.OnTapped = func() {
		host.ShowMenu(b, menu(), fyne.CurrentApp().Driver().AbsolutePositionForObject(b).AddXY(0, b.Size().Height+2))
	}
	return b
}

// SetText changes the text.
func (b *Button) SetText(text string) { change(b, &b.Text, text) }

// SetOn sets or clears the switch.
func (b *Button) SetOn(on bool) { change(b, &b.On, on) }

// SetOff disables or enables the button.
func (b *Button) SetOff(off bool) { change(b, &b.Off, off) }

func change[T comparable](w fyne.Widget, field *T, value T) {
	if *field != value {
		*field = value
		w.Refresh()
	}
}

// Tapped implements fyne.Tappable.
func (b *Button) Tapped(*fyne.PointEvent) {
	b.host.Tip.Hide()
	if !b.Off {
		b.OnTapped()
	}
}

// MouseIn implements desktop.Hoverable.
func (b *Button) MouseIn(e *desktop.MouseEvent) {
	change(b, &b.hovered, true)
	if b.Tip != "" {
		b.host.Tip.Show(e.AbsolutePosition.Subtract(e.Position).AddXY(-12, b.Size().Height-16), b.Tip)
	}
}

// MouseMoved implements desktop.Hoverable.
func (*Button) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (b *Button) MouseOut() {
	change(b, &b.hovered, false)
	b.host.Tip.Hide()
}

// FocusGained implements fyne.Focusable.
func (b *Button) FocusGained() { change(b, &b.focused, true) }

// FocusLost implements fyne.Focusable.
func (b *Button) FocusLost() { change(b, &b.focused, false) }

// TypedRune implements fyne.Focusable.
func (b *Button) TypedRune(r rune) { panel.PassRune(b, r) }

// TypedKey implements fyne.Focusable.
func (b *Button) TypedKey(e *fyne.KeyEvent) {
	if e.Name == fyne.KeySpace || e.Name == fyne.KeyReturn || e.Name == fyne.KeyEnter {
		b.Tapped(nil)
	} else {
		panel.PassKey(b, e)
	}
}

// CreateRenderer implements fyne.Widget.
func (b *Button) CreateRenderer() fyne.WidgetRenderer {
	r := &buttonRenderer{b: b}
	r.text.TextSize = look.TextSize
	r.Refresh()
	return r
}

type buttonRenderer struct {
	b           *Button
	back, line  canvas.Rectangle
	text        canvas.Text
	icon, after canvas.Image
}

func (r *buttonRenderer) Refresh() {
	b, colors := r.b, look.Colors()
	r.back.FillColor, r.back.StrokeColor, r.back.StrokeWidth, r.back.CornerRadius = color.Transparent, colors.Line, 0, 4
	r.text.Text = r.label()
	r.text.Color, r.line.FillColor, r.line.Hidden = colors.Text, colors.Accent, b.Kind != Tab || !b.On
	fill := colors.Chrome
	switch {
	case b.Kind == Chip:
		fill, r.back.CornerRadius = colors.Selection, 11
	case b.Kind == Tab && !b.On:
		r.text.Color = colors.Muted
	case b.Kind != Tab && b.On:
		fill = colors.Selection
	case b.Kind == Outlined:
		fill, r.back.StrokeWidth = colors.Surface, 1
	}
	if b.hovered && !b.Off {
		fill = look.Mix(fill, colors.Text, 0.08)
	}
	if fill != colors.Chrome {
		r.back.FillColor = fill
	}
	if b.focused {
		r.back.StrokeColor, r.back.StrokeWidth = colors.Accent, 1.5
	}
	if b.Off {
		r.text.Color = colors.Faint
	}
	for image, icon := range map[*canvas.Image]fyne.Resource{&r.icon: b.Icon, &r.after: b.After} {
		image.Resource, image.Hidden = icon, icon == nil
		if icon != nil {
			image.Translucency = 0.2
			if b.TrueColor {
				image.Translucency = 0
			}
			if b.Off {
				image.Translucency = 0.7
			}
			image.Refresh()
		}
	}
	r.Layout(b.Size())
	canvas.Refresh(b)
}

func (r *buttonRenderer) label() string {
	return ink.NewPen(look.TextSize, fyne.TextStyle{}).Cut(plain.Text(r.b.Text), cmp.Or(r.b.Widest, widest))
}

// parts returns the space before the text and behind it.
func (r *buttonRenderer) parts() (before, behind float32) {
	if r.b.Text == "" {
		return Height, 0
	}
	before, behind = look.Gap+1, look.Gap+1
	if r.b.Kind == Tab {
		before, behind = 4, 4 // a TabRow adds to that where it can
	}
	if r.b.Icon != nil {
		before = iconSize + look.Gap
	}
	if r.b.After != nil {
		behind = iconSize + look.Gap
	}
	return before, behind
}

func (r *buttonRenderer) MinSize() fyne.Size {
	before, behind := r.parts()
	width := fyne.MeasureText(r.label(), look.TextSize, fyne.TextStyle{}).Width // r.text may be stale: layout comes before Refresh
	size := fyne.NewSize(before+float32(int(width))+behind, Height)
	if r.b.Kind == Tab {
		size.Height += 6
	}
	return size
}

func (r *buttonRenderer) Layout(size fyne.Size) {
	before, _ := r.parts()
	if r.b.Kind == Tab {
		before = float32(int(size.Width-r.text.MinSize().Width) / 2)
	}
	r.back.Resize(size)
	r.line.Move(fyne.NewPos(4, size.Height-2))
	r.line.Resize(fyne.NewSize(size.Width-8, 2))
	r.text.Move(fyne.NewPos(before, float32(int((size.Height-r.text.MinSize().Height)/2))))
	r.text.Resize(r.text.MinSize())
	for image, x := range map[*canvas.Image]float32{&r.icon: 4, &r.after: size.Width - iconSize - 5} {
		image.Move(fyne.NewPos(x, (size.Height-iconSize)/2))
		if !image.Hidden {
			image.Resize(fyne.NewSquareSize(iconSize))
		}
	}
}

func (r *buttonRenderer) Objects() []fyne.CanvasObject {
	return []fyne.CanvasObject{&r.back, &r.line, &r.icon, &r.text, &r.after}
}
func (*buttonRenderer) Destroy() {}
