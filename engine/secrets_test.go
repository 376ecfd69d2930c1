package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/internal/testinput"
	"proflens/model"
)

func TestAProfileThatNamesADotfileGetsNoLineOfIt(t *testing.T) {
	data := must(os.ReadFile(testinput.Path(t, "open-faults/safety/names-a-dotfile.pb")))
	repository := folderWith(t, map[string]string{".git/HEAD": "", ".env": "TOKEN=dummy", "profiles/p.pb": string(data)})
	a := engine.Analyze(must(engine.Open(t.Context(), filepath.Join(repository, "profiles", "p.pb"), engine.Options{})))
	if s := listings(t, a, "main.handle", repository)[0].Source; s.Path != "" || s.Lines != nil || !strings.Contains(s.Problem, ".env is not read") {
		t.Errorf("got %+v", s)
	}
}

func TestASourceMapLeadsOnlyToSource(t *testing.T) {
	mapOf := func(source, contents string) string {
		return fmt.Sprintf(`{"version":3,"sources":[%q],"sourcesContent":[%s],"mappings":"AAAA"}`, source, contents)
	}
	for _, c := range []struct{ why, comment, sourceMap, problem string }{
		{"a dotfile", "", mapOf("../.env", ""), "not a program's source"},
		{"a hidden folder", "", mapOf("../.private/a.ts", ""), "hidden folder"},
		{"data that the map holds", "", mapOf("webpack://app/keys.json", `"dummy"`), "not a program's source"},
		{"a map that is none", "//# sourceMappingURL=../saved.json", "", "not a source map"},
	} {
		folder := folderWith(t, map[string]string{
			"dist/app.js": "f()\n" + c.comment, "dist/app.js.map": c.sourceMap,
			".env": "dummy", ".private/a.ts": "dummy", "saved.json": mapOf("a.ts", `"dummy"`),
		})
		got := listings(t, analyzed(t, inFile(fixtures.Stacks("f:1 1"), "/srv/dist/app.js")), "f", folder)
		if text := fmt.Sprint(got); strings.Contains(text, "dummy") || !strings.Contains(got[0].Source.Problem, c.problem) {
			t.Errorf("%s gives %s", c.why, text)
		}
	}
}

func TestAReportNamesItsSourceAndLeavesOutNamesakes(t *testing.T) {
	folder := must(filepath.EvalSymlinks(folderWith(t, map[string]string{
		"src/a.c": "private text", "lib/app.js": "f()",
		"lib/app.js.map": `{"version":3,"sources":["a.ts"],"sourcesContent":["private text"],"mappings":"AAAA"}`,
	})))
	for _, c := range []struct {
		recorded, sentence string
		included           bool
	}{
		{"/build/src/a.c", "includes lines of " + filepath.Join(folder, "src", "a.c"), true},
		{"/build/other/a.c", "a.c is not included: only a file of the same name", false},
		{"/srv/lib/app.js", "includes lines of a.ts, by the source map of " + filepath.Join(folder, "lib", "app.js"), true},
		{"/srv/other/app.js", "a.ts is not included: only a file of the same name", false},
	} {
		page := reportOf(t, model.Query{}, engine.Export{Request: model.Request{Selected: "f"}, ExportOptions: model.ExportOptions{WithSource: true}, Source: engine.SourceOptions{Folders: []string{folder}}}, inFile(fixtures.Stacks("f:1 1"), c.recorded))
		page, told, _ := strings.Cut(page, "<!-- told: ")
		if got := strings.Contains(page, "private text"); got != c.included || !strings.Contains(page, c.sentence) || !strings.Contains(told, c.sentence) {
			t.Errorf("%s: included is %v, and the sender is told %q", c.recorded, got, told)
		}
	}
}
