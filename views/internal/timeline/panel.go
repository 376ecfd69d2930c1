// Package timeline is the panel that shows when each thread ran and waited: lanes over time, and below them a flame chart.
package timeline

import (
	"cmp"
	"context"
	"time"

	"fyne.io/fyne/v2"

	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/flame/paint"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/plot"
	"proflens/views/internal/state"
)

// shortest is the least time that the axis can be zoomed to.
const shortest = time.Microsecond

// Panel is the timeline. The chart's camera is that of the lanes too.
type Panel struct {
	host    *panel.Host
	content *fyne.Container
	body    *panel.Body
	loader  *panel.Loader
	board   *board
	chart   *chart
	divider *divider
	legend  *legend

	byMenu, showChart, toRange, reset, toWaker *control.Button
	lit                                        *control.Label

	// hint holds lit, and toWaker while a wait is marked.
	hint *fyne.Container

	// chosen is the key of the chosen lane.
	chosen string
	// times tell whether other lanes are of the same recording, which then keeps its zoom.
	times model.Times
	// followed is the range that the zoom has last been told of.
	followed model.TimeRange
	// zoomedTo is the number of the span that was last zoomed to.
	zoomedTo int
}

// A report is the lanes, and the span that they are narrowed to if that is a single one.
type report struct {
	lanes model.Lanes
	span  model.SpanEntry
}

// New returns the panel.
func New(host *panel.Host) *Panel {
	p := &Panel{host: host, board: newBoard(host), lit: control.NewElasticLabel(look.Muted)}
	p.chart = newChart(host, p.board.ribbon, p.followCamera)
	p.divider = newDivider(p.board, p.chart.content)
	p.body = panel.NewBody(p.divider.parent)
	p.loader = host.NewLoader(model.TimelinePanel, p.body)
	b := p.board
	b.onCamera, b.onChoose, b.onArranged, b.onFail = p.setCamera, p.followChoice, p.divider.arrange, p.body.Fail
	b.menu = func() *fyne.Menu { return fyne.NewMenu("", p.laneItems()...) }

	p.byMenu = control.NewMenuButton(host, model.PoolKey, "Each value of this tag gets a lane", p.keysMenu)
	p.showChart = control.NewButton(host, "Flame chart", "The stacks of the chosen thread, in order of time", p.toggleChart)
	p.toRange = control.NewButton(host, "Zoom to range", "Fill the lanes with the selected range (Enter)", b.zoomToRange)
	p.reset = control.NewButton(host, "Show all", "Undo the zoom (Esc)", func() { p.setCamera(paint.Whole) })
	p.showChart.Kind, p.toRange.Kind, p.reset.Kind, p.showChart.On = control.Outlined, control.Outlined, control.Outlined, true
	p.toWaker = control.NewButton(host, "Go to waker", "Go from the marked wait to the thread that ended it (J)", func() {
		panel.TakeFocus(b)
		b.goToWaker(b.picked)
	})
	p.toWaker.Kind, p.toWaker.Hidden, p.legend = control.Outlined, true, newLegend(host)
	p.hint = control.Row(p.lit, p.lit, p.toWaker)
	bar := control.Toolbar(p.hint, control.NewLabel("Lanes by", look.Muted), p.byMenu, p.showChart, p.hint, p.toRange, p.reset)
	b.onPick, p.chart.onWaker = p.followPick, b.goToWakerAt
	p.content = control.Column(p.body, bar, p.legend.content, p.body)
	return p
}

// Content implements panel.Panel.
func (p *Panel) Content() fyne.CanvasObject { return p.content }

// Keyboard implements panel.Panel.
func (p *Panel) Keyboard() fyne.Focusable { return p.board }

// Pause implements panel.Panel.
func (p *Panel) Pause() {
	p.board.paused = true
	p.board.cancel()
	p.loader.Pause()
	p.chart.pause()
}

// Unload implements panel.Panel.
func (p *Panel) Unload() {
	b, camera := p.board, p.board.camera
	b.lanes, b.gauge, b.picture = nil, gauge{}, nil
	b.runtimeRows, b.picked = nil, model.Moment{}
	b.set(nil)
	p.chart.lanes, p.chart.tree = nil, nil
	p.chart.Unload()
	p.chart.ShowSpan(camera.From, camera.To)
}

// Update implements panel.Panel.
func (p *Panel) Update(s state.State) {
	if p.host.Contents().Recording == nil {
		p.Pause()
		control.Reveal(p.content, p.legend.content, false)
		p.body.Say("This profile does not say when its samples were taken",
			"A timeline needs times, such as those of perf, Java Flight Recorder, V8 and Go execution traces. In a comparison, every file needs them.")
		return
	}
	p.byMenu.SetText(cmp.Or(s.Timeline.By, model.PoolKey))
	p.setChartShown(!s.Timeline.HideChart)
	s.Query.Time = model.TimeRange{} // the lanes are of the whole recording
	reporter := p.host.Reporter()
	panel.Load(p.loader, s, func(ctx context.Context) (report, error) { return load(ctx, reporter, s.Request) }, p.show)
	p.follow()
}

