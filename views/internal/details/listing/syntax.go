package listing

import (
	"path"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"proflens/internal/plain"
)

// A Token is a piece of a line in one colour.
type Token struct {
	Text string
	Kind Kind
}

// Kind is what a token is, as far as its colour goes.
type Kind int

// The kinds of token.
const (
	Plain Kind = iota
	Keyword
	Literal
	Comment
	Function
)

// longestLine cuts minified code, which would take the lexer minutes.
const longestLine = 400

// lookAhead lets the lexer see the end of a comment that the excerpt cuts.
const lookAhead = 100

// colour returns the tokens of text[from:to].
func colour(file string, text []string, from, to int) [][]Token {
	start := declarationStart(text, from)
	var code strings.Builder
	for _, line := range text[start:min(len(text), to+lookAhead)] {
		if len(line) > longestLine {
			line = line[:longestLine] + "…"
		}
		code.WriteString(plain.Text(strings.ReplaceAll(line, "\t", "  ")) + "\n")
	}
	tokens := []chroma.Token{{Type: chroma.Text, Value: code.String()}}
	if lexer := lexers.Match(path.Base(file)); lexer != nil {
		if lexed, err := chroma.Tokenise(lexer, nil, code.String()); err == nil {
			tokens = lexed
		}
	}
	lines := make([][]Token, to-start)
	at := 0
	for _, token := range tokens {
		for piece := range strings.Lines(token.Value) {
			piece, ends := strings.CutSuffix(piece, "\n")
			if piece != "" && at < len(lines) {
				lines[at] = extend(lines[at], Token{piece, kindOf(token.Type)})
			}
			if ends {
				at++
			}
		}
	}
	return lines[from-start:]
}

func extend(line []Token, t Token) []Token {
	if last := len(line) - 1; last >= 0 && (line[last].Kind == t.Kind || strings.TrimSpace(t.Text) == "") {
		line[last].Text += t.Text
		return line
	}
	return append(line, t)
}

// declarationStart backs up to an unindented line after a blank one, which is
// seldom inside a comment or string. Lexing from the top of a large file takes seconds.
func declarationStart(text []string, line int) int {
	for i := line; i >= max(0, line-500); i-- {
		if i == 0 || text[i-1] == "" && text[i] != "" && text[i][0] > ' ' {
			return i
		}
	}
	return line
}

func kindOf(t chroma.TokenType) Kind {
	switch {
	case t.InCategory(chroma.Keyword):
		return Keyword
	case t.InCategory(chroma.Literal):
		return Literal
	case t.InCategory(chroma.Comment):
		return Comment
	case t == chroma.NameFunction, t == chroma.NameBuiltin:
		return Function
	}
	return Plain
}
