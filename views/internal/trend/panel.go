// Package trend is the panel that shows a series of profiles over time: a stacked chart, findings, and a sparkline for each function.
package trend

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"proflens/internal/background"
	"proflens/internal/tabular"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/functions"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/state"
)

// Panel is the trend. It stays as it is while the user opens one point after another.
type Panel struct {
	host     *panel.Host
	content  fyne.CanvasObject
	body     *panel.Body
	parts    *fyne.Container
	lower    *fyne.Container
	chart    *chart
	legend   *legend
	findings *findings
	table    *functions.Table[model.TrendRow]
	picker   *picker

	byMenu, compare *control.Button
	hint            *control.Label

	slot *background.Slot
	// asked is what the latest job was for, and shown what the report is for.
	asked, shown question
	report       model.Trend
	paused       bool
}

// A question is all that a trend depends on.
type question struct {
	series *model.Series
	query  model.Query
	by     string
}

func (q question) sameView(other question) bool {
	return q.query.Equal(other.query) && q.by == other.by
}

func samePoints(a, b *model.Series) bool { return a != nil && b != nil && a.Version == b.Version }

// New returns the panel.
func New(host *panel.Host) *Panel {
	p := &Panel{host: host, slot: host.NewSlot(), table: newTable(host), hint: control.NewElasticLabel(look.Muted)}
	p.picker = &picker{host: host, onChange: p.showPicks, current: p.current}
	p.chart, p.findings = newChart(host, p.picker), newFindings(host, p.compareAround)
	p.legend = newLegend(host, p.chart, p.layerMenu)
	p.table.OnArranged = p.showCount
	p.lower = control.Column(p.table.Grid, control.Rule(), p.findings.content, p.table.Grid)
	p.parts = container.New(partsLayout{}, control.Row(p.chart, p.chart, p.legend), p.lower)
	p.body = panel.NewBody(p.parts)

	p.byMenu = control.NewMenuButton(host, p.usualLayers(), "What the layers of the chart are", p.keysMenu)
	p.compare = control.NewButton(host, "Compare two", "Then click a point or drag across several. Shift does the same.", p.picker.arm)
	p.compare.Kind = control.Outlined
	bar := control.Toolbar(p.hint, control.NewLabel("Stack by", look.Muted), p.byMenu, p.hint, p.compare)
	p.content = control.Column(p.body, bar, p.body)
	return p
}

// Content implements panel.Panel.
func (p *Panel) Content() fyne.CanvasObject { return p.content }

// Keyboard implements panel.Panel.
func (p *Panel) Keyboard() fyne.Focusable { return p.chart }

// Pause implements panel.Panel.
func (p *Panel) Pause() {
	p.paused = true
	if p.slot.Busy() {
		p.slot.Cancel()
		p.asked = question{}
	}
}

// Unload implements panel.Panel.
func (p *Panel) Unload() {
	p.asked, p.shown = question{}, question{}
	colors := p.chart.colors
	p.show(model.Trend{})
	p.chart.colors = colors
	p.body.Say("", "")
}

// Update implements panel.Panel.
func (p *Panel) Update(s state.State) {
	p.paused = false
	if p.host.Contents().Series == nil {
		p.slot.Cancel()
		p.asked, p.shown = question{}, question{}
		p.show(model.Trend{})
		p.body.Say("This is not a series of profiles", "Open a folder or several files, watch a Go service, or connect to a fleet's store.")
		return
	}
	p.load()
	p.follow(s)
}

// load asks for the trend unless it has. A series that grows does not cancel what is under way, or a slow trend would never arrive.
func (p *Panel) load() {
	s, reporter := p.host.State(), p.host.Reporter()
	q := question{p.host.Contents().Series, s.Query, s.Trend.By}
	q.query.Work = model.Work{}
	if q.sameView(p.asked) && (samePoints(q.series, p.asked.series) || p.slot.Busy()) {
		return
	}
	p.asked = q
	background.Run(p.slot, func(ctx context.Context) (model.Trend, error) { return reporter.Trend(ctx, q.query, s.Trend) },
		func(report model.Trend, err error) {
			if err != nil {
				p.body.Fail(err)
			} else {
				p.shown = q
				p.show(report)
			}
			p.Update(p.host.State())
		})
}

// current returns the series, or nil while the chart shows other points than it has.
func (p *Panel) current() *model.Series {
	if series := p.host.Contents().Series; samePoints(series, p.shown.series) {
		return series
	}
	return nil
}

