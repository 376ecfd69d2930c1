package publish

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf16"

	"proflens/engine/internal/query/view"
	"proflens/internal/caption"
	"proflens/internal/describe"
	"proflens/internal/palette"
	"proflens/internal/plain"
	"proflens/internal/units"
	"proflens/model"
)

const (
	// flameUnits is the width of the root in flameData.
	flameUnits = 1 << 30
	// unboxedBytes is the room for the names of functions that have no box, so that a search knows of them.
	unboxedBytes = 100 << 10
)

// flameData is the graph as flame.js reads it.
type flameData struct {
	// Boxes has six numbers a box: depth, left edge from its caller's, width, and positions in Names, Figures and Looks.
	// A box for what was left out has minus their count in place of a name.
	Boxes []int `json:"boxes"`
	// Folded has the frames that are folded into a box, as its position and then theirs in Names.
	Folded  [][]int        `json:"folded,omitempty"`
	Figures []flameFigures `json:"figures"`
	Looks   []flameLook    `json:"looks"`
	Names   []string       `json:"names"`
	// Tails holds where each name's shorter forms start, in UTF-16 units from its end.
	Tails [][]int `json:"tails"`
	// Totals has each name's position in Costs.
	Totals []int       `json:"totals"`
	Costs  []frameCost `json:"costs"`
	// Unnamed says which functions are not among Names. It is empty if all are.
	Unnamed string `json:"unnamed"`
	// Nouns are the words for one name and for several.
	Nouns    [2]string `json:"nouns"`
	Compared bool      `json:"compared"`
	// Widthless is the cost that no box shows, such as that of paths which only the side without widths has.
	Widthless shares `json:"widthless"`

	// Zoom is the span to open on, and Selected the positions in Names of the sender's function.
	Zoom     [2]int `json:"zoom"`
	Selected []int  `json:"selected"`
}

type flameFigures struct {
	Text string `json:"t"`
	Cum  shares `json:"c"`
}

// A frameCost is a flat and a cum.
type frameCost [2]shares

// shares are a cost as parts of the new side's total, and of the base's.
type shares [2]float64

// MarshalJSON writes whole ten-millionths, of which a share that is not 0 has at least one. A base of 0 is left out.
func (s shares) MarshalJSON() ([]byte, error) {
	whole := func(share float64) float64 {
		if share == 0 {
			return 0
		}
		return math.Copysign(max(math.Round(math.Abs(share)*1e7), 1), share)
	}
	if s[1] == 0 {
		return fmt.Appendf(nil, "[%.0f]", whole(s[0])), nil
	}
	return fmt.Appendf(nil, "[%.0f,%.0f]", whole(s[0]), whole(s[1])), nil
}

type flameLook struct {
	Light   string `json:"light"`
	Dark    string `json:"dark"`
	Arrow   string `json:"arrow,omitempty"`
	Origin  string `json:"origin,omitempty"`
	Inlined bool   `json:"inlined,omitempty"`
}

func (r Report) shares(changed, base int64) shares {
	return shares{units.Share(changed, r.Header.Total), units.Share(base, r.Header.Base.Total)}
}

// flameData adds to names, in which the root must be the first.
func (r Report) flameData(boxes []box, names *pool[string]) flameData {
	var figures pool[flameFigures]
	var looks pool[flameLook]
	d := flameData{Compared: r.Header.Compared, Nouns: [2]string{describe.Nouns(r.Query, 1), describe.Nouns(r.Query, 2)}}
	var lefts []int // of the boxes above the current one
	for i, b := range boxes {
		widthless := r.shares(b.widthless.Cum, b.widthless.BaseCum)
		d.Widthless = shares{d.Widthless[0] + widthless[0], d.Widthless[1] + widthless[1]}
		left, right := inUnits(b.From), inUnits(b.To)
		lefts = append(lefts[:b.Depth], left)
		name := -b.leftOut
		text, look := r.appearance(b)
		if b.leftOut == 0 && b.Depth > 0 {
			name = names.add(b.Name)
		}
		if b.leftOut == 0 && len(b.Folded) > 0 {
			folded := []int{i}
			for _, f := range b.Folded {
				folded = append(folded, names.add(f.Name))
			}
			d.Folded = append(d.Folded, folded)
		}
		d.Boxes = append(d.Boxes, b.Depth, left-lefts[max(b.Depth-1, 0)], max(right-left, 1),
			name, figures.add(flameFigures{text, r.shares(b.Cum, b.BaseCum)}), looks.add(look))
	}
	d.Figures, d.Looks = figures.values, looks.values
	for _, name := range names.values {
		d.Tails = append(d.Tails, tailLengths(plain.Text(name)))
	}
	r.addFunctions(&d, names)
	return d
}

