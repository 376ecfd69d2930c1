package prefs

import (
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"proflens/model"
)

// version1 is the settings of releases 0.1.0 and 0.2.0.
type version1 struct {
	Settings
	// Recent lists single files and folders. Release 0.1.0 had only this list, and 0.2.0 kept it beside Opened.
	Recent []string `json:"recent,omitempty"`
}

// panelIDs has the id for each title by which release 0.1.0 named the panel of a saved view.
var panelIDs = map[model.PanelID]model.PanelID{
	"Top": model.TopPanel, "Flame graph": model.FlamePanel, "Tree": model.TreePanel, "Tags": model.TagsPanel,
	"Threadpools": model.ThreadpoolsPanel, "Diff": model.DiffPanel, "Info": model.InfoPanel,
	"Timeline": model.TimelinePanel, "Trend": model.TrendPanel, "Sandwich": model.SandwichPanel,
	"Call graph": model.GraphPanel, "Source": model.SourcePanel, "Disassembly": model.DisassemblyPanel,
}

// migrate returns the settings in today's form, and their text with all the fields that it does not know.
func (old version1) migrate(text []byte) (Settings, []byte) {
	s := old.Settings
	s.Version, s.Opened, s.Views = version, slices.Clone(s.Opened), slices.Clone(s.Views)
	for _, path := range old.Recent {
		if !slices.ContainsFunc(s.Opened, func(o Opening) bool { return slices.Contains(o.Names(), path) }) {
			s.Opened = append(s.Opened, Opening{New: []string{path}})
		}
	}
	text = carryOver(text, encode(old), encode(s))

	// carryOver would replace a view that has changed, and lose its unknown fields. So each is changed on its own.
	type storedViews struct {
		Views []json.RawMessage `json:"views,omitempty"`
	}
	var stored, renamed storedViews
	_ = json.Unmarshal(text, &stored) // the caller has met any damage already
	renamed.Views = slices.Clone(stored.Views)
	for i, view := range s.Views {
		if id, isTitle := panelIDs[view.Panel]; isTitle {
			s.Views[i].Panel = id
			if i < len(stored.Views) {
				renamed.Views[i] = carryOver(stored.Views[i], encode(view), encode(s.Views[i]))
			}
		}
	}
	return s, carryOver(text, encode(stored), encode(renamed))
}
