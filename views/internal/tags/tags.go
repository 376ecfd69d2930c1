// Package tags is the panel that splits the cost by the values of each tag.
package tags

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"proflens/internal/describe"
	"proflens/internal/search"
	"proflens/internal/tabular"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/grid"
	"proflens/views/internal/histogram"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/present"
	"proflens/views/internal/state"
)

// Panel lists the keys on the left, and the values of one on the right.
type Panel struct {
	host   *panel.Host
	keys   *grid.Grid[key]
	values *grid.Grid[value]
	chart  *histogram.Chart
	right  *fyne.Container
	body   *panel.Body
	loader *panel.Loader

	header model.Header
	// current is the key whose values are shown.
	current key
	state   state.State
}

// A key is a tag, made ready for showing.
type key struct {
	model.Tag
	values []value
	bins   []bin
}

func (k key) name() string { return k.Key }

// A value is a row on the right. The last stands for the samples without the tag.
type value = describe.Part

type report struct {
	header model.Header
	keys   []key
}

// New returns the panel.
func New(host *panel.Host) *Panel {
	p := &Panel{host: host, keys: grid.New[key](host), values: grid.New[value](host)}
	p.keys.Key = func(k key) string { return k.Key }
	p.keys.OnSelect = func(k key) {
		p.values.ScrollToTop()
		p.showValues(k)
		host.Amend(func(r *model.Request) { r.Tags.Key = k.Key })
	}
	p.keys.OnActivate = func(key) { panel.TakeFocus(p.values) }
	p.keys.Menu = func(k key) *fyne.Menu { return fyne.NewMenu("", p.groupItem(k.Key)) }

	p.values.MarkSorted("Total")
	p.values.Key = func(v value) string { return p.current.Key + "=" + v.Value }
	p.values.Empty = "No value matches the search."
	p.values.OnTap = p.toggleKept
	p.values.OnActivate = func(v value) { host.AddFilter(p.filter(model.TagFocus, v)) }
	p.values.Menu = func(v value) *fyne.Menu {
		return fyne.NewMenu("", p.valueItems(func() (value, bool) { return v, true })...)
	}

	p.chart = histogram.New(host, func(first, last int) { p.keepRange(p.current.bins[first].from, p.current.bins[last].to) })
	p.chart.Hidden = true
	p.right = control.Column(p.values, p.chart, p.values)
	p.body = panel.NewBody(control.Split(p.keys, p.right, 0.26))
	p.loader = host.NewLoader(model.TagsPanel, p.body)
	return p
}

// Content implements panel.Panel.
func (p *Panel) Content() fyne.CanvasObject { return p.body }

// Keyboard implements panel.Panel.
func (p *Panel) Keyboard() fyne.Focusable { return p.keys }

// Pause implements panel.Panel.
func (p *Panel) Pause() { p.loader.Pause() }

// Unload implements panel.Panel.
func (p *Panel) Unload() {
	p.header, p.current = model.Header{}, key{}
	p.keys.Clear()
	p.values.Clear()
	p.values.SetFilter(nil)
	p.chart.Set(histogram.Bars{})
}

// Update implements panel.Panel.
func (p *Panel) Update(s state.State) {
	before := p.state
	p.state = s
	if key := s.Tags.Key; key != before.Tags.Key && key != p.current.Key { // from the history or a saved view
		p.loader.Forget()
	}
	tags := p.host.Reporter().Tags
	panel.Load(p.loader, s, func(ctx context.Context) (report, error) {
		r, err := tags(ctx, s.Query)
		return prepare(r, s.Query), err
	}, p.show)
	if !p.loader.Busy() && (s.Scale != before.Scale || s.Search != before.Search) {
		p.showValues(p.current)
	}
	p.showHint()
}

func (p *Panel) showHint() {
	if !p.loader.Busy() && len(p.current.values) > 0 {
		hint := "Click a value to keep only its samples, and click it again to undo that."
		if c, q := p.host.Contents(), p.state.Query; !q.Idle && state.ShowsWall(q, c) {
			hint = "This panel counts idle time too. Click a value to keep only its samples."
		}
		p.host.Status(hint)
	}
}

// prepare leaves out the keys that no sample in this view has. One that a filter names stays, so that the filter can be undone here.
func prepare(tags model.Tags, q model.Query) report {
	r := report{header: tags.Header}
	for _, tag := range tags.Tags {
		if len(tag.Rows) > 0 || slices.ContainsFunc(q.Filters, func(f model.Filter) bool { return f.Key == tag.Key }) {
			r.keys = append(r.keys, key{Tag: tag, values: describe.TagParts(tag), bins: binsOf(tag)})
		}
	}
	return r
}

func (p *Panel) show(r report) {
	p.header = r.header
	count := present.Column(describe.Amount("Values", "", "", func(k key) int64 { return int64(len(k.Rows)) }), r.keys)
	count.Width, count.Spare = 72, grid.Aside
	name := present.Column(describe.Names("Tag", key.name), r.keys)
	name.Width = 90
	p.keys.Set([]grid.Column[key]{name, count}, r.keys)
	if empty := r.header.Kept == 0 && r.header.Base.Kept == 0; empty || len(r.keys) == 0 {
		p.showValues(key{})
		if empty {
			p.body.SayEmpty(r.header)
		} else {
			p.body.Say("These samples have no tags",
				"Tags are labels that a profiler puts on samples, such as the thread's name. Go programs set them with pprof.Do.")
		}
		return
	}
	k := r.keys[max(slices.IndexFunc(r.keys, func(k key) bool { return k.Key == p.state.Tags.Key }), 0)]
	p.keys.SetCursor(k.Key)
	p.values.ScrollToTop()
	p.showValues(k)
	p.showHint()
}

