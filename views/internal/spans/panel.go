// Package spans is the Requests panel: how long the spans of each name took, and why the slow ones were slow.
package spans

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"proflens/internal/describe"
	"proflens/internal/search"
	"proflens/internal/tabular"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/grid"
	"proflens/views/internal/histogram"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/present"
	"proflens/views/internal/state"
)

// Panel has the answer on top, then the names, and below them the histogram and the slowest spans of one.
// It shows all spans even while the other panels are narrowed to some.
type Panel struct {
	host    *panel.Host
	answer  *answer
	names   *grid.Grid[model.SpanGroup]
	chart   *histogram.Chart
	slowest *grid.Grid[model.SpanEntry]
	content *fyne.Container
	body    *panel.Body
	loader  *panel.Loader

	state   state.State
	report  report
	current model.SpanGroup
}

type report struct {
	all []model.SpanGroup
	// inRange are the spans in the range of durations that is picked, and picked those of the whole pick.
	inRange, picked []model.SpanGroup
}

// New returns the panel.
func New(host *panel.Host) *Panel {
	p := &Panel{host: host, names: grid.New[model.SpanGroup](host), slowest: grid.New[model.SpanEntry](host)}
	p.answer, p.chart = newAnswer(host, p.narrow), histogram.New(host, p.keepBins)

	p.names.Key, p.names.Empty = func(g model.SpanGroup) string { return g.Name }, "No name matches the search."
	p.names.MarkSorted("Total")
	p.names.OnSelect = func(g model.SpanGroup) { host.Amend(func(r *model.Request) { r.Spans.Name = g.Name }) }
	p.names.OnActivate = func(g model.SpanGroup) { p.narrow(model.SpanPick{Name: g.Name}) }
	p.names.Menu = func(g model.SpanGroup) *fyne.Menu { return fyne.NewMenu("", p.nameItem(g)) }

	p.slowest.Key, p.slowest.Empty = func(s model.SpanEntry) string { return strconv.Itoa(s.Number) }, "None of them had ended when the recording did."
	p.slowest.MarkSorted("Took")
	p.slowest.OnSelect = p.keepSpan
	p.slowest.OnActivate = func(s model.SpanEntry) { p.showSpan(s, model.TimelinePanel) }
	p.slowest.Menu = func(s model.SpanEntry) *fyne.Menu { return fyne.NewMenu("", p.spanItems(s)...) }

	one := control.Split(p.chart, p.slowest, 0.38)
	lists := container.New(namesAbove{p}, p.names, control.Column(one, control.Rule(), one))
	p.content = control.Column(lists, p.answer.content, lists)
	p.body = panel.NewBody(p.content)
	p.loader = host.NewLoader(model.SpansPanel, p.body)
	return p
}

// Content implements panel.Panel.
func (p *Panel) Content() fyne.CanvasObject { return p.body }

// Keyboard implements panel.Panel.
func (p *Panel) Keyboard() fyne.Focusable { return p.names }

// Pause implements panel.Panel.
func (p *Panel) Pause() { p.loader.Pause() }

// Unload implements panel.Panel.
func (p *Panel) Unload() {
	p.report, p.current = report{}, model.SpanGroup{}
	p.names.Clear()
	p.slowest.Clear()
	p.chart.Set(histogram.Bars{})
}

// Update implements panel.Panel.
func (p *Panel) Update(s state.State) {
	before, reporter := p.state, p.host.Reporter()
	if p.state = s; !p.host.Contents().HasSpans() {
		p.loader.Forget() // a report of the profile before may be on its way
		p.Unload()
		p.body.Say("This profile has no requests", model.WhereSpansComeFrom)
		return
	}
	panel.Load(p.loader, s, func(ctx context.Context) (report, error) { return load(ctx, reporter, s.Query) }, p.show)
	switch {
	case p.loader.Busy() || len(p.report.all) == 0:
	case s.Search != before.Search:
		p.filterNames()
	case s.Spans != before.Spans:
		p.showName()
	}
}

