package engine_test

import (
	"bytes"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures/repository"
	"proflens/model"
)

const (
	workFunction = `long work(long seed) {
	long acc = seed + 1;
	long count = LIMIT;
	if (cached(seed)) return 0;
	for (long i = 0; i < count; i++) {
		acc = acc*31 + i;
	}
	acc += light(acc);
	return acc;
}
`
	otherFunctions = `long light(long x) {
	return x * 3;
}
long heavy(long x) {
	return pow(x, x);
}
long steady(long x) {
	return x / 7;
}
int main() {
	work(1);
	steady(2);
	heavy(3);
}
`
	usualStacks = "main@steady;steady@return 9000\nmain@heavy;heavy@return 3000\nmain@work;work@light;light@return 100\n"
)

// withInnocentEdits renames a variable on the costly lines, reorders sums, and adds comments and twenty functions that never run.
func withInnocentEdits(text string) string {
	text = strings.NewReplacer("acc", "total", "seed + 1", "1 + seed", "\tfor (long i", "\t// Mix the bits.\n\n\tfor (long i", "x / 7", "x / 7 + 0").Replace(text)
	for i := range 20 {
		text = strings.Replace(text, "long work(", fmt.Sprintf("long spare%d() {\n\treturn %d;\n}\nlong work(", i, i), 1)
	}
	return text
}

func explained(t *testing.T, a *engine.Analysis) model.Finding {
	t.Helper()
	findings := must(a.ChangedLines(t.Context(), model.Query{}, must(a.Diff(t.Context(), model.Query{})), engine.SourceOptions{}))
	if len(findings) == 0 {
		t.Fatal("there is no finding")
	}
	return findings[0]
}

func TestAFindingNamesItsChangedLine(t *testing.T) {
	const limit, hot, moreHot = "#define LIMIT 100\n", "main@work;work@*31 1000\n", "main@work;work@*31 4000\n"
	for _, plant := range []struct{ name, old, next, stacks, want string }{
		{"a new loop", "\treturn acc", "\twhile (more())\n\t\tacc ^= 5;\n\treturn acc", hot + "main@work;work@^= 3000\n", "while (more())"},
		{"a new call", "\treturn acc", "\tacc -= heavy(2);\n\treturn acc", hot + "main@work;work@heavy;heavy@return 3000\n", "total -= heavy(2);"},
		{"a bound", "i < count", "i < 4*count", moreHot, "for (long i = 0; i < 4*count; i++) {"},
		{"a variable", "= LIMIT", "= 4*LIMIT", moreHot, "long count = 4*LIMIT;"},
		{"a constant", "LIMIT 100", "LIMIT 400", moreHot, "#define LIMIT 400"},
		{"a callee", "x * 3", "x % 3", hot + "main@work;work@light;light@return 3000\n", "return x % 3;"},
		{"a way out removed", "\tif (cached(seed)) return 0;\n", "", moreHot, "if (cached(seed)) return 0;"},
		{"no edit", "", "", moreHot, ""},
	} {
		for _, setting := range []string{"committed", "moved", "not committed", "two folders", "no repository"} {
			t.Run(plant.name+", "+setting, func(t *testing.T) {
				before := repository.Files{"a.c": limit + workFunction + otherFunctions}
				edited := withInnocentEdits(strings.Replace(before["a.c"], plant.old, plant.next, 1))
				after := repository.Files{"a.c": edited}
				if setting == "moved" {
					at := strings.Index(edited, "long light(")
					after = repository.Files{"a.c": edited[at:], "b.c": edited[:at]}
				}
				base := repository.Plain(t)
				next := base
				switch setting {
				case "two folders":
					next = repository.Plain(t)
					fallthrough
				case "no repository":
					base.Write(hour(1), before)
					next.Write(hour(3), after)
				default:
					base = repository.New(t)
					next = base
					base.Commit(hour(1), before)
					next.Write(hour(3), after)
				}
				if setting == "committed" || setting == "moved" {
					next.Commit(hour(3), after)
					next.Write(hour(5), repository.Files{"a.c": "// Edited since.\n" + after["a.c"]})
				}
				f := explained(t, compared(t, ran(t, hour(2), base.Folder, before, usualStacks+hot), ran(t, hour(4), next.Folder, after, usualStacks+plant.stacks)))

				want := plant.want
				if want == "" || setting == "no repository" {
					if f.ChangedLines != nil || strings.Contains(f.NoEdit, "can be named") != (setting == "no repository") || f.NoEdit == "" {
						t.Fatalf("got %+v and %q", f.ChangedLines, f.NoEdit)
					}
					return
				}
				if len(f.ChangedLines) == 0 || f.ChangedLines[0].Text != want {
					t.Fatalf("%s has %+v and %q, want %s", f.Name, f.ChangedLines, f.NoEdit, want)
				}
				if l := f.ChangedLines[0]; !l.Removed && strings.TrimSpace(strings.Split(after[l.Short], "\n")[l.Line-1]) != want {
					t.Errorf("%+v is not that line of the new version", l)
				}
			})
		}
	}
}

