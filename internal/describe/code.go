package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"proflens/internal/tabular"
	"proflens/internal/units"
	"proflens/model"
)

// A CodeKind is what a row of a disassembly holds.
type CodeKind int

// The kinds. Only instructions and omissions have costs, so that a column adds up to the function's.
const (
	InstructionRow CodeKind = iota
	RoutineRow
	SourceRow
	// GapRow stands for instructions that are left out.
	GapRow
	OmissionRow
)

// A CodeRow is a row of a disassembly.
type CodeRow struct {
	Kind CodeKind
	// Instruction has the Text of a row of any kind.
	model.Instruction
	// Line is the row's own, or the innermost one of its instruction.
	Line model.CodeLine
	// Arrows is the row's slice of the jumps, in box-drawing characters. Jump is the row's own, if it is drawn.
	Arrows string
	Jump   Jump
	// Routine is a position in the disassembly.
	Routine int
}

// CodeRows lays a disassembly out, with or without its source lines.
func CodeRows(d model.Disassembly, source bool) []CodeRow {
	var rows []CodeRow
	note := func(kind CodeKind, text string) {
		rows = append(rows, CodeRow{Kind: kind, Instruction: model.Instruction{Text: text}})
	}
	for position, r := range d.Routines {
		first := len(rows)
		note(RoutineRow, routineTitle(d, r))
		var last model.Instruction
		for i, in := range r.Instructions {
			if i > 0 && last.Address+uint64(last.Size) != in.Address {
				note(GapRow, "…")
			}
			if source {
				rows = appendSource(rows, last.Origin, in.Origin)
			}
			row := CodeRow{Instruction: in}
			if len(in.Origin) > 0 {
				row.Line = in.Origin[0]
			}
			rows, last = append(rows, row), in
		}
		for i := first; i < len(rows); i++ {
			rows[i].Routine = position
		}
		drawJumps(rows, first)
	}
	for _, o := range d.Omissions {
		rows = append(rows, CodeRow{Kind: OmissionRow, Instruction: model.Instruction{Text: Omission(o), Flat: o.Flat, Cum: o.Cum}})
	}
	return rows
}

func routineTitle(d model.Disassembly, r model.Routine) string {
	title := cmp.Or(r.Name, "A function without a symbol")
	if r.Inlined {
		title = "Inlined into " + title
	}
	title += " in " + BaseName(r.Binary)
	if len(d.Routines) > 1 {
		title += ": " + units.Format(r.Cum, d.Type.Unit)
	}
	return title
}

// appendSource adds the lines by which an instruction's origin differs from the one before, outermost first.
func appendSource(rows []CodeRow, before, origin []model.CodeLine) []CodeRow {
	same := true
	for depth := range origin {
		line := origin[len(origin)-1-depth]
		// Coming back from an inlined call shows the line again.
		returned := depth == len(origin)-1 && len(before) > len(origin)
		same = same && !returned && depth < len(before) && before[len(before)-1-depth] == line
		if same || line.Line == 0 && depth == 0 {
			continue
		}
		text := ""
		if line.Line > 0 {
			text = BaseName(line.File) + ":" + strconv.Itoa(line.Line)
		}
		if depth > 0 {
			text = strings.Repeat("  ", depth-1) + "inlined " + line.Function + ", " + text
		}
		text = strings.TrimRight(text+"  "+strings.Join(strings.Fields(line.Text), " "), ", ")
		rows = append(rows, CodeRow{Kind: SourceRow, Instruction: model.Instruction{Text: text}, Line: line})
	}
	return rows
}

// Omission says why a part of the cost is on no instruction.
func Omission(o model.Omission) string {
	if o.Binary == "" {
		return "No instructions: " + o.Reason
	}
	return "No instructions from " + BaseName(o.Binary) + ": " + o.Reason
}

// Unverified warns of the binaries that could not be checked by a build id. It is empty if all were.
func Unverified(d model.Disassembly) string {
	for _, r := range d.Routines {
		if r.Unverified {
			return BaseName(r.Binary) + " seems to be the binary that ran, but the profile has no build id to prove it."
		}
	}
	return ""
}

// The titles of the columns that the window draws in its own way.
const (
	AddressTitle     = "Address"
	JumpsTitle       = "Jumps"
	InstructionTitle = "Instruction"
)

// Code returns the columns of a disassembly.
func Code(d model.Disassembly) []Column[CodeRow] {
	flat := func(r CodeRow) int64 { return r.Flat }
	cum := func(r CodeRow) int64 { return r.Cum }
	flats, cums, shares := Amount("Flat", "flat", d.Type.Unit, flat), Amount("Cum", "cum", d.Type.Unit, cum), Share("Of function", d.Cum, cum)
	flats.Tip, cums.Tip, shares.Tip = "The cost in the function itself", "The cost with calls and inlined code", "The share of the function's cum"
	text := func(title, field string, tone Tone, of func(CodeRow) string) Column[CodeRow] {
		return Column[CodeRow]{Heading: Heading{Title: title, Field: field}, Cell: func(r CodeRow) Cell { return Cell{Text: of(r), Tone: tone} }}
	}
	instructions := Column[CodeRow]{Heading: Heading{Title: InstructionTitle, Field: "text"}, Cell: codeCell}
	return []Column[CodeRow]{
		onlyCosts(flats).Ranked(1), onlyCosts(cums), onlyCosts(shares).Ranked(2),
		text(AddressTitle, "address", Muted, addressOf),
		text(JumpsTitle, "", Muted, func(r CodeRow) string { return r.Arrows }),
		instructions,
	}
}

// CodeRecords returns the instructions for CSV.
func CodeRecords(d model.Disassembly) tabular.Table {
	number := func(field string, of func(CodeRow) tabular.Cell) Column[CodeRow] {
		return Column[CodeRow]{Heading: Heading{Field: field}, Value: of}
	}
	columns := append([]Column[CodeRow]{
		number("address", func(r CodeRow) tabular.Cell { return tabular.Text(fmt.Sprintf("%#x", r.Address)) }),
		number("text", func(r CodeRow) tabular.Cell { return tabular.Text(r.Text) }),
		number("file", func(r CodeRow) tabular.Cell { return tabular.Text(r.Line.File) }),
		number("line", func(r CodeRow) tabular.Cell { return tabular.Int(int64(r.Line.Line)) }),
	}, Code(d)...)
	rows := slices.DeleteFunc(CodeRows(d, false), func(r CodeRow) bool { return r.Kind != InstructionRow })
	return Records(columns, rows, "address", "text", "flat", "cum", "file", "line")
}

// onlyCosts leaves the cells without a cost empty, so that the costly ones stand out.
func onlyCosts(c Column[CodeRow]) Column[CodeRow] {
	cell, value := c.Cell, c.Value
	c.Cell = func(r CodeRow) Cell {
		if c.Size(r) == 0 {
			return Cell{}
		}
		return cell(r)
	}
	c.Value = func(r CodeRow) tabular.Cell {
		if r.Kind != InstructionRow && r.Kind != OmissionRow {
			return tabular.Text("")
		}
		return value(r)
	}
	return c
}

func addressOf(r CodeRow) string {
	if r.Kind != InstructionRow {
		return ""
	}
	return strconv.FormatUint(r.Address, 16)
}

func codeCell(r CodeRow) Cell {
	switch r.Kind {
	case InstructionRow:
		return Cell{Text: "    " + r.Text}
	case SourceRow, GapRow:
		return Cell{Text: r.Text, Tone: Faint, Tip: r.Line.File}
	case OmissionRow:
		return Cell{Text: r.Text, Tone: Warning}
	}
	return Cell{Text: r.Text}
}
