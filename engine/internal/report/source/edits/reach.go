package edits

import (
	"slices"
	"strings"

	"proflens/engine/internal/report/source/code"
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

// locals returns the names that the function declares, its parameters included.
func (b *body) locals() (names []string) {
	for i, r := range b.rows {
		switch {
		case i == 0:
			names = append(names, r.tokens...)
		case slices.Contains(r.tokens, ":") || slices.ContainsFunc(r.tokens, func(t string) bool { return slices.Contains(keywords, t) }):
			// An assignment in a loop's header follows its parenthesis.
			names = append(names, assigned(r.tokens[slices.Index(r.tokens[:min(2, len(r.tokens))], "(")+1:])...)
		}
	}
	return names
}

// fillsCache reports whether a row writes to something that outlives the call, and that an earlier way out depends on.
func (b *body) fillsCache(at int) bool {
	tokens := b.rows[at].tokens
	if len(tokens) < 2 || !strings.Contains("[.=-", tokens[1]) {
		return false
	}
	// What is written is the last name before the index, the value or the method, as in s.cache[k] = v and cache.set(k, v).
	end := slices.IndexFunc(tokens, func(t string) bool { return strings.Contains("[=(", t) })
	if end > 2 && tokens[end] == "(" {
		end -= 2
	}
	if end < 1 || slices.Contains(b.locals(), tokens[end-1]) {
		return false
	}
	names := []string{tokens[end-1]}
	for i := 1; i < at; i++ {
		if slices.ContainsFunc(b.rows[i].tokens, func(t string) bool { return slices.Contains(names, t) }) {
			if b.leavesEarly(i) {
				return true
			}
			names = append(names, assigned(b.rows[i].tokens)...)
		}
	}
	return false
}
