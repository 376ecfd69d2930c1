package describe

import (
	"slices"
	"strconv"
	"strings"

	"proflens/model"
)

// Place is a changed line as "file:line".
func Place(l model.ChangedLine) string { return l.Short + ":" + strconv.Itoa(l.Line) }

// editPlace is Place, with a mark on an edit that took lines away.
func editPlace(l model.ChangedLine) string {
	if l.Removed {
		return "lines removed above " + Place(l)
	}
	return Place(l)
}

// Edits names a finding's changed lines in a sentence, or says why it has none. It is empty if no source is at hand.
func Edits(f model.Finding) string {
	var places []string
	for _, l := range f.ChangedLines {
		places = append(places, editPlace(l))
	}
	switch {
	case len(places) == 1:
		return "Changed line: " + places[0] + "."
	case len(places) > 1:
		return "Changed lines: " + strings.Join(places, ", ") + "."
	case f.NoEdit != "":
		return f.NoEdit + "."
	}
	return ""
}

// changedLines writes a row for each of the findings' changed lines, and a sentence on each of the others whose source was looked into.
func (p Printer) changedLines(findings []model.Finding) {
	type row struct{ finding, place string }
	var rows []row
	for _, f := range findings {
		for _, l := range f.ChangedLines {
			rows = append(rows, row{f.Name, editPlace(l)})
		}
	}
	p.Table(Tabulate([]Column[row]{
		Names("Finding", func(r row) string { return r.finding }), Names("Changed line", func(r row) string { return r.place }),
	}, rows, 0))
	for _, f := range findings {
		if f.NoEdit != "" {
			p.Paragraph(f.Name+":", f.NoEdit+".")
		}
	}
}

// An EditRow is a line of the diff of a listing, with the cost of the sides that have it.
type EditRow struct {
	model.LinePair
	model.Cost
}

// Mark is "+" for a line that only the new side has, and "−" for one that only the base has.
func (r EditRow) Mark() string {
	switch {
	case r.Base == 0 && r.New > 0:
		return "+"
	case r.New == 0 && r.Base > 0:
		return "−"
	}
	return ""
}

// EditRows puts the costs of a listing on its Edit. A cost that is on none of its lines comes first.
func EditRows(l model.Listing) []EditRow {
	rows, rowOf := make([]EditRow, len(l.Edit)), map[model.LinePair]int{}
	for i, pair := range l.Edit {
		rows[i].LinePair = pair
		rowOf[model.LinePair{Base: pair.Base}], rowOf[model.LinePair{New: pair.New}] = i, i
	}
	delete(rowOf, model.LinePair{})
	var unplaced EditRow
	rowFor := func(pair model.LinePair) *EditRow {
		if at, ok := rowOf[pair]; ok {
			return &rows[at]
		}
		return &unplaced
	}
	for _, line := range l.Lines {
		r := rowFor(model.LinePair{New: line.Line})
		r.Flat, r.Cum = r.Flat+line.Flat, r.Cum+line.Cum
	}
	for _, line := range l.BaseLines {
		r := rowFor(model.LinePair{Base: line.Line})
		r.BaseFlat, r.BaseCum = r.BaseFlat+line.BaseFlat, r.BaseCum+line.BaseCum
	}
	if unplaced.Cost != (model.Cost{}) {
		rows = slices.Insert(rows, 0, unplaced)
	}
	return rows
}

// editPart is a diff with at most so many costly rows, or all for 0, the edits among them, and some source around each.
func editPart(h model.Header, scale Scale, l model.Listing, most int) ListingPart {
	all := EditRows(l)
	// For the choice of rows, each stands as the line of its position.
	var costly []model.Line
	for i, r := range all {
		if r.Cost != (model.Cost{}) {
			costly = append(costly, model.Line{Line: i + 1, Cost: r.Cost})
		}
	}
	const above = 8 // an edit that feeds a costly line stands before it
	shown := costliest(costly, most)
	wanted := slices.Clone(shown)
	for i, r := range all {
		amid := len(shown) > 0 && shown[0].Line-above <= i && i < shown[len(shown)-1].Line
		if at, found := slices.BinarySearchFunc(wanted, i+1, func(l model.Line, line int) int { return l.Line - line }); amid && !found && r.Mark() != "" {
			wanted = slices.Insert(wanted, at, model.Line{Line: i + 1})
		}
	}
	part, more := ListingPart{Lead: EditTitle(l) + ":"}, len(costly)
	var rows []EditRow
	heaviest := int64(0)
	for i, line := range withNeighbours(wanted, len(all)) {
		r := all[line.Line-1]
		if rows = append(rows, r); r.Cost != (model.Cost{}) {
			more--
		}
		if weight := lineWeight(model.Line{Cost: r.Cost}); weight > heaviest {
			part.Hottest, heaviest = i, weight
		}
	}
	part.Table = Tabulate(editColumns(h, scale, l), rows, 0)
	part.Table.More = more
	return part
}

// editColumns give each side its cost beside its own lines, and the change only beside those that both have.
func editColumns(h model.Header, scale Scale, l model.Listing) []Column[EditRow] {
	columns := Costs(h, scale, func(r EditRow) model.Cost { return r.Cost })
	columns = slices.DeleteFunc(columns, func(c Column[EditRow]) bool { return c.Role == RatioRole })
	for i, c := range columns {
		columns[i].Cell = func(r EditRow) Cell {
			ofBase := strings.HasPrefix(c.Field, "base_")
			lacksSide := ofBase && r.Base == 0 || !ofBase && r.New == 0
			if r.Cost == (model.Cost{}) || r.Mark() != "" && (c.Role == ChangeRole || lacksSide) {
				return Cell{}
			}
			return c.Cell(r)
		}
	}
	number := func(title string, of func(EditRow) int) Column[EditRow] {
		return Column[EditRow]{Heading: Heading{Title: title, Role: RemarkRole}, Cell: func(r EditRow) Cell {
			if of(r) == 0 {
				return Cell{}
			}
			return Cell{Text: strconv.Itoa(of(r))}
		}}
	}
	return append(columns, number("Was", func(r EditRow) int { return r.Base }), number("Line", func(r EditRow) int { return r.New }),
		Names("Source", func(r EditRow) string {
			switch r.Mark() {
			case "":
				return "  " + sourceLine(l.Source.Lines, r.New)
			case "+":
				return "+ " + sourceLine(l.Source.Lines, r.New)
			}
			return "- " + sourceLine(l.Base.Lines, r.Base)
		}))
}
