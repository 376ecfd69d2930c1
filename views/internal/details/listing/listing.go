// Package listing puts a function's cost beside its source lines.
package listing

import (
	"slices"

	"proflens/model"
)

// A File is the cost of a function in one source file, in order of line.
type File struct {
	Name  string
	Lines []model.Line
}

// Weight is the size of a cost, on whichever side it is larger.
func Weight(c model.Cost) int64 { return max(c.Cum, -c.Cum, c.BaseCum, -c.BaseCum) }

// A Row is a line of a listing.
type Row struct {
	// Line is 0 for cost without a line number, and in a Gap.
	Line int
	model.Cost
	Code []Token
	// Gap stands for lines that are left out.
	Gap bool
	// Heading, if set, is all that the row says.
	Heading string
	// OfBase marks the cost of the base side on a line of another version of the file.
	OfBase bool
	// Was is the base's number for a row of a diff, and Mark is set if only one side has the row.
	Was  int
	Mark string
}

// Rows lists the lines with a cost among so many neighbours in text. Lines that
// text lacks, as all do when no source was found, are listed bare.
func (f File) Rows(text []string, margin int) []Row {
	var rows []Row
	lines := f.Lines
	for len(lines) > 0 {
		if at := lines[0].Line; at < 1 || at > len(text) {
			rows, lines = append(rows, Row{Line: at, Cost: lines[0].Cost}), lines[1:]
			continue
		}
		n := 1
		for n < len(lines) && lines[n].Line <= min(len(text), lines[n-1].Line+2*margin+1) {
			n++
		}
		if len(rows) > 0 {
			rows = append(rows, Row{Gap: true})
		}
		first, last := max(1, lines[0].Line-margin), min(len(text), lines[n-1].Line+margin)
		start := len(rows)
		for i, code := range colour(f.Name, text, first-1, last) {
			rows = append(rows, Row{Line: first + i, Code: code})
		}
		for _, line := range lines[:n] {
			rows[start+line.Line-first].Cost = line.Cost
		}
		lines = lines[n:]
	}
	return rows
}

// HasLines reports whether any of a function's cost has a line number.
func HasLines(lines []model.Line) bool {
	return slices.ContainsFunc(lines, func(l model.Line) bool { return l.Line > 0 })
}
