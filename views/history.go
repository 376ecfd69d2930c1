package views

import (
	"time"

	"proflens/model"
	"proflens/views/internal/panel"
)

// glance is how briefly a function may be selected without becoming a step, as on the way down a table with the arrow keys.
const glance = 300 * time.Millisecond

// A history is the views and selections that back and forward go through.
type history struct {
	steps []step
	at    int
	// selectedAt is when the current step was made by a selection alone; otherwise it is zero.
	selectedAt time.Time
}

type step struct {
	query    model.Query
	selected string
	// from and to are set where the step was a jump between panels. Other steps leave the panel as it is.
	from, to panel.ID
}

// visit makes a view and a selection the current step, and forgets what lay ahead unless they were that already.
func (h *history) visit(q model.Query, selected string, now time.Time) {
	next := step{query: q, selected: selected}
	if len(h.steps) == 0 {
		h.steps = []step{next}
		return
	}
	current := &h.steps[h.at]
	switch {
	case !current.query.Equal(q):
		h.push(next)
	case current.selected == selected:
	case current.selected == "" && !h.can(1):
		current.selected = selected
	case now.Sub(h.selectedAt) < glance:
		current.selected, h.selectedAt = selected, now
	default:
		h.push(next)
		h.selectedAt = now
	}
}

func (h *history) push(s step) {
	h.steps = append(h.steps[:h.at+1], s)
	h.at++
	h.selectedAt = time.Time{}
}

// jumped adds a step that differs from the current one in its panel.
func (h *history) jumped(from, to panel.ID) {
	if from != to && len(h.steps) > 0 {
		h.push(step{h.steps[h.at].query, h.steps[h.at].selected, from, to})
	}
}

func (h *history) can(by int) bool { return h.at+by >= 0 && h.at+by < len(h.steps) }

// step goes back (-1) or forward (1), and names the panel to turn to, if any.
func (h *history) step(by int) (s step, turnTo panel.ID) {
	left := h.steps[h.at]
	h.at += by
	h.selectedAt = time.Time{}
	if by < 0 {
		return h.steps[h.at], left.from
	}
	return h.steps[h.at], h.steps[h.at].to
}

func (h *history) replace(q model.Query) { h.steps[h.at].query = q }

func (w *Workspace) travel(by int) {
	if !w.history.can(by) {
		return
	}
	s, turnTo := w.history.step(by)
	reveal := turnTo != "" || s.selected != w.Selected()
	w.history.replace(fitted(s.query, w.host.Backend()))
	w.updating = true // half of the change would be a step of its own
	w.SetQuery(s.query)
	w.host.Select(s.selected)
	w.updating = false
	if turnTo != "" {
		w.tabs.turnTo(turnTo)
	}
	w.update()
	if reveal {
		w.tabs.reveal(s.selected)
	}
}