func (p *Panel) showValues(k key) {
	p.current = k
	values := describe.TagValues(k.Tag)
	label := func(v value) string { return values.Cell(v).Text }
	name := present.Column(values, k.values)
	name.Width, name.Grow = 120, 1.4
	name.Compare = func(a, b value) int {
		return cmp.Or(cmp.Compare(a.Number, b.Number), strings.Compare(a.Value, b.Value))
	}
	name.Cell = func(v value) grid.Cell {
		cell := present.Cell(values.Cell(v))
		if p.kept(v) {
			cell.Badge, cell.BadgeTone = "kept", look.Accent
		}
		return cell
	}
	columns := append([]grid.Column[value]{name}, p.figures(k)...)
	columns = append(columns, grid.Column[value]{
		Title: "Filter", Width: 66, Spare: 3, OnTap: func(v value) { p.host.AddFilter(p.filter(model.TagIgnore, v)) },
		Cell: func(value) grid.Cell { return grid.Cell{Text: "Exclude", Tone: look.Accent} },
	})
	var keep func(value) bool
	if p.state.Search != "" {
		matches := search.Text(p.state.Search)
		keep = func(v value) bool { return matches(label(v)) || matches(v.Value) }
	}
	p.values.Set(columns, k.values)
	p.values.SetFilter(keep)
	if p.chart.Focused() && len(k.bins) == 0 {
		panel.TakeFocus(p.values) // the range was too narrow for another histogram
	}
	p.chart.Set(barsOf(k, p.header, p.state.Scale))
	control.Reveal(p.right, p.chart, len(k.bins) > 0)
	p.host.ActionsChanged()
}

func (p *Panel) figures(k key) []grid.Column[value] {
	// The untagged rest does not set the length of the bars: it would often dwarf them.
	tagged := k.values[:len(k.Rows)]
	described := describe.Parts(p.header, p.header.Total, p.state.Scale, func(v value) describe.Part { return v })
	columns := present.Columns(described, tagged)
	if p.header.Compared {
		return columns
	}
	size := described[0].Size
	full := present.Largest(tagged, size)
	return append(columns, grid.Column[value]{Width: 70, Grow: 1, Spare: grid.Aside, Cell: func(v value) grid.Cell {
		if share := math.Abs(size(v)) / full; share <= 1 {
			return grid.Cell{Bar: share}
		}
		return grid.Cell{} // cut to fit, the bar would pass for that of the largest value
	}})
}

func (p *Panel) filter(kind model.FilterKind, v value) model.Filter {
	if v.Rest {
		return model.Filter{Kind: kind, Match: model.MatchUntagged, Key: p.current.Key}
	}
	return model.Filter{Kind: kind, Match: model.MatchExact, Key: p.current.Key, Text: v.Value}
}

func (p *Panel) kept(v value) bool {
	return slices.Contains(p.state.Query.Filters, p.filter(model.TagFocus, v))
}

func (p *Panel) toggleKept(v value) {
	if f := p.filter(model.TagFocus, v); p.kept(v) {
		p.host.SetQuery(p.state.Query.Without(f))
	} else {
		p.host.AddFilter(f)
	}
}

// keepRange replaces the key's range, so that zooming in leaves one chip.
func (p *Panel) keepRange(from, to int64) {
	q := p.state.Query
	for _, f := range q.Filters {
		if f.Kind == model.TagFocus && f.Match == model.MatchRange && f.Key == p.current.Key {
			q = q.Without(f)
		}
	}
	p.host.NoteTagUnit(p.current.Key, p.current.Unit)
	p.host.SetQuery(q.With(model.Filter{Kind: model.TagFocus, Match: model.MatchRange, Key: p.current.Key, Min: from, Max: to}))
}

func (p *Panel) valueItems(pick func() (value, bool)) []*fyne.MenuItem {
	item := func(label string, kind model.FilterKind) *fyne.MenuItem {
		return fyne.NewMenuItem(label, func() {
			if v, ok := pick(); ok {
				p.host.AddFilter(p.filter(kind, v))
			}
		})
	}
	return []*fyne.MenuItem{item("Keep only this value", model.TagFocus), item("Exclude this value", model.TagIgnore)}
}

func (p *Panel) groupItem(key string) *fyne.MenuItem {
	return fyne.NewMenuItem("Group the flame graph by this tag", func() {
		q := p.state.Query
		q.TagRoots = []string{key}
		p.host.SetQuery(q)
		p.host.Jump(model.FlamePanel, "")
	})
}

// Actions implements panel.Actor.
func (p *Panel) Actions() []*fyne.MenuItem {
	if len(p.current.values) == 0 {
		return nil
	}
	return append(p.valueItems(p.values.Current), p.groupItem(p.current.Key), p.values.SortMenu())
}

// Table implements panel.Tabler.
func (p *Panel) Table() tabular.Table {
	t := p.values.Table()
	t.Columns[0] = p.current.Key
	return t
}
