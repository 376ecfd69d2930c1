package flame

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"proflens/views/internal/control"
	"proflens/views/internal/panel/paneltest"
)

func TestEstimatedPathsAreSaidInTheWindowAndThePicture(t *testing.T) {
	r := open(t, paneltest.CallGraph)
	said := func() bool {
		return slices.ContainsFunc(r.finder.Content().(*fyne.Container).Objects, func(o fyne.CanvasObject) bool {
			label, ok := o.(*control.Label)
			return ok && label.Visible() && label.Text == "Call paths are estimated"
		})
	}
	if !said() {
		t.Error("the panel does not say that the paths are estimated")
	}
	withFootnote := r.Picture().Bounds().Dy()
	r.Show("main 10\nmain;work 90")
	if said() || r.Picture().Bounds().Dy() >= withFootnote {
		t.Error("recorded stacks are called estimated, or the picture had no footnote")
	}
}
