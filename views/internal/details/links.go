package details

import (
	"slices"

	"fyne.io/fyne/v2"

	"proflens/internal/caption"
	"proflens/internal/describe"
	"proflens/internal/plain"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/grid"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/present"
)

// preview is how many rows of a section show until the user asks for the rest.
const preview = 4

const namesTitle = "Calls and tags"

// links lists what a function's cost is split by: callers, callees and tags, a section each.
type links struct {
	host    *panel.Host
	grid    *grid.Grid[link]
	details model.Details
	scale   describe.Scale
	// opened holds the sections that the user has opened or closed, and whole those shown beyond their preview.
	opened, whole map[string]bool
	// endings counts the listed functions that have each ending.
	endings map[string]int
}

type linkKind int

const (
	titleLink linkKind = iota
	callLink
	tagLink
	restLink
)

type link struct {
	kind linkKind
	// section identifies the section that the row is in.
	section, text string
	part          describe.Part
	// count is a title's number of rows, and open whether they show.
	count int
	open  bool
	// filter picks a tag value's samples.
	filter model.Filter
}

func newLinks(host *panel.Host) *links {
	l := &links{host: host, grid: grid.New[link](host), opened: map[string]bool{}, whole: map[string]bool{}}
	g := l.grid
	g.Key = func(row link) string { return string(rune('0'+row.kind)) + row.section + "\x00" + row.text }
	g.Style = func(row link) grid.Style {
		return grid.Style{Bold: row.kind == titleLink, Branch: row.kind == titleLink && row.count > 0, Open: row.open}
	}
	g.OnToggle = l.toggle
	g.OnActivate = l.activate
	g.OnTap = func(row link) {
		if row.kind != tagLink { // a filter is too much for one click
			l.activate(row)
		}
	}
	g.Menu = l.menu
	return l
}

// reset prepares for another function.
func (l *links) reset() {
	clear(l.whole)
	l.grid.SetCursor("")
	l.grid.ScrollToTop()
}

func (l *links) show(d model.Details, scale describe.Scale) {
	l.details, l.scale = d, scale
	l.fill()
}

func (l *links) toggle(row link, open bool) {
	l.opened[row.section] = open
	l.fill()
}

func (l *links) activate(row link) {
	switch row.kind {
	case titleLink:
		l.toggle(row, !row.open)
	case callLink:
		l.host.Select(row.text)
	case tagLink:
		l.host.AddFilter(row.filter)
	case restLink:
		l.whole[row.section] = true
		l.fill()
	}
}

func (l *links) menu(row link) *fyne.Menu {
	switch row.kind {
	case callLink:
		return l.host.FunctionMenu(row.text)
	case tagLink:
		ignore := row.filter
		ignore.Kind = model.TagIgnore
		return fyne.NewMenu("",
			fyne.NewMenuItem("Focus: keep its samples", func() { l.host.AddFilter(row.filter) }),
			fyne.NewMenuItem("Ignore: drop its samples", func() { l.host.AddFilter(ignore) }))
	}
	return nil
}

func (l *links) fill() {
	d := l.details
	rows := slices.Concat(l.section("callers", "Callers", true, l.calls(d.Callers)), l.section("callees", "Callees", true, l.calls(d.Callees)))
	pool := slices.IndexFunc(d.Tags, func(t model.Tag) bool { return t.Key == model.PoolKey })
	if pool >= 0 {
		rows = append(rows, l.section("pools", "Threadpools", true, values(d.Tags[pool]))...)
	}
	for i, tag := range d.Tags {
		if i != pool {
			rows = append(rows, l.section("tag "+tag.Key, "Tag "+tag.Key, len(d.Tags) == 1, values(tag))...)
		}
	}
	l.endings = countEndings(rows)
	l.grid.Set(l.columns(), rows)
}

