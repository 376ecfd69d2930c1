package pattern

import (
	"math/rand/v2"
	"regexp"
	"testing"
)

func TestEqualsRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(most int, pieces ...string) (text string) {
		for range random.IntN(most + 1) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 5000 {
		expression := join(7, "a", "b", "ab", "B", "é", "\ufffd", "|", "|", "(", ")", "(a|bb)", "*", "+", "?", ".", "^", "$", "[ab]", "{0,2}", "(?i)")
		want, wantErr := regexp.Compile(expression)
		got, err := Compile(expression)
		if (err == nil) != (wantErr == nil) {
			t.Fatalf("%q gives %v, and regexp %v", expression, err, wantErr)
		}
		for i := 0; err == nil && i < 20; i++ {
			if text := join(5, "a", "b", "B", "c", "é", "\xff"); got(text) != want.MatchString(text) {
				t.Fatalf("%q on %q gives %v", expression, text, got(text))
			}
		}
	}
}
