// Package strip is the activity of a whole recording, above every panel. Dragging in it selects a range of time.
package strip

import (
	"context"
	"time"

	"fyne.io/fyne/v2"

	"proflens/internal/background"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/plot"
	"proflens/views/internal/state"
)

// A Strip is the chart with the buttons that compare its range.
type Strip struct {
	host         *panel.Host
	content      fyne.CanvasObject
	chart        *chart
	words        *control.Label
	rest, second *control.Button

	slot *background.Slot
	// asked is the shared that the activity is for, or will be.
	asked state.State
	times model.Times
	// armed is set while the next drag is to mark a second range.
	armed bool
	// followed is set once the panels have followed the drag that is under way.
	followed bool
}

// New returns a strip that shows nothing yet.
func New(host *panel.Host) *Strip {
	s := &Strip{host: host, slot: host.NewSlot(), words: control.NewElasticLabel(look.Muted)}
	s.chart = newChart(s)
	s.rest = control.NewButton(host, "the rest", "Compare the selected range with the rest of the recording", func() { s.compare(model.TimeRange{}) })
	s.second = control.NewButton(host, "a second range", "Then drag across the range to compare with. Shift and a drag do the same.", s.arm)
	s.rest.Kind, s.second.Kind = control.Outlined, control.Outlined
	side := control.Column(nil, s.words, control.Row(nil, control.NewLabel("Compare with", look.Muted), s.rest, s.second))
	s.content = control.Column(nil, control.Rule(), control.OnChrome(control.Row(s.chart, s.chart, control.Pad(2, look.Gap, side))), control.Rule())
	return s
}

// Content returns the strip.
func (s *Strip) Content() fyne.CanvasObject { return s.content }

// Update follows the state.
func (s *Strip) Update(shared state.State) {
	recording := s.host.Contents().Recording
	if shared.Data != s.asked.Data {
		s.armed, s.chart.drag = false, drag{}
	}
	if recording == nil {
		s.slot.Cancel()
		s.asked, s.times, s.chart.activity = state.State{}, model.Times{}, model.Activity{}
		return
	}
	if times := recording.Info.Times; times != s.times { // the activity is another recording's
		s.times, s.chart.activity = times, model.Activity{Span: max(times.Span, 1)}
	}
	shared.Query.Time, shared.Query.Work = model.TimeRange{}, model.Work{}
	if !shared.SameView(s.asked) || shared.Selected != s.asked.Selected {
		s.asked = shared
		s.load(recording, shared)
	}
	s.armed = s.armed && s.host.CanCompareRange()
	s.show()
}

func (s *Strip) load(recording *model.Recording, shared state.State) {
	reporter := s.host.Reporter()
	background.Run(s.slot, func(ctx context.Context) (model.Activity, error) {
		return reporter.Activity(ctx, shared.Query, buckets(recording.Info), model.Search{Text: shared.Selected, Exact: true})
	}, func(activity model.Activity, err error) {
		if err != nil { // the panel has the same query, and says what is wrong with it
			activity = model.Activity{Span: s.chart.activity.Span}
		}
		s.chart.activity, s.chart.function = activity, shared.Selected
		s.chart.Refresh()
	})
}

// buckets returns so many that each has several samples of a busy thread. Finer ones would show only how the clock ticks.
func buckets(info model.Info) int {
	const fewest, most, samples = 16, 2048, 6
	count := info.Times.Events / samples
	if unit := units.Parse(info.PeriodType.Unit); unit.Dimension == units.Time && info.Period > 0 {
		count = min(count, int(float64(info.Times.Span)/(samples*float64(info.Period)*unit.Factor)))
	}
	return max(fewest, min(count, most))
}

func (s *Strip) span() time.Duration { return s.chart.activity.Span }

// ranges returns what is marked, with the drag that is under way.
func (s *Strip) ranges() plot.Ranges {
	r := plot.RangesOf(s.host, s.span())
	switch d := s.chart.drag; {
	case d.part == nothing:
	case d.second:
		r.Second = d.now
	default:
		r.Selected = d.now
	}
	return r
}

func (s *Strip) show() {
	r, none := s.ranges(), model.TimeRange{}
	switch d := s.chart.drag; {
	case d.part != nothing:
		s.words.SetText(plot.Words(d.now, r.Span))
	case s.armed:
		s.words.SetText("Drag across the second range")
	case r.Selected == none:
		s.words.SetText(plot.Length(r.Span) + " recorded · drag to select")
	default:
		s.words.SetText(plot.Words(r.Selected, r.Span))
	}
	s.rest.SetOff(!s.host.CanCompareRange())
	s.second.SetOff(!s.host.CanCompareRange())
	s.rest.SetOn(r.Compared && r.Second == none && !s.armed)
	s.second.SetOn(r.Second != none || s.armed)
	if r != s.chart.ranges {
		s.chart.ranges = r
		s.chart.Refresh()
	}
}

func (s *Strip) arm() {
	s.armed = !s.armed
	s.show()
}

func (s *Strip) compare(second model.TimeRange) {
	s.armed = false
	s.host.CompareRange(second)
	s.show()
}

// Follow has the panels catch up with a drag. Work that is under way is left to
// finish, or nothing would arrive until the mouse stopped; so call it again when all has.
func (s *Strip) Follow() {
	if d := s.chart.drag; d.part != nothing && !d.second && !s.host.Contents().ComparesTimes() && !s.host.Busy() {
		s.apply(d.now)
	}
}

func (s *Strip) apply(r model.TimeRange) {
	q := s.host.State().Query
	switch {
	case r == q.Time:
	case s.followed:
		q.Time = r
		s.host.Amend(func(r *model.Request) { r.Query = q }) // so that a drag is one step of the history
	default:
		s.followed = true
		s.host.SelectRange(r)
	}
}

// dropped ends a drag.
func (s *Strip) dropped(d drag) {
	switch {
	case d.second && d.now != model.TimeRange{}:
		s.compare(d.now)
	case d.second:
	case s.host.Contents().ComparesTimes():
		s.host.SelectRange(d.now)
	default:
		s.apply(d.now)
	}
	s.followed = false
	s.show()
}

// Dragging reports whether a drag is under way.
func (s *Strip) Dragging() bool { return s.chart.drag.part != nothing }
