package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"

	"proflens/engine/internal/output/publish"
	"proflens/engine/internal/report"
	"proflens/engine/internal/report/tree"
	"proflens/internal/plain"
	"proflens/model"
)

// ReportOptions say where an HTML report opens, and what it holds beside the view.
type ReportOptions struct {
	// From and To are the span of the flame graph to open on, as in a model.Viewport. An empty span is the whole.
	From, To float64
	// ZoomOn, if set, is a model.Frame.Function whose widest box is that span.
	ZoomOn string
	// Selected is a model.Frame.Function. The report has its callers, callees and cost by line.
	Selected string
	// WithSource adds the text of those lines, which is looked for as Source says. A file
	// that matches by its name alone is left out, since it may be any file of the sender's.
	WithSource bool
	Source     SourceOptions
	// OnSource, if set, is given a sentence on each file whose source the report includes or leaves out.
	OnSource func(sentence string)

	// Recording is the profile that the sides of a comparison were cut from, if they
	// were, and Range the new side's part of it. The timeline then shows all of it.
	Recording *Profile
	Range     model.TimeRange
	// Trend is that of the series which the view is part of, if any.
	Trend *model.Trend
}

// WriteHTML writes one small page that works offline: the query, the warnings, the verdict of a
// comparison, the timeline or trend, a flame graph that zooms, and the first rows of each table.
func (a *Analysis) WriteHTML(ctx context.Context, w io.Writer, q model.Query, options ExportOptions) error {
	// A function that is gone is in the tables, and so needs a box.
	options.Tree.Widths = cmp.Or(options.Tree.Widths, model.WidthsLarger)
	extras := *cmp.Or(options.Report, &ReportOptions{})
	graph, t, err := a.publishedGraph(ctx, q, options)
	if err != nil {
		return err
	}
	page := publish.Report{Graph: graph, Tree: t, Calls: t}
	if graph.Header.Compared && options.Tree.Inverted {
		page.Calls, err = a.callTree(ctx, q, model.TreeOptions{})
		if err != nil {
			return err
		}
	}
	page.Zoom, err = zoomOf(ctx, t, extras)
	if err != nil {
		return err
	}
	for _, add := range []func(context.Context, *publish.Report, ReportOptions) error{a.addTables, a.addSelected, a.addCharts} {
		if err := add(ctx, &page, extras); err != nil {
			return err
		}
	}
	return publish.HTML(ctx, w, page)
}

func zoomOf(ctx context.Context, t *tree.Tree, options ReportOptions) (publish.Span, error) {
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

func (a *Analysis) addTables(ctx context.Context, page *publish.Report, _ ReportOptions) (err error) {
	if page.Header.Compared {
		page.Diff, err = a.Diff(ctx, page.Query)
	} else {
		page.Top, err = a.Top(ctx, page.Query)
	}
	if err != nil {
		return err
	}
	page.Tags, err = a.TagsWithoutTime(ctx, page.Query)
	return err
}

func (a *Analysis) addSelected(ctx context.Context, page *publish.Report, options ReportOptions) (err error) {
	if options.Selected == "" {
		return nil
	}
	page.Selected, err = a.Details(ctx, page.Query, options.Selected)
	if err != nil || !page.Selected.Found {
		return err
	}
	page.Listings, err = a.Listings(ctx, page.Query, page.Selected, options.Source)
	for i := range page.Listings {
		page.Listings[i].Source = exported(page.Listings[i].Source, options.WithSource)
	}
	if options.WithSource && options.OnSource != nil {
		for _, sentence := range page.SourceSentences() {
			options.OnSource(sentence)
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
	return model.Source{Path: s.Path, Lines: s.Lines}
}

func (a *Analysis) addCharts(ctx context.Context, page *publish.Report, options ReportOptions) error {
	if options.Trend != nil && len(options.Trend.Points) > 0 && len(options.Trend.Layers) > 0 {
		page.Charts = append(page.Charts, publish.TrendChart(*options.Trend))
	}
	q, title, words := page.Query, "Timeline", "what this report is about"
	marked := q.Time
	q.Time = model.TimeRange{}
	switch {
	case options.Recording != nil:
		a, marked, words = Analyze(options.Recording), options.Range, "the new side"
	case page.Header.Compared:
		title = "Timeline of the new side"
	}
	if a.sides[report.New].info.Times.Events == 0 {
		return nil
	}
	timeline, err := a.Timeline(ctx, q, model.TimelineOptions{})
	if err == nil && len(timeline.Lanes) > 0 {
		page.Charts = append(page.Charts, publish.TimelineChart(title, timeline, marked, words))
	}
	return err
}
