package describe

import (
	"cmp"
	"slices"
	"strings"

	"proflens/model"
)

// A ListingPart is a table of lines, after a sentence that may be empty.
type ListingPart struct {
	Lead  string
	Table Table
	// Hottest is the position of the costliest row.
	Hottest int
}

// Listing describes at most so many costly lines of one file, or all for 0, with some source
// around each. It has one part, or one for each side where the file may have changed and the edit is not known.
func Listing(h model.Header, scale Scale, l model.Listing, most int) []ListingPart {
	if l.Edit != nil && l.Source.Lines != nil && l.Base.Lines != nil {
		return []ListingPart{editPart(h, scale, l, most)}
	}
	if l.Changed == "" {
		return []ListingPart{listingPart("", h, scale, l.Lines, l.Source.Lines, most)}
	}
	parts := []ListingPart{listingPart(ChangedFile(l)+". The new side:", NewSide(h), Unscaled, l.Lines, l.Source.Lines, most)}
	if len(l.BaseLines) > 0 {
		base, lines := BaseSide(h, l.BaseLines)
		parts = append(parts, listingPart(BaseLinesTitle+":", base, Unscaled, lines, l.Base.Lines, most))
	}
	return parts
}

func listingPart(lead string, h model.Header, scale Scale, costly []model.Line, source []string, most int) ListingPart {
	text := func(l model.Line) string { return sourceLine(source, l.Line) }
	shown := costliest(costly, most)
	rows := withNeighbours(shown, len(source))
	more := len(costly) - len(shown)
	// A line that missed the limit may still be shown as a neighbour. Without its figures it would look free.
	for i, row := range rows {
		at, found := slices.BinarySearchFunc(costly, row.Line, func(l model.Line, line int) int { return l.Line - line })
		if found && row.Cost == (model.Cost{}) && costly[at].Cost != (model.Cost{}) {
			rows[i], more = costly[at], more-1
		}
	}
	part := ListingPart{Lead: lead, Table: Tabulate(Lines(h, scale, text), rows, 0)}
	part.Table.More = more
	for i, row := range rows {
		if lineWeight(row) > lineWeight(rows[part.Hottest]) {
			part.Hottest = i
		}
	}
	return part
}

func sourceLine(source []string, line int) string {
	if line < 1 || line > len(source) {
		return ""
	}
	return strings.ReplaceAll(source[line-1], "\t", "    ")
}

func lineWeight(l model.Line) int64 { return max(l.Cum, -l.Cum, l.BaseCum, -l.BaseCum) }

// costliest returns at most so many lines, or all for 0, in their order.
func costliest(lines []model.Line, most int) []model.Line {
	byCost := slices.SortedStableFunc(slices.Values(lines), func(a, b model.Line) int { return cmp.Compare(lineWeight(b), lineWeight(a)) })
	return slices.SortedFunc(slices.Values(First(byCost, most)), func(a, b model.Line) int { return a.Line - b.Line })
}

// withNeighbours adds two lines without cost around each costly one, in a file of some length.
func withNeighbours(costly []model.Line, length int) []model.Line {
	const around = 2
	var rows []model.Line
	add := func(from, to int) {
		for line := max(from, 1); line <= min(to, length); line++ {
			rows = append(rows, model.Line{Line: line})
		}
	}
	shown := 0
	for i, l := range costly {
		add(max(shown+1, l.Line-around), l.Line-1)
		rows = append(rows, l)
		if l.Line <= 0 { // an unknown line has no neighbours
			continue
		}
		shown = l.Line + around
		if i+1 < len(costly) {
			shown = min(shown, costly[i+1].Line-1)
		}
		add(l.Line+1, shown)
	}
	return rows
}
