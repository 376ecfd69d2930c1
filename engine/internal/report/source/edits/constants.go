package edits

import (
	"context"
	"slices"
	"strings"

	"proflens/engine/internal/report/source"
	"proflens/engine/internal/report/source/code"
)

// constants returns the lines outside all functions that assign something, by their tokens.
func constants(text code.Text) map[string]int {
	lines := map[string]int{}
	for i, line := range text.Lines {
		if !strings.Contains(line, "=") && !strings.Contains(line, "define") || text.Indent(i+1) > 0 && !isGroup(text.Tokens(text.Header(i+1))) {
			continue
		}
		lines[strings.Join(text.Tokens(i+1), " ")] = i + 1
	}
	return lines
}

// isGroup knows Go's "const (" and "var (".
func isGroup(tokens []string) bool {
	return len(tokens) == 2 && tokens[1] == "(" && slices.Contains(keywords, tokens[0])
}

// changedConstants returns the constants of a file that the base's version lacks, and that feed the change in this function.
func (b *body) changedConstants(m measure, file source.Pair) (all []edit) {
	old, next := constants(file.Base.Text()), file.New.Text()
	for text, line := range constants(next) {
		if old[text] != 0 {
			continue
		}
		if score := m.score(b.fedBy(assigned(next.Tokens(line)))); score > 0 {
			changed := b.lineIn(file.New, line)
			changed.Text = strings.TrimSpace(next.Line(line))
			all = append(all, edit{ChangedLine: changed, score: score, role: b.role, weak: true, guessed: file.Guessed})
		}
	}
	slices.SortFunc(all, func(x, y edit) int { return x.Line - y.Line })
	return all
}

// constantsElsewhere is changedConstants for the neighbours of the function's file.
func (b *body) constantsElsewhere(ctx context.Context, l *source.Lister, m measure) (all []edit, err error) {
	own := slices.Concat(b.locals(), constantNames(b.next))
	feeds := func(name string) bool { return !slices.Contains(own, name) && m.score(b.fedBy([]string{name})) > 0 }
	files, err := l.Neighbours(ctx, b.pair, func(text code.Text) bool { return slices.ContainsFunc(constantNames(text), feeds) })
	for _, file := range files {
		all = append(all, slices.DeleteFunc(b.changedConstants(m, file), func(e edit) bool {
			return !slices.ContainsFunc(assigned(file.New.Text().Tokens(e.Line)), feeds)
		})...)
	}
	return all, err
}

func constantNames(text code.Text) (names []string) {
	for _, line := range constants(text) {
		names = append(names, assigned(text.Tokens(line))...)
	}
	return names
}
