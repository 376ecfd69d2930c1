package state

import (
	"time"

	"proflens/model"
)

// minSelectionTime is how long a function must stay selected to be a step. The rows that the arrow keys pass are not.
const minSelectionTime = 300 * time.Millisecond

// A history is the requests that Back and Forward go through. It always has a current step.
type history struct {
	steps []step
	at    int
	// selectedAt is when the current step was made, if only the selection changed in it. Otherwise it is zero.
	selectedAt time.Time
}

type step struct {
	request model.Request
	// showsPanel is set if the step changed the panel or its options. Going over any other step leaves the panel as it is.
	showsPanel bool
}

func newHistory(first model.Request) history { return history{steps: []step{{request: first}}} }

// push adds a step, and forgets those that lay ahead.
func (h *history) push(s step) {
	h.steps = append(h.steps[:h.at+1], s)
	h.at++
	h.selectedAt = time.Time{}
}

// amend replaces the request of the current step.
func (h *history) amend(r model.Request) { h.steps[h.at].request = r }

// noteSelection records a request that differs from the current one in its selection.
func (h *history) noteSelection(r model.Request, now time.Time) {
	switch {
	case h.steps[h.at].request.Selected == "" && !h.can(1):
		h.amend(r) // nobody wants to go back to nothing being selected
	case now.Sub(h.selectedAt) < minSelectionTime:
		h.amend(r)
		h.selectedAt = now
	default:
		h.push(step{request: r})
		h.selectedAt = now
	}
}

func (h *history) can(by int) bool { return h.at+by >= 0 && h.at+by < len(h.steps) }

// travel goes back (-1) or forward (1), and returns the request to show, given the panel in sight.
func (h *history) travel(by int, panel model.PanelID) model.Request {
	crossed := h.steps[max(h.at, h.at+by)]
	h.at += by
	h.selectedAt = time.Time{}
	r := h.steps[h.at].request
	if !crossed.showsPanel {
		r.Panel = panel
	}
	return r
}
