package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"proflens/app/internal/command"
	"proflens/internal/describe"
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

func costOf(h model.Header, c model.Cost) costJSON {
	return costJSON{c.Flat, c.Cum, baseOf(h, c.BaseFlat), baseOf(h, c.BaseCum)}
}

type peekJSON struct {
	Name string `json:"name"`
	costJSON
	Calls   *int64     `json:"calls,omitempty"`
	Callers []callJSON `json:"callers"`
	Callees []callJSON `json:"callees"`
}

type callJSON struct {
	Name   string       `json:"name"`
	Total  int64        `json:"total"`
	Base   *int64       `json:"base,omitempty"`
	Change model.Change `json:"change,omitempty"`
	Calls  *int64       `json:"calls,omitempty"`
}

// A subject is the function that peek or list is about.
type subject struct {
	model.Details
	scale describe.Scale
}

// subject loads the files, and finds the function that the first operand names. For people, it prints its cost.
func (in *invocation) subject(ctx context.Context) (subject, error) {
	if err := in.analyze(ctx); err != nil {
		return subject{}, err
	}
	d, err := timed("details", func() (model.Details, error) { return in.details(ctx, in.Request.Selected) })
	if err != nil {
		return subject{}, err
	}
	scale, err := in.begin(ctx, d.Header)
	if err == nil && in.forPeople() {
		in.printer().Table(describe.Tabulate(describe.Function(d.Header, scale), []model.Details{d}, 0))
	}
	return subject{d, scale}, err
}

// details takes a name as the profile has it, escaped as our tables print it, or in either spelling of a Java class.
func (in *invocation) details(ctx context.Context, name string) (model.Details, error) {
	d, err := in.doc.Details(ctx, in.Request.Query, name)
	if err != nil || d.Found {
		return d, err
	}
	all, err := in.functions(ctx, d.Compared)
	if err != nil {
		return d, err
	}
	isNamed := func(function string) bool {
		return plain.Text(function) == name || strings.ReplaceAll(function, "/", ".") == strings.ReplaceAll(name, "/", ".")
	}
	if i := slices.IndexFunc(all, isNamed); i >= 0 {
		return in.doc.Details(ctx, in.Request.Query, all[i])
	}
	return d, fmt.Errorf("%s has no function called %q%s", in.firstName(), name, suggest(all, name))
}

// functions lists the functions of both sides, in the order of their table.
func (in *invocation) functions(ctx context.Context, compared bool) ([]string, error) {
	if compared {
		diff, err := in.doc.Diff(ctx, in.Request.Query)
		return each(diff.Rows, func(r model.DiffRow) string { return r.Function }), err
	}
	top, err := in.doc.Analysis.Top(ctx, in.Request.Query)
	return each(top.Rows, func(r model.TopRow) string { return r.Function }), err
}

// suggest names the first functions that contain a name which matched none exactly.
func suggest(functions []string, name string) string {
	var like []string
	for _, function := range functions {
		if len(like) < 3 && strings.Contains(strings.ToLower(function), strings.ToLower(name)) {
			like = append(like, strconv.Quote(function))
		}
	}
	if like == nil {
		return ""
	}
	return "; did you mean " + strings.Join(like, " or ") + "?"
}

func (in *invocation) peek(ctx context.Context) error {
	f, err := in.subject(ctx)
	if err != nil {
		return err
	}
	columns, most := describe.Calls(f.Details, f.scale), in.maxRows()
	switch in.Format {
	case command.JSON:
		documents := func(calls []model.Call) []callJSON {
			return each(describe.First(calls, most), func(c model.Call) callJSON {
				return callJSON{c.Name, c.Total, baseOf(f.Header, c.Base), c.Change, callsOf(f.Header, c.Calls)}
			})
		}
		return writeJSON(in, peekJSON{f.Name, costOf(f.Header, f.Cost), callsOf(f.Header, f.Calls), documents(f.Callers), documents(f.Callees)})
	case command.CSV:
		records := func(relation string, calls []model.Call) tabular.Table {
			all := append(slices.Clip(columns), describe.Constant[describe.Part]("relation", relation))
			return describe.Records(all, describe.CallParts(describe.First(calls, most)), "relation", "name", "total", "base", "calls")
		}
		return in.writeCSV(records("caller", f.Callers), records("callee", f.Callees))
	}
	section := func(title string, calls []model.Call) {
		if len(calls) > 0 {
			in.printer().Heading(title)
			in.printer().Table(describe.Tabulate(columns, describe.CallParts(describe.InReadingOrder(calls, f.Header, f.scale)), most))
		}
	}
	section("callers", f.Callers)
	section("callees", f.Callees)
	return nil
}

// firstName names the first profile of the new side, for messages.
func (in *invocation) firstName() string {
	_, next := in.doc.Infos()
	return next[0].Name
}
