package publish

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"proflens/engine/internal/query/names"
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
	Boxes   []int          `json:"boxes"`
	Folded  []foldedBox    `json:"folded,omitempty"`
	Figures []flameFigures `json:"figures"`
	Looks   []flameLook    `json:"looks"`
	Names   []string       `json:"names"`
	// Tails holds where each name's shorter forms start, in UTF-16 units from its end.
	Tails [][]int `json:"tails"`
	// Bare has, by position in Names, a name without its arguments where that differs. Its Tails are then those of that form.
	Bare map[int]string `json:"bare"`
	// Totals has each name's position in Costs.
	Totals []int       `json:"totals"`
	Costs  []frameCost `json:"costs"`
	// Unnamed says which functions are not among Names. It is empty if all are.
	Unnamed string `json:"unnamed"`
	// Nouns are the words for one name and for several.
	Nouns    [2]string `json:"nouns"`
	Compared bool      `json:"compared"`
	// Whole is what shares are of. Negative is set if any value is.
	Whole    amounts `json:"whole"`
	Negative bool    `json:"negative"`
	// Realigned are the positions in Names whose base figures in the boxes are not as recorded, with -1 for those without a position.
	Realigned []int `json:"realigned"`
	// Widthless is the cost that no box shows, such as that of paths which only the side without widths has.
	Widthless amounts `json:"widthless"`

	// Zoom is the span to open on, and Selected the positions in Names of the sender's function.
	Zoom     [2]int `json:"zoom"`
	Selected []int  `json:"selected"`
}

// A foldedBox has frames folded into it.
type foldedBox struct {
	// Box is a position among the boxes, and Names are those of the frames in flameData.Names.
	Box   int   `json:"box"`
	Names []int `json:"names"`
}

type flameFigures struct {
	Text string  `json:"t"`
	Cum  amounts `json:"c"`
}

// A frameCost is a flat and a cum.
type frameCost [2]amounts

// amounts are a value of the new side and one of the base. They are exact, so that the script can add them up.
type amounts [2]int64

// MarshalJSON leaves out a base of 0, and writes the many zeros of a sampled time as an exponent.
func (a amounts) MarshalJSON() ([]byte, error) {
	number := func(value int64) string {
		whole := strconv.FormatInt(value, 10)
		digits := strings.TrimRight(whole, "0")
		if zeros := len(whole) - len(digits); zeros > 2 {
			return digits + "e" + strconv.Itoa(zeros)
		}
		return whole
	}
	if a[1] == 0 {
		return []byte("[" + number(a[0]) + "]"), nil
	}
	return []byte("[" + number(a[0]) + "," + number(a[1]) + "]"), nil
}

type flameLook struct {
	Light   string `json:"light"`
	Dark    string `json:"dark"`
	Arrow   string `json:"arrow,omitempty"`
	Origin  string `json:"origin,omitempty"`
	Inlined bool   `json:"inlined,omitempty"`
}

// flameData adds to names, in which the root must be the first.
func (r Report) flameData(boxes []box, names *pool[string]) flameData {
	var figures pool[flameFigures]
	var looks pool[flameLook]
	d := flameData{Compared: r.Header.Compared, Nouns: [2]string{describe.Nouns(r.Query, 1), describe.Nouns(r.Query, 2)}}
	d.Whole, d.Negative, d.Bare = amounts{r.Header.Total, r.Header.Base.Total}, r.Negative != "", map[int]string{}
	var lefts []int // of the boxes above the current one
	for i, b := range boxes {
		d.Widthless = amounts{d.Widthless[0] + b.widthless.Cum, d.Widthless[1] + b.widthless.BaseCum}
		left, right := inUnits(b.From), inUnits(b.To)
		lefts = append(lefts[:b.Depth], left)
		name := -b.leftOut
		text, look := r.appearance(b)
		if b.leftOut == 0 && b.Depth > 0 {
			name = names.add(b.Name)
		}
		if b.leftOut == 0 && len(b.Folded) > 0 {
			folded := foldedBox{Box: i}
			for _, f := range b.Folded {
				folded.Names = append(folded.Names, names.add(f.Name))
			}
			d.Folded = append(d.Folded, folded)
		}
		d.Boxes = append(d.Boxes, b.Depth, left-lefts[max(b.Depth-1, 0)], max(right-left, 1),
			name, figures.add(flameFigures{text, amounts{b.Cum, b.BaseCum}}), looks.add(look))
	}
	d.Figures, d.Looks = figures.values, looks.values
	for i, name := range names.values {
		name = plain.Text(name)
		bare := bareName(name)
		if bare != name {
			d.Bare[i] = bare
		}
		d.Tails = append(d.Tails, tailLengths(bare))
	}
	r.addFunctions(&d, names)
	d.Realigned = r.realigned(names)
	return d
}

func (r Report) realigned(names *pool[string]) []int {
	positions := []int{}
	for _, name := range r.Tree.Realigned() {
		position, isNamed := names.positions[name]
		if !isNamed {
			position = -1
		}
		positions = append(positions, position)
	}
	slices.Sort(positions)
	return slices.Compact(positions)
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

// shortName is a function's name in a path: the last two parts of its bareName.
func shortName(name string) string { return caption.Short(bareName(name)) }

// bareName drops the template arguments, the parameters and the return type.
func bareName(name string) string { return names.Short(name) }

func tailLengths(name string) []int {
	lengths := []int{}
	for _, tail := range caption.Forms(name)[1:] {
		lengths = append(lengths, len(utf16.Encode([]rune(tail))))
	}
	return lengths
}

// addFunctions names the largest functions that have no box too, and gives all names their totals.
func (r Report) addFunctions(d *flameData, names *pool[string]) {
	size := func(row model.DiffRow) float64 {
		return max(units.Share(view.Abs(row.Cum), r.Header.Total), units.Share(view.Abs(row.BaseCum), r.Header.Base.Total))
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
		totals[name] = costs.add(frameCost{{row.Flat, row.BaseFlat}, {row.Cum, row.BaseCum}})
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
