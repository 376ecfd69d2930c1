package views

import (
	"bytes"
	"context"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/internal/background"
	"proflens/model"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// A rig is a workspace in a window of the smallest size that we support.
type rig struct {
	*Workspace
	t           *testing.T
	loop        *background.Loop
	canvas      fyne.Canvas
	firstTables int
}

// backendOf takes one profile drawn for fixtures.Stacks, or the base and the new one.
func backendOf(t *testing.T, stacks ...string) Backend {
	t.Helper()
	var profiles []*engine.Profile
	for _, text := range stacks {
		p, err := engine.Read(t.Context(), "run", bytes.NewReader(fixtures.Bytes(fixtures.Stacks(text))), engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		profiles = append(profiles, p)
	}
	a, b := engine.Analyze(profiles[0]), Backend{New: []model.Info{profiles[len(profiles)-1].Info()}}
	if len(profiles) == 2 {
		var err error
		a, err = engine.Compare(t.Context(), profiles[:1], profiles[1:])
		if err != nil {
			t.Fatal(err)
		}
		b.Base = []model.Info{profiles[0].Info()}
	}
	b.SampleTypes, b.DefaultType = a.SampleTypes()
	b.Header, b.Top, b.Tags, b.Pools, b.Diff, b.Details = a.Header, a.Top, a.Tags, a.Pools, a.Diff, a.Details
	b.Scaling = a.Scaling
	b.Tree = func(ctx context.Context, q model.Query, o model.TreeOptions) (Tree, error) { return a.Tree(ctx, q, o) }
	b.Graph, b.IsRuntime = a.Graph, engine.IsRuntime
	b.FindSource = func(string) model.Source { return model.Source{} }
	return b
}

func newRig(t *testing.T, b Backend) *rig {
	t.Helper()
	test.NewTempApp(t).Settings().SetTheme(Theme("light"))
	window := test.NewTempWindow(t, nil)
	r := &rig{t: t, loop: background.NewManualLoop(), canvas: window.Canvas()}
	r.Workspace = New(Options{
		Window: window, Loop: r.loop, Recent: func() []string { return nil },
		MenuBar: func(m Menus) []*fyne.Menu { return []*fyne.Menu{m.Edit, m.View, m.Filter, m.Function, m.Panel} },
		Idle:    func() {}, FirstTable: func() { r.firstTables++ },
	})
	window.Resize(fyne.NewSize(1024, 640))
	r.Show(b)
	r.loop.Wait()
	return r
}

// press types keys: one character, or the name of a key.
func (r *rig) press(keys ...fyne.KeyName) {
	for _, key := range keys {
		if len(key) == 1 {
			r.canvas.Focused().TypedRune(rune(key[0]))
		} else {
			r.canvas.Focused().TypedKey(&fyne.KeyEvent{Name: key})
		}
		r.loop.Wait()
	}
}

func (r *rig) pick(label string) {
	r.t.Helper()
	for _, menu := range r.menuBar.Items {
		for _, item := range menu.Items {
			if strings.HasPrefix(item.Label, label) && item.Action != nil {
				item.Action()
				r.loop.Wait()
				return
			}
		}
	}
	r.t.Fatalf("no menu offers %q", label)
}

// tapRow clicks a row of the focused grid; a negative x counts from its right edge.
func (r *rig) tapRow(row int, x float32) {
	g := r.canvas.Focused().(fyne.Widget)
	if x < 0 {
		x += g.Size().Width
	}
	test.TapAt(g.(fyne.Tappable), fyne.NewPos(x, grid.HeaderHeight+(float32(row)+0.5)*look.RowHeight))
	r.loop.Wait()
}

// wantTable takes the rows of the table in sight, with the cells of some of its columns.
func (r *rig) wantTable(columns []string, want ...string) {
	r.t.Helper()
	var text strings.Builder
	if err := r.Table()().WriteTSV(&text); err != nil {
		r.t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n")
	position := map[string]int{}
	for i, title := range strings.Split(lines[0], "\t") {
		title, _, _ = strings.Cut(title, " (")
		position[title] = i
	}
	var got []string
	for _, line := range lines[1:] {
		var cells []string
		for _, title := range columns {
			i, ok := position[title]
			if !ok {
				r.t.Fatalf("no column %q in %q", title, lines[0])
			}
			cells = append(cells, strings.Split(line, "\t")[i])
		}
		got = append(got, strings.Join(cells, " "))
	}
	if strings.Join(got, " | ") != strings.Join(want, " | ") {
		r.t.Fatalf("the table is\n%q, want\n%q", got, want)
	}
}

// message returns the title that covers the panel in sight, if any.
func (r *rig) message() string {
	p := r.tabs.pages[r.tabs.current]
	if title, hint := p.body.Message(); title != "" {
		return title + ": " + hint
	}
	if body, ok := p.Content().(*panel.Body); ok && body.Covered() {
		title, hint := body.Message()
		return title + ": " + hint
	}
	return ""
}
