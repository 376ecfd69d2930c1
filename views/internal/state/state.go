// Package state holds what a window shows, apart from how it is drawn: what is open, the request, and its history.
package state

import (
	"proflens/internal/describe"
	"proflens/model"
)

// State is what all panels share. It is a value, so a job in the background can keep one.
type State struct {
	model.Request
	// Data changes whenever other profiles are opened. It is 0 before the first.
	Data     int
	Compared bool
	// Search is the text in the search box, for search.Text or model.Search.
	Search string
	// Scale says how to set the two sides against each other. It follows a new request a moment later.
	Scale describe.Scale
	// Sources changes when the user offers another folder of source, or another binary.
	Sources int
}

// SameView reports whether two states have the same profiles and the same query.
func (s State) SameView(other State) bool {
	return s.Data == other.Data && s.Query.Equal(other.Query)
}
