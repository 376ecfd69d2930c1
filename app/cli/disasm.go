package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"proflens/app/internal/command"
	"proflens/internal/describe"
	"proflens/internal/units"
	"proflens/model"
)

type disasmJSON struct {
	Name         string            `json:"name"`
	Flat         int64             `json:"flat"`
	Cum          int64             `json:"cum"`
	Instructions []instructionJSON `json:"instructions"`
	Omitted      []omissionJSON    `json:"omitted,omitempty"`
}

type instructionJSON struct {
	Address uint64 `json:"address"`
	Text    string `json:"text"`
	Flat    int64  `json:"flat"`
	Cum     int64  `json:"cum"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Size    int    `json:"size"`
	// Symbol and Binary say where the instruction lies.
	Symbol string `json:"symbol"`
	Binary string `json:"binary"`
	Target uint64 `json:"target,omitempty"`
	Callee string `json:"callee,omitempty"`
	// Inlined is the whole origin of inlined code, innermost first.
	Inlined []originJSON `json:"inlined,omitempty"`
}

type originJSON struct {
	Name string `json:"name"`
	File string `json:"file"`
	Line int    `json:"line"`
}

type omissionJSON struct {
	Binary string `json:"binary"`
	Reason string `json:"reason"`
	Flat   int64  `json:"flat"`
	Cum    int64  `json:"cum"`
}

func (in *invocation) disasm(ctx context.Context) error {
	if err := in.analyze(ctx); err != nil {
		return err
	}
	details, err := in.details(ctx, in.Request.Selected)
	if err != nil {
		return err
	}
	d, err := timed("disassemble", func() (model.Disassembly, error) {
		return in.doc.Disassemble(ctx, in.Request.Query, details.Function, in.Request.Disassembly)
	})
	if err != nil {
		return err
	}
	in.warnOfNotes(d.Header)
	omissions := each(d.Omissions, describe.Omission)
	if len(d.Routines) == 0 && len(omissions) > 0 {
		return errors.New(in.firstName() + ": " + strings.Join(omissions, ". "))
	}
	if !in.forPeople() { // the table has a row for each
		for _, omission := range omissions {
			in.warnf("%s", omission)
		}
	}
	if len(d.Routines) == 0 {
		in.warnf("%s has no cost in this view", d.Function)
	}
	if doubt := describe.Unverified(d); doubt != "" {
		in.warnf("%s", doubt)
	}
	return in.printCode(d, details.Compared)
}

// printCode prints the hot parts for people, and every instruction for programs, unless --nodecount says otherwise.
func (in *invocation) printCode(d model.Disassembly, compared bool) error {
	switch in.Format {
	case command.JSON:
		return writeJSON(in, disasmDocument(describe.Costliest(d, in.Request.Table.Rows.Or(0), 0)))
	case command.CSV:
		return in.writeCSV(describe.CodeRecords(describe.Costliest(d, in.Request.Table.Rows.Or(0), 0)))
	}
	side := ""
	if compared && in.Request.Disassembly.Side == model.BaseSide {
		side = " on the base side"
	} else if compared {
		side = " on the new side"
	}
	in.printer().Paragraph(describe.Totals(d.Header)+".",
		fmt.Sprintf("%s has %s flat and %s cum%s.", d.Function, units.Format(d.Flat, d.Type.Unit), units.Format(d.Cum, d.Type.Unit), side))
	columns := describe.Code(d)
	if in.Format == command.Markdown { // whose rows lie too far apart for lines to join
		columns = slices.DeleteFunc(columns, func(c describe.Column[describe.CodeRow]) bool { return c.Title == describe.JumpsTitle })
	}
	const usualRows, neighbours = 70, 3
	source := !in.Request.Disassembly.HideSource
	shown := describe.HotParts(d, source, usualRows)
	if limit := in.Request.Table.Rows; limit != 0 {
		shown = describe.Costliest(d, limit.Or(0), neighbours)
	}
	in.printer().Table(describe.Tabulate(columns, describe.CodeRows(shown, source), 0))
	if rest := describe.LeftOut(d, shown); rest != "" {
		in.printer().Paragraph(rest + "; " + in.printer().AllRows + ".")
	}
	return nil
}

func disasmDocument(d model.Disassembly) disasmJSON {
	document := disasmJSON{Name: d.Function, Flat: d.Flat, Cum: d.Cum, Instructions: []instructionJSON{}}
	for _, r := range d.Routines {
		for _, i := range r.Instructions {
			one := instructionJSON{
				Address: i.Address, Text: i.Text, Flat: i.Flat, Cum: i.Cum, Size: i.Size,
				Symbol: r.Name, Binary: r.Binary, Target: i.Target, Callee: i.Callee,
			}
			if len(i.Origin) > 0 {
				one.File, one.Line = i.Origin[0].File, i.Origin[0].Line
			}
			if len(i.Origin) > 1 {
				one.Inlined = each(i.Origin, func(l model.CodeLine) originJSON { return originJSON{l.Function, l.File, l.Line} })
			}
			document.Instructions = append(document.Instructions, one)
		}
	}
	document.Omitted = each(d.Omissions, func(o model.Omission) omissionJSON { return omissionJSON(o) })
	return document
}
