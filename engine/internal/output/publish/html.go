package publish

import (
	"context"
	"embed"
	"html/template"
	"io"
	"math"
	"unicode/utf16"

	"proflens/internal/caption"
	"proflens/internal/describe"
	"proflens/internal/palette"
	"proflens/internal/plain"
	"proflens/model"
)

//go:embed report.html report.css report.js
var files embed.FS

// A Report is a graph with the tables of the same query.
type Report struct {
	Graph
	// Top is used for one profile, and Diff for a comparison.
	Top  model.Top
	Diff model.Diff
	Tags model.Tags
}

// htmlMostBoxes keeps a report to some hundred kilobytes, whatever the profile.
const htmlMostBoxes = 5000

type page struct {
	Title, Summary, Legend string
	Flags, Notes, Note     []string
	Verdict, Context       string
	// Findings go above the flame graph, and Tables below it.
	Findings, Tables []table
	Flame            flameData
}

// HTML writes the report as one page that loads nothing else.
func HTML(ctx context.Context, w io.Writer, r Report) error {
	boxes, err := r.finestBoxes(ctx)
	if err != nil {
		return err
	}
	p := page{
		Title: plain.Text(r.Title), Summary: r.summary(), Legend: r.legend(),
		Flags: r.flags(), Note: r.noteLines(), Flame: r.flameData(boxes),
		Verdict: plain.Text(r.Diff.Verdict.Sentence), Context: plain.Text(describe.Grounds(r.Diff.Verdict)),
		Findings: r.findingTables(), Tables: append(r.functionTables(), r.tagTables()...),
	}
	for _, note := range r.Header.Notes {
		p.Notes = append(p.Notes, plain.Text(note))
	}
	t, err := template.ParseFS(files, "report.html", "report.css", "report.js")
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

// finestBoxes lays out ever finer while there is room, since the reader can zoom.
func (r Report) finestBoxes(ctx context.Context) ([]model.Node, error) {
	for pixels := 1024; ; pixels *= 4 {
		boxes, err := r.boxes(ctx, pixels, htmlMostBoxes)
		if err != nil || len(boxes) == htmlMostBoxes || pixels >= flameUnits {
			return boxes, err
		}
	}
}

// flameUnits is the width of the root in flameData.
const flameUnits = 1 << 20

// flameData is the graph as report.js reads it.
type flameData struct {
	// Boxes has six numbers a box: depth, left, width, and positions in Names, Figures and Looks.
	Boxes   []int       `json:"boxes"`
	Names   []string    `json:"names"`
	Figures []string    `json:"figures"`
	Looks   []flameLook `json:"looks"`
	// Tails holds where each name's shorter forms start, in UTF-16 units from its end.
	Tails [][]int `json:"tails"`
}

type flameLook struct {
	Light   string `json:"light"`
	Dark    string `json:"dark"`
	Arrow   string `json:"arrow,omitempty"`
	Inlined bool   `json:"inlined,omitempty"`
}

func (r Report) flameData(boxes []model.Node) flameData {
	var names, figures pool[string]
	var looks pool[flameLook]
	d := flameData{Boxes: []int{}}
	for _, n := range boxes {
		tint := r.tint(n)
		look := flameLook{hex(palette.For(false).Fill(tint)), hex(palette.For(true).Fill(tint)), arrow(tint), n.Inlined}
		left, right := int(math.Round(n.From*flameUnits)), int(math.Round(n.To*flameUnits))
		d.Boxes = append(d.Boxes, n.Depth, left, right-left, names.add(caption.Name(n)), figures.add(r.figures(n)), looks.add(look))
	}
	d.Names, d.Figures, d.Looks = names.values, figures.values, looks.values
	for _, name := range d.Names {
		lengths := []int{}
		for _, tail := range caption.Tails(name)[1:] {
			lengths = append(lengths, len(utf16.Encode([]rune(tail))))
		}
		d.Tails = append(d.Tails, lengths)
	}
	return d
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
