package views

import (
	"cmp"
	"fmt"

	"fyne.io/fyne/v2"

	"proflens/model"
)

// timeMenu does by keyboard what the strip does by mouse.
func (m *queryMenus) timeMenu() *fyne.MenuItem {
	host, none := m.host, model.TimeRange{}
	selected, second := host.Ranges()
	return &fyne.MenuItem{Label: "Range of time", Disabled: host.Contents().Recording == nil, ChildMenu: fyne.NewMenu("",
		fyne.NewMenuItem("Select a range…", func() { m.askRange("Range of time", "Select", selected, host.SelectRange) }),
		&fyne.MenuItem{Label: "The whole recording", Disabled: m.host.State().Query.Time == none, Action: func() { host.SelectRange(none) }},
		fyne.NewMenuItemSeparator(),
		&fyne.MenuItem{Label: "Compare this range with the rest", Disabled: !host.CanCompareRange(), Action: func() { host.CompareRange(none) }},
		&fyne.MenuItem{Label: "Compare it with a second range…", Disabled: !host.CanCompareRange(), Action: func() {
			m.askRange("The range to compare with", "Compare", second, host.CompareRange)
		}},
	)}
}

func (m *queryMenus) askRange(title, confirm string, r model.TimeRange, accept func(model.TimeRange)) {
	var from, to string
	if r.From != 0 {
		from = r.From.String()
	}
	if r.To != 0 {
		to = r.To.String()
	}
	m.w.Ask(title, confirm, func() {
		if err := r.Set(from + ":" + to); err != nil {
			m.w.Fail(fmt.Errorf("%q to %q is not a range of time: %w", cmp.Or(from, "0"), cmp.Or(to, "the end"), err))
			return
		}
		m.w.Fail(nil)
		accept(r)
	},
		Field{Label: "From", Example: "1.5s", Hint: "Counted from the first sample", Text: &from},
		Field{Label: "To", Example: "2s", Hint: "Empty for the end of the recording", Text: &to})
}