func load(ctx context.Context, reporter model.Reporter, q model.Query) (r report, err error) {
	ask := func(pick model.SpanPick) []model.SpanGroup {
		var found model.Spans
		if q.Spans = pick; err == nil {
			found, err = reporter.Spans(ctx, q)
		}
		return found.Names
	}
	pick := q.Spans
	r.all = ask(model.SpanPick{})
	if pick.Lasting != (model.TimeRange{}) {
		r.inRange = ask(model.SpanPick{Name: pick.Name, Lasting: pick.Lasting})
	}
	if pick.IsPart() {
		r.picked = ask(pick)
	}
	return r, err
}

func (p *Panel) show(r report) {
	if p.report = r; len(r.all) == 0 {
		p.Unload() // the keys still reach the lists under the message
		p.body.Say("No request passes the filters", "Remove a filter above, or go back with Alt+Left.")
		return
	}
	p.names.Set(narrowFigures(present.NamesFirst(present.Columns(describe.SpanGroups(), r.all))), r.all)
	p.filterNames()
	p.showName()
}

// narrowFigures leaves more room for names and log messages. Durations are shorter than other amounts.
func narrowFigures[T any](columns []grid.Column[T]) []grid.Column[T] {
	for i, c := range columns {
		if c.Number {
			columns[i].Width = 74
		}
	}
	return columns
}

func (p *Panel) filterNames() {
	var keep func(model.SpanGroup) bool
	if p.state.Search != "" {
		matches := search.Text(p.state.Search)
		keep = func(g model.SpanGroup) bool { return matches(g.Name) }
	}
	p.names.SetFilter(keep)
}

// named returns the group with a name, or else another.
func named(groups []model.SpanGroup, name string, otherwise model.SpanGroup) model.SpanGroup {
	if i := slices.IndexFunc(groups, func(g model.SpanGroup) bool { return g.Name == name }); i >= 0 {
		return groups[i]
	}
	return otherwise
}

func (p *Panel) showName() {
	pick := p.state.Query.Spans
	g := named(p.report.all, p.state.Spans.Name, named(p.report.all, pick.Name, describe.LeadingSpans(p.report.all)))
	if g.Name != p.current.Name {
		p.slowest.ScrollToTop()
	}
	p.current = g
	p.names.SetCursor(g.Name)
	p.answer.show(named(p.report.picked, g.Name, g), pick)
	p.chart.Set(barsOf(g, pick))
	slowest := named(p.report.inRange, g.Name, g).Slowest
	p.slowest.Set(slowestColumns(slowest), slowest)
	p.slowest.SetCursor(strconv.Itoa(pick.Number))
	p.content.Refresh()
	if p.state.Compared {
		p.host.Status("Requests of the new side")
	} else {
		p.host.Status("Click a request or drag across the bars to keep only those. Double-click for its timeline.")
	}
	p.host.ActionsChanged()
}

// slowestColumns has the numbers give way only to log messages that need their room.
func slowestColumns(slowest []model.SpanEntry) []grid.Column[model.SpanEntry] {
	columns := narrowFigures(present.Columns(describe.SlowestSpans(), slowest))
	number, logs := &columns[len(columns)-2], &columns[len(columns)-1]
	number.Spare, logs.Width = grid.Aside, 0
	return columns
}

func barsOf(g model.SpanGroup, pick model.SpanPick) histogram.Bars {
	bins := g.Histogram
	bars := histogram.Bars{Hint: "How long they took", Label: func(bin int) string { return describe.Nanos(bins[bin].Lasting.From) }}
	for _, b := range bins {
		bars.Heights = append(bars.Heights, describe.BinHeight(b, bins))
	}
	bars.Describe = func(first, last int) (lasting, amount string) {
		var count int64
		for _, b := range bins[first : last+1] {
			count += int64(b.Count)
		}
		return describe.Nanos(bins[first].Lasting.From) + " to " + describe.Nanos(bins[last].Lasting.To),
			units.Count(count) + " (" + units.Percent(units.Share(count, int64(g.Count))) + ")"
	}
	if pick.Name == g.Name && pick.Lasting != (model.TimeRange{}) {
		bars.Kept = func(bin int) bool {
			lasting := bins[bin].Lasting
			return lasting.To > pick.Lasting.From && (pick.Lasting.To == 0 || lasting.From < pick.Lasting.To)
		}
	}
	return bars
}

