// Package pools is the panel that splits the cost by threadpool and thread.
package pools

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"proflens/internal/describe"
	"proflens/internal/tabular"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/present"
)

// Panel lists the pools, which open into their threads, beside the functions of the selected one.
type Panel struct {
	host    *panel.Host
	list    *grid.Grid[row]
	inside  *inside
	keyMenu *control.Button
	body    *panel.Body
	loader  *panel.Loader

	state   panel.State
	report  model.Pools
	open    map[string]bool
	compare func(a, b row) int
}

// A row is a pool, one of its threads, or the samples in no pool.
type row struct {
	describe.Part
	// pool is the name of the row's pool, and threads a pool's number of threads.
	pool     string
	isThread bool
	threads  int
}

func (r row) name() string { return r.Value }

func (r row) part() describe.Part { return r.Part }

func (r row) key() string {
	return strconv.Quote(r.pool) + strconv.FormatBool(r.isThread || r.Rest) + r.Value
}

// filter picks the row's samples, where threads are named by the tag threadKey.
func (r row) filter(kind model.FilterKind, threadKey string) model.Filter {
	switch {
	case r.Rest:
		return model.Filter{Kind: kind, Match: model.MatchUntagged, Key: model.PoolKey}
	case r.isThread:
		return model.Filter{Kind: kind, Match: model.MatchExact, Key: threadKey, Text: r.Value}
	}
	return model.Filter{Kind: kind, Match: model.MatchExact, Key: model.PoolKey, Text: r.pool}
}

// New returns the panel.
func New(host *panel.Host) *Panel {
	p := &Panel{host: host, list: grid.New[row](host), inside: newInside(host), open: map[string]bool{}}
	p.list.MarkSorted("Total")
	p.list.Key = row.key
	p.list.Style = func(r row) grid.Style {
		if r.isThread {
			return grid.Style{Depth: 1}
		}
		return grid.Style{Branch: r.threads > 0, Open: p.open[r.pool]}
	}
	p.list.OnSelect = func(row) { p.showInside() }
	p.list.OnToggle = func(r row, open bool) {
		p.open[r.pool] = open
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
	p.loader = host.NewLoader(p.body)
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

// Update implements panel.Panel.
func (p *Panel) Update(s panel.State) {
	rescaled := s.Scale != p.state.Scale
	p.state = s
	pools := p.host.Backend().Pools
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
	p.report = report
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
	var pools, rows []row
	threads := map[string][]model.TagRow{}
	for _, pool := range p.report.Pools {
		pools = append(pools, row{Part: describe.PoolPart(pool), pool: pool.Name, threads: len(pool.Threads)})
		threads[pool.Name] = pool.Threads
	}
	for _, pool := range p.sorted(pools) {
		rows = append(rows, pool)
		if !p.open[pool.pool] {
			continue
		}
		first := len(rows)
		for _, t := range threads[pool.pool] {
			rows = append(rows, row{Part: describe.Part{TagRow: t}, pool: pool.pool, isThread: true})
		}
		p.sorted(rows[first:])
	}
	if rest, found := describe.PoolRest(p.report); found {
		rows = append(rows, row{Part: rest})
	}
	p.list.Set(p.columns(rows), rows)
}

func (p *Panel) sorted(rows []row) []row {
	if p.compare != nil {
		slices.SortStableFunc(rows, p.compare)
	}
	return rows
}

func (p *Panel) columns(rows []row) []grid.Column[row] {
	name := present.Column(describe.Names("Threadpool", row.name), rows)
	const arrowAndIndent = 28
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
		s.Query = s.Query.With(r.filter(model.TagFocus, p.report.Key))
		if r.isThread {
			// A file's own threadpool label can put one thread name into several pools.
			s.Query = s.Query.With(row{pool: r.pool}.filter(model.TagFocus, ""))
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
	item := func(label string, kind model.FilterKind, then panel.ID) *fyne.MenuItem {
		return fyne.NewMenuItem(label, func() {
			if r, ok := p.list.Current(); ok {
				p.host.AddFilter(r.filter(kind, p.report.Key))
				p.host.Jump(then, p.state.Selected)
			}
		})
	}
	return []*fyne.MenuItem{
		item("Keep only this pool or thread", model.TagFocus, panel.Threadpools),
		item("Exclude this pool or thread", model.TagIgnore, panel.Threadpools),
		item("Keep it and show the flame graph", model.TagFocus, panel.Flame),
	}
}

// Actions implements panel.Actor.
func (p *Panel) Actions() []*fyne.MenuItem {
	return append(p.rowItems(), &fyne.MenuItem{Label: "Threads by", ChildMenu: p.keysMenu()}, p.list.SortMenu())
}

// Table implements panel.Tabler.
func (p *Panel) Table() tabular.Table { return p.list.Table() }
