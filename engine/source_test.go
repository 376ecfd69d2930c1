package engine_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		file := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func listings(t *testing.T, a *engine.Analysis, function, folder string) []model.Listing {
	t.Helper()
	d := must(a.Details(t.Context(), model.Query{}, function))
	return must(a.Listings(t.Context(), model.Query{}, d, engine.SourceOptions{Folders: []string{folder}}))
}

// inFile gives every function of a profile one file.
func inFile(p *profile.Profile, file string) *profile.Profile {
	for _, f := range p.Function {
		f.Filename = file
	}
	return p
}

func TestFindsTheFileOfAClass(t *testing.T) {
	const app = "src/main/java/com/acme/App.java"
	folder := folderWith(t, map[string]string{
		"src/main/java/com/aaa/App.java": "package com.aaa;",
		app:                              "@Generated /* A licence. */\npackage com.acme;\npublic class App {}\nfinal class Helper {}",
		"src/main/kotlin/util.kt":        "package com.acme",
		"src/main/kotlin/Shapes.kt":      "@file:JvmName(\"Geometry\")\npackage com.acme\ndata class Circle(val r: Int)",
		"Plain.java":                     "class Plain {}",
	})
	for _, c := range []struct{ function, recorded, want string }{
		{"com/acme/App.run", "", app},
		{"com.acme.App.<init>", "", app},
		{"com.acme.App.run", "App.java", app},
		{"com/acme/App$Inner$1.run", "", app},
		{"com/acme/App.lambda$main$0", "", app},
		{"com/acme/App$$Lambda$14/0x0000000800c01000.run", "", app},
		{"void com.acme.App.run(int)", "", app},
		{"Lcom/acme/App;::run", "", app},
		{"com/acme/Helper.help", "", app},
		{"com/acme/UtilKt.sum", "", "src/main/kotlin/util.kt"},
		{"com/acme/UtilKt$sum$1.invoke", "", "src/main/kotlin/util.kt"},
		{"com/acme/Circle.area", "", "src/main/kotlin/Shapes.kt"},
		{"com/acme/Geometry.area", "", "src/main/kotlin/Shapes.kt"},
		{"Plain.main", "", "Plain.java"},
		{"org/other/App.run", "", ""},
		{"org.other.App.run", "App.java", ""},
		{"Plain::run", "", ""},
	} {
		p := inFile(fixtures.Stacks("f:1 1"), c.recorded)
		p.Function[0].Name, p.Function[0].SystemName = c.function, ""
		got := listings(t, analyzed(t, p), c.function, folder)[0].Source.Path
		if got = filepath.ToSlash(strings.TrimPrefix(got, folder+string(filepath.Separator))); got != c.want {
			t.Errorf("%s gave %q, want %q", c.function, got, c.want)
		}
	}
}