func inUnits(position float64) int { return int(math.Round(position * flameUnits)) }

func (r Report) appearance(b box) (figures string, look flameLook) {
	if b.leftOut > 0 {
		return r.leftOutFigures(b.Node), flameLook{}
	}
	// The script lists the folded frames, and the owner goes with the look, so that many boxes can share their figures.
	tint := r.tint(b.Node)
	return strings.Join(caption.Figures(b.Node, r.Header, r.Scale), "\n"),
		flameLook{hex(palette.For(false).Fill(tint)), hex(palette.For(true).Fill(tint)), arrow(tint), strings.Join(caption.Origin(b.Node), ""), b.Inlined}
}

func (r Report) leftOutFigures(n model.Node) string {
	unit := r.Header.Type.Unit
	if r.Header.Compared {
		return "Base: " + units.Format(n.BaseCum, unit) + "\nNew: " + units.Format(n.Cum, unit)
	}
	return "Cum: " + units.Format(n.Cum, unit) + " (" + units.Percent(units.Share(n.Cum, r.Header.Total)) + ")"
}

func tailLengths(name string) []int {
	lengths := []int{}
	for _, tail := range caption.Tails(name)[1:] {
		lengths = append(lengths, len(utf16.Encode([]rune(tail))))
	}
	return lengths
}

// addFunctions names the largest functions that have no box too, and gives all names their totals.
func (r Report) addFunctions(d *flameData, names *pool[string]) {
	size := func(row model.DiffRow) float64 {
		s := r.shares(view.Abs(row.Cum), view.Abs(row.BaseCum))
		return max(s[0], s[1])
	}
	rows := r.functions()
	slices.SortStableFunc(rows, func(a, b model.DiffRow) int { return cmp.Compare(size(b), size(a)) })
	var costs pool[frameCost]
	costs.add(frameCost{})
	totals, room, unnamed, largest := map[int]int{}, unboxedBytes, 0, 0.0
	d.Selected = []int{}
	for _, row := range rows {
		if _, named := names.positions[row.Name]; !named {
			room -= len(row.Name) + 8
			if room < 0 {
				unnamed, largest = unnamed+1, max(largest, size(row))
				continue
			}
		}
		name := names.add(row.Name)
		totals[name] = costs.add(frameCost{r.shares(row.Flat, row.BaseFlat), r.shares(row.Cum, row.BaseCum)})
		if r.Selected.Found && row.Function == r.Selected.Function {
			d.Selected = append(d.Selected, name)
		}
	}
	for i, name := range names.values {
		d.Names, d.Totals = append(d.Names, plain.Text(name)), append(d.Totals, totals[i])
	}
	d.Names[0], d.Costs = caption.Root, costs.values
	if unnamed > 0 {
		d.Unnamed = "The report does not name " + units.Count(int64(unnamed)) + " small " + describe.Nouns(r.Query, unnamed) + ", each at most " +
			units.Percent(max(largest, 0.0001)) + " of the total."
	}
}

// functions returns all rows, as those of a comparison.
func (r Report) functions() []model.DiffRow {
	rows := slices.Clone(r.Diff.Rows)
	for _, row := range r.Top.Rows {
		rows = append(rows, model.DiffRow{Frame: row.Frame, Cost: model.Cost{Flat: row.Flat, Cum: row.Cum}})
	}
	return rows
}

// A pool numbers distinct values.
type pool[T comparable] struct {
	values    []T
	positions map[T]int
}

func (p *pool[T]) add(value T) int {
	position, known := p.positions[value]
	if !known {
		if p.positions == nil {
			p.positions = map[T]int{}
		}
		position = len(p.values)
		p.values, p.positions[value] = append(p.values, value), position
	}
	return position
}
