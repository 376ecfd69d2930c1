// Package stackstest puts one panel in a test window, on the real engine.
package stackstest

import (
	"bytes"
	"context"
	"image"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"

	"proflens/engine"   //nolint:depguard // only tests import this package
	"proflens/fixtures" //nolint:depguard // as above
	"proflens/internal/background"
	"proflens/model"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// Deep is a stack of 20,000 frames, for fixtures.Stacks.
var Deep = "main;" + strings.Repeat("even:1;odd:2;", 9_999) + "bottom:3 1"

// CallGraph is a profile in the Callgrind format, which New and Show take too. In it, main calls work three times.
const CallGraph = "events: Ir\nfn=main\n1 10\ncfn=work\ncalls=3 5\n2 90\nfn=work\n5 90\n"

// A Rig stands in for the workspace.
type Rig struct {
	*panel.Host
	Loop   *background.Loop
	Window fyne.Window
	// Sources are the files that FindSource finds.
	Sources map[string][]string
	panel   panel.Panel
	t       *testing.T
}

// New shows a panel on a profile written for fixtures.Stacks, or on a comparison of two.
func New[P panel.Panel](t *testing.T, newPanel func(*panel.Host) P, profiles ...string) (*Rig, P) {
	test.NewTempApp(t).Settings().SetTheme(look.Theme("light"))
	loop := background.NewManualLoop()
	r := &Rig{Host: panel.NewHost(loop), Loop: loop, Sources: map[string][]string{}, t: t}
	p := newPanel(r.Host)
	r.panel, r.OnChange = p, func() { p.Update(r.State()) }
	r.Window = test.NewTempWindow(t, container.NewStack(p.Content(), r.Tip.Layer))
	r.Window.SetPadded(false)
	r.Window.Resize(fyne.NewSize(1000, 600))
	r.Window.Canvas().Focus(p.Keyboard())
	r.Show(profiles...)
	return r, p
}

// Show opens a profile, or a comparison of two, and waits for the panel.
func (r *Rig) Show(texts ...string) {
	var profiles []*engine.Profile
	for _, text := range texts {
		data := []byte(text)
		if text != CallGraph {
			data = fixtures.Bytes(fixtures.Stacks(text))
		}
		p, err := engine.Read(r.t.Context(), "test", bytes.NewReader(data), engine.Options{})
		if err != nil {
			r.t.Fatal(err)
		}
		profiles = append(profiles, p)
	}
	a, backend := engine.Analyze(profiles[0]), panel.Backend{New: []model.Info{profiles[len(profiles)-1].Info()}}
	if len(profiles) == 2 {
		var err error
		a, err = engine.Compare(r.t.Context(), profiles[:1], profiles[1:])
		if err != nil {
			r.t.Fatal(err)
		}
		backend.Base = []model.Info{profiles[0].Info()}
	}
	backend.Details, backend.Graph, backend.Top, backend.Diff = a.Details, a.Graph, a.Top, a.Diff
	backend.Tree = func(ctx context.Context, q model.Query, o model.TreeOptions) (panel.Tree, error) {
		return a.Tree(ctx, q, o)
	}
	backend.FindSource = func(file string) model.Source {
		if lines := r.Sources[file]; lines != nil {
			return model.Source{Path: "/src/" + file, Lines: lines}
		}
		return model.Source{Tried: []string{"/src"}}
	}
	r.panel.Pause()
	r.SetBackend(backend)
	r.Settle()
}

// Settle waits for the panel's work.
func (r *Rig) Settle() { r.Loop.Wait() }

// Draw paints the window, which is too slow to do at every step.
func (r *Rig) Draw() image.Image { return r.Window.Canvas().Capture() }

// Press types keys into what has the focus, as fast as can be, and then waits. A key of one letter is a character.
func (r *Rig) Press(keys ...fyne.KeyName) {
	for _, key := range keys {
		if focused := r.Window.Canvas().Focused(); len(key) == 1 {
			focused.TypedRune(rune(key[0]))
		} else {
			focused.TypedKey(&fyne.KeyEvent{Name: key})
		}
	}
	r.Loop.Wait()
}

// Corner returns the position of an object in the window.
func Corner(o fyne.CanvasObject) fyne.Position {
	driver := fyne.CurrentApp().Driver()
	inset, _ := driver.CanvasForObject(o).InteractiveArea()
	return driver.AbsolutePositionForObject(o).Add(inset)
}

// Tap clicks at a position within an object, through the window's own hit testing, and waits.
func (r *Rig) Tap(o fyne.CanvasObject, x, y float32) {
	test.TapCanvas(r.Window.Canvas(), Corner(o).AddXY(x, y))
	r.Loop.Wait()
}
