package flame

import (
	"fyne.io/fyne/v2"

	"proflens/internal/palette"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/panel"
	"proflens/views/internal/stacks"
)

// The keys of the options that all flame graphs share.
const colorsKey, foldKey = 'c', 'z'

// Switches are the buttons for the options that all flame graphs share, and the legend. A panel places them.
type Switches struct {
	// Colors is disabled where the colours show a change.
	Colors, Fold *control.Button
	Legend       *stacks.Legend
	surfaces     []*Surface
}

// NewSwitches returns those of a panel's surfaces, which keep them up to date.
func NewSwitches(surfaces ...*Surface) *Switches {
	f := surfaces[0]
	s := &Switches{
		Colors: control.NewButton(f.host, "Colour by package", "Give each package a colour, in place of one for each owner of code (C)", f.switchColors),
		Fold:   control.NewButton(f.host, "Fold chains", "Draw a run of frames that only pass their cost on as one box (Z)", f.switchFolding),
		Legend: stacks.NewLegend(), surfaces: surfaces,
	}
	s.Colors.Kind, s.Fold.Kind = control.Outlined, control.Outlined
	for _, f := range surfaces {
		f.switches = s
	}
	return s
}

func (s *Switches) update() {
	f := s.surfaces[0]
	options := f.host.State().Flame
	s.Colors.SetOn(options.Colors == model.ByPackage)
	s.Colors.SetOff(f.showsChanges())
	s.Fold.SetOn(options.FoldChains)
	var legend []palette.Meaning
	for _, f := range s.surfaces {
		if f.graph.detail != nil {
			legend = palette.JoinLegends(legend, f.graph.detail.Legend())
		}
	}
	s.Legend.Set(legend)
}

func (f *Surface) showsChanges() bool { return f.host.State().Compared && !f.options.InOrder }

func (f *Surface) switchColors() {
	if f.showsChanges() {
		f.host.Status("In a comparison, colours show the change")
		return
	}
	f.host.Change(func(r *model.Request) {
		if r.Flame.Colors == model.ByPackage {
			r.Flame.Colors = ""
		} else {
			r.Flame.Colors = model.ByPackage
		}
	})
}

func (f *Surface) switchFolding() {
	f.host.Change(func(r *model.Request) { r.Flame.FoldChains = !r.Flame.FoldChains })
}

func (f *Surface) switchItems() []*fyne.MenuItem {
	options := f.host.State().Flame
	colors := &fyne.MenuItem{Label: panel.Keyed("Colour by package", colorsKey), Checked: options.Colors == model.ByPackage, Disabled: f.showsChanges(), Action: f.switchColors}
	if f.options.InOrder {
		return []*fyne.MenuItem{colors}
	}
	return []*fyne.MenuItem{{Label: panel.Keyed("Fold chains of frames that only pass cost on", foldKey), Checked: options.FoldChains, Action: f.switchFolding}, colors}
}
