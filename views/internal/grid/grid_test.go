package grid

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"proflens/internal/background"
	"proflens/internal/tabular"
	"proflens/internal/units"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// numbers returns a grid of 0 to count-1, in a column of values and one of names.
func numbers(t testing.TB, count int) (*Grid[int64], *background.Loop) {
	test.NewTempApp(t).Settings().SetTheme(look.Theme("light"))
	loop := background.NewManualLoop()
	g := New[int64](panel.NewHost(loop, nil))
	g.Key = func(n int64) string { return strconv.FormatInt(n, 10) }
	rows := make([]int64, count)
	for i := range rows {
		rows[i] = int64(i)
	}
	spare := textColumn("File", func(int64) string { return strings.Repeat("long/", 100) })
	spare.Spare = 1
	g.Set([]Column[int64]{
		sizeColumn(count),
		textColumn("Name", func(n int64) string { return fmt.Sprint("=name", n) }),
		spare,
	}, rows)
	window := test.NewTempWindow(t, g)
	window.SetPadded(false)
	window.Resize(fyne.NewSize(800, HeaderHeight+10*look.RowHeight))
	return g, loop
}

func at(x float32, row int) fyne.Position {
	return fyne.NewPos(x, HeaderHeight+(float32(row)+0.5)*look.RowHeight)
}

func drag(g fyne.Draggable, from fyne.Position, dx, dy float32) {
	g.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: from.AddXY(dx, dy)}, Dragged: fyne.NewDelta(dx, dy)})
	g.DragEnd()
}

func TestTitleSortsAndTheCursorStaysOnItsRow(t *testing.T) {
	for _, count := range []int{5, 200_000} {
		g, loop := numbers(t, count)
		test.TapAt(g, at(150, 1))
		for _, first := range []int{count - 1, 0} {
			test.TapAt(g, fyne.NewPos(40, 10))
			loop.Wait()
			if row, _ := g.Current(); g.Rows()[0] != int64(first) || row != 1 {
				t.Errorf("of %d rows, %d is first and %d is under the cursor", count, g.Rows()[0], row)
			}
		}
	}
}

func TestOnlyTheLatestFilterShows(t *testing.T) {
	g, loop := numbers(t, 10_000)
	g.SetFilter(func(n int64) bool { return n < 100 })
	g.SetFilter(func(n int64) bool { return n > 9997 })
	loop.Wait()
	if !slices.Equal(g.Rows(), []int64{9998, 9999}) {
		t.Errorf("%d rows show", len(g.Rows()))
	}
}

func TestKeysAndScrollbarReachTheLastOfAMillionRows(t *testing.T) {
	g, _ := numbers(t, 1_000_000)
	g.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEnd})
	if row := g.rowAt(at(150, 9)); row != 999_999 {
		t.Errorf("after End, the last row in sight is %d", row)
	}
	g.TypedKey(&fyne.KeyEvent{Name: fyne.KeyHome})
	drag(g, fyne.NewPos(795, HeaderHeight+5), 0, 1000)
	if row := g.rowAt(at(150, 9)); row != 999_999 {
		t.Errorf("after a drag, the last row in sight is %d", row)
	}
}

func TestCopyTakesTheSelectedRowsAsText(t *testing.T) {
	g, _ := numbers(t, 9)
	g.Set(g.columns[:2], g.Rows())
	test.TapAt(g, at(150, 1))
	g.KeyDown(&fyne.KeyEvent{Name: desktop.KeyShiftLeft})
	g.TypedKey(&fyne.KeyEvent{Name: fyne.KeyDown})
	g.MouseDown(&desktop.MouseEvent{Modifier: fyne.KeyModifierShortcutDefault})
	test.TapAt(g, at(150, 5))
	g.TypedShortcut(&fyne.ShortcutCopy{})
	if got, want := fyne.CurrentApp().Clipboard().Content(), "Size (count)\tName\n1\t'=name1\n2\t'=name2\n5\t'=name5\n"; got != want {
		t.Errorf("copied %q, want %q", got, want)
	}
}

