package panel

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/background"
	"proflens/internal/describe"
	"proflens/internal/plain"
	"proflens/model"
)

// A Host owns the shared state, and takes the panels' requests.
// The workspace sets the callbacks; each does nothing until then.
type Host struct {
	// Tip is the window's one tooltip.
	Tip *Tooltip

	OnChange           func()
	OnJump             func(to ID, function string)
	OnStatus           func(text string)
	OnBusy             func(busy bool)
	OnActionsChanged   func()
	OnPickSourceFolder func()
	OnCompare          func()
	OnEdit             func(path string, line int)
	OnFail             func(error)
	// Destinations lists the panels that can show a function.
	Destinations func() []Destination
	// OnRowsDrawn is called while a table with rows is being painted.
	OnRowsDrawn func()

	loop    *background.Loop
	backend Backend
	state   State
	busy    int
	units   map[string]string
	// errands are the jobs that belong to no panel.
	errands *background.Slot
}

// NewHost returns a host with nothing open.
func NewHost(loop *background.Loop) *Host {
	nothing := func() {}
	h := &Host{
		Tip: newTooltip(), loop: loop, units: map[string]string{}, state: State{Scale: describe.Unscaled},
		OnChange: nothing, OnActionsChanged: nothing, OnPickSourceFolder: nothing, OnCompare: nothing, OnRowsDrawn: nothing,
		OnJump: func(ID, string) {}, OnStatus: func(string) {}, OnBusy: func(bool) {},
		OnEdit: func(string, int) {}, OnFail: func(error) {}, Destinations: func() []Destination { return nil },
	}
	h.errands = h.NewSlot()
	return h
}

// State returns the shared state.
func (h *Host) State() State { return h.state }

// Backend returns the back end. Take it on the UI thread, before the work starts.
func (h *Host) Backend() Backend { return h.backend }

// SetBackend changes what is open and keeps the query.
func (h *Host) SetBackend(b Backend) { h.Open(b, h.state.Query) }

// Open changes what is open and the query in one step.
func (h *Host) Open(b Backend, q model.Query) {
	h.errands.Cancel()
	h.backend = b
	h.state.Data++
	h.state.Query = q
	h.state.Compared = len(b.Base) > 0
	h.state.Scale = describe.Unscaled
	h.OnChange()
}

// SetQuery changes the view in all panels, as one step of the history.
func (h *Host) SetQuery(q model.Query) {
	if !q.Equal(h.state.Query) {
		h.state.Query = q
		h.OnChange()
	}
}

// AddFilter narrows the view.
func (h *Host) AddFilter(filters ...model.Filter) {
	h.SetQuery(h.state.Query.With(filters...))
}

// NoteTagUnit records the unit of a numeric tag, for the chips of its ranges.
func (h *Host) NoteTagUnit(key, unit string) { h.units[key] = unit }

// TagUnit returns what NoteTagUnit recorded.
func (h *Host) TagUnit(key string) string { return h.units[key] }

// Select makes a Frame.Function the selection of all panels.
func (h *Host) Select(function string) { set(h, &h.state.Selected, function) }

// SetPanel records which tab is in sight. The update that turns to it passes that on.
func (h *Host) SetPanel(id ID) { h.state.Panel = id }

// SetSearch changes the text of the search box.
func (h *Host) SetSearch(text string) { set(h, &h.state.Search, text) }

// SetScale changes how the sides of a comparison are held against each other.
func (h *Host) SetScale(s describe.Scale) { set(h, &h.state.Scale, s) }

// SourcesChanged tells the panels that FindSource may now find more.
func (h *Host) SourcesChanged() { set(h, &h.state.Sources, h.state.Sources+1) }

func set[T comparable](h *Host, field *T, value T) {
	if *field != value {
		*field = value
		h.OnChange()
	}
}

// Jump selects a function, switches to a panel, and has a Revealer show it there.
func (h *Host) Jump(to ID, function string) {
	h.Select(function)
	h.OnJump(to, function)
}

// Status puts a line into the status bar, until the view or the panel changes.
func (h *Host) Status(text string) { h.OnStatus(text) }

// ActionsChanged has the menu ask an Actor again, say for a tick that has moved.
func (h *Host) ActionsChanged() { h.OnActionsChanged() }

// PickSourceFolder lets the user pick a folder, which is remembered. State.Sources then changes.
func (h *Host) PickSourceFolder() { h.OnPickSourceFolder() }

// Compare lets the user pick a profile to compare with.
func (h *Host) Compare() { h.OnCompare() }

// Copy puts text on the clipboard.
func (h *Host) Copy(text string) {
	fyne.CurrentApp().Clipboard().SetContent(text)
	h.Status("Copied to the clipboard")
}

// NewSlot returns a slot for background.Run. The status bar shows while it is busy.
func (h *Host) NewSlot() *background.Slot {
	slot := h.loop.NewSlot()
	slot.OnBusy = func(busy bool) {
		if busy {
			h.busy++
		} else {
			h.busy--
		}
		h.OnBusy(h.busy > 0)
	}
	return slot
}

// Choice returns a menu item that is ticked when chosen. Its label may come straight from a profile.
func Choice(label string, chosen bool, choose func()) *fyne.MenuItem {
	if runes := []rune(label); len(runes) > 80 {
		label = string(runes[:30]) + "…" + string(runes[len(runes)-50:])
	}
	return &fyne.MenuItem{Label: plain.Text(label), Checked: chosen, Action: choose}
}

// ShowMenu pops a menu up over an object, at an absolute position.
func (h *Host) ShowMenu(over fyne.CanvasObject, menu *fyne.Menu, at fyne.Position) {
	h.Tip.Hide()
	if c := canvasOf(over); c != nil {
		widget.ShowPopUpMenuAtPosition(menu, c, at)
	}
}

// TakeFocus gives the keys to a widget; call it when the widget is clicked.
func TakeFocus(w interface {
	fyne.CanvasObject
	fyne.Focusable
},
) {
	if c := canvasOf(w); c != nil && c.Focused() != w {
		c.Focus(w)
	}
}

// PassRune hands a character that a focused widget has no use for to the window, for the number keys and the like.
func PassRune(from fyne.CanvasObject, r rune) {
	if c := canvasOf(from); c != nil && c.OnTypedRune() != nil {
		c.OnTypedRune()(r)
	}
}

// PassKey is PassRune for keys such as F5 and Escape.
func PassKey(from fyne.CanvasObject, key *fyne.KeyEvent) {
	if c := canvasOf(from); c != nil && c.OnTypedKey() != nil {
		c.OnTypedKey()(key)
	}
}

// IsShift reports whether a key is either Shift key.
func IsShift(e *fyne.KeyEvent) bool {
	return e.Name == desktop.KeyShiftLeft || e.Name == desktop.KeyShiftRight
}

func canvasOf(o fyne.CanvasObject) fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(o) }