func countEndings(rows []link) map[string]int {
	endings := map[string]int{}
	for _, row := range rows {
		if name := plain.Text(row.text); row.kind == callLink && endings[name] == 0 {
			for _, ending := range caption.Labels(name) {
				endings[ending]++
			}
		}
	}
	return endings
}

func (l *links) calls(all []model.Call) []link {
	rows := make([]link, len(all))
	for i, part := range describe.CallParts(describe.InReadingOrder(all, l.details.Header, l.scale)) {
		rows[i] = link{kind: callLink, text: part.Value, part: part}
	}
	return rows
}

func values(tag model.Tag) []link {
	var rows []link
	names := describe.TagValues(tag)
	for _, part := range describe.TagParts(tag) {
		filter := model.KeepTag(tag.Key, part.Value)
		if part.Rest {
			filter = model.Filter{Kind: model.TagFocus, Match: model.MatchUntagged, Key: tag.Key}
		}
		rows = append(rows, link{kind: tagLink, text: names.Cell(part).Text, part: part, filter: filter})
	}
	return rows
}

// section returns a title and the rows that show under it.
func (l *links) section(id, title string, openAtFirst bool, rows []link) []link {
	open, chosen := l.opened[id]
	head := link{kind: titleLink, text: title, count: len(rows), open: open || !chosen && openAtFirst}
	switch {
	case !head.open:
		rows = nil
	case len(rows) > preview+1 && !l.whole[id]:
		rows = append(rows[:preview], link{kind: restLink, text: units.Count(int64(len(rows)-preview)) + " more…"})
	}
	rows = append([]link{head}, rows...)
	for i := range rows {
		rows[i].section = id
	}
	return rows
}

func (l *links) columns() []grid.Column[link] {
	d := l.details
	described := describe.Parts(d.Header, d.Cum, l.scale, func(row link) describe.Part { return row.part })
	figures := present.Columns(described, nil)
	if d.Compared {
		// In a narrow pane the change stays, and the two sides give way to the names.
		const base, next, ratio = 0, 1, 3
		figures[base].Spare, figures[next].Spare, figures[ratio].Spare = grid.Aside+1, grid.Aside+1, grid.Aside
	} else {
		const cum, share = 0, 1
		figures[cum] = present.WithBars(figures[cum], described[cum].Size, float64(d.Cum), look.SecondBar)
		figures[cum].Title, figures[share].Title = "Cum", "Share of this function's cum"
	}
	costs := len(figures)
	figures = append(figures, present.Columns(describe.CallCounts(d.Header, func(row link) int64 { return row.part.Calls }), nil)...)
	for i := range figures {
		c := &figures[i]
		cell := c.Cell
		c.Width, c.Compare = min(c.Width, 80), nil
		c.Cell = func(row link) grid.Cell {
			if row.kind == titleLink || row.kind == restLink || row.kind == tagLink && i >= costs {
				return grid.Cell{}
			}
			return cell(row)
		}
	}
	names := grid.Column[link]{Title: namesTitle, Width: 150, Wish: 170, Grow: 1, Outline: true, Cell: l.name}
	return append([]grid.Column[link]{names}, figures...)
}

// name drops a function's package where room is short, since its end tells more, but keeps enough to tell the rows apart.
func (l *links) name(row link) grid.Cell {
	cell := grid.Cell{Text: row.text}
	switch row.kind {
	case titleLink:
		cell.Badge = units.Count(int64(row.count))
		if row.count == 0 {
			cell.Badge = "none"
		}
	case restLink:
		cell.Tone = look.Accent
	case tagLink:
		cell.Tip = "Double-click to keep only these samples"
	case callLink:
		const margins = 30
		room := l.grid.WidthOf(namesTitle) - margins
		for i, ending := range caption.Labels(plain.Text(row.text)) {
			if i > 0 && l.endings[ending] > 1 {
				break
			}
			cell.Text = ending
			if (ink.Type{Size: look.TextSize}).Width(ending) <= room {
				break
			}
		}
		if cell.Text != row.text {
			cell.Tip = row.text
		}
	}
	return cell
}
