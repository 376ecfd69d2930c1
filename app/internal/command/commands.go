// Package command is the command line of proflens-cli in both directions: it reads arguments into
// a Line, and writes the Line for what a window shows. Both go by the same tables of fields.
package command

import (
	"slices"

	"proflens/model"
)

// A Command is one verb of proflens-cli.
type Command struct {
	Name string
	// operands, summary and example are for help. The example lacks the program's and the command's name.
	operands, summary, example string
	// panels are those whose figures the command gives. It takes the fields of a request that they use.
	panels []model.PanelID
	// takesFunction is set where the first operand is the request's selected function.
	takesFunction bool
	// options are the groups of flags that it takes beyond those of a request.
	options []optionGroup
}

// Commands lists them in the order of the help. A panel's command is the first that has the panel.
var Commands = []Command{
	{
		Name: "summary", operands: "FILE...", summary: "whose code the cost is in, and where to start",
		example: "cpu.pb.gz",
		panels:  []model.PanelID{model.SummaryPanel},
		options: []optionGroup{formatOption, mergeOptions, readOptions},
	},
	{
		Name: "top", operands: "FILE...", summary: "the cost of every function",
		example: "--cum --focus parse cpu.pb.gz",
		panels:  []model.PanelID{model.TopPanel},
		options: []optionGroup{formatOption, baseOptions, mergeOptions, readOptions},
	},
	{
		Name: "tree", operands: "FILE...", summary: "the heaviest call paths",
		example: "--only_mine cpu.pb.gz",
		panels:  []model.PanelID{model.TreePanel},
		options: []optionGroup{formatOption, baseOptions, mergeOptions, readOptions},
	},
	{
		Name: "tags", operands: "FILE...", summary: "the cost by tag and threadpool",
		example: "--focus parse cpu.pb.gz",
		panels:  []model.PanelID{model.TagsPanel, model.ThreadpoolsPanel},
		options: []optionGroup{formatOption, baseOptions, mergeOptions, readOptions},
	},
	{
		Name: "diff", operands: "BASE NEW", summary: "what changed, with a verdict",
		example: "--fail-on-regression 5 before.pb.gz after.pb.gz",
		panels:  []model.PanelID{model.DiffPanel},
		options: []optionGroup{formatOption, baseOptions, diffOptions, sourceOptions, mergeOptions, readOptions},
	},
	{
		Name: "peek", operands: "FUNCTION FILE...", summary: "a function's callers and callees",
		example: "main.parse cpu.pb.gz",
		panels:  []model.PanelID{model.SandwichPanel}, takesFunction: true,
		options: []optionGroup{formatOption, baseOptions, mergeOptions, readOptions},
	},
	{
		Name: "list", operands: "FUNCTION FILE...", summary: "a function's cost per source line",
		example: "--source_path ~/src/shop main.parse cpu.pb.gz",
		panels:  []model.PanelID{model.SourcePanel}, takesFunction: true,
		options: []optionGroup{formatOption, sourceOptions, baseOptions, mergeOptions, readOptions},
	},
	{
		Name: "disasm", operands: "FUNCTION FILE...", summary: "a function's cost per machine instruction",
		example: "--binary ./shop main.parse cpu.pb.gz",
		panels:  []model.PanelID{model.DisassemblyPanel}, takesFunction: true,
		options: []optionGroup{formatOption, sourceOptions, baseOptions, mergeOptions, readOptions},
	},
	{
		Name: "timeline", operands: "FILE...", summary: "the cost over time, by threadpool or another tag",
		example: "--by thread --buckets 20 perf.data",
		panels:  []model.PanelID{model.TimelinePanel},
		options: []optionGroup{formatOption, mergeOptions, readOptions},
	},
	{
		Name: "spans", operands: "FILE...", summary: "how long requests took, and why the slow ones were slow",
		example: "--span checkout trace.out",
		panels:  []model.PanelID{model.SpansPanel},
		options: []optionGroup{formatOption, mergeOptions, readOptions},
	},
	{
		Name: "graph", operands: "FILE...", summary: "the heaviest functions and the calls between them",
		example: "--nodecount 20 cpu.pb.gz",
		panels:  []model.PanelID{model.GraphPanel},
		options: []optionGroup{formatOption, baseOptions, mergeOptions, readOptions},
	},
	{
		Name: "trend", operands: "FILE...", summary: "what grows, steps or spikes over a series of files",
		example: "heap-*.pb.gz",
		panels:  []model.PanelID{model.TrendPanel},
		options: []optionGroup{formatOption, readOptions},
	},
	{
		Name: "export", operands: "--to FORMAT -o OUT FILE...", summary: "write a picture, a report or a profile",
		example: "--to html -o report.html cpu.pb.gz",
		panels:  []model.PanelID{model.FlamePanel, model.GraphPanel},
		options: []optionGroup{exportOptions, sourceOptions, baseOptions, mergeOptions, readOptions},
	},
	{
		Name: "info", operands: "FILE...", summary: "what each file holds",
		example: "--format json cpu.pb.gz",
		panels:  []model.PanelID{model.InfoPanel},
		options: []optionGroup{formatOption, infoOptions, mergeOptions, readOptions},
	},
	{Name: "clear-cache", summary: "delete the cached indexes and symbol tables"},
}

// Named returns the command with a name.
func Named(name string) (Command, bool) {
	return find(func(c Command) bool { return c.Name == name })
}

// OfPanel returns the command that gives a panel's figures.
func OfPanel(panel model.PanelID) (Command, bool) {
	return find(func(c Command) bool { return slices.Contains(c.panels, panel) })
}

func find(matches func(Command) bool) (Command, bool) {
	if i := slices.IndexFunc(Commands, matches); i >= 0 {
		return Commands[i], true
	}
	return Command{}, false
}
