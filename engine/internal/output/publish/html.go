package publish

import (
	"context"
	"embed"
	"html/template"
	"io"
	"slices"

	"proflens/engine/internal/report/tree"
	"proflens/internal/describe"
	"proflens/internal/plain"
	"proflens/model"
)

//go:embed report.html report.css *.js
var files embed.FS

// A Report is a graph with the tables of the same query.
type Report struct {
	Graph
	// Tree is that of the graph, and Calls the same with its roots first and nothing folded.
	Tree, Calls *tree.Tree
	// Summary and Top are used for one profile, and Diff for a comparison.
	Summary  model.Summary
	Contents model.Contents
	Top      model.Top
	Diff     model.Diff
	Tags     model.Tags
	Charts   []Chart

	// Zoom, Selected and Listings are where the sender was. A listing shows the source that it has.
	Zoom     Span
	Selected model.Details
	Listings []model.Listing
}

// A Span is a part of a flame graph whose root runs from 0 to 1.
type Span struct{ From, To float64 }

type page struct {
	Title, Summary, Scale, Legend string
	Negative, Empty               string
	Flags, Warnings, Note         []string
	Verdict, Context              string
	Tone                          describe.Tone
	Overview                      *overview
	Charts                        []chart
	// Findings go above the flame graph, Selected beside it, and the others below it.
	Findings, Selected, Tables, Tags []table
	Flame                            flameData
	Swatches                         []swatch
}

// HTML writes the report as one page that loads nothing else.
func HTML(ctx context.Context, w io.Writer, r Report) error {
	v := r.Diff.Verdict
	p := page{
		Title: plain.Text(r.Title), Summary: r.summary(), Negative: r.Negative, Empty: r.whyEmpty(), Scale: r.Scale.Sentence(), Legend: r.legend(), Flags: r.flags(), Note: r.noteLines(),
		Verdict: plain.Text(v.Sentence), Context: plain.Text(describe.Grounds(v)), Tone: describe.VerdictTone(v),
	}
	for _, warning := range r.Warnings {
		p.Warnings = append(p.Warnings, plain.Text(warning))
	}
	// names holds the functions that the tables list, and later all that the script knows.
	names := &pool[string]{}
	names.add("")
	findings, ends, err := r.findingTables(ctx, names)
	if err != nil {
		return err
	}
	p.Overview = r.overview(names)
	p.Findings, p.Selected, p.Tables, p.Tags = findings, r.selectedTables(names), r.functionTables(names), r.tagTables()
	isEmpty := func(t table) bool { return t.Title != "" && len(t.Rows) == 0 }
	p.Tables, p.Tags = slices.DeleteFunc(p.Tables, isEmpty), slices.DeleteFunc(p.Tags, isEmpty)
	for _, c := range r.Charts {
		p.Charts = append(p.Charts, c.laidOut(names))
	}
	boxes, err := r.chooseBoxes(ctx, names, ends)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(boxes, func(b box) bool { return b.leftOut > 0 }) {
		p.Legend += " Hatched boxes stand for small calls that the report leaves out."
	}
	p.Flame, p.Swatches = r.flameData(boxes, names), r.swatches(drawn(boxes))
	p.Flame.Zoom = [2]int{inUnits(r.Zoom.From), inUnits(r.Zoom.To)}
	t, err := template.ParseFS(files, "report.html", "report.css", "*.js")
	if err != nil {
		return err
	}
	out := plain.NewWriter(w)
	if err := t.Execute(out, p); err != nil {
		return err
	}
	return out.Flush()
}

// chooseBoxes keeps the widest boxes, the paths of the findings, which have the given ends, and the heaviest of each listed function.
func (r Report) chooseBoxes(ctx context.Context, listed *pool[string], ends []model.Node) ([]box, error) {
	c := choice{r.Tree, map[model.NodeID]bool{}}
	if err := c.addWidest(ctx, r.Zoom); err != nil {
		return nil, err
	}
	for _, n := range ends {
		if r.Tree == r.Calls && len(c.nodes)+n.Depth <= mostBoxes {
			c.addPath(n)
		}
	}
	wanted := func(f model.Frame) bool {
		_, isListed := listed.positions[f.Name]
		_, functionIsListed := listed.positions[f.Function]
		return isListed || functionIsListed && r.Selected.Found && f.Function == r.Selected.Function
	}
	places, err := r.Tree.Heaviest(ctx, wanted, r.Tree.ByWidth, pathsEach)
	if err != nil {
		return nil, err
	}
	if err := c.addPaths(ctx, places); err != nil {
		return nil, err
	}
	return c.boxes(ctx)
}
