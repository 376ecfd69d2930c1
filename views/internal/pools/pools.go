// Package pools is the panel that splits the cost by threadpool and thread.
package pools

import (
	"cmp"
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"proflens/internal/describe"
	"proflens/internal/tabular"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/present"
	"proflens/views/internal/state"
)

// Panel lists the pools, which open into their threads, beside the functions of the selected one.
type Panel struct {
	host    *panel.Host
	list    *grid.Grid[row]
	inside  *inside
	keyMenu *control.Button
	body    *panel.Body
	loader  *panel.Loader

	state   state.State
	report  model.Pools
	pools   []row
	open    map[string]bool
	compare func(a, b row) int
}

// New returns the panel.
func New(host *panel.Host) *Panel {
	p := &Panel{host: host, list: grid.New[row](host), inside: newInside(host), open: map[string]bool{}}
	p.list.MarkSorted("Total")
	p.list.Key = row.key
	p.list.Style = func(r row) grid.Style {
		return grid.Style{Depth: r.depth, Branch: len(r.children) > 0, Open: p.open[r.key()]}
	}
	p.list.OnSelect = func(row) { p.showInside() }
	p.list.OnToggle = func(r row, open bool) {
		p.open[r.key()] = open
		p.showList()
	}
	p.list.OnSort = func(compare func(a, b row) int) {
		p.compare = compare
		p.showList()
	}
	p.list.Menu = func(row) *fyne.Menu { return fyne.NewMenu("", p.rowItems()...) }

	p.keyMenu = control.NewMenuButton(host, "", "The tag that names threads", p.keysMenu)
	left := control.Column(p.list, control.Toolbar(nil, control.NewLabel("Threads by", look.Muted), p.keyMenu), p.list)
	p.body = panel.NewBody(control.Split(left, p.inside.content, 0.5))
	p.loader = host.NewLoader(model.ThreadpoolsPanel, p.body)
	return p
}

// Content implements panel.Panel.
func (p *Panel) Content() fyne.CanvasObject { return p.body }

// Keyboard implements panel.Panel.
func (p *Panel) Keyboard() fyne.Focusable { return p.list }

// Pause implements panel.Panel.
func (p *Panel) Pause() {
	p.loader.Pause()
	p.inside.loader.Pause()
}

// Unload implements panel.Panel.
func (p *Panel) Unload() {
	p.report, p.pools, p.inside.report = model.Pools{}, nil, model.Diff{}
	p.list.Clear()
	p.inside.top.Clear()
	p.inside.diff.Clear()
}

// Update implements panel.Panel.
func (p *Panel) Update(s state.State) {
	rescaled := s.Scale != p.state.Scale
	p.state = s
	pools := p.host.Reporter().Pools
	panel.Load(p.loader, s, func(ctx context.Context) (model.Pools, error) { return pools(ctx, s.Query) }, p.show)
	if !p.loader.Busy() {
		if rescaled {
			p.showList()
		}
		p.showInside()
	}
	p.showHint()
}

func (p *Panel) showHint() {
	if !p.loader.Busy() && len(p.report.Pools) > 0 {
		p.host.Status("Right-click a pool or a thread to keep or exclude it in all panels.")
	}
}

func (p *Panel) show(report model.Pools) {
	p.report, p.pools = report, poolRows(report)
	p.showList()
	p.showHint()
	p.host.ActionsChanged()
	switch {
	case len(report.Pools) > 0:
		p.keyMenu.SetText(cmp.Or(report.Key, model.PoolKey))
		if _, ok := p.list.Current(); !ok {
			p.list.SetCursor(p.list.Rows()[0].key())
		}
		p.showInside()
	case report.Kept == 0 && report.Base.Kept == 0:
		p.body.SayEmpty(report.Header)
	case len(report.Keys) == 0:
		p.body.Say("These samples do not name their threads", "They have no other tags to group them by either.")
	default:
		p.body.Say("These samples do not name their threads", "Another tag can stand in: values that differ only in their digits become one pool.",
			control.NewMenuButton(p.host, "Group by tag", "", p.keysMenu))
	}
}