func TestFollowsSourceMaps(t *testing.T) {
	// Column 1 of line 1 is from line 2 of a.ts, and column 11 from line 3 of b.ts. Line 2 has no entry.
	const script = "function t(){}function t(){}\nhelper()\n"
	const bare = `{"version":3,"sources":["../src/a.ts","../src/b.ts"],"mappings":"AACA,UCCA;;AAAA"`
	const full = bare + `,"sourcesContent":["a1\na2 built","b1\nb2\nb3 built"]}`
	const built = "b.ts:3 b3 built=5, a.ts:2 a2 built=3, app.js:2 helper()=1"
	for _, c := range []struct{ why, comment, beside, want, problem string }{
		{"external", "//# sourceMappingURL=app.js.map", full, built, ""},
		{"inline", "//# sourceMappingURL=data:application/json;base64," + base64.StdEncoding.EncodeToString([]byte(full)), "{", built, ""},
		{"not named", "", full, built, ""},
		{"an address is looked for beside the script", "//# sourceMappingURL=https://example.invalid/maps/app.js.map", full, built, ""},
		{"without contents", "", bare + "}", "b.ts:3 =5, a.ts:2 a2 on disk=3, app.js:2 helper()=1", ""},
		{"damaged", "", "{", "app.js:1 function t(){}function t(){}=7, app.js:2 helper()=1", "damaged"},
		{"past its list of files", "", `{"version":3,"sources":[],"mappings":"ACAA"}`, "app.js:1 function t(){}function t(){}=7, app.js:2 helper()=1", ""},
	} {
		folder := folderWith(t, map[string]string{"dist/app.js": script + c.comment, "dist/app.js.map": c.beside, "src/a.ts": "a1\na2 on disk"})
		p := inFile(fixtures.Stacks("t:1 2\nt:11 4\nt:1;t:11 1\nt:2 1"), "http://localhost:3000/dist/app.js?v=2")
		for _, l := range p.Location {
			if line := &l.Line[0]; line.Line != 2 {
				line.Line, line.Column = 1, line.Line
			}
		}
		var got []string
		all := listings(t, analyzed(t, p), "t", folder)
		for _, l := range all {
			for _, line := range l.Lines {
				text := strings.Join(l.Source.Lines[min(line.Line-1, len(l.Source.Lines)):min(line.Line, len(l.Source.Lines))], "")
				name, _, _ := strings.Cut(filepath.Base(l.File), "?")
				got = append(got, fmt.Sprintf("%s:%d %s=%d", name, line.Line, text, line.Cum))
			}
		}
		if strings.Join(got, ", ") != c.want || !strings.Contains(all[0].Source.Problem, c.problem) {
			t.Errorf("%s: got %q with problem %q, want %s", c.why, got, all[0].Source.Problem, c.want)
		}
	}
}

func TestBaseCostsStayOffAChangedFile(t *testing.T) {
	folder := folderWith(t, map[string]string{"pkg/f.go": strings.Repeat("code\n", 30)})
	saved := time.Unix(1_000_000, 0)
	if err := os.Chtimes(filepath.Join(folder, "pkg/f.go"), saved, saved); err != nil {
		t.Fatal(err)
	}
	type side struct {
		stacks, file, build string
		start               int64
		afterSaving         time.Duration
	}
	const same, file = "g:3;f:12 6\ng:3;f:13 4", "/build/pkg/f.go"
	record := func(s side) *profile.Profile {
		p := inFile(fixtures.Stacks(s.stacks), s.file)
		p.Mapping[0].BuildID, p.TimeNanos = s.build, saved.Add(s.afterSaving).UnixNano()
		for _, f := range p.Function {
			f.StartLine = s.start
		}
		return p
	}
	usual := side{stacks: same, file: file, start: 10, afterSaving: time.Hour}
	for _, c := range []struct {
		change func(base, changed *side)
		want   string
	}{
		{func(_, _ *side) {}, ""},
		{func(b, c *side) { b.build, c.build, b.afterSaving = "1", "1", -time.Hour }, ""},
		{func(b, c *side) { b.afterSaving, c.afterSaving = -2*time.Hour, -time.Hour }, ""},
		{func(b, _ *side) { b.start = 9 }, "start on other lines"},
		{func(b, _ *side) { b.afterSaving = -time.Hour }, "between the two recordings"},
		{func(b, c *side) { b.build, c.build = "1", "2" }, "different builds"},
		{func(b, _ *side) { b.stacks = "g:3;f:11 6\ng:3;f:12 4" }, "costs on other lines"},
		{func(b, _ *side) { b.stacks = "g:2;f:12 6\ng:2;f:13 4" }, "costs on other lines"},
		{func(b, _ *side) { b.file = "/older/pkg/f.go" }, "only the base side"},
	} {
		base, changed := usual, usual
		c.change(&base, &changed)
		var onLines, apart, cum int64
		var reasons string
		for _, l := range listings(t, compared(t, record(base), record(changed)), "f", folder) {
			reasons += l.Changed
			for _, line := range l.Lines {
				onLines, cum = onLines+line.BaseCum, cum+line.Cum
			}
			for _, line := range l.BaseLines {
				apart += line.BaseCum
			}
		}
		if cum != 10 || onLines+apart != 10 || (apart == 0) != (c.want == "") || (onLines == 0) == (c.want == "") || !strings.Contains(reasons, c.want) {
			t.Errorf("%+v against %+v: base has %d on the lines and %d apart (%q), want %q", base, changed, onLines, apart, reasons, c.want)
		}
	}
}
