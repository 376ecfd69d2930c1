// Package tree is the panel with the top-down and bottom-up tree tables.
package tree

import (
	"context"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"proflens/internal/background"
	"proflens/internal/describe"
	"proflens/internal/tabular"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/stacks"
	"proflens/views/internal/state"
)

// Panel shows the call tree as a table whose rows open.
type Panel struct {
	host              *panel.Host
	content           fyne.CanvasObject
	body              *panel.Body
	grid              *grid.Grid[*model.Node]
	topDown, bottomUp *control.Button
	finder            *stacks.Finder

	loader   *panel.Loader
	openings *background.Slot
	shown    loaded
	// wasCursor stands for the cursor while there is no tree, so that a reload keeps the view.
	wasCursor stacks.Bookmark
	selected  string
	scale     describe.Scale
	compare   func(a, b *model.Node) int
}

type loaded struct {
	tree     model.Tree
	inverted bool
	outline  outline
	// cursor stands where it stood in the tree before.
	cursor model.Node
}

// New returns the panel.
func New(host *panel.Host) *Panel {
	p := &Panel{host: host, grid: grid.New[*model.Node](host), openings: host.NewSlot()}
	g := p.grid
	g.Key = func(n *model.Node) string { return key(n.ID) }
	g.Style = func(n *model.Node) grid.Style {
		return grid.Style{Depth: n.Depth - 1, Branch: n.HasChildren, Open: p.shown.outline[n.ID] != nil, Bold: n.Function == host.State().Selected}
	}
	g.OnSelect = func(n *model.Node) { host.Select(n.Function) }
	g.OnToggle, g.OnRune = p.toggle, p.typedRune
	g.OnSort = func(compare func(a, b *model.Node) int) {
		p.compare = compare
		p.fill()
	}
	g.Menu = func(n *model.Node) *fyne.Menu {
		return fyne.NewMenu("", slices.Concat(
			[]*fyne.MenuItem{fyne.NewMenuItem("Open the hottest path", p.openHotPath), fyne.NewMenuItemSeparator()},
			host.FrameMenu(n.Frame).Items,
			[]*fyne.MenuItem{stacks.CopyPathItem(host, p.shown.tree, *n)})...)
	}

	button := func(text, tip string, tapped func()) *control.Button {
		b := control.NewButton(host, text, tip, func() {
			tapped()
			panel.TakeFocus(g)
		})
		b.Kind = control.Outlined
		return b
	}
	p.topDown = button("Top-down", "Start at the outermost callers, and open what they call (I)", func() { p.setInverted(false) })
	p.bottomUp = button("Bottom-up", "Start at the functions that spend the cost, and open their callers (I)", func() { p.setInverted(true) })
	p.finder = stacks.NewFinder(host, control.NewElasticLabel(look.Muted), p.found)
	p.body = panel.NewBody(g)
	p.loader = host.NewLoader(model.TreePanel, p.body)
	p.content = control.Column(p.body, control.Toolbar(p.finder.Content(), p.topDown, p.bottomUp,
		button("Hottest path", "Open the heaviest path below the selected row (H)", p.openHotPath),
		button("Close all", "Close every row (C)", p.closeAll), p.finder.Content()), p.body)
	return p
}

func key(id model.NodeID) string { return strconv.Itoa(int(id)) }

// Content implements panel.Panel.
func (p *Panel) Content() fyne.CanvasObject { return p.content }

// Keyboard implements panel.Panel.
func (p *Panel) Keyboard() fyne.Focusable { return p.grid }

// Table implements panel.Tabler, with the rows that are open.
func (p *Panel) Table() tabular.Table { return p.grid.Table() }

// Reveal implements panel.Revealer.
func (p *Panel) Reveal(function string) { p.finder.Reveal(function) }

// StepMatch implements panel.Stepper.
func (p *Panel) StepMatch(by int) { p.finder.Step(by) }

// Actions implements panel.Actor.
func (p *Panel) Actions() []*fyne.MenuItem {
	return []*fyne.MenuItem{
		{Label: "Bottom-up (I)", Checked: p.inverted(), Action: func() { p.setInverted(!p.inverted()) }},
		fyne.NewMenuItem("Open the hottest path (H)", p.openHotPath),
		fyne.NewMenuItem("Close all rows (C)", p.closeAll),
		p.grid.SortMenu(),
	}
}

// Pause implements panel.Panel.
func (p *Panel) Pause() {
	p.loader.Pause()
	p.finder.Pause()
	p.openings.Cancel()
}

// Unload implements panel.Panel.
func (p *Panel) Unload() {
	p.wasCursor = p.bookmark().Detached()
	p.shown = loaded{inverted: p.shown.inverted, outline: p.shown.outline.detached()}
	p.grid.Clear()
}

func (p *Panel) bookmark() stacks.Bookmark {
	if p.shown.tree == nil {
		return p.wasCursor
	}
	return stacks.Mark(p.shown.tree, p.cursor().ID)
}

