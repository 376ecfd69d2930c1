package stacks

import (
	"cmp"
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"proflens/internal/background"
	"proflens/internal/plain"
	"proflens/internal/search"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/state"
)

// A Finder searches a tree, states how much matched, and steps through the places.
// Without a search text it steps through the places of the selected function.
type Finder struct {
	// OnOtherSide, if set, is told of a function that has no place because the tree's widths are of one side.
	OnOtherSide func(function string)
	// Scope names what is searched, where that is less than all that the query keeps.
	Scope string

	host            *panel.Host
	found           func(model.Node)
	content, summed *fyne.Container
	label           *control.Label
	// estimated shows while the tree's paths are estimated.
	estimated *control.Label

	searches, reveals *background.Slot
	// tree is nil while the panel has none that is current.
	tree     model.Tree
	typed    string
	selected string
	matcher  func(model.Frame) bool

	// asked is the search that matches answer, or will. at is a position in their places, or -1.
	asked   model.Search
	matches model.Matches
	at      int
	// owed are the steps, and wanted the function, asked for before there was an answer or a tree.
	owed   int
	wanted string
}

// NewFinder returns a finder that calls found with each node that it goes to.
func NewFinder(host *panel.Host, beside fyne.CanvasObject, found func(model.Node)) *Finder {
	f := &Finder{host: host, found: found, searches: host.NewSlot(), reveals: host.NewSlot(), label: control.NewLabel("", look.Plain)}
	f.summed = control.Row(nil, f.label,
		control.NewIconButton(host, theme.MoveUpIcon(), "Previous match (Ctrl+Shift+G)", func() { f.Step(-1) }),
		control.NewIconButton(host, theme.MoveDownIcon(), "Next match (F3)", func() { f.Step(1) }))
	f.summed.Hide()
	f.estimated = control.NewLabel("Call paths are estimated", look.Warning)
	f.estimated.Hide()
	f.content = control.Row(beside, beside, f.summed, f.estimated)
	return f
}

// Content is a row of the object given to NewFinder and, during a search, the summary with its buttons.
// Every panel of call paths has this row, so it also says when those are estimated.
func (f *Finder) Content() fyne.CanvasObject { return f.content }

// Summary returns the text in sight.
func (f *Finder) Summary() string { return f.label.Text }

// Fruitless reports whether a search has ended without a place.
func (f *Finder) Fruitless() bool {
	return f.asked.Text != "" && !f.searches.Busy() && len(f.matches.Places) == 0
}

// Matches returns a quick test for the frames that the search text matches; nil without a text.
func (f *Finder) Matches() func(model.Frame) bool { return f.matcher }

// Pause stops the work, and has requests wait for the next Follow.
func (f *Finder) Pause() {
	f.tree = nil
	f.ask(model.Search{})
}

// Follow catches up with a tree and the state, and reports whether Matches has changed.
func (f *Finder) Follow(tree model.Tree, s state.State) (changed bool) {
	if tree != f.tree {
		f.Pause()
	}
	f.tree, f.selected = tree, s.Selected
	control.Reveal(f.content, f.estimated, tree.Header().Estimated)
	changed = s.Search != f.typed
	if changed {
		f.typed, f.matcher = s.Search, Matcher(s.Search)
	}
	switch {
	case f.wanted != "":
		f.Reveal(f.wanted)
	case changed || !f.asked.Exact || f.asked.Text != s.Selected:
		f.ask(model.Search{Text: f.typed})
	}
	return changed
}

// Matcher returns a quick test for the frames that a search text matches; nil without a text.
func Matcher(typed string) func(model.Frame) bool {
	if typed == "" {
		return nil
	}
	matches, known := search.Text(typed), map[string]bool{}
	return func(frame model.Frame) bool {
		match, ok := known[frame.Name]
		if !ok {
			match = matches(frame.Name)
			known[frame.Name] = match
		}
		return match
	}
}

// Reveal goes to the heaviest place of a function, as soon as there is a tree.
func (f *Finder) Reveal(function string) {
	f.wanted = function
	if f.tree != nil {
		f.wanted = ""
		f.ask(model.Search{Text: function, Exact: true})
		f.at, f.owed = -1, 0
		f.advance(1)
	}
}

// Step goes to the next (1) or the previous (-1) place.
func (f *Finder) Step(by int) {
	if f.tree != nil && f.asked.Text == "" && f.selected != "" {
		f.ask(model.Search{Text: f.selected, Exact: true})
	}
	f.advance(by)
}

func (f *Finder) ask(s model.Search) {
	if s == f.asked {
		return
	}
	f.searches.Cancel()
	f.reveals.Cancel()
	f.asked, f.matches, f.at, f.owed = s, model.Matches{}, -1, 0
	if s.Text == "" {
		f.say("")
		return
	}
	tree := f.tree
	background.Run(f.searches, func(ctx context.Context) (model.Matches, error) { return tree.Search(ctx, s) },
		func(matches model.Matches, err error) {
			if err != nil {
				f.host.Status(err.Error())
				return
			}
			f.matches = matches
			f.say(f.summary())
			f.advance(0)
		})
}

func (f *Finder) advance(by int) {
	f.owed += by
	count := len(f.matches.Places)
	if f.searches.Busy() || f.owed == 0 {
		return
	}
	by, f.owed = f.owed, 0
	if count == 0 {
		if f.asked.Exact && f.onOtherSide() && f.OnOtherSide != nil {
			f.OnOtherSide(f.asked.Text)
		} else if f.asked.Exact {
			f.host.Status(plain.Text(f.asked.Text) + " is in no stack of " + cmp.Or(f.Scope, "this view"))
		}
		return
	}
	if f.at < 0 && by < 0 {
		f.at = 0
	}
	f.at = ((f.at+by)%count + count) % count
	f.say(f.summary())
	tree, place := f.tree, f.matches.Places[f.at]
	background.Run(f.reveals, func(ctx context.Context) (model.Node, error) { return tree.Reveal(ctx, place) },
		func(n model.Node, err error) {
			if err != nil {
				f.host.Status(err.Error())
				return
			}
			f.found(n)
		})
}

func (f *Finder) onOtherSide() bool {
	return len(f.matches.Places) == 0 && (f.matches.Total != 0 || f.matches.Base != 0)
}

func (f *Finder) summary() string {
	count, h := len(f.matches.Places), f.tree.Header()
	switch {
	case f.onOtherSide():
		return "Matches only in the other profile"
	case count == 0:
		return "No match"
	}
	share := units.Percent(units.Share(f.matches.Total, h.Total))
	if h.Compared {
		share = units.Percent(units.Share(f.matches.Base, h.Base.Total)) + " before, " + share + " after"
	} else {
		share += " matched (" + units.Format(f.matches.Total, h.Type.Unit) + ")"
	}
	places := units.Count(int64(count))
	switch {
	case count == 1:
		return share + " · 1 place"
	case f.at < 0:
		return share + " · " + places + " places"
	}
	return share + " · " + units.Count(int64(f.at+1)) + " of " + places
}

func (f *Finder) say(text string) {
	if text != f.label.Text {
		f.label.Text, f.summed.Hidden = text, text == ""
		f.content.Refresh()
	}
}
