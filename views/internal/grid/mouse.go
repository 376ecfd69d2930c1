package grid

import (
	"cmp"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"proflens/internal/plain"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// pointer is what the mouse is doing.
type pointer struct {
	modifier fyne.KeyModifier
	onEdge   bool
	// A drag resizes a column or moves the scrollbar, as decided where it starts.
	dragging, scrolling bool
	resizing            string
	// Fyne holds a click back while it waits for a second, so double clicks are counted here.
	tappedRow int
	tappedAt  time.Time
}

// rowAt returns the row at a position, or -1.
func (g *Grid[T]) rowAt(at fyne.Position) int {
	row := int((float64(at.Y-HeaderHeight) + g.offset) / look.RowHeight)
	if at.Y < HeaderHeight || row >= len(g.rows) || g.onScrollbar(at) {
		return -1
	}
	return row
}

func (g *Grid[T]) onScrollbar(at fyne.Position) bool {
	return at.Y >= HeaderHeight && at.X >= g.Size().Width-scrollbarWidth && g.extent() > g.page()
}

func (g *Grid[T]) spanAt(x float32) (span, bool) {
	for _, s := range g.spans() {
		if x >= s.x && x < s.x+s.width {
			return s, true
		}
	}
	return span{}, false
}

// edgeAt returns the column whose title ends near a position.
func (g *Grid[T]) edgeAt(at fyne.Position) (span, bool) {
	s, ok := g.spanAt(at.X - 5)
	return s, ok && at.Y < HeaderHeight && at.X > s.x+s.width-5
}

// MouseDown implements desktop.Mouseable.
func (g *Grid[T]) MouseDown(e *desktop.MouseEvent) { g.pointer.modifier = e.Modifier }

// MouseUp implements desktop.Mouseable.
func (*Grid[T]) MouseUp(*desktop.MouseEvent) {}

// Tapped implements fyne.Tappable.
func (g *Grid[T]) Tapped(e *fyne.PointEvent) {
	panel.TakeFocus(g)
	g.host.Tip.Hide()
	s, inColumn := g.spanAt(e.Position.X)
	switch row := g.rowAt(e.Position); {
	case g.onScrollbar(e.Position):
		g.scrollTo(e.Position.Y)
	case e.Position.Y < HeaderHeight && inColumn:
		g.SortBy(g.columns[s.column].Title)
	case row < 0:
	case g.pointer.modifier&fyne.KeyModifierShortcutDefault != 0:
		g.toggled[row] = !g.toggled[row]
		g.Refresh()
	case g.pointer.modifier&fyne.KeyModifierShift != 0:
		g.moveTo(row, true)
	case inColumn && g.columns[s.column].OnTap != nil:
		g.columns[s.column].OnTap(g.rows[row])
	case inColumn && g.onArrow(row, s, e.Position.X):
		g.OnToggle(g.rows[row], !g.style(row).Open)
	default:
		g.tapRow(row)
	}
}

func (g *Grid[T]) onArrow(row int, s span, x float32) bool {
	text, _, _ := g.textRoom(s, g.style(row), Cell{})
	return g.OnToggle != nil && g.columns[s.column].Outline && g.style(row).Branch && x < text && x > text-indent-look.Gap
}

func (g *Grid[T]) tapRow(row int) {
	tapped, p := g.rows[row], &g.pointer
	double := row == p.tappedRow && time.Since(p.tappedAt) < fyne.CurrentApp().Driver().DoubleTapDelay()
	p.tappedRow, p.tappedAt = row, time.Now()
	if double {
		p.tappedAt = time.Time{}
		g.activate()
		return
	}
	g.moveTo(row, false)
	if g.OnTap != nil {
		g.OnTap(tapped)
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (g *Grid[T]) TappedSecondary(e *fyne.PointEvent) {
	if row := g.rowAt(e.Position); row >= 0 {
		panel.TakeFocus(g)
		clicked := g.rows[row]
		if !g.selected(row) {
			g.moveTo(row, false)
		}
		g.showMenu(clicked, e.AbsolutePosition)
	}
}

func (g *Grid[T]) showMenu(row T, at fyne.Position) {
	var items []*fyne.MenuItem
	if g.Menu != nil {
		if menu := g.Menu(row); menu != nil {
			items = menu.Items
		}
	}
	g.host.ShowMenu(g, fyne.NewMenu("", append(items, fyne.NewMenuItem("Copy rows", g.CopyRows))...), at)
}

// Scrolled implements fyne.Scrollable.
func (g *Grid[T]) Scrolled(e *fyne.ScrollEvent) {
	g.offset -= float64(int(e.Scrolled.DY * 2.64)) // a notch of 25 is three rows
	g.follow = false
	g.host.Tip.Hide()
	g.Refresh()
}

func (g *Grid[T]) scrollTo(y float32) {
	_, length := g.thumb()
	g.offset = float64(int(float64(y-HeaderHeight-length/2) / (g.page() - float64(length)) * (g.extent() - g.page())))
	g.Refresh()
}

// Dragged implements fyne.Draggable.
func (g *Grid[T]) Dragged(e *fyne.DragEvent) {
	p := &g.pointer
	if !p.dragging {
		start := e.Position.Subtract(e.Dragged)
		p.dragging, p.scrolling = true, g.onScrollbar(start)
		if s, ok := g.edgeAt(start); ok {
			p.resizing = g.columns[s.column].Title
			// The columns to the left must hold still, or the edge would not follow the mouse.
			for _, left := range g.spans() {
				if left.column <= s.column {
					g.dragged[g.columns[left.column].Title] = left.width
				}
			}
		}
		g.host.Tip.Hide()
	}
	switch {
	case p.scrolling:
		g.scrollTo(e.Position.Y)
	case p.resizing != "":
		g.dragged[p.resizing] = max(g.dragged[p.resizing]+e.Dragged.DX, narrowest)
		g.Refresh()
	}
}

// DragEnd implements fyne.Draggable.
func (g *Grid[T]) DragEnd() { g.pointer = pointer{} }

// Cursor implements desktop.Cursorable.
func (g *Grid[T]) Cursor() desktop.Cursor {
	if g.pointer.onEdge {
		return desktop.HResizeCursor
	}
	return desktop.DefaultCursor
}

// MouseIn implements desktop.Hoverable.
func (g *Grid[T]) MouseIn(e *desktop.MouseEvent) { g.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable. It never redraws the raster.
func (g *Grid[T]) MouseMoved(e *desktop.MouseEvent) {
	_, g.pointer.onEdge = g.edgeAt(e.Position)
	row := g.rowAt(e.Position)
	if row < 0 {
		g.hover.Resize(fyne.Size{})
	} else {
		top := max(g.rowTop(row), HeaderHeight)
		g.hover.FillColor = look.Colors().Hover
		g.hover.Resize(fyne.NewSize(g.Size().Width, min(g.rowTop(row)+look.RowHeight, g.Size().Height)-top))
		g.hover.Move(fyne.NewPos(0, top))
	}
	if title, line := g.tipAt(e.Position, row); title != "" {
		g.host.Tip.Show(e.AbsolutePosition, title, line)
	} else {
		g.host.Tip.Hide()
	}
}

func (g *Grid[T]) tipAt(at fyne.Position, row int) (title, line string) {
	s, ok := g.spanAt(at.X)
	if !ok {
		return "", ""
	}
	column := g.columns[s.column]
	if row < 0 {
		if at.Y < HeaderHeight && cmp.Or(column.Tip, column.Short) != "" {
			return column.Title, column.Tip
		}
		return "", ""
	}
	cell := column.Cell(g.rows[row])
	style := g.style(row)
	t := ink.Type{Size: look.TextSize, Style: fyne.TextStyle{Bold: style.Bold || cell.Bold}}
	_, room, badged := g.textRoom(s, style, cell)
	if cell.Badge != "" && !badged {
		return cell.Text + " (" + cell.Badge + ")", cell.Tip
	}
	if t.Width(plain.Text(cell.Text)) > room {
		return cell.Text, cell.Tip
	}
	return cell.Tip, ""
}

// MouseOut implements desktop.Hoverable.
func (g *Grid[T]) MouseOut() {
	g.hover.Resize(fyne.Size{})
	g.host.Tip.Hide()
}