// Update implements panel.Panel.
func (p *Panel) Update(s state.State) {
	p.topDown.SetOn(!p.inverted())
	p.bottomUp.SetOn(p.inverted())
	reporter, options, old := p.host.Reporter(), model.TreeOptions{Inverted: p.inverted()}, p.shown
	if s.Compared {
		options.Widths = model.WidthsLarger
	}
	cursor := p.bookmark()
	if old.inverted != p.inverted() {
		old, cursor = loaded{}, stacks.Bookmark{}
	}
	panel.Load(p.loader, s, func(ctx context.Context) (l loaded, err error) {
		l.inverted = options.Inverted
		l.tree, err = reporter.Tree(ctx, s.Query, options)
		if err != nil {
			return l, err
		}
		l.outline, err = old.outline.carriedTo(ctx, l.tree)
		if err != nil {
			return l, err
		}
		l.cursor, err = cursor.Find(ctx, l.tree)
		if err != nil || len(l.outline) > 1 {
			return l, err
		}
		return l, openTrunk(ctx, l.tree, l.outline)
	}, p.show)
	p.follow(s)
}

// openTrunk opens the rows down to the first fork, since a lone closed row tells nothing.
func openTrunk(ctx context.Context, tree model.Tree, o outline) (err error) {
	const most = 32
	for rows := o[0]; len(rows) == 1 && rows[0].HasChildren && len(o) <= most && err == nil; rows = o[rows[0].ID] {
		o[rows[0].ID], err = tree.Children(ctx, rows[0].ID)
	}
	return err
}

func (p *Panel) show(l loaded) {
	p.openings.Cancel()
	if l.inverted != p.shown.inverted {
		p.selected = p.host.State().Selected // a turned tree starts at its top
	}
	p.shown = l
	p.fill()
	p.grid.ScrollToTop()
	p.grid.Reveal(key(l.cursor.ID))
	if len(l.outline[0]) == 0 {
		p.body.SayEmpty(l.tree.Header())
	}
	p.follow(p.host.State())
	p.host.ActionsChanged()
}

func (p *Panel) follow(s state.State) {
	if p.shown.tree == nil || p.loader.Busy() {
		p.finder.Pause()
		return
	}
	if p.finder.Follow(p.shown.tree, s) || s.Scale != p.scale {
		p.fill()
	}
	if s.Selected != p.selected {
		p.selected = s.Selected
		p.goTo(s)
	}
	p.grid.Refresh()
}

// goTo moves the cursor to a function that was selected elsewhere: next to the cursor if it is there, or else where it is heaviest.
func (p *Panel) goTo(s state.State) {
	at := p.cursor()
	if at.Function == s.Selected {
		return
	}
	p.grid.SetCursor("")
	if n := stacks.Neighbour(p.shown.tree, at, p.shown.outline[at.ID], s.Selected); n.Depth > 0 {
		p.grid.Reveal(key(n.ID))
	} else if s.Selected != "" && s.Search == "" {
		p.finder.Reveal(s.Selected)
	}
}

func (p *Panel) fill() {
	p.scale = p.host.State().Scale
	rows := p.shown.outline.rows(p.compare)
	p.grid.Set(columns(rows, p.shown.tree.Header(), p.shown.inverted, p.scale, describe.Noun(p.host.State().Query), p.finder.Matches()), rows)
}

// cursor returns the selected row, or else a node with the root's id and depth.
func (p *Panel) cursor() model.Node {
	if n, ok := p.grid.Current(); ok {
		return *n
	}
	return model.Node{}
}

func (p *Panel) inverted() bool { return p.host.State().Tree.Inverted }

func (p *Panel) setInverted(inverted bool) {
	p.host.Change(func(r *model.Request) { r.Tree.Inverted = inverted })
}

func (p *Panel) typedRune(r rune) bool {
	switch r {
	case 'h', '*':
		p.openHotPath()
	case 'c':
		p.closeAll()
	case 'i':
		p.setInverted(!p.inverted())
	default:
		return false
	}
	return true
}

func (p *Panel) setOutline(o outline) {
	p.openings.Cancel()
	p.shown.outline = o
	p.fill()
}

func (p *Panel) closeAll() {
	if p.shown.tree != nil {
		p.setOutline(outline{0: p.shown.outline[0]})
	}
}

func (p *Panel) toggle(n *model.Node, open bool) {
	if !open {
		p.setOutline(p.shown.outline.closing(n.ID))
		return
	}
	p.open(func(context.Context, model.Tree) ([]model.Node, *model.Node, error) {
		return []model.Node{*n}, nil, nil
	})
}

func (p *Panel) openHotPath() {
	from := p.cursor().ID
	p.open(func(ctx context.Context, tree model.Tree) ([]model.Node, *model.Node, error) {
		path, err := tree.HotPath(ctx, from)
		if len(path) == 0 {
			return nil, nil, err
		}
		return append(tree.Path(from), path...), &path[len(path)-1], err
	})
}

func (p *Panel) found(n model.Node) {
	p.open(func(_ context.Context, tree model.Tree) ([]model.Node, *model.Node, error) {
		return tree.Path(n.Parent), &n, nil
	})
}

// open opens the nodes that plan returns, and then goes to its goal, if it has one.
func (p *Panel) open(plan func(context.Context, model.Tree) (nodes []model.Node, goal *model.Node, err error)) {
	type opened struct {
		outline outline
		goal    *model.Node
	}
	tree, before := p.shown.tree, p.shown.outline
	if tree == nil {
		return
	}
	background.Run(p.openings, func(ctx context.Context) (opened, error) {
		nodes, goal, err := plan(ctx, tree)
		if err != nil {
			return opened{}, err
		}
		after, err := before.opening(ctx, tree, nodes...)
		return opened{after, goal}, err
	}, func(o opened, err error) {
		if err != nil {
			p.body.Fail(err)
			return
		}
		p.setOutline(o.outline)
		if o.goal != nil {
			p.grid.Reveal(key(o.goal.ID))
			p.host.Select(o.goal.Function)
		}
	})
}
