package edits

import (
	"slices"

	"proflens/engine/internal/report/source/code"
)

// findPartners ties each removed row to the added one that replaces it: the likest
// of the same edit, or the same line where it has moved. The likest pairs choose first.
func (b *body) findPartners() {
	type match struct {
		removed, added int
		likeness       float64
	}
	var matches []match
	for i, old := range b.rows {
		for j, next := range b.rows {
			if !old.removed() || !next.added() || len(old.tokens) == 0 || len(next.tokens) == 0 {
				continue
			}
			if old.hunk == next.hunk {
				matches = append(matches, match{i, j, likeness(old.tokens, next.tokens)})
			} else if slices.Equal(old.tokens, next.tokens) {
				matches = append(matches, match{i, j, 0.99})
			}
		}
	}
	slices.SortStableFunc(matches, func(x, y match) int { return int(1000 * (y.likeness - x.likeness)) })
	for _, m := range matches {
		if b.rows[m.removed].partner < 0 && b.rows[m.added].partner < 0 {
			b.rows[m.removed].partner, b.rows[m.added].partner = m.added, m.removed
		}
	}
}

// likeness is the share of tokens that two lines have in common.
func likeness(a, b []string) float64 {
	common, rest := 0, slices.Clone(b)
	for _, token := range a {
		if at := slices.Index(rest, token); at >= 0 {
			common, rest = common+1, slices.Delete(rest, at, at+1)
		}
	}
	return float64(common) / float64(max(len(a), len(b)))
}

// markWhatMatters passes over comments, layout, lone brackets and the new names of variables.
func (b *body) markWhatMatters() {
	renames := b.renames()
	renamed := func(tokens []string) []string {
		tokens = slices.Clone(tokens)
		for i, token := range tokens {
			if name, ok := renames[token]; ok {
				tokens[i] = name
			}
		}
		return tokens
	}
	before, after := map[int][]string{}, map[int][]string{}
	for _, r := range b.rows {
		if r.removed() {
			before[r.hunk] = append(before[r.hunk], renamed(r.tokens)...)
		} else if r.added() {
			after[r.hunk] = append(after[r.hunk], r.tokens...)
		}
	}
	for i, r := range b.rows {
		if !r.added() && !r.removed() || slices.Equal(before[r.hunk], after[r.hunk]) || !slices.ContainsFunc(r.tokens, isValue) {
			continue
		}
		if r.partner < 0 {
			b.rows[i].matters = true
			continue
		}
		old, next := r, b.rows[r.partner]
		if r.added() {
			old, next = next, old
		}
		b.rows[i].matters = old.hunk != next.hunk || !slices.Equal(renamed(old.tokens), next.tokens)
	}
}

func isValue(token string) bool {
	return len(token) > 1 || code.IsWord(token) || token >= "0" && token <= "9"
}

// renames returns the new name of each variable that the function declares and has under another name throughout.
func (b *body) renames() map[string]string {
	inOld, inNew, declared := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for position, r := range b.rows {
		for i, token := range r.tokens {
			inOld[token], inNew[token] = inOld[token] || !r.added(), inNew[token] || !r.removed()
			if position == 0 || i < slices.Index(r.tokens, "=") || i > 0 && slices.Contains(keywords, r.tokens[i-1]) {
				declared[token] = true
			}
		}
	}
	renames := map[string]string{}
	for _, r := range b.rows {
		if !r.removed() || r.partner < 0 || len(r.tokens) != len(b.rows[r.partner].tokens) {
			continue
		}
		for i, old := range r.tokens {
			if next := b.rows[r.partner].tokens[i]; code.IsWord(old) && code.IsWord(next) && declared[old] && !inNew[old] && !inOld[next] {
				renames[old] = next
			}
		}
	}
	return renames
}
