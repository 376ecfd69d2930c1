package views

import (
	"context"

	"proflens/internal/background"
	"proflens/internal/describe"
	"proflens/model"
	"proflens/views/internal/state"
)

// totals gets the totals of each query for the status bar, and in a comparison the scale that all panels share.
type totals struct {
	w    *Workspace
	slot *background.Slot
	// asked is the state that was last asked about, and sides is the last answer.
	asked state.State
	sides describe.Sides
	// isFirst is set until the first totals of a newly opened profile have come.
	isFirst bool
	// substitute is the sample type that is shown because the default one has no values.
	substitute string
}

func newTotals(w *Workspace) *totals { return &totals{w: w, slot: w.host.NewSlot()} }

func (t *totals) startProfile() { t.isFirst, t.substitute = true, "" }

func (t *totals) forget() {
	t.slot.Cancel()
	t.sides = describe.Sides{}
}

// allows reports whether the sides can be shown in a mode. Per second, for one, needs their durations.
func (t *totals) allows(mode model.ScalingMode) bool {
	_, err := t.sides.Scale(mode)
	return err == nil
}

func (t *totals) update(s state.State) {
	before := t.asked
	t.asked = s
	if s.SameView(before) {
		if s.Scaling != before.Scaling {
			t.applyScaling()
		}
		return
	}
	reporter, contents := t.w.host.Reporter(), t.w.host.Contents()
	background.Run(t.slot, func(ctx context.Context) (sides describe.Sides, err error) {
		sides.Base, sides.New = contents.Base, contents.New
		if sides.Header, err = reporter.Header(ctx, s.Query); err == nil && s.Compared {
			sides.Scaling, err = reporter.Scaling(ctx, s.Query)
		}
		return sides, err
	}, t.show)
}

func (t *totals) show(sides describe.Sides, err error) {
	t.sides = sides
	w, h, sampleType := t.w, sides.Header, t.asked.Query.SampleType
	notes := h.Notes
	if t.substitute != "" && sampleType == t.substitute {
		notes = append([]string{describe.EmptyDefault(w.host.Contents())}, notes...)
	}
	w.status.showTotals(h)
	w.status.showNotes(notes)
	t.applyScaling()
	w.comparison.update(w.host.State())
	w.RefreshMenus()
	isFirst := t.isFirst
	t.isFirst = false // before leaveEmptyType, which asks for new totals
	if isFirst && err == nil && sampleType == "" {
		t.leaveEmptyType()
	}
}

func (t *totals) applyScaling() {
	scale, _ := t.sides.Scale(t.w.host.State().Scaling) // if the sides do not allow the mode, the toolbar names the one in use
	t.w.host.SetScale(scale)
}

// leaveEmptyType turns from a default sample type without values to one that has some.
func (t *totals) leaveEmptyType() {
	c := t.w.host.Contents()
	if position, found := describe.SubstituteType(c); found {
		t.substitute = state.TypeName(position, c)
		t.w.host.Change(func(r *model.Request) { r.Query.SampleType = t.substitute })
	}
}
