package views

import (
	"context"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"proflens/app/documenttest"
	"proflens/internal/background"
	"proflens/model"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/panel/paneltest"
)

// A rig is a workspace in a window of the smallest size that we support.
type rig struct {
	*Workspace
	t           *testing.T
	loop        *background.Loop
	canvas      fyne.Canvas
	app         *paneltest.App
	firstTables int
}

// reporterOf takes one profile drawn for fixtures.Stacks, or the base and the new one.
func reporterOf(t *testing.T, stacks ...string) model.Reporter {
	t.Helper()
	return documenttest.Open(t, paneltest.Plan(stacks...))
}

func (r *rig) Query() model.Query     { return r.Request().Query }
func (r *rig) Selected() string       { return r.Request().Selected }
func (r *rig) PanelID() string        { return string(r.Request().Panel) }
func (r *rig) SetQuery(q model.Query) { r.host.SetQuery(q) }

// Panel returns the title of the tab in sight.
func (r *rig) Panel() string {
	kind, _ := kindOf(r.Request().Panel)
	return kind.title
}

func newRig(t *testing.T, b model.Reporter) *rig {
	t.Helper()
	test.NewTempApp(t).Settings().SetTheme(Theme("light"))
	window := test.NewTempWindow(t, nil)
	r := &rig{t: t, loop: background.NewManualLoop(), canvas: window.Canvas(), app: &paneltest.App{}}
	r.Workspace = New(Options{
		Window: window, Loop: r.loop, App: r.app, Corrected: func(_, _ []string) {}, Earlier: func() Earlier { return Earlier{} },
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
	for _, menu := range r.menuBar.menu.Items {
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
	p := r.tabs.pages[r.tabs.current()]
	if title, hint := p.body.Message(); title != "" {
		return title + ": " + hint
	}
	for _, o := range test.LaidOutObjects(p.Content()) {
		if body, ok := o.(*panel.Body); ok && body.Covered() {
			title, hint := body.Message()
			return title + ": " + hint
		}
	}
	return ""
}

// A spy is the real reporter, with a hook before each report. The hook may block, panic or fail.
type spy struct {
	model.Reporter
	before func(ctx context.Context, report string, q model.Query) error
}

func spied[T any](ctx context.Context, s spy, name string, q model.Query, report func(context.Context, model.Query) (T, error)) (none T, err error) {
	if err := s.before(ctx, name, q); err != nil {
		return none, err
	}
	return report(context.WithoutCancel(ctx), q)
}

func (s spy) Top(ctx context.Context, q model.Query) (model.Top, error) {
	return spied(ctx, s, "top", q, s.Reporter.Top)
}
func (s spy) Tags(ctx context.Context, q model.Query) (model.Tags, error) {
	return spied(ctx, s, "tags", q, s.Reporter.Tags)
}
func (s spy) Pools(ctx context.Context, q model.Query) (model.Pools, error) {
	return spied(ctx, s, "pools", q, s.Reporter.Pools)
}
func (s spy) Diff(ctx context.Context, q model.Query) (model.Diff, error) {
	return spied(ctx, s, "diff", q, s.Reporter.Diff)
}

func (s spy) Tree(ctx context.Context, q model.Query, options model.TreeOptions) (model.Tree, error) {
	return spied(ctx, s, "tree", q, func(ctx context.Context, q model.Query) (model.Tree, error) { return s.Reporter.Tree(ctx, q, options) })
}

func (r *rig) setScaling(mode model.ScalingMode) {
	r.host.Change(func(r *model.Request) { r.Scaling = mode })
}
