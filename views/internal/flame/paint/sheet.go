// Package paint turns the layout of a flame graph into pixels. It knows nothing of widgets.
package paint

import (
	"math"
	"sort"

	"proflens/internal/describe"
	"proflens/internal/palette"
	"proflens/model"
)

// A Sheet is a layout made ready for painting and hit testing. It never changes.
type Sheet struct {
	// Viewport is what the layout covers.
	model.Viewport
	boxes []model.Node
	tints []palette.Tint
	// style is what the tints were made for, and legend explains them.
	style    Style
	legend   []palette.Meaning
	compared bool
	// rows[d] is the index of the first box at depth d, and the last entry is len(boxes).
	rows []int
	// crowds[d] are the spans at depth d that hold only boxes too thin to be laid out.
	crowds [][]span
	// inOrder is set for a flame chart, whose layout has thin boxes too.
	inOrder bool
}

// A Style decides the colours: Scale those of a comparison, and By all others.
type Style struct {
	Scale describe.Scale
	By    model.Coloring
}

type span struct{ from, to float64 }

// NewSheet does the work that need not be repeated for each frame. Call it off the UI thread.
func NewSheet(flame model.Flame, covers model.Viewport, compared bool, style Style) *Sheet {
	s := newSheet(flame, covers, compared, style)
	s.findCrowds()
	return s
}

// NewChartSheet is NewSheet for boxes in order of time.
func NewChartSheet(flame model.Flame, covers model.Viewport, style Style) *Sheet {
	s := newSheet(flame, covers, false, style)
	s.inOrder = true
	return s
}

func newSheet(flame model.Flame, covers model.Viewport, compared bool, style Style) *Sheet {
	s := &Sheet{Viewport: covers, boxes: flame.Boxes, compared: compared}
	for i := range s.boxes {
		for len(s.rows) <= s.boxes[i].Depth {
			s.rows = append(s.rows, i)
		}
	}
	s.rows = append(s.rows, len(s.boxes))
	s.tint(style)
	return s
}

func (s *Sheet) tint(style Style) {
	s.style, s.tints, s.legend = style, make([]palette.Tint, len(s.boxes)), palette.Legend(s.boxes, s.compared, style.By)
	for i := range s.boxes {
		if s.compared {
			s.tints[i] = palette.OfChange(s.boxes[i], style.Scale)
		} else {
			s.tints[i] = palette.Of(&s.boxes[i], style.By)
		}
	}
}

// Legend explains the sheet's colours.
func (s *Sheet) Legend() []palette.Meaning { return s.legend }

func (s *Sheet) pixel() float64 { return (s.To - s.From) / float64(s.Pixels) }

// extent returns where a box is drawn. A thin box of a chart fills its pixel.
func (s *Sheet) extent(n *model.Node) (from, to float64) {
	pixel := s.pixel()
	if !s.inOrder || n.To-n.From >= pixel {
		return n.From, n.To
	}
	from = s.From + pixel*math.Floor(((n.From+n.To)/2-s.From)/pixel)
	return min(from, n.From), max(from+pixel, n.To)
}

// Styled returns the sheet in the colours of a style.
func (s *Sheet) Styled(style Style) *Sheet {
	if s == nil || s.style == style {
		return s
	}
	styled := *s
	styled.tint(style)
	return &styled
}

// findCrowds marks where callees were left out, which would otherwise look like flat time.
// Children come heaviest first, so the thin ones follow the last that is there.
func (s *Sheet) findCrowds() {
	s.crowds = make([][]span, s.Depth()+2)
	pixel := s.pixel()
	for depth := range s.Depth() + 1 {
		if depth == s.MaxDepth && depth > 0 {
			break
		}
		parents, children := s.row(depth), s.row(depth+1)
		for i := range parents {
			n := &parents[i]
			crowd := span{n.From, n.From + (n.To-n.From)*calleeShare(n.Cost)}
			for len(children) > 0 && children[0].Parent == n.ID {
				crowd.from, children = children[0].To, children[1:]
			}
			if crowd.to-crowd.from >= pixel {
				s.crowds[depth+1] = append(s.crowds[depth+1], crowd)
			}
		}
	}
}

// calleeShare is the part of a box that its callees take, on whichever side gives less.
func calleeShare(c model.Cost) float64 {
	share := 1.0
	for _, side := range [][2]int64{{c.Flat, c.Cum}, {c.BaseFlat, c.BaseCum}} {
		if flat, cum := side[0], side[1]; cum != 0 {
			share = min(share, 1-float64(flat)/float64(cum))
		}
	}
	return share
}

// Depth returns that of the deepest box, or -1 without boxes.
func (s *Sheet) Depth() int { return len(s.rows) - 2 }

func (s *Sheet) row(depth int) []model.Node {
	if depth < 0 || depth > s.Depth() {
		return nil
	}
	return s.boxes[s.rows[depth]:s.rows[depth+1]]
}

// within returns the range of boxes at a depth that reach into a span.
func (s *Sheet) within(depth int, from, to float64) (first, end int) {
	row := s.row(depth)
	if len(row) == 0 {
		return 0, 0
	}
	first = sort.Search(len(row), func(i int) bool { return row[i].To > from })
	end = sort.Search(len(row), func(i int) bool { return row[i].From > to })
	return s.rows[depth] + first, s.rows[depth] + end
}

// At returns the box at a depth that holds the position x.
func (s *Sheet) At(depth int, x float64) (model.Node, bool) {
	if first, end := s.within(depth, x, x); first < end {
		return s.boxes[first], true
	}
	for i, end := s.within(depth, x-s.pixel(), x+s.pixel()); i < end; i++ {
		if from, to := s.extent(&s.boxes[i]); from <= x && x < to {
			return s.boxes[i], true
		}
	}
	return model.Node{}, false
}

// Below returns the boxes in the next row that lie under n.
func (s *Sheet) Below(n model.Node) []model.Node {
	first, end := s.within(n.Depth+1, n.From, n.To)
	return s.boxes[first:end]
}

// Beside returns the next box in n's row: to the right for a step of 1, to the left for -1.
func (s *Sheet) Beside(n model.Node, step int) (model.Node, bool) {
	row := s.row(n.Depth)
	middle := (n.From + n.To) / 2
	i := sort.Search(len(row), func(i int) bool { return row[i].From > middle })
	if step < 0 {
		i = sort.Search(len(row), func(i int) bool { return row[i].To > middle }) - 1
	}
	if i < 0 || i >= len(row) {
		return model.Node{}, false
	}
	return row[i], true
}

// Covers reports whether the sheet reaches across the whole camera.
func (s *Sheet) Covers(v Camera) bool { return s.From <= v.From && s.To >= v.To }

// Serves reports whether the sheet has all that a layout of v would have.
func (s *Sheet) Serves(v model.Viewport) bool {
	return s.From == v.From && s.To == v.To && s.Pixels == v.Pixels && (s.MaxDepth >= v.MaxDepth || s.Depth() < s.MaxDepth)
}
