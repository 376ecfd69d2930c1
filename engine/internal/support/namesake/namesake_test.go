package namesake

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestNames(t *testing.T) {
	for _, c := range []struct{ name, files, want string }{
		{"parse", "/app/a.js", "parse"},
		{"parse", "/app/a.js|/app/b.ts", "parse (a.js)|parse (b.ts)"},
		{"parse", "/app/a/util.js|/app/b/util.js|/app/c.js", "parse (a/util.js)|parse (b/util.js)|parse (c.js)"},
		{"parse", "/m/espree/index.js|node:internal/url|", "parse (espree/index.js)|parse (node:internal/url)|parse"},
		{"load", `C:\py\json\__init__.py|a.py|lib/a.py`, `load (json\__init__.py)|load (a.py)|load (lib/a.py)`},
		{"main", "/usr/bin/tool|tool/cli.py|python.c", "main (tool)|main (cli.py)|main"},
		{"init", "a.c|b.c|vector|", "init|init|init|init"},
		{"(anonymous app.js:1)", "/a/app.js|/b/app.js", "(anonymous a/app.js:1)|(anonymous b/app.js:1)"},
	} {
		if got := strings.Join(Names(c.name, strings.Split(c.files, "|")), "|"); got != c.want {
			t.Errorf("%s in %s: got %s, want %s", c.name, c.files, got, c.want)
		}
	}
}

func TestNamesDifferAndSplitBack(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 1))
		pick := func(list ...string) string { return list[random.IntN(len(list))] }
		var files []string
		for range 2 + random.IntN(6) {
			file := pick("a.js", "index.js", "b (1).py")
			for range random.IntN(4) {
				file = pick("", "x", "lib", "a.js") + pick("/", `\`) + file
			}
			files = append(files, file)
		}
		slices.Sort(files)
		files = slices.Compact(files)
		name := pick("f", "get (x)", "(anonymous a.js:3)")
		names := Names(name, files)
		for i, file := range files {
			if bare, _ := Split(names[i], file); bare != name || slices.Index(names, names[i]) != i {
				t.Fatalf("seed %d: %q are the names in %q, and one splits to %q", seed, names, files, bare)
			}
		}
	}
}
