package panel

import (
	"proflens/internal/describe"
	"proflens/model"
)

// State is what all panels share.
type State struct {
	// Data changes whenever the Backend does. It is 0 before there is one.
	Data  int
	Query model.Query
	// Selected is a Frame.Function, or empty.
	Selected string
	// Search is the text in the search box, for search.Text or model.Search.
	Search   string
	Compared bool
	// Panel is the tab in sight.
	Panel ID
	// Scale says how to hold the two sides against each other. It follows a new query a moment later.
	Scale describe.Scale
	// Sources changes when the user picks another source folder.
	Sources int
}

// SameView reports whether reports made for one state hold for the other.
func (s State) SameView(other State) bool {
	return s.Data == other.Data && s.Query.Equal(other.Query)
}
