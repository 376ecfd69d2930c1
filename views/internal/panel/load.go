package panel

import (
	"context"

	"proflens/internal/background"
)

// A Loader keeps one report of a panel in step with the state.
type Loader struct {
	slot  *background.Slot
	body  *Body
	asked State
}

// NewLoader returns a loader that shows its errors in body.
func (h *Host) NewLoader(body *Body) *Loader { return &Loader{slot: h.NewSlot(), body: body} }

// Load runs work in the background and then show, unless it has done so for this view already.
// The body shows its content again just before show, which may put a message there instead.
func Load[T any](l *Loader, s State, work func(context.Context) (T, error), show func(T)) {
	if s.SameView(l.asked) {
		return
	}
	if s.Data != l.asked.Data {
		l.body.Say("", "") // figures of another profile must not stay in sight
	}
	l.asked = s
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

// Forget makes the next Load run, for a report that depends on more than the view.
func (l *Loader) Forget() {
	l.slot.Cancel()
	l.asked.Query.SampleType = "\x00" // equal to no real query
}

// Pause cancels a report that is on its way. The next Load starts it again.
func (l *Loader) Pause() {
	if l.Busy() {
		l.Forget()
	}
}
