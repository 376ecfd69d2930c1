package timeline

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"proflens/internal/background"
	"proflens/internal/caption"
	"proflens/internal/describe"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/flame"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/plot"
	"proflens/views/internal/stacks"
)

// A chart is the flame chart of one thread. Its boxes lie under the lanes, on the same axis.
type chart struct {
	*flame.Surface
	host    *panel.Host
	content fyne.CanvasObject
	body    *panel.Body
	// column holds the body, and the ribbon above it.
	column *fyne.Container
	finder *stacks.Finder
	// These stand under the names of the lanes: the thread, and the chosen box with its figures.
	name, remark *control.Label
	box          [4]*control.Label

	// onWaker goes to whoever ended what a lane did at a time.
	onWaker func(model.LaneID, time.Duration)

	slot *background.Slot
	// lanes and lane are what the tree is of, or will be.
	lanes model.Lanes
	lane  model.LaneID
	tree  model.Tree
}

func newChart(host *panel.Host, above fyne.CanvasObject, onMove func()) *chart {
	c := &chart{host: host, slot: host.NewSlot(), name: control.NewElasticLabel(look.Plain), remark: control.NewElasticLabel(look.Warning)}
	c.Surface = flame.NewSurface(host, flame.Options{
		InOrder: true, Figures: c.figures, Menu: c.boxMenu, OnFail: func(err error) { c.body.Fail(err) },
		OnMove: func() {
			c.showBox()
			onMove()
		},
	})
	c.finder, c.body = stacks.NewFinder(host, c.Crumbs(), c.GoTo), panel.NewBody(c.Content())
	c.finder.Scope = "the thread in the flame chart"
	c.name.Bold = true
	title := control.Column(nil, control.NewLabel("Flame chart of", look.Muted), c.name, c.remark)
	for i, tone := range []look.Tone{look.Plain, look.Muted, look.Muted, look.Muted} {
		c.box[i] = control.NewElasticLabel(tone)
		title.Add(c.box[i])
	}
	beside := container.NewClip(control.OnChrome(control.Pad(0, look.Gap, title)))
	c.column = control.Column(c.body, above, c.body)
	boxes := container.New(besideGutter{}, beside, c.column)
	switches := flame.NewSwitches(c.Surface)
	legend := control.OnChrome(control.Pad(0, look.Gap, control.Row(switches.Legend, switches.Legend, switches.Colors)))
	c.content = control.Column(boxes, control.OnChrome(control.Pad(0, look.Gap, c.finder.Content())), control.Rule(), boxes, control.Rule(), legend)
	return c
}

// show follows the state, and loads a lane unless it has.
func (c *chart) show(lanes model.Lanes, lane model.LaneID) {
	if lanes != c.lanes || lane != c.lane {
		c.lanes, c.lane = lanes, lane
		c.load()
	}
	c.follow()
}

func (c *chart) load() {
	lanes, lane, prepare := c.lanes, c.lane, c.Preparer()
	background.Run(c.slot, func(ctx context.Context) (flame.Prepared, error) {
		tree, err := lanes.Chart(ctx, lane)
		if err != nil {
			return flame.Prepared{}, err
		}
		return prepare(ctx, tree)
	}, func(prepared flame.Prepared, err error) {
		c.name.SetText(lanes.List()[lane].Name)
		if err != nil {
			c.body.Fail(err)
			return
		}
		c.body.ShowContent()
		c.tree = prepared.Tree
		c.Show(prepared)
		c.follow()
	})
}

func (c *chart) follow() {
	c.Follow(c.host.State())
	if c.tree == nil || c.slot.Busy() {
		c.finder.Pause()
		return
	}
	c.finder.Follow(c.tree, c.host.State())
}

func (c *chart) pause() {
	if c.slot.Busy() {
		c.slot.Cancel()
		c.lane = model.NoLane
	}
	c.finder.Pause()
	c.Pause()
}

func (c *chart) timesOf(n model.Node) (from, to time.Duration) {
	return at(n.From, c.lanes.Span()), at(n.To, c.lanes.Span())
}

func (c *chart) figures(n model.Node) []string {
	lines := stacks.Figures(n, c.tree.Header(), describe.Unscaled)
	if n.Depth == 0 {
		return lines
	}
	if n.Status != "" {
		lines = []string{describe.StatusMeaning(n.Status)}
	} else if c.lanes.List()[0].ByStatus != nil { // the flat cost lies in the boxes of the statuses
		lines = append(caption.CumFigures(n, c.tree.Header(), describe.Unscaled), stacks.About(n)...)
	}
	from, to := c.timesOf(n)
	return append([]string{"From " + plot.Moment(from, to-from) + " for " + plot.Length(to-from)}, lines...)
}

func (c *chart) showBox() {
	var lines [len(c.box)]string
	if n := c.Current(); n.Depth > 0 && !c.slot.Busy() {
		from, to := c.timesOf(n)
		lines[0], lines[1], lines[2] = n.Name, "From "+plot.Moment(from, to-from), "For "+plot.Length(to-from)
		lines[3] = "Cum " + units.Format(n.Cum, c.tree.Header().Type.Unit)
	}
	for i, line := range lines {
		c.box[i].SetText(line)
	}
}

func (c *chart) boxMenu(n model.Node) []*fyne.MenuItem {
	from, to := c.timesOf(n)
	r := plot.Between(from, to, c.lanes.Span())
	items := []*fyne.MenuItem{fyne.NewMenuItem("Select its range of time", func() { c.host.SelectRange(r) })}
	if n.Status != "" && n.Status != model.Running {
		lane := c.lane
		items = append(items, fyne.NewMenuItem("Go to whoever ended the wait", func() { c.onWaker(lane, max(from, to-2)) }))
	}
	return items
}