func (p *Panel) show(report model.Trend) {
	p.report, p.picker.points = report, len(report.Points)
	p.body.ShowContent()
	p.chart.show(report)
	p.findings.show(report)
	p.table.Show(columns(p.shown.query, report), report.Rows)
	control.Reveal(p.parts, p.lower, len(report.Rows) > 0)
	p.parts.Refresh()
	p.host.ActionsChanged()
	if len(report.Points) == 0 {
		p.body.Say("No profiles yet", "The chart begins with the first capture.")
	}
}

func (p *Panel) follow(s state.State) {
	s.Data = 0 // the rows are the series', whichever point is open
	p.table.Follow(s)
	p.findings.follow(s.Selected)
	p.chart.follow(s.Selected)
	p.byMenu.SetText(cmp.Or(s.Trend.By, p.usualLayers()))
	p.showPicks()
	p.showCount()
}

// usualLayers names the layers without a tag. A store's trend has no functions.
func (p *Panel) usualLayers() string {
	if series := p.host.Contents().Series; series != nil && series.OfStore {
		return "nothing"
	}
	if p.report.Charged {
		return "my functions"
	}
	return "function"
}

func (p *Panel) showPicks() {
	p.compare.SetOn(p.picker.armed)
	p.hint.SetText(p.picker.hint())
	p.chart.Refresh()
	p.legend.Refresh()
}

func (p *Panel) showCount() {
	t := p.report
	if p.paused || p.slot.Busy() || len(t.Points) == 0 {
		return
	}
	gaps := len(slices.DeleteFunc(slices.Clone(t.Points), func(p model.TrendPoint) bool { return p.Gap == "" }))
	words := []string{count(len(t.Points)-gaps, "point")}
	if gaps > 0 {
		words[0] += " and " + count(gaps, "gap")
	}
	switch {
	case len(t.Rows) == 0:
		words = append(words, t.Context)
	case t.More > 0:
		words = append(words, p.table.Count(p.shown.query)+"; "+units.Count(int64(t.More))+" smaller ones are left out")
	default:
		words = append(words, p.table.Count(p.shown.query))
	}
	p.host.Status(strings.Join(slices.DeleteFunc(append(words, t.Notes...), func(s string) bool { return s == "" }), " · "))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return units.Count(int64(n)) + " " + noun
}

// Reveal implements panel.Revealer.
func (p *Panel) Reveal(function string) { p.table.RevealFunction(function) }

// SelectFirst implements panel.Starter.
func (p *Panel) SelectFirst() { p.table.Step(1) }

// StepMatch implements panel.Stepper.
func (p *Panel) StepMatch(by int) { p.table.Step(by) }

// Table implements panel.Tabler. It has every point: the flat cost of each function, or without those each layer.
func (p *Panel) Table() tabular.Table {
	var t tabular.Table
	add := func(name string, values []int64) {
		cells := []tabular.Cell{tabular.Text(name)}
		for i, value := range values {
			if p.report.Points[i].Gap != "" {
				cells = append(cells, tabular.Text(""))
			} else {
				cells = append(cells, tabular.Int(value))
			}
		}
		t.Rows = append(t.Rows, cells)
	}
	t.Columns = []string{"Flat " + p.report.Type.Name + " (" + p.report.Type.Unit + ")"}
	for _, point := range p.report.Points {
		t.Columns = append(t.Columns, point.Name)
	}
	for _, row := range p.table.Rows() {
		add(row.Name, row.Flat)
	}
	if len(p.report.Rows) == 0 {
		for _, layer := range p.report.Layers {
			add(layer.Name, layer.Values)
		}
	}
	return t
}

// partsLayout gives the chart two fifths of the height, or all of it while there is no table.
type partsLayout struct{}

func (partsLayout) MinSize(objects []fyne.CanvasObject) fyne.Size { return objects[0].MinSize() }

func (partsLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	upper, lower := objects[0], objects[1]
	height := size.Height
	if lower.Visible() {
		height = float32(int(max(size.Height*0.4, upper.MinSize().Height)))
	}
	upper.Resize(fyne.NewSize(size.Width, height))
	lower.Move(fyne.NewPos(0, height))
	lower.Resize(size.SubtractWidthHeight(0, height))
	if c, ok := lower.(*fyne.Container); ok {
		c.Layout.Layout(c.Objects, c.Size()) // wrapped text knows its height only once it has a width
	}
}