func (p *Panel) showList() {
	rows := p.appendOpened(nil, p.pools)
	if rest, found := describe.PoolRest(p.report); found {
		rows = append(rows, row{Part: rest, own: model.Filter{Match: model.MatchUntagged, Key: model.PoolKey}})
	}
	p.list.Set(p.columns(rows), rows)
}

// appendOpened appends siblings in the user's order, each with what it has been opened into.
func (p *Panel) appendOpened(rows, siblings []row) []row {
	if p.compare != nil {
		siblings = slices.SortedStableFunc(slices.Values(siblings), p.compare)
	}
	for _, r := range siblings {
		rows = append(rows, r)
		if p.open[r.key()] {
			rows = p.appendOpened(rows, r.children)
		}
	}
	return rows
}

func (p *Panel) columns(rows []row) []grid.Column[row] {
	name := present.Column(describe.Names("Threadpool", row.name), rows)
	const arrowAndIndent = 42
	name.Width, name.Grow, name.Outline, name.Wish = 124, 1.5, true, name.Wish+arrowAndIndent
	count := present.Column(describe.Amount("Threads", "", "", func(r row) int64 { return int64(r.threads) }), rows)
	count.Width, count.Spare = 64, grid.Aside
	counted := count.Cell
	count.Cell = func(r row) grid.Cell {
		if r.threads == 0 {
			return grid.Cell{}
		}
		return counted(r)
	}
	described := describe.Parts(p.report.Header, p.report.Total, p.state.Scale, row.part)
	totals := present.Columns(described, rows)
	if !p.report.Compared {
		size := described[0].Size
		totals[0] = present.WithBars(totals[0], size, present.Largest(rows, size), look.Bar)
		totals[0].Width, totals[0].Grow = 76, 1.5
	}
	return append([]grid.Column[row]{name, count}, totals...)
}

func (p *Panel) showInside() {
	if r, ok := p.list.Current(); ok {
		s := p.state
		s.Query = s.Query.With(r.filters(model.TagFocus)...)
		if r.depth > 0 {
			// A file's own threadpool label can put one thread name into several pools.
			s.Query = s.Query.With(poolFilter(r.pool))
		}
		p.inside.update(s, r.name())
	}
}

func (p *Panel) keysMenu() *fyne.Menu {
	menu := fyne.NewMenu("")
	for _, key := range append([]string{""}, p.report.Keys...) {
		item := panel.Choice(key, key == p.state.Query.ThreadKey, func() {
			q := p.state.Query
			q.ThreadKey = key
			p.host.SetQuery(q)
		})
		if key == "" {
			item.Label = "The usual thread tags"
		}
		menu.Items = append(menu.Items, item)
	}
	return menu
}

func (p *Panel) rowItems() []*fyne.MenuItem {
	item := func(label string, kind model.FilterKind, then model.PanelID) *fyne.MenuItem {
		return fyne.NewMenuItem(label, func() {
			r, ok := p.list.Current()
			if !ok {
				return
			}
			filters := r.filters(kind)
			if filters == nil {
				p.host.Status("No filter can pick this thread alone. In Tags, exclude its name or its process instead.")
				return
			}
			p.host.AddFilter(filters...)
			p.host.Jump(then, p.state.Selected)
		})
	}
	return []*fyne.MenuItem{
		item("Keep only this pool or thread", model.TagFocus, model.ThreadpoolsPanel),
		item("Exclude this pool or thread", model.TagIgnore, model.ThreadpoolsPanel),
		item("Keep it and show the flame graph", model.TagFocus, model.FlamePanel),
	}
}

// Actions implements panel.Actor.
func (p *Panel) Actions() []*fyne.MenuItem {
	return append(p.rowItems(), &fyne.MenuItem{Label: "Threads by", ChildMenu: p.keysMenu()}, p.list.SortMenu())
}

// Table implements panel.Tabler.
func (p *Panel) Table() tabular.Table { return p.list.Table() }
