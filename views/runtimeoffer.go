package views

import (
	"context"
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"proflens/internal/background"
	"proflens/internal/describe"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
	"proflens/views/internal/state"
)

// leadingRows is how many rows of Top must be runtime for the offer to be made.
const leadingRows = 3

// A runtimeOffer suggests Hide runtime for a profile that opens on the likes of Syscall6 or gopark.
// It stands below the panels, so that it moves no row when it comes.
type runtimeOffer struct {
	w       *Workspace
	content *fyne.Container
	slot    *background.Slot
	// asked is the state whose top rows were last looked at.
	asked state.State
	// answered is set once the user has taken or dismissed the offer.
	answered bool
	// due is set while the runtime leads the table.
	due bool
}

func newRuntimeOffer(w *Workspace) *runtimeOffer {
	o := &runtimeOffer{w: w, slot: w.host.NewSlot()}
	text := control.NewElasticLabel(look.Plain)
	text.Text = "The top rows are all runtime or standard library. Their cost can be charged to your own code."
	hide := control.NewButton(w.host, "Hide runtime (R)", "", w.host.QueryAction(toggleRuntime))
	hide.Kind = control.Outlined
	row := control.Row(text, text, hide, control.NewIconButton(w.host, theme.CancelIcon(), "Dismiss (Escape)", o.dismiss))
	tint := control.NewFill(func(p *look.Palette) color.NRGBA { return look.Mix(p.Surface, p.Selection, 0.5) })
	o.content = control.Column(nil, control.Rule(), container.NewStack(tint, control.Pad(2, look.Gap, row)))
	o.content.Hidden = true
	return o
}

func toggleRuntime(q *model.Query) { q.HideRuntime = !q.HideRuntime }

func (o *runtimeOffer) dismiss() {
	o.answered = true
	o.withdraw()
}

func (o *runtimeOffer) withdraw() {
	o.slot.Cancel()
	o.setDue(false)
}

// setDue shows the offer under the table that it speaks of, and under no other panel.
func (o *runtimeOffer) setDue(due bool) {
	o.due = due
	control.Reveal(o.w.desk, o.content, due && o.w.host.State().Panel == model.TopPanel)
}

// update looks at the rows again for new data or another sample type, but not for every filter.
func (o *runtimeOffer) update(s state.State) {
	reporter := o.w.host.Reporter()
	o.setDue(o.due)
	switch {
	case s.Query.HideRuntime || s.Query.OnlyMine:
		o.dismiss()
	case o.answered || s.Compared || s.Query.Granularity.IsGroup():
		o.withdraw()
	case s.Panel != model.TopPanel:
	case s.Data != o.asked.Data || s.Query.SampleType != o.asked.Query.SampleType:
		o.asked = s
		background.Run(o.slot, func(ctx context.Context) (bool, error) {
			top, err := reporter.Top(ctx, s.Query)
			if err != nil {
				return false, err
			}
			return ledByRuntime(top.Rows, func(names []string) ([]model.Origin, error) { return reporter.Origins(ctx, s.Query, names) })
		}, func(led bool, _ error) { o.setDue(led) }) // an error is the panel's to show
	}
}

// ledByRuntime reports whether the first rows with a flat cost are all runtime, and there is other code to charge.
func ledByRuntime(rows []model.TopRow, originsOf func(names []string) ([]model.Origin, error)) (bool, error) {
	// The first few rows settle it for most profiles, and all of them take a while.
	for _, some := range [][]model.TopRow{describe.First(rows, leadingRows), rows} {
		names := make([]string, len(some))
		for i, row := range some {
			names[i] = row.Name
		}
		origins, err := originsOf(names)
		if own := slices.IndexFunc(origins, func(o model.Origin) bool { return !o.Owner.IsPlatform() }); own >= 0 || err != nil {
			return own >= leadingRows || own > 0 && rows[own].Flat == 0, err
		}
	}
	return false, nil
}
