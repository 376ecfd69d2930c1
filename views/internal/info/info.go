// Package info is the panel that describes the open files.
package info

import (
	"fyne.io/fyne/v2"

	"proflens/internal/describe"
	"proflens/internal/search"
	"proflens/internal/tabular"
	"proflens/views/internal/grid"
	"proflens/views/internal/panel"
	"proflens/views/internal/state"
)

// Panel lists the facts, in sections that open and close.
type Panel struct {
	host     *panel.Host
	table    *grid.Grid[row]
	sections []section
	closed   map[string]bool
	shown    state.State
}

// New returns the panel.
func New(host *panel.Host) *Panel {
	p := &Panel{host: host, table: grid.New[row](host), closed: map[string]bool{}}
	p.table.Key = func(f row) string { return f.Label + "\x00" + f.Value }
	p.table.Empty = "Nothing matches the search."
	p.table.Style = func(f row) grid.Style {
		if f.heading {
			return grid.Style{Bold: true, Branch: true, Open: !p.closed[f.Label]}
		}
		return grid.Style{}
	}
	p.table.OnToggle = func(f row, open bool) {
		p.closed[f.Label] = !open
		p.show()
	}
	return p
}

// Content implements panel.Panel.
func (p *Panel) Content() fyne.CanvasObject { return p.table }

// Keyboard implements panel.Panel.
func (p *Panel) Keyboard() fyne.Focusable { return p.table }

// Pause implements panel.Panel. There is no work to stop.
func (*Panel) Pause() {}

// Unload implements panel.Panel.
func (p *Panel) Unload() {
	p.sections = nil
	p.table.Clear()
}

// Update implements panel.Panel.
func (p *Panel) Update(s state.State) {
	before := p.shown
	p.shown = s
	if s.Data != before.Data {
		p.sections = sectionsOf(p.host.Contents())
	}
	if s.Data != before.Data || s.Search != before.Search {
		p.show()
	}
}

func (p *Panel) show() {
	matches := search.Text(p.shown.Search)
	var rows []row
	for _, s := range p.sections {
		var found []row
		for _, f := range s.facts {
			if matches(f.Label) || matches(f.Value) {
				found = append(found, row{Fact: f})
			}
		}
		if len(found) > 0 {
			rows = append(rows, row{describe.Fact{Label: s.title}, true})
		}
		if !p.closed[s.title] {
			rows = append(rows, found...)
		}
	}
	p.table.Set([]grid.Column[row]{
		{Title: "Property", Width: 230, Grow: 0.1, Outline: true, Cell: labelCell},
		{Title: "Value", Width: 200, Grow: 1, Cell: valueCell},
	}, rows)
}

// Table implements panel.Tabler.
func (p *Panel) Table() tabular.Table { return p.table.Table() }
