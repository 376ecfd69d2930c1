package trend

import (
	"proflens/model"
	"proflens/views/internal/panel"
)

// A picker turns the points and spans that the user picks into what is opened or compared.
type picker struct {
	host     *panel.Host
	onChange func()
	// current returns the series of the chart, or nil while the chart is behind.
	current func() *model.Series
	points  int

	// armed is set while the next pick is for a comparison, and first once that has its other side.
	armed bool
	first model.Span
}

func (p *picker) arm() {
	p.armed, p.first = !p.armed, model.Span{}
	p.onChange()
	p.host.ActionsChanged()
}

func (p *picker) hint() string {
	switch {
	case !p.armed:
		return "Click to open · drag to merge · Shift to compare"
	case p.first.Len() == 0:
		return "Click the first point, or drag across several"
	}
	return "Now click the second point, or drag across several"
}

// pick takes a point or a span. With Shift it is compared with what is open, unless that holds it.
func (p *picker) pick(span model.Span, shift bool) {
	series := p.current()
	if series == nil {
		return
	}
	other := series.Shown
	if series.Base.Len() > 0 {
		other = series.Base
	}
	switch {
	case p.first.Len() > 0:
		p.compare(p.first, span)
	case p.armed || shift && (other.Len() == 0 || overlap(other, span)):
		p.armed, p.first = true, span
	case shift:
		p.compare(other, span)
	default:
		p.open(span)
	}
	p.onChange()
}

func overlap(a, b model.Span) bool { return a.First < b.End && b.First < a.End }

func (p *picker) open(span model.Span) {
	if series := p.current(); series != nil && (span != series.Shown || series.Base.Len() > 0) {
		p.host.App.OpenPoints(span)
	}
}

// compare takes the earlier of two for the base.
func (p *picker) compare(a, b model.Span) {
	series := p.current()
	switch {
	case series == nil:
		return
	case overlap(a, b):
		p.host.Status("The two sides share points, so they cannot be compared.")
		return
	case b.First < a.First:
		a, b = b, a
	}
	p.armed, p.first = false, model.Span{}
	p.host.App.ComparePoints(a, b)
}
