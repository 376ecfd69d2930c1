package rename

import (
	"slices"
	"strings"

	"proflens/internal/caption"
	"proflens/internal/lazy"
)

var address = lazy.Regexp(`0x[0-9a-f]{6,}`)

// withoutLocation returns a name without the line, column or address that a profiler wrote into it, as in "(anonymous
// app.js:12)", "price (app.py:10)" or "LambdaForm$DMH/0x00007f3c.invoke". Other names are returned unchanged.
func withoutLocation(name string) string {
	if strings.Contains(name, "0x") && !strings.HasPrefix(name, "0x") {
		name = address().ReplaceAllString(name, "0x")
	}
	rest, closed := strings.CutSuffix(name, ")")
	whole := len(rest)
	for {
		bare := strings.TrimRight(rest, "0123456789")
		before, found := strings.CutSuffix(bare, ":")
		if !found {
			before, found = strings.CutSuffix(bare, " line ")
		}
		if !found || len(bare) == len(rest) {
			break
		}
		rest = before
	}
	switch {
	case len(rest) == whole:
		return name
	case closed:
		return rest + ")"
	}
	return rest
}

// Suffixes returns ever more qualified forms of a function's name, without any line or
// address: "parse", "(*reader).parse" and "yaml.(*reader).parse".
func Suffixes(name string) []string {
	tails := caption.Tails(withoutLocation(name))
	slices.Reverse(tails)
	return tails
}
