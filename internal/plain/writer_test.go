package plain

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAWriterEscapesAsTextDoesHoweverItsInputIsSplit(t *testing.T) {
	pieces := []string{"a", " ", "é", "→", "日", "\x1b[2J", "\r", "\x7f", "\u009b", "\u202e", "\u2028", "\xff", "\xe2\x80", "\n", "\t"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var text string
		for range random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		var got strings.Builder
		w := NewWriter(&got)
		for rest := []byte(text); len(rest) > 0; {
			n, _ := w.Write(rest[:1+random.IntN(len(rest))])
			rest = rest[n:]
		}
		want := strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(Text(text))
		if err := w.Flush(); err != nil || got.String() != want {
			t.Fatalf("%q gives %q, %v; want %q", text, got.String(), err, want)
		}
	}
}
