package views

import "proflens/views/internal/panel"

// Zoom returns the span of the flame graph in sight. The whole graph, or none, is 0 to 1.
func (w *Workspace) Zoom() (from, to float64) {
	if g, ok := shown[panel.Grapher](w); ok && w.tabs.current == panel.Flame {
		return g.Zoom()
	}
	return 0, 1
}
