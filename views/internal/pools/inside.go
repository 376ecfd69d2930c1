package pools

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"proflens/internal/describe"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/functions"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/state"
)

// inside shows the top functions of one pool or thread.
type inside struct {
	host    *panel.Host
	content fyne.CanvasObject
	title   *control.Label
	top     *functions.Table[model.TopRow]
	diff    *functions.Table[model.DiffRow]
	tables  *fyne.Container
	loader  *panel.Loader

	report model.Diff
	scale  describe.Scale
}

func newInside(host *panel.Host) *inside {
	in := &inside{host: host, title: control.NewElasticLabel(look.Plain), top: functions.New(host, functions.TopFrame), diff: functions.NewDiff(host)}
	in.top.MarkSorted("Flat")
	in.tables = container.NewStack(in.top.Grid, in.diff.Grid)
	body := panel.NewBody(in.tables)
	in.loader = host.NewLoader(model.ThreadpoolsPanel, body)
	title := control.Sized(0, control.Height, in.title)
	in.content = control.Column(body, control.Toolbar(title, control.NewLabel("Functions in", look.Muted), title), body)
	return in
}

// update takes a state whose query is narrowed to the pool or thread.
func (in *inside) update(s state.State, name string) {
	control.Reveal(in.tables, in.top.Grid, !s.Compared)
	control.Reveal(in.tables, in.diff.Grid, s.Compared)
	reporter := in.host.Reporter()
	if !s.Compared {
		in.top.Follow(s)
		panel.Load(in.loader, s, func(ctx context.Context) (model.Top, error) { return reporter.Top(ctx, s.Query) }, func(r model.Top) {
			in.title.SetText(name)
			in.top.ScrollToTop()
			in.top.Show(namesFirst(functions.TopColumns(s.Query, r)), r.Rows)
		})
		return
	}
	in.diff.Follow(s)
	panel.Load(in.loader, s, func(ctx context.Context) (model.Diff, error) { return reporter.Diff(ctx, s.Query) }, func(r model.Diff) {
		in.title.SetText(name)
		in.report = r
		in.diff.ScrollToTop()
		in.showDiff()
	})
	if !in.loader.Busy() && s.Scale != in.scale {
		in.showDiff()
	}
}

// namesFirst has all spare columns give way to whole names, since this table has half a panel.
func namesFirst[T any](columns []grid.Column[T]) []grid.Column[T] {
	for i, c := range columns {
		if c.Spare > 0 || c.Title == describe.DiffCum.ChangeTitle() {
			columns[i].Spare += grid.Aside
		}
	}
	return columns
}

func (in *inside) showDiff() {
	s := in.host.State()
	in.scale = s.Scale
	in.diff.Show(namesFirst(functions.DiffColumns(s, in.report)), in.report.Rows)
}
