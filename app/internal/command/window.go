package command

import (
	"slices"

	"proflens/app/internal/document"
	"proflens/model"
)

// A Window is what a window shows, as far as its command line depends on it.
type Window struct {
	Document *document.Document
	Request  model.Request
	// Base and New name the inputs of the sides as operands. For a trend, New names those of the series.
	Base, New []string
	// Debuginfod lists the servers that the user has set, if a command may name them.
	Debuginfod string
}

// PanelShown returns the panel whose figures a request gives. That is the top table where its own panel has nothing to show.
func PanelShown(r model.Request, c model.Contents) model.PanelID {
	command, found := OfPanel(r.Panel)
	switch {
	case !found, command.takesFunction && r.Subject() == "",
		r.Panel == model.DiffPanel && !c.Compared(),
		r.Panel == model.TimelinePanel && c.Recording == nil,
		r.Panel == model.SpansPanel && !c.HasSpans(),
		r.Panel == model.TrendPanel && c.Series == nil:
		return model.TopPanel
	}
	return r.Panel
}

// Line returns the command line that gives the figures in sight.
func (w Window) Line() Line {
	doc, plan := w.Document, w.Document.Plan
	panel := PanelShown(w.Request, doc.Contents())
	l := Line{Request: w.Request.OnlyFor(panel), Inputs: w.inputs(panel)}
	l.Command, _ = OfPanel(panel) // PanelShown returns only panels that have one
	l.Request.Selected = ""
	if l.Command.takesFunction {
		l.Request.Selected = w.Request.Subject()
	}
	if panel == model.FlamePanel {
		l.Export.Format, l.Output = model.SVG, "flame.svg"
	}
	if !plan.Compared() {
		l.Request.Scaling = ""
	}
	if plan.ComparesTimes() && !ignoresSides(panel) {
		l.Request.Query.Time, l.Inputs.BaseTime = plan.NewTime, BaseTime{Given: true, Range: plan.BaseTime}
	}
	return l
}

// ignoresSides reports whether a panel shows the whole recording or series, also while two parts of it are compared.
func ignoresSides(panel model.PanelID) bool {
	return panel == model.TimelinePanel || panel == model.SpansPanel || panel == model.TrendPanel
}

// inputs returns what loads the profiles as the window did.
func (w Window) inputs(panel model.PanelID) Inputs {
	doc, plan := w.Document, w.Document.Plan
	in := Inputs{Base: w.Base, Files: w.New, SourceFolders: doc.Places.SourceFolders, SourceTag: plan.SourceTag && len(plan.Base) == 0}
	in.Versions.Rev, in.Versions.BaseRev = doc.Places.Versions.Rev, doc.Places.Versions.BaseRev
	in.Merge = doc.Merged() && (panel == model.InfoPanel || doc.Series != nil && doc.Series.OfSnapshots())
	if len(doc.Binaries()) > 0 || panel == model.DisassemblyPanel {
		in.Binaries = doc.Places.Binaries
		if w.Debuginfod != "" {
			in.Debuginfod = &w.Debuginfod
		}
	}
	takesSidesAsOperands := panel == model.DiffPanel || panel == model.InfoPanel
	switch {
	case ignoresSides(panel):
	case plan.TwoColumns() && (takesSidesAsOperands || plan.New[0].Kind != document.Disk): // a stream cannot be read once for each side
		in.Base, in.Files, in.TwoColumns = nil, []string{document.WithoutColumn(w.New[0])}, panel != model.DiffPanel
	case panel == model.DiffPanel && len(w.Base) > 0 && len(w.Base)+len(w.New) > 2:
		in.New, in.Files = w.New, nil
	case takesSidesAsOperands:
		in.Base, in.Files = nil, slices.Concat(w.Base, w.New)
	}
	return in
}
