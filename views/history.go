package views

import "proflens/model"

// A history is the views that back and forward go through.
type history struct {
	views []model.Query
	at    int
}

// visit makes q the current view, and forgets what lay ahead unless it was that already.
func (h *history) visit(q model.Query) {
	switch {
	case len(h.views) == 0:
		h.views = []model.Query{q}
	case !h.views[h.at].Equal(q):
		h.views = append(h.views[:h.at+1], q)
		h.at++
	}
}

func (h *history) can(by int) bool { return h.at+by >= 0 && h.at+by < len(h.views) }

func (h *history) step(by int) (model.Query, bool) {
	if !h.can(by) {
		return model.Query{}, false
	}
	h.at += by
	return h.views[h.at], true
}

func (h *history) replace(q model.Query) { h.views[h.at] = q }
