package export

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"proflens/app/internal/command"
	"proflens/app/internal/document"
	"proflens/internal/shell"
	"proflens/model"
	"proflens/views"
)

// Captures tells which files hold a window's captures.
type Captures interface {
	AsFile(document.Input) document.Input
	SeriesInputs(*document.Series) []document.Input
	Save()
}

// hasOperands is false for the sample, which is in no file.
func hasOperands(plan document.Plan) bool {
	return !slices.ContainsFunc(plan.All(), func(in document.Input) bool {
		name, _ := in.Operand()
		return name == ""
	})
}

// Command returns the command that prints the figures of the panel in sight. It also returns the inputs
// that the command reads, and names the secrets that were left out of their addresses.
func (e Exporter) Command() (line command.Line, inputs []document.Input, omitted []string) {
	doc := e.Document()
	shown := command.Window{Document: doc, Request: e.Window.Request()}
	if shown.Request.Panel == model.DisassemblyPanel && len(e.Window.Table()().Rows) == 0 {
		shown.Request.Panel = model.SandwichPanel // without instructions disasm would fail, but peek has the function's figures
	}
	if servers := e.Window.Settings.Get().Debuginfod; !strings.Contains(servers, "@") { // which would be a password
		shown.Debuginfod = servers
	}
	operands := func(side []document.Input) (names []string) {
		for _, in := range side {
			in = e.Captures.AsFile(in)
			name, secrets := in.Operand()
			names, inputs, omitted = append(names, name), append(inputs, in), append(omitted, secrets...)
		}
		return names
	}
	if shown.Request.Panel == model.TrendPanel && doc.Series != nil {
		shown.New = operands(e.Captures.SeriesInputs(doc.Series))
	} else {
		shown.Base, shown.New = operands(doc.Plan.Base), operands(doc.Plan.New)
	}
	if len(inputs) > 0 {
		line = shown.Line()
	}
	slices.Sort(omitted)
	return line, inputs, slices.Compact(omitted)
}

func (e Exporter) copyCommand() {
	line, inputs, omitted := e.Command()
	inNoFile := 0
	for _, in := range inputs {
		if in.Kind == document.Capture && in.Taken() != nil {
			inNoFile++
		}
	}
	// One capture can be taken again, but several from the same address cannot.
	if inNoFile == len(inputs) && inNoFile != 1 {
		e.Window.Advise(views.Notice{Text: "No command can read these captures until they are in files.", Action: "Save…", Do: e.Captures.Save})
		return
	}
	text := shell.Command("proflens-cli", line.Args())
	fyne.CurrentApp().Clipboard().SetContent(text)
	e.Window.Status("Copied: " + text)
	var remarks []string
	if len(omitted) > 0 {
		remarks = append(remarks, "The copied command leaves out what may be secret: "+strings.Join(omitted, ", ")+".")
	}
	if inNoFile > 0 {
		remarks = append(remarks, "The command takes a new capture. For one that gives these very figures, save the capture first.")
	}
	if len(remarks) > 0 {
		e.Window.Advise(views.Notice{Text: strings.Join(remarks, " ")})
	}
}
