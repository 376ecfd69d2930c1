package views

import (
	"slices"

	"proflens/model"
	"proflens/views/internal/callgraph"
	"proflens/views/internal/panel"
	"proflens/views/internal/sandwich"
)

// Selected returns the function that all panels have selected, or "".
func (w *Workspace) Selected() string { return w.host.State().Selected }

// Select selects a function, and has the panel in sight show it.
func (w *Workspace) Select(function string) {
	if w.open {
		w.untouched = w.untouched && function == ""
		w.host.Select(function)
		w.tabs.reveal(function)
	}
}

// Subject returns the function that the panel in sight is about: the sandwich's middle, or else the selected one.
func (w *Workspace) Subject() string {
	if s, ok := shown[*sandwich.Panel](w); ok {
		return s.Middle()
	}
	return w.Selected()
}

// GraphOptions returns how the call graph is shaped, or was when it was last in sight.
func (w *Workspace) GraphOptions() model.GraphOptions {
	if p := w.tabs.pages[panel.CallGraph]; p != nil {
		return p.Panel.(*callgraph.Panel).Shape()
	}
	return model.GraphOptions{Nodes: model.UsualGraphNodes}
}

// destinations lists the panels that can show a function of what is open.
func (w *Workspace) destinations() (all []panel.Destination) {
	for _, kind := range panels {
		if kind.shows != "" && kind.applies(w.host.Backend()) {
			all = append(all, panel.Destination{ID: kind.id, Label: kind.shows, Key: kind.letter()})
		}
	}
	return append(all, panel.Destination{ID: panel.Details, Label: "Show details"})
}

// actOnSelected does what a key says for the selected function, and reports whether it says anything.
func (w *Workspace) actOnSelected(key rune) bool {
	actions := slices.Concat(w.host.FunctionActions(w.Selected())...)
	i := slices.IndexFunc(actions, func(a panel.Action) bool { return a.Key == key })
	switch {
	case i < 0:
		return false
	case w.Selected() == "":
		w.host.Status("Select a function first")
		return false
	}
	actions[i].Do()
	return true
}
