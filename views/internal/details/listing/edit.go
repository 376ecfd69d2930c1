package listing

import (
	"proflens/internal/describe"
	"proflens/model"
)

// EditRows lists the diff of a listing, as far as it lies within so many rows of a cost.
func EditRows(l model.Listing, margin int) (rows []Row) {
	all := describe.EditRows(l)
	shown := make([]bool, len(all))
	for i, r := range all {
		for near := max(0, i-margin); r.Cost != (model.Cost{}) && near <= min(len(all)-1, i+margin); near++ {
			shown[near] = true
		}
	}
	for from := 0; from < len(all); from++ {
		to := from
		for to < len(all) && shown[to] {
			to++
		}
		if to > from && len(rows) > 0 {
			rows = append(rows, Row{Gap: true})
		}
		rows, from = append(rows, colouredEdit(l, all[from:to])...), to
	}
	return rows
}

// colouredEdit lexes each version by itself, since their lines taken in turns are no program.
func colouredEdit(l model.Listing, stretch []describe.EditRow) (rows []Row) {
	coloured := func(file string, text []string, line func(describe.EditRow) int) map[int][]Token {
		first, last := len(text)+1, 0
		for _, r := range stretch {
			if n := line(r); n > 0 {
				first, last = min(first, n), max(last, n)
			}
		}
		byLine := map[int][]Token{}
		if last > 0 {
			for i, code := range colour(file, text, first-1, last) {
				byLine[first+i] = code
			}
		}
		return byLine
	}
	old := coloured(l.BaseFile, l.Base.Lines, func(r describe.EditRow) int { return r.Base })
	next := coloured(l.File, l.Source.Lines, func(r describe.EditRow) int { return r.New })
	for _, r := range stretch {
		row := Row{Line: r.New, Was: r.Base, Mark: r.Mark(), Cost: r.Cost, Code: next[r.New]}
		if r.New == 0 {
			row.Code = old[r.Base]
		}
		rows = append(rows, row)
	}
	return rows
}
