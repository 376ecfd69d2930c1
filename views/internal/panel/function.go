package panel

import (
	"cmp"
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"proflens/internal/background"
	"proflens/internal/units"
	"proflens/model"
)

// FunctionActions are what every panel offers for a Frame.Function, in groups.
func (h *Host) FunctionActions(function string) [][]Action {
	return h.frameActions(model.Frame{Name: function, Function: function})
}

func (h *Host) frameActions(frame model.Frame) [][]Action {
	function := frame.Function
	filter := func(label string, key rune, kind model.FilterKind) Action {
		return Action{label, key, func() { h.filterOn(kind, function) }}
	}
	var jumps []Action
	for _, to := range h.Destinations() {
		jumps = append(jumps, Action{to.Label, to.Key, func() { h.Jump(to.ID, function) }})
	}
	return [][]Action{
		{
			filter("Focus: keep its samples", 'f', model.Focus),
			filter("Ignore: drop its samples", 'x', model.Ignore),
			filter("Hide: charge its callers", 'm', model.Hide),
			filter("Show from: cut its callers", 'w', model.ShowFrom),
			filter("Prune from: cut its callees", 'p', model.PruneFrom),
		},
		jumps,
		{
			{"Open in editor", 'e', func() { h.EditFrame(frame) }},
			{"Copy name", 0, func() { h.Copy(function) }},
		},
	}
}

// FunctionMenu returns FunctionActions as a menu.
func (h *Host) FunctionMenu(function string) *fyne.Menu {
	return h.FrameMenu(model.Frame{Name: function, Function: function})
}

// FrameMenu is FunctionMenu for a row or a box, which may stand for one line.
func (h *Host) FrameMenu(frame model.Frame) *fyne.Menu {
	menu := fyne.NewMenu("Function")
	for i, group := range h.frameActions(frame) {
		if i > 0 && len(group) > 0 {
			menu.Items = append(menu.Items, fyne.NewMenuItemSeparator())
		}
		for _, action := range group {
			menu.Items = append(menu.Items, fyne.NewMenuItem(Keyed(action.Label, action.Key), action.Do))
		}
		if i == 0 {
			menu.Items = append(menu.Items, h.groupItem("Its package", model.MatchPackage, frame.Function), h.groupItem("Its module", model.MatchModule, frame.Function))
		}
	}
	return menu
}

// GoTo shows a function where it reads best: in the flame graph if one place there holds most of it, and otherwise in the sandwich.
func (h *Host) GoTo(function string) {
	h.Select(function)
	reporter, asked := h.Reporter(), h.State()
	background.Run(h.errands, func(ctx context.Context) (bool, error) {
		return inOnePlace(ctx, reporter, asked.Query, function)
	}, func(one bool, err error) {
		switch {
		case !h.State().SameView(asked) || h.State().Selected != function || h.State().Panel != asked.Panel:
			// The user has moved on.
		case one || err != nil: // the panel will show the error
			h.Jump(model.FlamePanel, function)
		default:
			h.Jump(model.SandwichPanel, function)
		}
	})
}

func inOnePlace(ctx context.Context, reporter model.Reporter, q model.Query, function string) (bool, error) {
	tree, err := reporter.Tree(ctx, q, model.TreeOptions{Widths: model.WidthsLarger})
	if err != nil {
		return false, err
	}
	found, err := tree.Search(ctx, model.Search{Text: function, Exact: true})
	if len(found.Places) < 2 {
		return true, err
	}
	heaviest, err := tree.Reveal(ctx, found.Places[0])
	return size(heaviest.Cum)+size(heaviest.BaseCum) > (size(found.Total)+size(found.Base))/2, err
}

func size(value int64) float64 { return float64(max(value, -value)) }

// Frames returns every frame that has a cost on either side, largest cum first.
func Frames(ctx context.Context, reporter model.Reporter, q model.Query) ([]model.Frame, error) {
	type weighed struct {
		*model.Frame
		share float64
	}
	var all []weighed
	if reporter.Contents().Compared() {
		diff, err := reporter.Diff(ctx, q)
		if err != nil {
			return nil, err
		}
		for i, r := range diff.Rows {
			all = append(all, weighed{&diff.Rows[i].Frame, max(units.Share(max(r.Cum, -r.Cum), diff.Total), units.Share(max(r.BaseCum, -r.BaseCum), diff.Base.Total))})
		}
	} else {
		top, err := reporter.Top(ctx, q)
		if err != nil {
			return nil, err
		}
		for i, r := range top.Rows {
			all = append(all, weighed{&top.Rows[i].Frame, size(r.Cum)})
		}
	}
	slices.SortStableFunc(all, func(a, b weighed) int { return cmp.Compare(b.share, a.share) })
	frames := make([]model.Frame, len(all))
	for i, w := range all {
		frames[i] = *w.Frame
	}
	return frames, nil
}
