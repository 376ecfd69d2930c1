package session

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"proflens/app/internal/document"
	"proflens/engine"
	"proflens/internal/atomicfile"
	"proflens/internal/background"
	"proflens/internal/describe"
	"proflens/internal/plain"
	"proflens/internal/tabular"
	"proflens/model"
)

type writeFunc func(context.Context, io.Writer) error

func (s *session) exportMenu() *fyne.Menu {
	open, table, picture := s.doc != nil, s.workspace.Table(), s.workspace.Picture()
	// A menu that has dropped down can outlast the profile.
	item := func(label string, enabled bool, action func(), shortcut ...fyne.Shortcut) *fyne.MenuItem {
		return item(label, enabled, func() {
			if s.doc != nil {
				action()
			}
		}, shortcut...)
	}
	return fyne.NewMenu("Export",
		item("Report as HTML…", open, s.askReport, key(fyne.KeyE)),
		fyne.NewMenuItemSeparator(),
		item("Flame graph as SVG…", open, func() { s.exportGraph("flame.svg", "", (*engine.Analysis).WriteSVG) }),
		item("Flame graph as PNG…", picture != nil, func() { s.exportPicture(picture()) }),
		fyne.NewMenuItemSeparator(),
		item("Call graph as SVG…", open, func() { s.exportCalls("calls.svg", (*engine.Analysis).WriteGraphSVG) }),
		item("Call graph as DOT…", open, func() { s.exportCalls("calls.dot", (*engine.Analysis).WriteGraphDOT) }),
		fyne.NewMenuItemSeparator(),
		item("Table as CSV…", table != nil, func() { s.exportCSV(table()) }),
		item("Table as Markdown…", table != nil, func() { s.exportMarkdown(table()) }),
		fyne.NewMenuItemSeparator(),
		item("View as pprof…", open, func() { s.exportView("view.pb.gz", (*engine.Analysis).WritePprof) }),
		item("View as folded stacks…", open, func() { s.exportView("view.folded", (*engine.Analysis).WriteFolded) }),
		fyne.NewMenuItemSeparator(),
		item("Copy as command", s.canCopyCommand(), s.copyCommand, key(fyne.KeyC, fyne.KeyModifierShift)),
	)
}

// export offers a name that starts like the profile's.
func (s *session) export(ending string, write writeFunc) {
	stem, _, _ := strings.Cut(s.doc.Shown.Info().Name, ".")
	s.save("Export", fileName(stem)+"-"+ending, write)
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

// save asks for a file and writes it in the background, whole or not at all.
func (s *session) save(title, name string, write writeFunc) {
	s.saveFile(title, name, func(ctx context.Context, path string, protected []fs.FileInfo) error {
		return atomicfile.Write(path, protected, func(w io.Writer) error {
			if err := write(ctx, w); err != nil {
				return err
			}
			return ctx.Err()
		})
	}, func() {})
}

// saveFile asks for a path, and has it written in the background. The files that any window has open are protected.
func (s *session) saveFile(title, name string, write func(ctx context.Context, path string, protected []fs.FileInfo) error, then func()) {
	s.chooseSave(title, name, func(path string) {
		var open []document.Plan
		for _, each := range s.program.sessions {
			open = append(open, each.plan())
		}
		s.writeTo(path, func(ctx context.Context) error {
			var protected []fs.FileInfo
			for _, plan := range open {
				protected = append(protected, plan.Protected()...)
			}
			return write(ctx, path, protected)
		}, then)
	})
}

// writeTo does the writing of a file or folder in the background, and says how it went.
func (s *session) writeTo(path string, work func(context.Context) error, then func()) {
	if s.program.Archive.Contains(path) {
		s.workspace.Fail(errors.New("old captures are deleted from " + s.program.Archive.Dir() + ", so nothing is saved there; choose another folder"))
		return
	}
	slot := s.loop.NewSlot()
	slot.OnBusy = func(busy bool) {
		if s.loading.Busy() {
			return // the strip is the load's
		}
		s.workspace.HideProgress()
		if busy {
			s.workspace.ShowProgress("Writing "+filepath.Base(path)+"…", model.Progress{}, slot.Cancel)
		} else if s.doc == nil {
			s.workspace.Welcome()
		}
	}
	background.Run(slot, func(ctx context.Context) (struct{}, error) { return struct{}{}, work(ctx) }, func(_ struct{}, err error) {
		s.workspace.Fail(err)
		if err == nil {
			s.workspace.Status("Saved " + path)
			then()
		}
	})
}

func (s *session) exportView(ending string, write func(*engine.Analysis, context.Context, io.Writer, model.Query) error) {
	a, q := s.doc.Analysis, s.workspace.Query()
	s.export(ending, func(ctx context.Context, w io.Writer) error { return write(a, ctx, w, q) })
}

func (s *session) exportGraph(ending, note string, write func(*engine.Analysis, context.Context, io.Writer, model.Query, engine.ExportOptions) error) {
	options := engine.ExportOptions{Tree: s.workspace.TreeOptions(), Title: s.doc.Title(), Note: note, Scaling: s.workspace.Scaling()}
	doc, binaries := s.doc, s.binaryPaths()
	s.exportView(ending, func(a *engine.Analysis, ctx context.Context, w io.Writer, q model.Query) error {
		options.Warnings = doc.ExportWarnings(ctx, q, binaries)
		return write(a, ctx, w, q, options)
	})
}

func (s *session) exportCalls(ending string, write func(*engine.Analysis, context.Context, io.Writer, model.Query, model.GraphOptions, engine.ExportOptions) error) {
	shape := s.workspace.GraphOptions()
	s.exportGraph(ending, "", func(a *engine.Analysis, ctx context.Context, w io.Writer, q model.Query, options engine.ExportOptions) error {
		return write(a, ctx, w, q, shape, options)
	})
}

func (s *session) exportPicture(picture image.Image) {
	if picture != nil {
		s.export("flame.png", func(_ context.Context, w io.Writer) error { return png.Encode(w, picture) })
	}
}

func (s *session) exportCSV(table tabular.Table) {
	s.export(strings.ToLower(s.workspace.Panel())+".csv", func(_ context.Context, w io.Writer) error { return table.WriteCSV(w) })
}

func (s *session) exportMarkdown(table tabular.Table) {
	doc, binaries, q := s.doc, s.binaryPaths(), s.workspace.Query()
	s.export(strings.ToLower(s.workspace.Panel())+".md", func(ctx context.Context, w io.Writer) error {
		header, err := doc.Analysis.Header(ctx, q)
		if err != nil {
			return err
		}
		out := plain.NewWriter(w)
		_ = table.WriteMarkdown(out) // Flush reports any error
		if warnings := append(doc.ExportWarnings(ctx, q, binaries), header.Notes...); len(warnings) > 0 {
			fmt.Fprintln(out)
			describe.Printer{Out: out, Markdown: true}.Warnings(warnings, 0)
		}
		return out.Flush()
	})
}
