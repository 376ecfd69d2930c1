package cli

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"proflens/app/internal/command"
	"proflens/fixtures"
	"proflens/internal/plain"
)

const work = `
	main:3;work:7;leaf:2   10  thread=Pool1
	main:3;work:8           5  thread=Pool2
	main:4                  1`

// inFolder makes the test's folder the current one, with the profiles in it.
func inFolder(t *testing.T, profiles map[string]*profile.Profile) {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	for name, p := range profiles {
		write(t, name, fixtures.Bytes(p))
	}
}

func write(t *testing.T, name string, data []byte) {
	t.Helper()
	if err := os.WriteFile(name, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

type result struct {
	status   int
	out, err string
}

func cli(t *testing.T, args ...string) result {
	t.Helper()
	var out, err bytes.Buffer
	status := run(t.Context(), args, bytes.NewReader(fixtures.Bytes(fixtures.Stacks(work))), &out, &err)
	return result{status, out.String(), err.String()}
}

func TestOutput(t *testing.T) {
	inFolder(t, map[string]*profile.Profile{"a": fixtures.Stacks(work), "b": fixtures.Stacks("main:3;work:8 9")})
	place := func(file string) string {
		return `"file":"` + file + `","binary":"/bin/app","package":"` + file + `","module":"app","owner":"program"}`
	}
	top := `{"sample_type":"samples","unit":"count","total":16,"rows":[{"name":"leaf","flat":10,"cum":10,` + place("leaf.go") +
		`,{"name":"work","flat":5,"cum":15,` + place("work.go") + `,{"name":"main","flat":1,"cum":16,` + place("main.go") + `]}`
	for line, want := range map[string]string{
		"top --format json a":                         top,
		"top - -format=json":                          top,
		"top --format csv --cum --nodecount 2 a":      "name,flat,cum\nmain,1,16\nwork,5,15",
		"top --format csv a b":                        "name,flat,cum\nwork,14,24\nleaf,10,10\nmain,1,25",
		"top --format csv --focus leaf --hide main a": "name,flat,cum\nleaf,10,10\nwork,0,10",
		"top --format json --focus absent a":          `{"sample_type":"samples","unit":"count","total":16,"rows":[],"warnings":["focus \"absent\" matches nothing"]}`,
		"tags --format json --tagignore thread=2 a":   `{"sample_type":"samples","unit":"count","total":16,"tags":[{"key":"thread","untagged":1,"rows":[{"value":"Pool1","total":10},{"value":"Pool2","total":5}]},{"key":"threadpool","untagged":1,"rows":[{"value":"Pool%d","total":15}]}],"warnings":["tagignore \"thread=2\" matches nothing"]}`,
		"tags --format csv --tagignore thread=l2 a":   "key,value,total\nthread,Pool1,10\nthread,(untagged),1\nthreadpool,Pool%d,10\nthreadpool,(untagged),1",
		"peek --format json work a":                   `{"name":"work","flat":5,"cum":15,"callers":[{"name":"main","total":15}],"callees":[{"name":"leaf","total":10}]}`,
		"peek --format json main a":                   `{"name":"main","flat":1,"cum":16,"callers":[],"callees":[{"name":"work","total":15}]}`,
		"peek --format csv --base a work b":           "relation,name,total,base\ncaller,main,9,15\ncallee,leaf,0,10",
		"list --format json work a":                   `{"name":"work","flat":5,"cum":15,"lines":[{"file":"work.go","line":7,"flat":0,"cum":10},{"file":"work.go","line":8,"flat":5,"cum":5}]}`,
		"diff --format csv a b":                       "name,base_flat,new_flat,base_cum,new_cum\nleaf,10,0,10,0\nwork,5,9,15,9\nmain,1,0,16,9",
		"diff --format csv --base a --new b --new b":  "name,base_flat,new_flat,base_cum,new_cum\nwork,5,18,15,18\nleaf,10,0,10,0\nmain,1,0,16,18",
		"export --to folded -o - --focus leaf a":      "main;work;leaf 10",
	} {
		if got := cli(t, strings.Fields(line)...); got.status != exitDone || got.out != want+"\n" {
			t.Errorf("%s exits with %d and prints\n%s%s\nwant\n%s", line, got.status, got.out, got.err, want)
		}
	}
}

func TestTextShowsThirtyRowsAndCountsTheRest(t *testing.T) {
	inFolder(t, map[string]*profile.Profile{"a": fixtures.Generate(fixtures.Shape{})})
	var all topJSON
	if err := json.Unmarshal([]byte(cli(t, "top", "--format=json", "a").out), &all); err != nil {
		t.Fatal(err)
	}
	text := cli(t, "top", "a").out
	rest, _ := json.Marshal(len(all.Rows) - 30)
	if strings.Count(text, "shop::") != 30 || !strings.Contains(text, string(rest)+" more rows") {
		t.Errorf("of %d rows, text shows\n%s", len(all.Rows), text)
	}
}

func TestListShowsSource(t *testing.T) {
	inFolder(t, map[string]*profile.Profile{"a": fixtures.Stacks("work:2 5\nwork:9 1")})
	write(t, "work.go", []byte("one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\n"))
	got := strings.Join(strings.Fields(cli(t, "list", "work", "a").out), " ")
	if want := "1 one 5 83.3% 5 83.3% 2 two 3 three 4 four 7 seven 8 eight 1 16.7% 1 16.7% 9 nine"; !strings.HasSuffix(got, want) {
		t.Errorf("the listing is\n%s, want it to end in\n%s", got, want)
	}
}

func TestExitStatus(t *testing.T) {
	before, after := fixtures.Sample()
	inFolder(t, map[string]*profile.Profile{"a": fixtures.Stacks(work), "before": before, "after": after})
	write(t, "bad", []byte("\x0a\x7f\x00"))
	for line, want := range map[string]result{
		"":                           {status: exitBadUsage, err: "Usage"},
		"blur a":                     {status: exitBadUsage, err: "unknown command"},
		"top":                        {status: exitBadUsage, err: "give a file"},
		"top --blur a":               {status: exitBadUsage, err: "blur"},
		"top --format xml a":         {status: exitBadUsage, err: "xml"},
		"top --focus ( a":            {status: exitBadUsage, err: "focus"},
		"top --sample_index wall a":  {status: exitBadUsage, err: "samples (count)"},
		"diff a":                     {status: exitBadUsage, err: "BASE and NEW"},
		"export -o x a":              {status: exitBadUsage, err: "--to"},
		"top missing":                {status: exitBadInput, err: "missing: "},
		"top a bad":                  {status: exitBadInput, err: "bad: the profile is truncated"},
		"peek wor a":                 {status: exitBadInput, err: `did you mean "work"`},
		"export --to pprof -o ./a a": {status: exitBadInput, err: "input"},
		"diff --fail-on-regression 2 before after":  {status: exitRegression, err: "thumb.sharpen"},
		"diff --fail-on-regression 50 before after": {status: exitDone},
		"diff --fail-on-regression 0 after before":  {status: exitDone},
		"help top":  {status: exitDone},
		"--version": {status: exitDone},
	} {
		if got := cli(t, strings.Fields(line)...); got.status != want.status || !strings.Contains(got.err, want.err) {
			t.Errorf("%q exits with %d and says %q, want %d and %q", line, got.status, got.err, want.status, want.err)
		}
	}
}

func TestWarnsOfMissingSymbols(t *testing.T) {
	p := fixtures.Stacks("bare;leaf 2\nmain;bare 1\nmain 1")
	p.Sample[0].Location[1].Line = nil
	inFolder(t, map[string]*profile.Profile{"a": p})
	if got := cli(t, "top", "a").err; !strings.Contains(got, "25.0% of the total is in code without symbols, and 75.0% passes") {
		t.Errorf("the warning is %q", got)
	}
}

func TestNamesStayText(t *testing.T) {
	const name = "=cmd()\x1b[2J\u009b\u202e\xff"
	p := fixtures.Stacks("f 1 k=v")
	p.Function[0].Name, p.Sample[0].Label["k"], p.Comments = name, []string{name}, []string{name}
	inFolder(t, map[string]*profile.Profile{"a": p})
	for _, command := range [][]string{{"top", "a"}, {"tags", "a"}, {"diff", "a", "a"}, {"info", "a"}, {"peek", name, "a"}, {"list", name, "a"}, {"peek", plain.Text(name), "a"}, {"list", "--base", "a", plain.Text(name), "a"}} {
		for _, format := range []string{"text", "json", "csv", "markdown"} {
			got := cli(t, append(command, "--format", format)...)
			if all := got.out + got.err; got.status != exitDone || strings.ContainsAny(all, "\x1b\u009b\u202e") || strings.Contains(all, "\xff") ||
				format == "csv" && (strings.Contains(all, ",=") || strings.Contains(all, "\n=")) {
				t.Errorf("%q as %s gives %+v", command, format, got)
			}
		}
	}
	var top topJSON
	if err := json.Unmarshal([]byte(cli(t, "top", "--format=json", "a").out), &top); err != nil || top.Rows[0].Name != strings.ToValidUTF8(name, "\ufffd") {
		t.Errorf("JSON gives %+v (%v)", top, err)
	}
}

func TestFoldersColumnsAndURLs(t *testing.T) {
	inFolder(t, nil)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = w.Write([]byte(r.Header.Get("Name") + " 4\n")) }))
	defer server.Close()
	if err := os.Mkdir("runs", 0o700); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join("runs", "1"), []byte("main 1\n"))
	write(t, filepath.Join("runs", "2"), []byte("main 2\n"))
	write(t, "columns", []byte("main;a 1 5\nmain;b 2 2\n"))
	for line, want := range map[string]string{
		"top --format csv runs":                               "main,3,3",
		"diff --format csv columns":                           "a,1,5,1,5",
		"top --format csv --header Name:remote " + server.URL: "remote,4,4",
	} {
		if got := cli(t, strings.Fields(line)...); !strings.Contains(got.out, want) {
			t.Errorf("%s gives %+v, want %s", line, got, want)
		}
	}
}

func TestTheCacheIsWrittenBeforeExitUnlessTurnedOff(t *testing.T) {
	inFolder(t, nil)
	write(t, "big", bytes.Repeat([]byte("main;work;leaf 1\n"), 600_000))
	fromCache := func(args ...string) bool {
		return strings.Contains(cli(t, append(args, "big")...).out, "reopen-from-cache")
	}
	got := []bool{fromCache("info", "--no-cache"), fromCache("info"), fromCache("info"), fromCache("info", "--no-cache")}
	if runtime.GOOS == "windows" { // a mapped file cannot be deleted, and here no exit has unmapped it
		runtime.GC()
		time.Sleep(time.Second)
	}
	cli(t, "clear-cache")
	got = append(got, fromCache("info"))
	if !reflect.DeepEqual(got, []bool{false, false, true, false, false}) {
		t.Errorf("the runs that used the cache are %v", got)
	}
}

func TestEveryCommandCanBeRun(t *testing.T) {
	for _, c := range command.Commands {
		if runners[c.Name] == nil {
			t.Errorf("%s is not among the runners", c.Name)
		}
	}
}
