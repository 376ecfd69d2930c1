package edits

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"proflens/engine/internal/report"
	"proflens/engine/internal/report/source"
	"proflens/engine/internal/report/source/code"
	"proflens/model"
)

// A body is the diff of one function, with the cost of both sides on its rows.
type body struct {
	*function
	pair      source.Pair
	old, next code.Text
	rows      []row
}

// A row is a line of the diff.
type row struct {
	model.LinePair
	tokens []string
	cost   cost
	// inCallees is the part of the cost that lies in functions which the row calls.
	inCallees cost
	// hunk counts the unchanged rows before this one, so the rows of one edit have the same.
	hunk int
	// at is the row's line in the new version, or the one that follows where it was.
	at int
	// partner is the position of the added row that replaces a removed one, and the reverse; or -1.
	partner int
	// matters is set for an added or removed row that changes what the program does.
	matters bool
}

func (r row) added() bool   { return r.Base == 0 }
func (r row) removed() bool { return r.New == 0 }

func newBody(fn *function, p source.Pair) *body {
	b := &body{function: fn, pair: p, old: p.Base.Text(), next: p.New.Text()}
	from, to := p.Bodies(fn.name)
	hunk, last := 0, to.First-1
	for _, pair := range p.Edit(fn.name) {
		r := row{LinePair: pair, hunk: hunk, at: min(cmp.Or(pair.New, last+1), len(b.next.Lines)), partner: -1}
		// The base may have no sample of the function, and then no span for it.
		inside := to.Has(pair.New) || from.Has(pair.Base) || from.Last == 0 && r.removed() && to.Has(last)
		if !r.removed() {
			last = pair.New
		}
		switch {
		case !inside:
		case r.removed():
			r.tokens = b.old.Tokens(r.Base)
			b.rows = append(b.rows, r)
		default:
			r.tokens = b.next.Tokens(r.New)
			b.rows = append(b.rows, r)
		}
		if !r.added() && !r.removed() {
			hunk++
		}
	}
	b.findPartners()
	b.markWhatMatters()
	b.placeCosts([2]code.Span{report.Base: from, report.New: to})
	return b
}

func (b *body) isEdited() bool {
	return slices.ContainsFunc(b.rows, func(r row) bool { return r.matters })
}

func (r row) line(side int) int {
	if side == report.Base {
		return r.Base
	}
	return r.New
}

// placeCosts puts each site's cost on its row. That of a replaced row goes to its partner.
func (b *body) placeCosts(spans [2]code.Span) {
	for side, sites := range b.sites {
		for s, value := range sites {
			at := slices.IndexFunc(b.rows, func(r row) bool { return r.line(side) == s.line && s.line > 0 })
			// V8 records no line for a call, and puts the cost of code that it has inlined on the function's first.
			switch unplaced := s.line == 0 || s.line == spans[side].First; {
			case unplaced && s.callee != "":
				at = b.callOf(s.callee, side, at)
			case unplaced && b.next.IsJavaScript():
				at = b.changedCall(at)
			}
			if at < 0 {
				continue
			}
			if b.rows[at].removed() && b.rows[at].partner >= 0 {
				at = b.rows[at].partner
			}
			b.rows[at].cost[side] += value
			if s.callee != "" {
				b.rows[at].inCallees[side] += value
			}
		}
	}
}

// callOf returns the row that calls a function, or else the given one. Of several, an edited row is the one that can explain a change.
func (b *body) callOf(callee string, side, otherwise int) int {
	word, at := code.NameOf(callee), -1
	for i, r := range b.rows {
		if i > 0 && r.line(side) > 0 && slices.Contains(r.tokens, word) && (at < 0 || r.matters && !b.rows[at].matters) {
			at = i
		}
	}
	if at < 0 {
		return otherwise
	}
	return at
}

// changedCall returns the first row that adds a call or takes one away, or else the given one.
func (b *body) changedCall(otherwise int) int {
	var called [2][]string
	for _, r := range b.rows {
		for side := range called {
			if r.line(side) > 0 {
				called[side] = append(called[side], calledIn(r.tokens)...)
			}
		}
	}
	oneSided := func(name string) bool { return slices.Contains(called[0], name) != slices.Contains(called[1], name) }
	if at := slices.IndexFunc(b.rows, func(r row) bool { return r.matters && slices.ContainsFunc(calledIn(r.tokens), oneSided) }); at >= 0 {
		return at
	}
	return otherwise
}

func calledIn(tokens []string) (names []string) {
	for i := 1; i < len(tokens); i++ {
		if tokens[i] == "(" && code.IsWord(tokens[i-1]) && !slices.Contains(keywords, tokens[i-1]) {
			names = append(names, tokens[i-1])
		}
	}
	return names
}

// block returns the end of the rows from one on that are indented under it.
func (b *body) block(at int) (end int) {
	side, text := report.New, b.next
	if b.rows[at].removed() {
		side, text = report.Base, b.old
	}
	last := text.BlockEnd(b.rows[at].line(side))
	end = at + 1
	for i := end; i < len(b.rows) && b.rows[i].line(side) <= last; i++ {
		if b.rows[i].line(side) > 0 {
			end = i + 1
		}
	}
	return end
}

func (b *body) costOf(from, to int) (sum cost) {
	for _, r := range b.rows[from:to] {
		sum = sum.plus(r.cost)
	}
	return sum
}

// The weights that settle which of several edits on one call path comes first.
const (
	// reworded is for a line that still calls what it called, and so may only run more often than it did.
	reworded = 0.8
	// passesOn is for such a line whose cost is in its callees, where the change may well be further down.
	passesOn = 0.6
	// newFunction puts the call of a function that the base did not run before that function's lines.
	newFunction = 0.9
	// signature is for the line that opens the function, and so has all of its cost under it.
	signature = 0.5
)

// edits returns the rows that hold the change, or lead to it.
func (b *body) edits(m measure) (all []edit) {
	for i, r := range b.rows {
		if !r.matters || r.removed() && r.partner >= 0 {
			continue
		}
		end := b.block(i)
		e := edit{ChangedLine: b.changedLine(r), role: b.role, score: m.score(b.costOf(i, end)), guessed: b.pair.Guessed}
		switch {
		case e.score == 0 && b.fillsCache(i):
			e.score, e.weak = m.score(b.total), true
		case e.score == 0 && b.role != caller:
			e.score, e.weak = m.score(b.reach(r)), true
		case i == 0 && end > 1:
			e.score *= signature
		case b.files[report.Base] == "":
			e.score *= newFunction
		case end > i+1 || r.partner < 0 || b.rows[r.partner].hunk != r.hunk || !slices.Equal(calledIn(r.tokens), calledIn(b.rows[r.partner].tokens)):
			// It has brought in a loop, a condition, a statement or a call.
		case 2*r.inCallees[report.Base] > r.cost[report.Base]:
			e.score, e.weak = e.score*passesOn, true
		default:
			e.score, e.weak = e.score*reworded, true
		}
		if e.score > 0 {
			all = append(all, e)
		}
	}
	return append(all, b.changedConstants(m, b.pair)...)
}

func (b *body) changedLine(r row) model.ChangedLine {
	l, text := b.lineIn(b.pair.New, r.at), b.next.Line(r.New)
	if r.removed() {
		text = b.old.Line(r.Base)
	}
	l.Removed, l.Text = r.removed(), strings.TrimSpace(text)
	return l
}

func (b *body) lineIn(file source.Version, line int) model.ChangedLine {
	return model.ChangedLine{Function: b.name, File: file.File, Short: cmp.Or(file.InRepository, path.Base(file.Text().Name)), Line: line}
}