func TestColumnsFitAndResize(t *testing.T) {
	g, _ := numbers(t, 3)
	for width, columns := range map[float32]int{400: 2, 800: 3, 3840: 3} {
		g.Resize(fyne.NewSize(width, 200))
		spans := g.spans()
		if last := spans[len(spans)-1]; len(spans) != columns || last.x+last.width > width || last.x+last.width < width-scrollbarWidth-3 {
			t.Errorf("at %v the columns are %v", width, spans)
		}
	}
	drag(g, fyne.NewPos(88, 10), 30, 0)
	if got := g.spans()[0].width; got != 118 {
		t.Errorf("the dragged column is %v wide", got)
	}
}

func TestWholeNamesComeBeforeAnAsideButNotBeforeFigures(t *testing.T) {
	g, _ := numbers(t, 3)
	g.columns[0].Spare, g.columns[1].Wish, g.columns[2].Spare = 1, 500, Aside
	for width, want := range map[float32][3]float32{400: {88, 312, 0}, 700: {88, 612, 0}, 788: {88, 500, 200}} {
		g.Resize(fyne.NewSize(width+scrollbarWidth, 200))
		if got := [3]float32{g.WidthOf("Size"), g.WidthOf("Name"), g.WidthOf("File")}; got != want {
			t.Errorf("at %v the widths are %v, want %v", width, got, want)
		}
	}
}

func TestHoverShowsWhatWasCut(t *testing.T) {
	g, _ := numbers(t, 3)
	for x, want := range map[float32]string{150: "", 700: strings.Repeat("long/", 100)} {
		g.MouseMoved(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: at(x, 0)}})
		if got := strings.TrimSpace(g.host.Tip.Text()); got != want {
			t.Errorf("at %v the tooltip is %q", x, got)
		}
	}
}

func BenchmarkDraw(b *testing.B) {
	g, _ := numbers(b, 200_000)
	g.Resize(fyne.NewSize(1600, 900))
	for b.Loop() {
		g.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -25)})
		g.draw(1600, 900)
	}
}

func textColumn(title string, text func(int64) string) Column[int64] {
	return Column[int64]{
		Title: title, Width: 200, Grow: 1,
		Cell:    func(n int64) Cell { return Cell{Text: text(n)} },
		Compare: func(a, b int64) int { return strings.Compare(text(a), text(b)) },
	}
}

func sizeColumn(largest int) Column[int64] {
	return Column[int64]{
		Title: "Size", Unit: "count", Width: 88, Number: true, Compare: cmp.Compare[int64], Value: tabular.Int,
		Cell: func(n int64) Cell { return Cell{Text: units.Count(n), Bar: float64(n) / float64(largest)} },
	}
}

func TestShiftIsNotStuckAfterACapitalOrAColon(t *testing.T) {
	g, _ := numbers(t, 9)
	g.Set(g.columns[:2], g.Rows())
	g.OnRune = func(rune) bool { return true }
	test.TapAt(g, at(150, 1))
	g.KeyDown(&fyne.KeyEvent{Name: desktop.KeyShiftLeft})
	g.TypedRune(':')
	g.TypedKey(&fyne.KeyEvent{Name: fyne.KeyDown})
	g.TypedShortcut(&fyne.ShortcutCopy{})
	if got := fyne.CurrentApp().Clipboard().Content(); strings.Contains(got, "name1") || !strings.Contains(got, "name2") {
		t.Errorf("copied %q", got)
	}
}

func TestABadgeGivesWayToItsText(t *testing.T) {
	g, _ := numbers(t, 1)
	cell := Cell{Text: "GET /checkout", Badge: "3 unfinished"}
	for width, want := range map[float32]string{110: "GET /checkout (3 unfinished)", 300: ""} {
		g.Set([]Column[int64]{{Title: "Name", Width: width, Cell: func(int64) Cell { return cell }}}, []int64{0})
		_, room, badged := g.textRoom(g.spans()[0], Style{}, cell)
		if tip, _ := g.tipAt(at(20, 0), 0); room < 90 || badged != (want == "") || tip != want {
			t.Errorf("of %v px the text has %v, with a badge: %v, and the tip %q", width, room, badged, tip)
		}
	}
}
