package views

import (
	"cmp"
	"fmt"

	"fyne.io/fyne/v2"

	"proflens/model"
	"proflens/views/internal/panel"
	"proflens/views/internal/strip"
)

type (
	// A Recording answers queries about the times of a profile's samples.
	Recording = panel.Recording
	// Lanes are what Recording.Lanes returns.
	Lanes = panel.Lanes
	// A Series is profiles over time, for the Trend panel.
	Series = panel.Series
	// A Span is some points of a Series.
	Span = panel.Span
)

// SetSeries shows a series that has grown. What the other panels show stays.
func (w *Workspace) SetSeries(s *Series) { w.host.SetSeries(s) }

func hasTimes(b Backend) bool { return b.Recording != nil }

func isSeries(b Backend) bool { return b.Series != nil }

func newStrip(w *Workspace) *strip.Strip {
	s := strip.New(w.host)
	s.Amend = func(q model.Query) {
		w.history.replace(q)
		w.host.SetQuery(q)
	}
	return s
}

// setBusy is told when the panels start and end their work.
func (w *Workspace) setBusy(busy bool) {
	w.status.setBusy(busy)
	if !busy && w.strip.Dragging() {
		w.options.Loop.Post(w.strip.Follow) // once the result that has come is shown
	}
}

// rangeAfter returns the range of time for a back end that replaces another: a comparison of ranges ends on its own range.
func (w *Workspace) rangeAfter(b Backend) model.TimeRange {
	if b.Recording.Compared() {
		return w.Query().Time
	}
	selected, _ := w.host.Ranges()
	return selected
}

// timeMenu does by keyboard what the strip does by mouse.
func (w *Workspace) timeMenu() *fyne.MenuItem {
	host, none := w.host, model.TimeRange{}
	selected, second := host.Ranges()
	return &fyne.MenuItem{Label: "Range of time", Disabled: !hasTimes(host.Backend()), ChildMenu: fyne.NewMenu("",
		fyne.NewMenuItem("Select a range…", func() { w.askRange("Range of time", "Select", selected, host.SelectRange) }),
		&fyne.MenuItem{Label: "The whole recording", Disabled: w.Query().Time == none, Action: func() { host.SelectRange(none) }},
		fyne.NewMenuItemSeparator(),
		&fyne.MenuItem{Label: "Compare this range with the rest", Disabled: !host.CanCompareRange(), Action: func() { host.CompareRange(none) }},
		&fyne.MenuItem{Label: "Compare it with a second range…", Disabled: !host.CanCompareRange(), Action: func() {
			w.askRange("The range to compare with", "Compare", second, host.CompareRange)
		}},
	)}
}

func (w *Workspace) askRange(title, confirm string, r model.TimeRange, accept func(model.TimeRange)) {
	var from, to string
	if r.From != 0 {
		from = r.From.String()
	}
	if r.To != 0 {
		to = r.To.String()
	}
	w.Ask(title, confirm, func() {
		if err := r.Set(from + ":" + to); err != nil {
			w.Fail(fmt.Errorf("%q to %q is no range of time: %w", cmp.Or(from, "0"), cmp.Or(to, "the end"), err))
			return
		}
		w.Fail(nil)
		accept(r)
	},
		Field{Label: "From", Example: "1.5s", Hint: "Counted from the first sample", Text: &from},
		Field{Label: "To", Example: "2s", Hint: "Empty for the end of the recording", Text: &to})
}
