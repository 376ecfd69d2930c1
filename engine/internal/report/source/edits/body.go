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
	// outside are the added lines of the rest of the file.
	outside []int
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
		case !inside && r.added():
			b.outside = append(b.outside, pair.New)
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
			if s.callee != "" && (s.line == 0 || s.line == spans[side].First) { // V8 records no line for a call
				at = b.callOf(s.callee, side, at)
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
	// passesOn is for a line that still makes a call which it made before: the change may well be further down.
	passesOn = 0.8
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
		e := edit{ChangedLine: b.changedLine(r), role: b.role, score: m.score(b.costOf(i, end))}
		switch {
		case e.score == 0 && b.role != caller:
			e.score, e.indirect = m.score(b.reach(r)), true
		case i == 0 && end > 1:
			e.score *= signature
		case b.files[report.Base] == "":
			e.score *= newFunction
		case end == i+1 && 2*r.inCallees[report.Base] > r.cost[report.Base]:
			e.score *= passesOn
		}
		if e.score > 0 {
			all = append(all, e)
		}
	}
	for _, line := range b.outside {
		r := row{LinePair: model.LinePair{New: line}, at: line, tokens: b.next.Tokens(line)}
		if score := m.score(b.fedBy(b.constant(r))); score > 0 && b.role != caller {
			all = append(all, edit{b.changedLine(r), score, b.role, true})
		}
	}
	return all
}

func (b *body) changedLine(r row) model.ChangedLine {
	next, text := b.pair.New, b.next.Line(r.New)
	if r.removed() {
		text = b.old.Line(r.Base)
	}
	return model.ChangedLine{
		Function: b.name, File: next.File, Short: cmp.Or(next.InRepository, path.Base(b.next.Name)),
		Line: r.at, Removed: r.removed(), Text: strings.TrimSpace(text),
	}
}

var (
	exits    = strings.Fields("break continue return goto")
	keywords = strings.Fields("const var let static final for if int long unsigned double float char bool auto export define")
)

func leaves(r row) bool {
	return slices.ContainsFunc(r.tokens, func(token string) bool { return slices.Contains(exits, token) })
}

// reach is the cost that an edit without any of its own can have changed: all
// of the function's if it decides on an early way out, and else that of what it feeds.
func (b *body) reach(r row) cost {
	if b.leavesEarly(slices.IndexFunc(b.rows, func(other row) bool { return other.LinePair == r.LinePair })) {
		return b.total
	}
	return b.fedBy(assigned(r.tokens))
}

// leavesEarly reports whether a row, or the block of an "if" that it opens, leaves a loop or the function before its last line.
func (b *body) leavesEarly(at int) bool {
	end := at + 1
	if slices.Contains(b.rows[at].tokens, "if") {
		end = b.block(at)
	}
	return slices.ContainsFunc(b.rows[at:end], leaves) && slices.ContainsFunc(b.rows[end:], func(r row) bool { return r.cost != cost{} })
}

// fedBy is the cost of the rows that use one of some names, with the blocks that they open.
func (b *body) fedBy(names []string) (sum cost) {
	for i := 1; i < len(b.rows); i++ {
		if !slices.ContainsFunc(b.rows[i].tokens, func(token string) bool { return slices.Contains(names, token) }) {
			continue
		}
		if b.leavesEarly(i) {
			return b.total
		}
		end := b.block(i)
		sum, i = sum.plus(b.costOf(i, end)), end-1
	}
	return sum
}

// assigned returns the names that a line gives a value.
func assigned(tokens []string) (names []string) {
	end := slices.Index(tokens, "=")
	if len(tokens) > 2 && tokens[1] == "define" {
		end = 3
	}
	for _, token := range tokens[:max(end, 0)] {
		if token == "[" || token == "(" {
			break
		}
		if code.IsWord(token) && !slices.Contains(keywords, token) {
			names = append(names, token)
		}
	}
	return names
}

// constant returns the names that an added line outside all functions gives a new value.
func (b *body) constant(r row) []string {
	header, text := b.next.Tokens(b.next.Header(r.New)), strings.Join(r.tokens, " ")
	if len(header) > 0 && !slices.Contains(keywords, header[0]) || len(header) > 2 {
		return nil
	}
	for n := range b.old.Lines {
		if len(r.tokens) > 0 && strings.Contains(b.old.Lines[n], r.tokens[0]) && strings.Join(b.old.Tokens(n+1), " ") == text {
			return nil // it has only moved, or has another comment
		}
	}
	return assigned(r.tokens)
}
