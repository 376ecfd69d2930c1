package cli

import (
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/fixtures"
)

func TestGraph(t *testing.T) {
	inFolder(t, map[string]*profile.Profile{"a": fixtures.Stacks(work), "b": fixtures.Stacks("main:3;work:8 9")})
	for line, want := range map[string]string{
		"graph --format json --nodecount 0 a": `"total":16,"nodes":[{"name":"main","flat":1,"cum":16},{"name":"work","flat":5,"cum":15},{"name":"leaf","flat":10,"cum":10}],` +
			`"edges":[{"from":"main","to":"work","total":15},{"from":"work","to":"leaf","total":10}]}`,
		"graph --format json --nodecount 1 a":                 `"edges":[],"more_nodes":2}`,
		"graph --format csv --base a b":                       "from,to,total,base,marks\nmain,work,9,15,\nwork,leaf,0,10,\n",
		"graph --format csv --hide work a":                    "from,to,total,marks\nmain,leaf,10,\n",
		"graph --format csv --nodecount 1 --expand work a":    "main,work,15,\nwork,leaf,10,\n",
		"graph --nodecount 2 a":                               "2 of 3 nodes, 1 call between them; --nodecount 0 gives all.",
		"graph a":                                             "15  93.8%  main → work",
		"export --to dot -o - a":                              `n0 -> n1 [label="15"`,
		"export --to graph-svg -o - --nodecount 1 --base a b": "1 of 3 nodes",
	} {
		if got := cli(t, strings.Fields(line)...); got.status != exitDone || !strings.Contains(got.out, want) {
			t.Errorf("%s exits with %d and prints\n%s%s\nwant\n%s", line, got.status, got.out, got.err, want)
		}
	}
	if got := cli(t, "graph", "--expand", "absent", "a"); !strings.Contains(got.err, `"absent" matches no function`) {
		t.Errorf("an absent function gives %q", got.err)
	}
}

func TestListKeepsBaseCostsOffAChangedFile(t *testing.T) {
	inFolder(t, map[string]*profile.Profile{"a": fixtures.Stacks("work:1 7"), "b": fixtures.Stacks("work:2 9")})
	write(t, "work.go", []byte("one\ntwo\n"))
	got := strings.Join(strings.Fields(cli(t, "list", "--base", "a", "work", "b").out), " ")
	want := "1 one 9 100% 9 100% 2 two The base side, by the line numbers of its own version: flat flat% cum cum% line source 7 100% 7 100% 1"
	if !strings.HasSuffix(strings.ReplaceAll(got, "100.0%", "100%"), "source "+want) {
		t.Errorf("the listing is\n%s, want it to end in\n%s", got, want)
	}
}

func TestAJavaNameMayHaveDots(t *testing.T) {
	inFolder(t, map[string]*profile.Profile{"a": fixtures.Stacks("com/acme/App.run 7")})
	if got := cli(t, "peek", "--format=json", "com.acme.App.run", "a"); !strings.HasPrefix(got.out, `{"name":"com/acme/App.run","flat":7`) {
		t.Errorf("it prints %s%s", got.out, got.err)
	}
}
