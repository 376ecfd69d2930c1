package page

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"proflens/engine/internal/output/publish"
	"proflens/engine/internal/report/tree"
	"proflens/internal/plain"
	"proflens/model"
)

// WriteHTML writes one small page that works offline: the query, the warnings, the summary or the verdict of a
// comparison, the timeline or trend, a flame graph that zooms, and the first rows of each table.
func (p Page) WriteHTML(ctx context.Context, w io.Writer) error {
	graph, t, err := p.flameGraph(ctx)
	if err != nil {
		return err
	}
	r := publish.Report{Graph: graph, Tree: t, Calls: t}
	if graph.Header.Compared && (graph.Options.Inverted || graph.Options.FoldChains) {
		if r.Calls, err = p.CallTree(ctx, r.Query, model.TreeOptions{}); err != nil {
			return err
		}
	}
	if r.Zoom, err = zoomOf(ctx, t, p.Options); err != nil {
		return err
	}
	for _, add := range []func(context.Context, *publish.Report) error{p.addTables, p.addSelected, p.addCharts} {
		if err := add(ctx, &r); err != nil {
			return err
		}
	}
	return publish.HTML(ctx, w, r)
}

func zoomOf(ctx context.Context, t *tree.Tree, options model.ExportOptions) (publish.Span, error) {
	if options.ZoomOn == "" {
		if options.From >= 0 && options.From < options.To && options.To <= 1 {
			return publish.Span{From: options.From, To: options.To}, nil
		}
		return publish.Span{To: 1}, nil
	}
	found, err := t.Search(ctx, model.Search{Text: options.ZoomOn, Exact: true})
	if err != nil {
		return publish.Span{}, err
	}
	if len(found.Places) == 0 {
		return publish.Span{}, fmt.Errorf("the flame graph has no box for %s to zoom on", plain.Text(options.ZoomOn))
	}
	n, err := t.Reveal(ctx, found.Places[0])
	return publish.Span{From: n.From, To: n.To}, err
}

func (p Page) addTables(ctx context.Context, r *publish.Report) (err error) {
	if r.Header.Compared {
		if r.Diff, err = p.Diff(ctx, r.Query); err == nil {
			r.Diff.Verdict.Findings, err = p.ChangedLines(ctx, r.Query, r.Diff)
		}
	} else if r.Top, err = p.Top(ctx, r.Query); err == nil {
		r.Contents = model.Contents{New: p.New, SampleTypes: p.SampleTypes}
		r.Summary, err = p.Summary(ctx, r.Query.ForSummary())
	}
	if err != nil {
		return err
	}
	r.Tags, err = p.Tags(ctx, r.Query)
	return err
}

func (p Page) addSelected(ctx context.Context, r *publish.Report) (err error) {
	if p.Request.Selected == "" {
		return nil
	}
	r.Selected, err = p.Details(ctx, r.Query, p.Request.Selected)
	if err != nil || !r.Selected.Found {
		return err
	}
	r.Listings, err = p.Listings(ctx, r.Query, r.Selected)
	for i := range r.Listings {
		r.Listings[i].Source = exported(r.Listings[i].Source, p.Options.WithSource)
		r.Listings[i].Base = exported(r.Listings[i].Base, p.Options.WithSource)
	}
	if p.Options.WithSource {
		for _, sentence := range r.SourceSentences() {
			p.OnSource(sentence)
		}
	}
	return err
}

// exported returns what of a source file may leave this machine, under the path of the file itself rather than of a link.
func exported(s model.Source, asked bool) model.Source {
	if !asked || s.ByNameOnly {
		return model.Source{ByNameOnly: asked}
	}
	if target, err := filepath.EvalSymlinks(s.Path); s.Path != "" && err == nil {
		s.Path = target
	}
	return model.Source{Path: s.Path, Lines: s.Lines, Version: s.Version, Doubt: s.Doubt, Wanted: s.Wanted}
}

func (p Page) addCharts(ctx context.Context, r *publish.Report) error {
	if p.Trend != nil && len(p.Trend.Points) > 0 && len(p.Trend.Layers) > 0 {
		r.Charts = append(r.Charts, publish.TrendChart(*p.Trend))
	}
	q, title, markedWords := r.Query, "Timeline", "what this report is about"
	marked := q.Time
	q.Time = model.TimeRange{}
	switch {
	case p.ComparesTimes:
		marked, markedWords = p.NewRange, "the new side"
	case r.Header.Compared:
		title = "Timeline of the new side"
	}
	timeline, err := p.WholeTimeline(ctx, q)
	if err == nil && len(timeline.Lanes) > 0 {
		r.Charts = append(r.Charts, publish.TimelineChart(title, timeline, marked, markedWords))
	}
	return err
}
