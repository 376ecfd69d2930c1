// Package export is a window's Export menu: files, and the command that gives the figures in sight.
package export

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"
	"strings"

	"fyne.io/fyne/v2"

	"proflens/app/internal/document"
	"proflens/app/internal/session/ui"
	"proflens/internal/atomicfile"
	"proflens/internal/describe"
	"proflens/internal/plain"
	"proflens/internal/tabular"
	"proflens/model"
	"proflens/views"
)

// An Exporter exports what a window shows.
type Exporter struct {
	Window   *ui.Window
	Captures Captures
	// Document returns what is open, or nil.
	Document func() *document.Document
}

// Menu returns the Export menu.
func (e Exporter) Menu() *fyne.Menu {
	open, table, picture := e.Document() != nil, e.Window.Table(), e.Window.Picture()
	// A menu that has dropped down can outlast the profile.
	entry := func(label string, enabled bool, action func(), shortcut ...fyne.Shortcut) *fyne.MenuItem {
		return ui.Item(label, enabled, func() {
			if e.Document() != nil {
				action()
			}
		}, shortcut...)
	}
	as := func(format model.ExportFormat, ending string) func() {
		return func() { e.saveRequest(ending, model.ExportOptions{Format: format}) }
	}
	return fyne.NewMenu("Export",
		entry("Report as HTML…", open, e.askReport, ui.Key(fyne.KeyE)),
		fyne.NewMenuItemSeparator(),
		entry("Flame graph as SVG…", open, as(model.SVG, "flame.svg")),
		entry("Flame graph as PNG…", picture != nil, func() { e.savePicture(picture()) }),
		fyne.NewMenuItemSeparator(),
		entry("Call graph as SVG…", open, as(model.GraphSVG, "calls.svg")),
		entry("Call graph as DOT…", open, as(model.DOT, "calls.dot")),
		fyne.NewMenuItemSeparator(),
		entry("Table as CSV…", table != nil, func() { e.saveCSV(table()) }),
		entry("Table as Markdown…", table != nil, func() { e.saveMarkdown(table()) }),
		fyne.NewMenuItemSeparator(),
		entry("View as pprof…", open, as(model.Pprof, "view.pb.gz")),
		entry("View as folded stacks…", open, as(model.Folded, "view.folded")),
		fyne.NewMenuItemSeparator(),
		entry("Copy as command", open && hasOperands(e.Document().Plan), e.copyCommand, ui.Key(fyne.KeyC, fyne.KeyModifierShift)),
	)
}

// save asks for a file whose name starts like the profile's, and writes it whole or not at all.
func (e Exporter) save(ending string, write func(context.Context, io.Writer) error) {
	stem, _, _ := strings.Cut(e.Document().Shown.Info().Name, ".")
	e.Window.SaveFile("Export", fileName(stem)+"-"+ending, func(ctx context.Context, path string, protected []fs.FileInfo) error {
		return atomicfile.Write(path, protected, func(w io.Writer) error { return cmp.Or(write(ctx, w), ctx.Err()) })
	}, func() {})
}

// fileName replaces what some system does not take in the name of a file.
func fileName(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '-'
		}
		return r
	}, text)
}

// askReport asks what an HTML report is to hold beside the view.
func (e Exporter) askReport() {
	options := model.ExportOptions{Format: model.HTML, WithTrend: true}
	fields := []views.Field{{
		Label: "Note", Example: "What should the reader look at?", Text: &options.Note,
		Hint: "Optional. The report is one offline file, and opens on your zoom and selection.",
	}}
	if e.Window.Request().Selected != "" {
		fields = append(fields, views.Field{Hint: "Include the source of the selected function", Checked: &options.WithSource})
	}
	e.Window.Ask("Report as HTML", "Export…", func() {
		if e.Document() != nil {
			options.From, options.To = e.Window.Zoom()
			e.saveRequest("report.html", options)
		}
	}, fields...)
}

func (e Exporter) saveRequest(ending string, options model.ExportOptions) {
	doc, request := e.Document(), e.Window.Request()
	options.Title = doc.Title()
	e.save(ending, func(ctx context.Context, w io.Writer) error {
		_, err := doc.Export(ctx, w, request, options, doc.ExportWarnings(ctx, request.Query)) // the file itself has the remarks
		return err
	})
}

func (e Exporter) savePicture(picture image.Image) {
	if picture != nil {
		e.save("flame.png", func(_ context.Context, w io.Writer) error { return png.Encode(w, picture) })
	}
}

func (e Exporter) saveCSV(table tabular.Table) {
	e.save(string(e.Window.Request().Panel)+".csv", func(_ context.Context, w io.Writer) error { return table.WriteCSV(w) })
}

func (e Exporter) saveMarkdown(table tabular.Table) {
	doc, request := e.Document(), e.Window.Request()
	e.save(string(request.Panel)+".md", func(ctx context.Context, w io.Writer) error {
		header, err := doc.Header(ctx, request.Query)
		if err != nil {
			return err
		}
		out := plain.NewWriter(w)
		_ = table.WriteMarkdown(out) // Flush reports any error
		if warnings := append(doc.ExportWarnings(ctx, request.Query), header.Notes...); len(warnings) > 0 {
			fmt.Fprintln(out)
			describe.Printer{Out: out, Markdown: true}.Warnings(warnings, 0)
		}
		return out.Flush()
	})
}
