package edits

import (
	"slices"
	"strings"

	"proflens/engine/internal/report/source/code"
	"proflens/model"
)

var (
	exits    = strings.Fields("break continue return goto")
	keywords = strings.Fields("const var let static final for if while switch return int long unsigned double float char bool auto export define")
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

// fedBy is the cost of the loops, conditions and calls that use one of some names, or a value made from one.
// Plain arithmetic costs the same whatever the values.
func (b *body) fedBy(names []string) (sum cost) {
	for i := 1; i < len(b.rows); i++ {
		if !slices.ContainsFunc(b.rows[i].tokens, func(token string) bool { return slices.Contains(names, token) }) {
			continue
		}
		if b.leavesEarly(i) {
			return b.total
		}
		if end := b.block(i); end > i+1 || calledIn(b.rows[i].tokens) != nil {
			sum, i = sum.plus(b.costOf(i, end)), end-1
		} else {
			names = append(names, assigned(b.rows[i].tokens)...)
		}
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

// changedConstants returns the lines outside all functions that assign something, and that the base's file lacks.
func (b *body) changedConstants() (rows []row) {
	assignments := func(text code.Text) map[string]int {
		lines := map[string]int{}
		for i, line := range text.Lines {
			if !strings.Contains(line, "=") && !strings.Contains(line, "define") || text.Indent(i+1) > 0 && !isGroup(text.Tokens(text.Header(i+1))) {
				continue
			}
			lines[strings.Join(text.Tokens(i+1), " ")] = i + 1
		}
		return lines
	}
	old := assignments(b.old)
	for text, line := range assignments(b.next) {
		if old[text] == 0 {
			rows = append(rows, row{LinePair: model.LinePair{New: line}, at: line, tokens: b.next.Tokens(line)})
		}
	}
	slices.SortFunc(rows, func(x, y row) int { return x.at - y.at })
	return rows
}

// isGroup knows Go's "const (" and "var (".
func isGroup(tokens []string) bool {
	return len(tokens) == 2 && tokens[1] == "(" && slices.Contains(keywords, tokens[0])
}
