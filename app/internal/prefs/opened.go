package prefs

import (
	"slices"
	"time"

	"proflens/model"
)

// An Opening is what a window had open, by the names that the command line takes.
type Opening struct {
	Base []string `json:"base,omitempty"`
	New  []string `json:"new,omitempty"`
	// Series has the points that the sides were picked from. Without a New, the usual ones are meant.
	Series    []string        `json:"series,omitempty"`
	SourceTag bool            `json:"source_tag,omitempty"`
	Sum       bool            `json:"sum,omitempty"`
	BaseTime  model.TimeRange `json:"base_time,omitzero"`
	NewTime   model.TimeRange `json:"new_time,omitzero"`
}

// A Window is one as it was when it closed.
type Window struct {
	Opening
	model.Request
	Closed time.Time `json:"closed,omitzero"`
}

// Names lists the inputs of both sides and of the series.
func (o Opening) Names() []string { return slices.Concat(o.Base, o.New, o.Series) }

func (o Opening) sameInputs(other Opening) bool {
	return slices.Equal(o.Base, other.Base) && slices.Equal(o.Names(), other.Names())
}

// RememberOpening puts an entry at the head of Opened.
func (s *Settings) RememberOpening(o Opening) { s.Opened = headed(s.Opened, o, o.sameInputs) }

// maxClosingGap is how soon after one another windows must close to be offered back together.
const maxClosingGap = time.Minute

// RememberWindow records a window that closes, which was made at a time. It joins those that
// were open beside it until a moment ago, in this process or another, and replaces the rest.
func (s *Settings) RememberWindow(w Window, made time.Time) {
	others := slices.DeleteFunc(slices.Clone(s.Windows), func(other Window) bool {
		return other.Closed.Before(made) || w.Closed.Sub(other.Closed) > maxClosingGap
	})
	s.Windows = append(others[max(len(others)-maxRemembered+1, 0):], w)
}
