package panel

import (
	"context"
	"errors"

	"fyne.io/fyne/v2"

	"proflens/internal/background"
	"proflens/model"
)

// A located name is that of a function, a file, a package or a module.
type located struct {
	granularity model.Granularity
	origin      model.Origin
}

// locate finds out what a row's name stands for, since a table of modules also has rows for their packages and functions.
func (h *Host) locate(name string, then func(located)) {
	reporter, q := h.Reporter(), h.State().Query
	background.Run(h.errands, func(ctx context.Context) (l located, err error) {
		d, err := reporter.Details(ctx, q, name)
		if err != nil {
			return l, err
		}
		q.Granularity = d.Granularity
		origins, err := reporter.Origins(ctx, q, []string{name})
		if err != nil {
			return l, err
		}
		return located{d.Granularity, origins[0]}, nil
	}, func(l located, err error) {
		if err != nil {
			h.OnFail(err)
		} else {
			then(l)
		}
	})
}

// filterOn adds a filter for the code of a row.
func (h *Host) filterOn(kind model.FilterKind, name string) {
	add := func(l located) {
		h.AddFilter(model.Filter{Kind: kind, Match: h.State().Query.MatchOf(name, l.granularity), Text: name})
	}
	if h.State().Query.Granularity.IsGroup() {
		h.locate(name, add)
	} else {
		add(located{})
	}
}

// groupItem offers what can be done with the package or the module of a row.
func (h *Host) groupItem(label string, match model.Match, name string) *fyne.MenuItem {
	item := func(label string, do func(model.Filter)) *fyne.MenuItem {
		return fyne.NewMenuItem(label, func() {
			h.locate(name, func(l located) {
				f := model.Filter{Match: match, Text: l.origin.Package}
				if match == model.MatchModule || l.granularity == model.Modules {
					f.Match, f.Text = model.MatchModule, l.origin.Module
				}
				if f.Text == "" {
					h.OnFail(errors.New(name + " is in no package or module"))
					return
				}
				do(f)
			})
		})
	}
	filter := func(label string, kind model.FilterKind) *fyne.MenuItem {
		return item(label, func(f model.Filter) {
			f.Kind = kind
			h.AddFilter(f)
		})
	}
	correct := func(label string, mine bool) *fyne.MenuItem {
		return item(label, func(f model.Filter) { h.CorrectOwner(f.Text, mine) })
	}
	return &fyne.MenuItem{Label: label, ChildMenu: fyne.NewMenu("",
		filter("Focus: keep its samples", model.Focus),
		filter("Ignore: drop its samples", model.Ignore),
		filter("Hide: charge its callers", model.Hide),
		filter("Collapse: show it as one frame", model.Collapse),
		fyne.NewMenuItemSeparator(),
		correct("This is my code", true),
		correct("This is not my code", false))}
}

// CorrectOwner says whether a package or a module is the program's own. That is no step of the history, since it is remembered for the program.
func (h *Host) CorrectOwner(name string, mine bool) {
	h.Amend(func(r *model.Request) { r.Query = r.Query.Corrected(name, mine) })
}
