package panel

import (
	"context"

	"proflens/internal/background"
	"proflens/model"
	"proflens/views/internal/state"
)

// A Loader keeps one report of a panel in step with the state.
type Loader struct {
	slot *background.Slot
	body *Body
	// panel says which options the report depends on.
	panel model.PanelID
	// asked is the state that was last loaded. forgotten is set if its report must be made again all the same.
	asked     state.State
	forgotten bool
}

// NewLoader returns a loader for the report of a panel, which shows its errors in body.
func (h *Host) NewLoader(panel model.PanelID, body *Body) *Loader {
	return &Loader{slot: h.NewSlot(), panel: panel, body: body}
}

// Load runs work in the background and then show, unless it has done so for this query and the panel's options already.
// The body shows its content again just before show, which may put a message there instead.
func Load[T any](l *Loader, s state.State, work func(context.Context) (T, error), show func(T)) {
	if !l.forgotten && s.Data == l.asked.Data && s.SameReport(l.asked.Request, l.panel) {
		return
	}
	if s.Data != l.asked.Data {
		l.body.Say("", "") // figures of another profile must not stay in sight
	}
	l.asked, l.forgotten = s, false
	background.Run(l.slot, work, func(report T, err error) {
		if err != nil {
			l.body.Fail(err)
			return
		}
		l.body.ShowContent()
		show(report)
	})
}

// Busy reports whether a report is on its way.
func (l *Loader) Busy() bool { return l.slot.Busy() }

// Forget makes the next Load run, for a report that depends on more, such as the selection.
func (l *Loader) Forget() {
	l.slot.Cancel()
	l.forgotten = true
}

// Pause cancels a report that is on its way. The next Load starts it again.
func (l *Loader) Pause() {
	if l.Busy() {
		l.Forget()
	}
}
