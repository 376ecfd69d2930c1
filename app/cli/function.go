package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"proflens/engine"
	"proflens/internal/plain"
	"proflens/internal/tabular"
	"proflens/model"
)

// costJSON is a flat and a cum figure, with the base side's in a comparison.
type costJSON struct {
	Flat     int64  `json:"flat"`
	Cum      int64  `json:"cum"`
	BaseFlat *int64 `json:"base_flat,omitempty"`
	BaseCum  *int64 `json:"base_cum,omitempty"`
}

func (s scale) cost(c model.Cost) costJSON {
	return costJSON{c.Flat, c.Cum, s.optional(c.BaseFlat), s.optional(c.BaseCum)}
}

type peekJSON struct {
	Name string `json:"name"`
	costJSON
	Callers []callJSON `json:"callers"`
	Callees []callJSON `json:"callees"`
}

type callJSON struct {
	Name  string `json:"name"`
	Total int64  `json:"total"`
	Base  *int64 `json:"base,omitempty"`
}

type listJSON struct {
	Name string `json:"name"`
	costJSON
	Lines []lineJSON `json:"lines"`
}

type lineJSON struct {
	File string `json:"file"`
	Line int    `json:"line"`
	costJSON
}

// details loads the files, and describes the function that the first operand names.
func (in *invocation) details(ctx context.Context) (d model.Details, s scale, p *engine.Profile, err error) {
	if len(in.operands) < 2 {
		return d, s, nil, usagef("give a function's name, and then a file")
	}
	a, p, err := in.analyze(ctx, in.operands[1:])
	if err != nil {
		return d, s, nil, err
	}
	name := in.operands[0]
	d, err = timed("details", func() (model.Details, error) { return a.Details(ctx, in.query, name) })
	if err != nil {
		return d, s, nil, err
	}
	if !d.Found {
		return d, s, nil, fmt.Errorf("%s has no function called %q%s", p.Info().Name, name, in.suggest(ctx, a, name))
	}
	s = in.begin(d.Header)
	if in.format == "text" {
		in.printTable([][]string{
			slices.Concat(s.titles("flat"), s.titles("cum"), []string{""}),
			slices.Concat(s.figures(d.Flat, d.BaseFlat), s.figures(d.Cum, d.BaseCum), []string{d.Name}),
		}, 0)
	}
	return d, s, p, nil
}

// suggest names the costliest functions that contain a name which matched none exactly.
func (in *invocation) suggest(ctx context.Context, a *engine.Analysis, name string) string {
	top, _ := a.Top(ctx, in.query) // without a table there is just no suggestion
	var like []string
	for _, r := range top.Rows {
		if len(like) < 3 && strings.Contains(strings.ToLower(r.Function), strings.ToLower(name)) {
			like = append(like, strconv.Quote(r.Function))
		}
	}
	if like == nil {
		return ""
	}
	return "; did you mean " + strings.Join(like, " or ") + "?"
}

func (in *invocation) peek(ctx context.Context) error {
	d, s, _, err := in.details(ctx)
	if err != nil {
		return err
	}
	var documents [2][]callJSON
	var table [][]tabular.Cell
	for i, calls := range [][]model.Call{d.Callers, d.Callees} {
		relation := [...]string{"caller", "callee"}[i]
		calls, remaining := limit(&in.options, calls)
		documents[i] = each(calls, func(c model.Call) callJSON { return callJSON{c.Name, c.Total, s.optional(c.Base)} })
		table = append(table, each(calls, func(c model.Call) []tabular.Cell {
			return s.withBase([]tabular.Cell{tabular.Text(relation), tabular.Text(c.Name), tabular.Int(c.Total)}, c.Base)
		})...)
		if in.format == "text" && len(calls) > 0 {
			in.printf("\n%ss\n", relation)
			ofFunction := s
			ofFunction.Total = max(d.Cum, -d.Cum)
			in.printTable(each(calls, func(c model.Call) []string { return append(ofFunction.figures(c.Total, c.Base), c.Name) }), remaining)
		}
	}
	switch in.format {
	case "json":
		return writeJSON(in, peekJSON{d.Name, s.cost(d.Cost), documents[0], documents[1]})
	case "csv":
		return in.writeCSV(s.columns("relation,name,total", ",base"), table)
	}
	return nil
}

func (in *invocation) list(ctx context.Context) error {
	d, s, p, err := in.details(ctx)
	if err != nil {
		return err
	}
	lines, remaining := limit(&in.options, d.Lines)
	switch in.format {
	case "json":
		return writeJSON(in, listJSON{d.Name, s.cost(d.Cost), each(lines, func(l model.Line) lineJSON { return lineJSON{l.File, l.Line, s.cost(l.Cost)} })})
	case "csv":
		return in.writeCSV(s.columns("file,line,flat,cum", ",base_flat,base_cum"), each(lines, func(l model.Line) []tabular.Cell {
			return s.withBase([]tabular.Cell{tabular.Text(l.File), tabular.Int(int64(l.Line)), tabular.Int(l.Flat), tabular.Int(l.Cum)}, l.BaseFlat, l.BaseCum)
		}))
	}
	for len(lines) > 0 {
		end := 1
		for end < len(lines) && lines[end].File == lines[0].File {
			end++
		}
		in.printSource(s, p.FindSource(lines[0].File, engine.SourceOptions{Folders: in.sourcePath}), lines[:end])
		lines = lines[end:]
	}
	in.printTable(nil, remaining)
	return nil
}

// printSource lists one file's costly lines, with two lines of source around each.
func (in *invocation) printSource(s scale, source model.Source, costly []model.Line) {
	const around = 2
	switch file := costly[0].File; {
	case source.Path != "":
		in.printf("\n%s\n", plain.Text(source.Path))
	case file == "":
		in.printf("\nThe profile names no source file.\n")
	default:
		in.printf("\n%s\n", plain.Text(file))
		in.warnf("no source for %s; try --source_path. %s", file, strings.TrimSpace(source.Problem+" Looked at: "+strings.Join(source.Tried, ", ")))
	}
	table := [][]string{slices.Concat(s.titles("flat"), s.titles("cum"), []string{"line", ""})}
	text := func(line int) string {
		if line < 1 || line > len(source.Lines) {
			return ""
		}
		return strings.ReplaceAll(source.Lines[line-1], "\t", "    ")
	}
	context := func(from, to int) {
		for line := max(from, 1); line <= min(to, len(source.Lines)); line++ {
			table = append(table, []string{"", "", "", "", strconv.Itoa(line), text(line)})
		}
	}
	shown := 0
	for i, l := range costly {
		context(max(shown+1, l.Line-around), l.Line-1)
		table = append(table, slices.Concat(s.figures(l.Flat, l.BaseFlat), s.figures(l.Cum, l.BaseCum), []string{strconv.Itoa(l.Line), text(l.Line)}))
		shown = l.Line + around
		if i+1 < len(costly) {
			shown = min(shown, costly[i+1].Line-1)
		}
		if l.Line > 0 {
			context(l.Line+1, shown)
		}
	}
	in.printTable(table, 0)
}
