// Package paneltest puts one panel in a test window, with the reporter that users have.
package paneltest

import (
	"errors"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"

	"proflens/app/documenttest" //nolint:depguard // only tests import this package //nolint:depguard // only tests import this package
	"proflens/fixtures"         //nolint:depguard // as above
	"proflens/internal/background"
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
	// Asked has what the panel has asked of the program.
	Asked *App
	// sourceFolder is where AddSource puts files.
	sourceFolder string
	panel        panel.Panel
	t            *testing.T
}

// New shows a panel on a profile written for fixtures.Stacks, or on a comparison of two.
func New[P panel.Panel](t *testing.T, newPanel func(*panel.Host) P, profiles ...string) (*Rig, P) {
	test.NewTempApp(t).Settings().SetTheme(look.Theme("light"))
	loop := background.NewManualLoop()
	app := &App{}
	r := &Rig{Host: panel.NewHost(loop, app), Loop: loop, Asked: app, sourceFolder: t.TempDir(), t: t}
	p := newPanel(r.Host)
	r.panel, r.OnChange = p, func() { p.Update(r.State()) }
	r.Window = test.NewTempWindow(t, container.NewStack(p.Content(), r.Tip.Layer))
	r.Window.SetPadded(false)
	r.Window.Resize(fyne.NewSize(1000, 600))
	r.Window.Canvas().Focus(p.Keyboard())
	r.Show(profiles...)
	return r, p
}

// Plan returns what opens a profile written for fixtures.Stacks, or a comparison of two.
func Plan(texts ...string) documenttest.Plan {
	var files [][]byte
	for _, text := range texts {
		if text == CallGraph || text == fixtures.Requests() {
			files = append(files, []byte(text))
		} else {
			files = append(files, fixtures.Bytes(fixtures.Stacks(text)))
		}
	}
	last := len(files) - 1
	return documenttest.Plan{Base: files[:last], New: files[last:]}
}

// Show opens a profile, or a comparison of two, and waits for the panel.
func (r *Rig) Show(texts ...string) { r.ShowPlan(Plan(texts...)) }

// ShowPlan replaces what is open, and waits for the panel.
func (r *Rig) ShowPlan(plan documenttest.Plan) {
	plan.SourceFolders = append(plan.SourceFolders, r.sourceFolder)
	r.panel.Pause()
	r.Replace(documenttest.Open(r.t, plan))
	r.Settle()
}

// AddSource writes a source file where the reporter looks for it, waits for the panel, and returns its path.
func (r *Rig) AddSource(file string, lines ...string) string {
	path := filepath.Join(r.sourceFolder, file)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600)); err != nil {
		r.t.Fatal(err)
	}
	r.RefreshSources(r.Reporter())
	r.Settle()
	return path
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
