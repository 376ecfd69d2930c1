package fetch

import (
	"regexp"
	"strings"
)

// Conceal takes the headers' values and the address's secrets out of a text, where a server has echoed all or part of them.
func (c *Client) Conceal(text string) string {
	for _, secret := range c.secrets {
		text = conceal(text, secret)
	}
	return text
}

func conceal(text, secret string) string {
	const shortest = 8 // a shorter piece is likely chance, and tells little
	words := strings.Fields(secret)
	if len(words) == 0 {
		return text
	}
	if token := words[len(words)-1]; len(token) < shortest {
		text = regexp.MustCompile(`\b`+regexp.QuoteMeta(strings.ToValidUTF8(token, ""))+`\b`).ReplaceAllString(text, "…")
	}
	var out strings.Builder
	for i := 0; i < len(text); {
		end := i + shortest
		if end > len(text) || text[i] == ' ' || !strings.Contains(secret, text[i:end]) {
			out.WriteByte(text[i])
			i++
			continue
		}
		for end < len(text) && strings.Contains(secret, text[i:end+1]) {
			end++
		}
		out.WriteString("…")
		i = end
	}
	return out.String()
}
