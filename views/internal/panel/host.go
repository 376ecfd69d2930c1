package panel

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/background"
	"proflens/internal/plain"
	"proflens/model"
	"proflens/views/internal/state"
)

// An App does what panels ask of the program around them.
type App interface {
	// Compare lets the user pick a profile to compare with.
	Compare()
	// CompareTimes compares two ranges of the recording. A zero range is all that the other one leaves.
	CompareTimes(next, base model.TimeRange)
	// OpenPoints shows one point of the series, or merges several.
	OpenPoints(model.Span)
	ComparePoints(base, next model.Span)
	// OpenValue and CompareValues do the same for the values of a store's label.
	OpenValue(label, value string)
	CompareValues(label, base, next string)
	// PickSourceFolder lets the user pick a folder, which is remembered. State.Sources then changes.
	PickSourceFolder()
	// PickRevisions lets the user name the git revision of each side, and DownloadModule
	// lets go fetch a Source.Module. State.Sources then changes too.
	PickRevisions()
	DownloadModule(module string)
	// Edit opens a file at a line in the user's editor.
	Edit(path string, line int)
}

// A Host is what a panel is given: the shared state, the program, and the services of the workspace.
// The workspace sets the callbacks; each does nothing until then.
type Host struct {
	*state.Store
	App App
	// Tip is the window's one tooltip.
	Tip *Tooltip

	OnJump           func(to model.PanelID, function string)
	OnStatus         func(text string)
	OnBusy           func(busy bool)
	OnActionsChanged func()
	OnFail           func(error)
	// Destinations lists the panels that can show a function.
	Destinations func() []Destination
	// OnRowsDrawn is called while a table with rows is being painted.
	OnRowsDrawn func()

	loop *background.Loop
	// busy counts the slots that have a job.
	busy  int
	units map[string]string
	// errands runs the jobs that belong to no panel.
	errands *background.Slot
}

// NewHost returns a host with nothing open.
func NewHost(loop *background.Loop, app App) *Host {
	h := &Host{
		Store: state.NewStore(), App: app, Tip: newTooltip(), loop: loop, units: map[string]string{},
		OnActionsChanged: func() {}, OnRowsDrawn: func() {}, OnJump: func(model.PanelID, string) {},
		OnStatus: func(string) {}, OnBusy: func(bool) {}, OnFail: func(error) {}, Destinations: func() []Destination { return nil },
	}
	h.errands = h.NewSlot()
	return h
}

// CancelErrands ends the jobs that belong to no panel, when what is open changes.
func (h *Host) CancelErrands() { h.errands.Cancel() }

// Busy reports whether any panel waits for a result.
func (h *Host) Busy() bool { return h.busy > 0 }

// QueryAction returns an action that changes the query as it is when the action runs.
func (h *Host) QueryAction(change func(*model.Query)) func() {
	return func() { h.Change(func(r *model.Request) { change(&r.Query) }) }
}

// NoteTagUnit records the unit of a numeric tag, for the chips of its ranges.
func (h *Host) NoteTagUnit(key, unit string) { h.units[key] = unit }

// TagUnit returns what NoteTagUnit recorded.
func (h *Host) TagUnit(key string) string { return h.units[key] }

// Jump selects a function, switches to a panel, and has a Revealer show it there.
func (h *Host) Jump(to model.PanelID, function string) {
	h.Select(function)
	h.OnJump(to, function)
}

// Status puts a line into the status bar, until the view or the panel changes.
func (h *Host) Status(text string) { h.OnStatus(text) }

// ActionsChanged has the menu ask an Actor again, say for a tick that has moved.
func (h *Host) ActionsChanged() { h.OnActionsChanged() }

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

// Post runs f on the UI thread, once what is under way there has ended.
func (h *Host) Post(f func()) { h.loop.Post(f) }