func TestAChangedLineAwayFromTheCost(t *testing.T) {
	const header = "#include \"limits.h\"\n"
	cached := strings.NewReplacer("if (cached(seed)) return 0;", "if (cache[seed]) return cache[seed];", "\treturn acc", "\tcache[seed] = acc;\n\treturn acc").Replace(workFunction)
	before := repository.Files{"a.c": header + cached + otherFunctions, "limits.h": "#define SIZE 1\n#define LIMIT 100\n"}
	for _, c := range []struct{ file, old, next, want string }{
		{"limits.h", "1\n#define LIMIT 100", "2\n#define LIMIT 400", "limits.h #define LIMIT 400"},
		{"a.c", "\tcache[seed] = acc;\n", "", "a.c cache[seed] = acc;"},
	} {
		r, after := repository.New(t), maps.Clone(before)
		after[c.file] = strings.Replace(after[c.file], c.old, c.next, 1)
		r.Commit(hour(1), before)
		r.Commit(hour(3), after)
		f := explained(t, compared(t,
			ran(t, hour(2), r.Folder, before, usualStacks+"main@work;work@*31 1000"), ran(t, hour(4), r.Folder, after, usualStacks+"main@work;work@*31 4000")))
		if len(f.ChangedLines) != 1 || f.ChangedLines[0].Short+" "+f.ChangedLines[0].Text != c.want {
			t.Errorf("got %+v and %q, want %s", f.ChangedLines, f.NoEdit, c.want)
		}
	}
}

// The edit moves no line, so that both versions fit both profiles.
func TestWorkThatWasCommittedAfterItsRecording(t *testing.T) {
	before := repository.Files{"a.c": workFunction + otherFunctions}
	after := repository.Files{"a.c": strings.Replace(before["a.c"], "i < count", "i < 4*count", 1)}
	r := repository.New(t)
	r.Commit(hour(1), before)
	r.Commit(hour(5), after)
	built := func(id string, p *profile.Profile) *profile.Profile {
		p.Mapping = []*profile.Mapping{{ID: 1, File: "shop", BuildID: id, HasFunctions: true}}
		for _, l := range p.Location {
			l.Mapping = p.Mapping[0]
		}
		return p
	}
	for newBuild, want := range map[string]int{"bb": 1, "aa": 0} {
		f := explained(t, compared(t,
			built("aa", ran(t, hour(2), r.Folder, before, usualStacks+"main@work;work@*31 1000")),
			built(newBuild, ran(t, hour(4), r.Folder, after, usualStacks+"main@work;work@*31 4000"))))
		if len(f.ChangedLines) != want || want > 0 && !strings.Contains(f.ChangedLines[0].Text, "4*count") {
			t.Errorf("build %s: got %+v and %q", newBuild, f.ChangedLines, f.NoEdit)
		}
	}
}

func TestAComparisonIsListedAsADiff(t *testing.T) {
	before := repository.Files{"a.c": "int main() {\n\tsecret();\n\tkept();\n}\n"}
	after := repository.Files{"a.c": "#include <a.h>\nint main() {\n\tkept();\n\tadded();\n}\n"}
	r := repository.New(t)
	r.Commit(hour(1), before)
	r.Write(hour(3), after)
	a := compared(t, ran(t, hour(2), r.Folder, before, "main@secret 3\nmain@kept 4"), ran(t, hour(4), r.Folder, after, "main@kept 5\nmain@added 6"))
	if got := fmt.Sprint(listingOf(t, a, "main", engine.SourceOptions{}).Edit); got != "[{0 1} {1 2} {2 0} {3 3} {0 4} {4 5}]" {
		t.Errorf("the edit is %s", got)
	}
	for _, asked := range []bool{false, true} {
		var page bytes.Buffer
		must(a.Export(t.Context(), &page, engine.Export{Request: model.Request{Selected: "main"}, ExportOptions: model.ExportOptions{Format: model.HTML, WithSource: asked}}))
		if strings.Contains(page.String(), "secret()") != asked {
			t.Errorf("a report with source %v has the base's text: %v", asked, !asked)
		}
	}
}

// V8 puts a call on the first line of its caller, and so the cost of a function that it has inlined.
func TestAScriptsNewCallIsFoundWithoutItsLine(t *testing.T) {
	const script = "function work(n) {\n\tlet sum = n + 1;\n\treturn sum * 3;\n}\nfunction heavy(n) {\n\treturn n ** n;\n}\nfunction steady(n) {\n\treturn n;\n}\n"
	const usual = "steady@return 9000\nheavy@return 3000\nwork@return 1000\n"
	before := repository.Files{"a.js": script}
	after := repository.Files{"a.js": strings.Replace(script, "n + 1;", "1 + n;\n\tsum += heavy(n);", 1)}
	r := repository.New(t)
	r.Commit(hour(1), before)
	r.Write(hour(3), after)
	for _, added := range []string{"work@function;heavy@return 3000", "work@function 3000"} {
		f := explained(t, compared(t, ran(t, hour(2), r.Folder, before, usual), ran(t, hour(4), r.Folder, after, usual+added)))
		if len(f.ChangedLines) != 1 || f.ChangedLines[0].Line != 3 {
			t.Errorf("with %s: got %+v and %q", added, f.ChangedLines, f.NoEdit)
		}
	}
}
