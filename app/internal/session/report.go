package session

import (
	"context"
	"io"

	"proflens/engine"
	"proflens/model"
	"proflens/views"
)

// askReport asks what an HTML report is to hold beside the view.
func (s *session) askReport() {
	var note string
	var withSource bool
	fields := []views.Field{{
		Label: "Note", Example: "What should the reader look at?", Text: &note,
		Hint: "Optional. The report is one offline file, and opens on your zoom and selection.",
	}}
	if s.workspace.Selected() != "" {
		fields = append(fields, views.Field{Hint: "Include the source of the selected function", Checked: &withSource})
	}
	s.workspace.Ask("Report as HTML", "Export…", func() {
		if s.doc != nil {
			s.exportReport(note, withSource)
		}
	}, fields...)
}

func (s *session) exportReport(note string, withSource bool) {
	report := s.doc.ReportOptions()
	report.From, report.To = s.workspace.Zoom()
	report.Selected, report.WithSource = s.workspace.Selected(), withSource
	report.Source.Folders = *s.sourceFolders.Load()
	doc, by := s.doc, ""
	if key := s.trendBy.Load(); key != nil {
		by = *key
	}
	s.exportGraph("report.html", note, func(a *engine.Analysis, ctx context.Context, w io.Writer, q model.Query, options engine.ExportOptions) error {
		options.Warnings = append(options.Warnings, doc.AddTrend(ctx, &report, q, by)...)
		options.Report = &report
		return a.WriteHTML(ctx, w, q, options)
	})
}