// narrow makes a pick that of every panel.
func (p *Panel) narrow(pick model.SpanPick) { p.narrowBy(p.host.Change, pick) }

func (p *Panel) narrowBy(change func(func(*model.Request)), pick model.SpanPick) {
	if p.state.Compared {
		p.host.Status("Close the comparison to pick requests")
		return
	}
	change(func(r *model.Request) {
		if r.Query.Spans = pick; pick != (model.SpanPick{}) {
			r.Query.SampleType = wallType(r.Query, p.host.Contents())
		}
	})
}

// wallType returns the sample type in which to look at spans. Unless the user
// has picked another, that is wall time, since a slow span has mostly been waiting.
func wallType(q model.Query, c model.Contents) string {
	if position := c.WallByStatus(); position >= 0 && q.SampleType == "" {
		return state.TypeName(position, c)
	}
	return q.SampleType
}

func (p *Panel) keepBins(first, last int) {
	bins := p.current.Histogram[first : last+1]
	if slices.ContainsFunc(bins, func(b model.SpanBin) bool { return b.Count > 0 }) {
		p.narrow(model.SpanPick{Name: p.current.Name, Lasting: model.TimeRange{From: bins[0].Lasting.From, To: bins[len(bins)-1].Lasting.To}})
	}
}

// keepSpan leaves any range picked, so that the list stays as it is. One step back leaves the list, however many of its rows were tried.
func (p *Panel) keepSpan(s model.SpanEntry) {
	pick := model.SpanPick{Name: p.current.Name, Number: s.Number}
	change := p.host.Change
	if before := p.state.Query.Spans; before.Name == pick.Name {
		if pick.Lasting = before.Lasting; before.Number != 0 && !p.host.CanTravel(1) {
			change = p.host.Amend
		}
	}
	p.narrowBy(change, pick)
}

func (p *Panel) showSpan(s model.SpanEntry, in model.PanelID) {
	if p.keepSpan(s); !p.state.Compared {
		p.host.Jump(in, "")
	}
}

func (p *Panel) nameItem(g model.SpanGroup) *fyne.MenuItem {
	return fyne.NewMenuItem("Narrow every panel to this name", func() { p.narrow(model.SpanPick{Name: g.Name}) })
}

func (p *Panel) spanItems(s model.SpanEntry) []*fyne.MenuItem {
	items := []*fyne.MenuItem{
		fyne.NewMenuItem("Show this request in the timeline", func() { p.showSpan(s, model.TimelinePanel) }),
		fyne.NewMenuItem("Show this request in the flame graph", func() { p.showSpan(s, model.FlamePanel) }),
	}
	if len(s.Logs) > 0 {
		items = append(items, fyne.NewMenuItem("Copy its log messages", func() { p.host.Copy(strings.Join(describe.LogLines(s.Logs), "\n")) }))
	}
	return items
}

// Actions implements panel.Actor.
func (p *Panel) Actions() []*fyne.MenuItem {
	if p.body.Covered() {
		return nil
	}
	items := append(p.answer.menuItems(), p.nameItem(p.current))
	if s, ok := p.slowest.Current(); ok {
		items = append(items, p.spanItems(s)...)
	}
	return append(items, p.names.SortMenu())
}

// Table implements panel.Tabler.
func (p *Panel) Table() tabular.Table { return p.names.Table() }

// namesAbove gives the list of names whole rows, as many as it has, in up to half of the height.
type namesAbove struct{ p *Panel }

func (namesAbove) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return objects[1].MinSize().AddWidthHeight(0, objects[0].MinSize().Height)
}

func (n namesAbove) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	room := min(size.Height/2, size.Height-objects[1].MinSize().Height) - grid.HeaderHeight
	rows := max(min(len(n.p.report.all), int(room/look.RowHeight)), 1)
	above := grid.HeaderHeight + look.RowHeight*float32(rows)
	objects[0].Resize(fyne.NewSize(size.Width, above))
	objects[1].Move(fyne.NewPos(0, above))
	objects[1].Resize(size.SubtractWidthHeight(0, above))
}