func load(ctx context.Context, reporter model.Reporter, asked model.Request) (r report, err error) {
	if r.lanes, err = reporter.Lanes(ctx, asked.Query, asked.Timeline.By); err != nil || asked.Query.Spans.Number == 0 {
		return r, err
	}
	picked, err := reporter.Spans(ctx, model.Query{Spans: asked.Query.Spans})
	if len(picked.Names) > 0 {
		r.span = picked.Names[0].Slowest[0]
	}
	return r, err
}

func (p *Panel) show(r report) {
	lanes, times := r.lanes, p.host.Contents().Recording.Info.Times
	p.board.setLanes(lanes, times.Events, p.chosen)
	p.legend.show(lanes)
	control.Reveal(p.content, p.legend.content, p.board.byStatus())
	control.Reveal(p.chart.column, p.board.ribbon, p.board.byStatus())
	if times != p.times {
		p.times, p.followed = times, model.TimeRange{}
		p.setCamera(paint.Whole)
	}
	if r.span.Number != p.zoomedTo && r.span.Number != 0 {
		p.board.zoomAround(r.span.Start, r.span.Duration)
	}
	p.zoomedTo = r.span.Number
	if len(lanes.List()) == 0 {
		p.body.SayEmpty(lanes.Header())
	}
	p.follow()
	p.host.ActionsChanged()
}

// follow brings what is lit and marked in step with the state.
func (p *Panel) follow() {
	s, b := p.host.State(), p.board
	b.paused = p.loader.Busy()
	if b.paused || b.lanes == nil {
		return
	}
	b.search, b.ranges = model.Search{Text: s.Search}, plot.RangesOf(p.host, b.lanes.Span())
	how := "Highlighted: "
	if b.byStatus() {
		how = "Overlined: "
	}
	switch {
	case s.Search != "":
		p.lit.SetText(how + "stacks that match “" + s.Search + "”")
	case s.Selected != "":
		b.search = model.Search{Text: s.Selected, Exact: true}
		p.lit.SetText(how + s.Selected)
	default:
		p.lit.SetText("Wheel to zoom · drag to select")
	}
	p.toRange.SetOff(b.ranges.Selected == model.TimeRange{})
	// The lanes stay still under a range that was drawn in them, and under a comparison, which may have two.
	if b.ranges.Selected != p.followed && b.drag.kind == resting && !b.ranges.Compared {
		b.zoomToRange()
	}
	p.followed = b.ranges.Selected
	b.Refresh()
	p.followChoice()
}

func (p *Panel) followPick() {
	control.Reveal(p.hint, p.toWaker, p.board.picked.Found)
	p.host.ActionsChanged()
}

func (p *Panel) followChoice() {
	b := p.board
	if len(b.list) == 0 {
		return
	}
	p.chosen = b.key(b.chosen)
	if !p.showChart.On {
		return
	}
	p.chart.remark.SetText("")
	if p.host.State().Timeline.By != "" {
		p.chart.remark.SetText("May mix several threads")
	}
	if b.byStatus() {
		b.charted = b.busiest(b.chosen)
		b.Refresh()
	}
	p.chart.show(b.lanes, b.busiest(b.chosen))
}

func (p *Panel) setCamera(c paint.Camera) {
	if p.times.Span > 0 && c.Span() < float64(shortest)/float64(p.times.Span) && c.Span() < p.board.camera.Span()*0.99 {
		return
	}
	p.chart.ShowSpan(c.From, c.To)
}

func (p *Panel) followCamera() {
	from, to := p.chart.Span()
	camera := paint.Camera{From: from, To: to}
	p.reset.SetOff(camera == paint.Whole)
	if camera != p.board.camera {
		p.board.camera = camera
		p.board.MouseOut()
		p.board.Refresh()
	}
}

func (p *Panel) toggleChart() {
	p.host.Change(func(r *model.Request) { r.Timeline.HideChart = !r.Timeline.HideChart })
	panel.TakeFocus(p.board)
}

func (p *Panel) setChartShown(shown bool) {
	if shown == p.showChart.On {
		return
	}
	p.showChart.SetOn(shown)
	control.Reveal(p.divider.parent, p.chart.content, shown)
	if !shown {
		p.chart.pause()
	}
}

// Reveal implements panel.Revealer.
func (p *Panel) Reveal(function string) { p.chart.finder.Reveal(function) }

// StepMatch implements panel.Stepper.
func (p *Panel) StepMatch(by int) { p.chart.finder.Step(by) }
