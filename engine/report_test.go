package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/fixtures/repository"
	"proflens/internal/plain"
	"proflens/model"
)

func reportOf(t *testing.T, q model.Query, options engine.Export, profiles ...*profile.Profile) string {
	t.Helper()
	return exported(t, model.HTML, q, options, profiles...)
}

const reportedProgram = `
	main;serve;parse;lex  30
	main;serve;parse      10
	main;serve;render     20
	main;batch;parse      15
	main;batch;sort       25`

// labels are those of the boxes in sight, with the cursor's in brackets.
const labels = `all("#flame div").map(e => e.matches(".cursor") ? "[" + e.textContent + "]" : e.textContent).join(" ")`

func TestTheReportInChromium(t *testing.T) {
	b := startBrowser(t)
	for _, c := range []struct {
		name string
		run  func(*testing.T, *browser)
	}{
		{"names stay text", reportKeepsNamesAsText},
		{"it opens where its sender was", reportOpensWhereItsSenderWas},
		{"the keyboard does everything", reportTakesKeys},
		{"a search has its count and share", reportSearches},
		{"folded frames are counted and found", reportFoldsChains},
		{"a large profile", reportOfALargeProfile},
		{"findings have their paths", reportHasPathsOfFindings},
		{"a timeline and warnings", reportHasATimeline},
		{"a trend", reportHasATrend},
		{"unusual views", reportOfUnusualViews},
		{"a phone", reportOnAPhone},
		{"long names on a phone", reportOfLongNames},
		{"a match comes into sight", reportShowsAMatch},
		{"a zoom can be undone", reportUndoesAZoom},
		{"negative values are explained", reportExplainsNegativeValues},
		{"findings have their changed lines", reportHasChangedLines},
		{"a search never excludes the truth", reportSearchHoldsTheTruth},
	} {
		t.Run(c.name, func(t *testing.T) { c.run(t, b) })
	}
}

func reportKeepsNamesAsText(t *testing.T, b *browser) {
	options := engine.Export{ExportOptions: model.ExportOptions{Title: awkwardNames[1], Note: awkwardNames[0]}}
	options.Selected, options.Warnings = awkwardNames[0], awkwardNames
	q := model.Query{Filters: []model.Filter{{Kind: model.Hide, Match: model.MatchExact, Text: "<img src=y>"}}}
	b.open(t, exported(t, model.HTML, q, options, awkwardProfile(), awkwardProfile()), 1200)
	b.want("document.title", options.Title+" — Proflens")
	b.wantText("blockquote, code", "--hide_exact=<img src=y> | "+options.Note)
	b.want(`[all("script").length, all("img").length, performance.getEntriesByType("resource").length]`, "1,0,0")
	for _, list := range []string{
		`all("td:last-child").map(e => e.textContent.trim())`,
		`all("#flame div").map(e => e.title.split("\n")[0])`,
		`all("#warnings li").map(e => e.lastChild.textContent.trim())`,
	} {
		got := strings.Split(b.value(list+`.join("\n")`), "\n")
		for _, name := range awkwardNames {
			if !slices.Contains(got, plain.Text(name)) {
				t.Errorf("%s lacks %q", list, name)
			}
		}
	}
}

// withLines puts each function into a file of its own, at line 3.
func withLines(t *testing.T, stacks string) *profile.Profile {
	t.Helper()
	p, dir := fixtures.Stacks(stacks), t.TempDir()
	for _, l := range p.Location {
		f := l.Line[0].Function
		l.Line[0].Line, f.Filename = 3, filepath.Join(dir, f.Name+".c")
		if err := os.WriteFile(f.Filename, []byte("one\ntwo\nsecret of "+f.Name+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return p
}

func reportOpensWhereItsSenderWas(t *testing.T, b *browser) {
	p := withLines(t, reportedProgram)
	options := engine.Export{Request: model.Request{Selected: "parse"}, ExportOptions: model.ExportOptions{From: 0.6, To: 1}}
	page := reportOf(t, model.Query{}, options, p)
	if strings.Contains(page, "secret") {
		t.Error("source is included unasked")
	}
	b.open(t, page, 1400)
	b.want(labels, "all main batch sort [parse]")
	b.wantText("#figures", "Cum: 15 (15.0%) · Flat: 15 (15.0%) · On all its paths: 55.0% parse · Owner: program, in 001/parse.c")
	b.wantText("#selected h2", "Selected | Its callers | Its lines in parse.c | Its callees")
	b.wantText("#selected tr:has(td)", "25 25.0% 55 55.0% parse | 40 72.7% serve | 15 27.3% batch | 25 55 3 | 30 54.5% lex")
	b.tap("#all")
	b.want(labels, "[all] main serve parse lex render batch sort parse")
	b.want(`one("#all").disabled`, "true")

	options = engine.Export{Request: model.Request{Selected: "lex"}, ExportOptions: model.ExportOptions{ZoomOn: "parse", WithSource: true}}
	b.open(t, reportOf(t, model.Query{}, options, p), 1400)
	b.want(labels, "all main serve parse [lex]")
	b.wantText(".source tr:has(td)", "1 one | 2 two | 30 30 3 secret of lex")
}

func pastHotSpots(count int) []string { return slices.Repeat([]string{"Tab"}, count) }

func reportTakesKeys(t *testing.T, b *browser) {
	b.open(t, reportOf(t, model.Query{}, engine.Export{}, fixtures.Stacks(reportedProgram)), 1200)
	b.press(pastHotSpots(4)...)
	b.press("Tab", "Tab", "ArrowDown", "ArrowDown", "ArrowRight")
	b.wantText("#figures", "Cum: 40 (40.0%) · Flat: 0 (0%) batch · Owner: program, in batch.go")
	b.press("ArrowDown", "Enter")
	b.want(labels, "all main batch [sort]")
	b.press("Backspace")
	b.want(labels, "all main serve parse lex render batch [sort] parse")
	b.search("parse")
	b.press("Enter", "ArrowDown", "n")
	b.want(labels, "all main serve parse lex render batch sort [parse]")
	// The first row of the table leads to its box.
	b.press("Tab", "Enter", "Enter")
	b.want(labels, "all main serve parse [lex]")
	b.press("Escape")
	b.want(labels, "[all] main serve parse lex render batch sort parse")
}

func reportFoldsChains(t *testing.T, b *browser) {
	options := engine.Export{Request: model.Request{Flame: model.FlameOptions{FoldChains: true}}}
	b.open(t, reportOf(t, model.Query{}, options, fixtures.Stacks("main.main;main.serve;main.route;os.Open 3\nmain.main;main.idle 1")), 1200)
	b.want(labels, "[all] main.main main.route (2 frames) os.Open main.idle")
	b.wantText("#swatches span", "program | standard library")
	b.search("serve")
	b.wantText("#found", "1 function, 75.0% of the total. Drawn in 1 place.")
	b.wantText("#flame div:not(.dim)", "main.route (2 frames)")
	b.want(`one("#flame .match").title.split("\n").pop()`, "2 frames in one box, with the figures of the last: main.serve → main.route")
}

func reportSearches(t *testing.T, b *browser) {
	b.open(t, reportOf(t, model.Query{}, engine.Export{}, fixtures.Stacks(reportedProgram)), 1200)
	b.search(" PARSE\u00a0")
	b.wantText("#found", "1 function, 55.0% of the total. Drawn in 2 places.")
	b.wantText("#flame div:not(.dim)", "parse | parse")
	b.press("Escape")
	b.search("^(serve|parse)$")
	b.wantText("#found", "2 functions, 75.0% of the total. Drawn in 2 places.")
	b.press("Escape")
	b.search("nothing(")
	b.wantText("#found", "No match.")
	b.want(`all(".dim").length`, "0")
}

func reportOfALargeProfile(t *testing.T, b *browser) {
	large := fixtures.Generate(fixtures.Shape{Samples: 20_000, Functions: 3000, Seed: 1, Run: 1})
	page := reportOf(t, model.Query{}, engine.Export{}, large)
	if len(page) > 600<<10 {
		t.Errorf("the report has %d bytes", len(page))
	}
	b.open(t, page, 1200)
	b.want(`all("tr[data-name]").length`, "80")
	b.want(`all("tr[data-name]").filter(row => !boxes.some(box => box.name == row.dataset.name)).length`, "0")
	b.want(`all("#flame .omitted").length > 0`, "true")

	// Drawn or left out, all that a box calls is accounted for.
	b.want(`(boxes.reduce((sum, box) => sum + (box.depth == 1 ? box.cum[0] : 0), 0) - data.whole[0])`, "0")

	const row = `all("tr[data-name]")[49]`
	name, share := b.value(row+".cells[4].innerText"), b.value(row+".cells[3].innerText")
	b.search("^" + strings.NewReplacer("(", `\(`, ")", `\)`, "*", `\*`).Replace(name) + "$")
	if got := b.value(`texts("#found")`); !strings.HasPrefix(got, "1 function, "+share+" of the total. Drawn in ") {
		t.Errorf("a search for %s, which has %s, gives %q", name, share, got)
	}
	b.press("Enter")
	b.wantText("#figures b", name)
	b.want(`one("#flame .cursor").offsetWidth >= 100`, "true")
}

func reportHasPathsOfFindings(t *testing.T, b *browser) {
	// copy costs most under big, grows most under c0, and is a small part of each caller.
	run := func(each, first int) string {
		stacks := fmt.Sprintf("main;big;copy<int> 4000\nmain;c0;copy<int> %d\n", first)
		for i := range 20 {
			stacks += fmt.Sprintf("main;c%[1]d;steady%[1]d 5000\nmain;c%[1]d;copy<int> %d\n", i, each)
		}
		return stacks
	}
	base, next := fixtures.Stacks(run(10, 0)+"main;old 2800"), fixtures.Stacks(run(250, 50))
	b.open(t, reportOf(t, model.Query{}, engine.Export{}, base, next), 1200)
	if got := b.value(`texts("#verdict")`); !strings.HasPrefix(got, "copy<int> regressed") {
		t.Errorf("the verdict is %q", got)
	}
	// The waterfall has both totals, both findings and the rest. The first finding starts where the base total ends.
	b.want(`all(".step div").map(e => e.className)`, "muted cut,regressed,improved,muted hollow,muted cut")
	b.want(`Math.abs(all(".step div")[0].getBoundingClientRect().right - all(".step div")[1].getBoundingClientRect().left) < 1`, "true")
	b.wantText("summary", "10 → 300 on the path that changed most: main → c0 → copy | 2,800 → 0 on the path that changed most: main → old")
	b.tap("tr[data-box] a")
	b.press("Enter")
	b.want(`all("#flame div").map(e => e.title.split("\n")[0])`, "all,main,c0,copy<int>")
	b.search("old")
	b.wantText("#found", "1 function, 2.6% of the base total and 0% of the new. Drawn in 1 place.")
}

func reportHasATimeline(t *testing.T, b *browser) {
	p := fixtures.Stacks(`
		main;a 1 time=0:milliseconds  thread=io
		main;a 2 time=10:milliseconds thread=Pool1
		main;b 4 time=10:milliseconds thread=Pool2
		main;b 1 time=39:milliseconds thread=io`)
	b.open(t, reportOf(t, model.Query{Time: model.TimeRange{From: 10e6, To: 20e6}}, engine.Export{Warnings: []string{"about drop_frames"}}, p), 1200)
	b.wantText("h2", "The program's hot spots | Timeline | Flame graph | Top by flat | Top by cum | thread | threadpool")
	b.wantText(".lanes > span", "All | Pool%d | io")
	b.want(`[one(".range").getAttribute("x"), one(".range").getAttribute("width")]`, "25%,25%")
	b.press(pastHotSpots(2)...)
	b.press("Tab", "ArrowDown")
	b.press(slices.Repeat([]string{"ArrowRight"}, 10)...)
	b.wantText(".readout", "Pool%d, 10ms to 11ms: 6")
	b.tap(".lanes svg:last-of-type")
	b.wantText(".readout", "io, 20ms to 21ms: 0")
	b.want(`texts("#warnings").includes("drop_frames")`, "true")
}

func reportHasATrend(t *testing.T, b *browser) {
	trend := model.Trend{
		Type: model.SampleType{Unit: "bytes"}, Sentence: "sort grows",
		Points:   []model.TrendPoint{{SeriesPoint: model.SeriesPoint{Name: "one"}}, {SeriesPoint: model.SeriesPoint{Name: "two", Gap: "timed out"}}, {SeriesPoint: model.SeriesPoint{Name: "three"}, Restart: model.NewBuild}},
		Layers:   []model.Layer{{Name: "sort", Values: []int64{10, 0, 30}}, {Name: "lex", Values: []int64{5, 0, 5}}},
		Findings: []model.TrendFinding{{Frame: model.Frame{Name: "sort"}, Shape: model.Growth, Sentence: "grows by 10 B a point"}},
	}
	b.open(t, reportOf(t, model.Query{}, engine.Export{SeriesTrend: &trend}, fixtures.Stacks(reportedProgram)), 1200)
	b.wantText(".chart .verdict, .chart td", "sort grows | sort growth grows by 10 B a point")
	b.press(pastHotSpots(4)...)
	b.press("Tab", "Tab", "End")
	b.wantText(".readout", "All, three (restarted with another build): 35 B")
	b.want(`all(".restart").map(e => e.getBBox().x)`, "2,2,2")
	b.press("ArrowDown", "ArrowLeft")
	b.wantText(".readout", "sort, two (missing: timed out): no figure")
	b.tap(".chart td a")
	b.wantText("#figures b", "sort")
}

func reportOfUnusualViews(t *testing.T, b *browser) {
	nothing := model.Query{Filters: []model.Filter{{Kind: model.Focus, Text: "nothing"}}}
	b.open(t, reportOf(t, nothing, engine.Export{Request: model.Request{Selected: "parse"}}, fixtures.Stacks(reportedProgram)), 1200)
	b.search("parse")
	b.press("Enter", "ArrowDown", "ArrowDown", "Enter", "Backspace")
	b.wantText("#found, #figures b", "No match. | all")
	b.wantText("#empty, h2", "No sample passes the filters. | Flame graph | Selected")

	// Rows are lines here, and a caller is still a function.
	b.open(t, reportOf(t, model.Query{Granularity: model.Lines}, engine.Export{Request: model.Request{Selected: "lex"}}, withLines(t, reportedProgram)), 1200)
	b.want(`texts("#figures b").split(" ")[0]`, "lex")
	b.tap("#selected section:nth-child(2) a")
	b.want(`one("#search").value`, "parse")

	base, next := fixtures.Stacks("main;a;x 5\nmain;gone 5"), fixtures.Stacks("main;a;x 5\nmain;b;x 15")
	inverted := engine.Export{Request: model.Request{Flame: model.FlameOptions{Inverted: true, Widths: model.WidthsNew}}}
	b.open(t, exported(t, model.HTML, model.Query{}, inverted, base, next), 1200)
	b.search("gone")
	b.wantText("#found", "1 function, 50.0% of the base total and 0% of the new. It has no box in this report.")
	b.press("Escape")
	b.search("^(main|gone)$")
	b.wantText("#found", "2 functions, 100% of the base total and 100% of the new. Drawn in 2 places, which hold 50.0% → 100%.")
}

func reportOnAPhone(t *testing.T, b *browser) {
	before, after := fixtures.Sample()
	b.open(t, reportOf(t, model.Query{}, engine.Export{Request: model.Request{Selected: "runtime.mallocgc"}}, before, after), 390)
	b.want(`[innerWidth, document.documentElement.scrollWidth]`, "390,390")
	b.want(`all(".functions .frame, .values .frame, .functions td").filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.innerText)`, "")
	b.want(`all(".functions td:last-child:not(:has(.finding)), .finding").every(e => e.offsetWidth > 350)`, "true")

	b.open(t, reportOf(t, model.Query{}, engine.Export{}, fixtures.Stacks(reportedProgram)), 390)
	b.tap(`#flame div[title^="batch"]`)
	b.wantText("#figures", "Cum: 40 (40.0%) · Flat: 0 (0%) batch · Owner: program, in batch.go")
	b.want(labels, "all main [batch] sort parse")
	b.want(`["#out", "#figures"].every(id => one(id).getBoundingClientRect().top >= 0) && !one("#out").disabled`, "true")
	b.tap("#out")
	b.want(labels, "[all] main serve parse lex render batch sort parse")
}

// inSight is an expression that is true if all of an element is in the window, and nothing covers or clips it.
func inSight(selector string) string {
	return fmt.Sprintf(`(e => {
		const r = e.getBoundingClientRect();
		return [r.top + 2, r.bottom - 2].every(y => e.contains(document.elementFromPoint(r.left + r.width / 2, y)))})(one(%q))`, selector)
}

func reportOfLongNames(t *testing.T, b *browser) {
	long := func(own string) string {
		return "void acme::index::Table<" + strings.Repeat("std::pair<int, std::basic_string<char> >, ", 20) + "int>::" + own + "<long>(char const*, unsigned long) const"
	}
	run := func(cost int) *profile.Profile {
		p := fixtures.Stacks(fmt.Sprintf("main;Outer;Inner %d\nmain;Outer;a 5000\nmain;b 9000\nmain;c 9000", cost))
		for _, f := range p.Function {
			if f.Name == "Outer" || f.Name == "Inner" {
				f.Name, f.SystemName = long(f.Name), ""
			}
		}
		return p
	}
	b.open(t, reportOf(t, model.Query{}, engine.Export{}, run(2000), run(6000)), 390)
	b.wantText("summary", "2,000 → 6,000 on the path that changed most: main → Table::Outer → Table::Inner")
	b.want(`one("tr[data-box]").offsetHeight < 200`, "true")
	b.tap("tr[data-box] a")
	b.wantText("#figures b", long("Inner"))
	b.want(inSight("#figures > :first-child"), "true")
	b.want(`texts("#figures").startsWith("Base: 2,000")`, "true")
	b.press("Enter")
	b.want(labels, "all main ▲ acme::index::Table::Outer [▲ acme::index::Table::Inner]")
	b.want(`document.documentElement.scrollWidth`, "390")
}

// narrowingProgram has one long path, f0 to f59, whose boxes get narrower one by one.
func narrowingProgram() *profile.Profile {
	var stacks strings.Builder
	path := "main"
	for i := range 60 {
		path += fmt.Sprint(";f", i)
		fmt.Fprintf(&stacks, "%s;leaf%d 10\n", path, i)
	}
	return fixtures.Stacks(stacks.String())
}

func reportShowsAMatch(t *testing.T, b *browser) {
	// contrast is WCAG's ratio of the text of a match's caller to its box, as both appear on the page.
	const contrast = `(style => {
		const paint = new OffscreenCanvas(1, 1).getContext("2d");
		const luminance = color => {
			for (const [fill, alpha] of [[getComputedStyle(document.body).backgroundColor, 1], [color, style.opacity]]) {
				Object.assign(paint, {fillStyle: fill, globalAlpha: alpha}).fillRect(0, 0, 1, 1);
			}
			const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data].map(c => ((c / 255 + 0.055) / 1.055) ** 2.4);
			return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05};
		const ratio = luminance(style.color) / luminance(style.backgroundColor);
		return Math.max(ratio, 1 / ratio)})(getComputedStyle(one('#flame .dim[title^="main"]')))`
	page := reportOf(t, model.Query{}, engine.Export{ExportOptions: model.ExportOptions{Note: strings.Repeat("a line\n", 12)}}, narrowingProgram())
	for width, scheme := range map[int]string{390: "dark", 1200: "light"} {
		b.open(t, page, width)
		b.call("Emulation.setEmulatedMedia", fmt.Sprintf(`"features":[{"name":"prefers-color-scheme","value":%q}]`, scheme))
		b.search("leaf(9|17|59)$")
		for range 3 {
			b.value("scrollTo(0, 0)")
			b.press("Enter")
			b.want(inSight("#flame .cursor.match")+" && "+inSight("#figures"), "true")
		}
		b.want(contrast+" >= 4.5", "true")
	}
	b.call("Emulation.setEmulatedMedia", `"features":[]`)
}

func reportUndoesAZoom(t *testing.T, b *browser) {
	const widest = `all("#flame div").findLast(e => e.style.width == "100%").textContent`
	b.open(t, reportOf(t, model.Query{}, engine.Export{}, narrowingProgram()), 1200)
	b.tap(`#flame div[title^="f18"]`)
	b.tap(`#flame div[title^="f40"]`)
	b.want(widest, "f40")
	b.tap("#out")
	b.want(widest, "f18")
	b.tap("#out")
	b.want(widest, "f0")
	for _, want := range []string{"f18", "f40", "f18", "f0"} {
		b.back()
		b.want(widest, want)
	}

	// Back undoes a run of matches at once.
	b.search("leaf")
	b.press("Enter", "Enter", "Enter")
	b.want(`one("#all").disabled`, "false")
	b.back()
	b.want(`one("#all").disabled`, "true")

	// It returns to the table whose link was followed.
	b.tap("#desk + section tr:last-child a")
	b.want(inSight("#flame .cursor"), "true")
	b.back()
	b.want(inSight("#desk + section tr:last-child a"), "true")
}

func reportExplainsNegativeValues(t *testing.T, b *browser) {
	p := fixtures.Stacks("main;grow 70\nmain;shrink -30")
	b.open(t, reportOf(t, model.Query{}, engine.Export{}, p), 1200)
	b.wantText("#totals, #overview .verdict", "Samples: 100. Some values are negative. This total counts them as positive, and shares are of this total. "+
		"With their signs, the values add up to 40. The widths of boxes count negative values as positive. | 40 samples, the sum of 70 and -30")

	p.Sample[1].Label = map[string][]string{"pprof::base": {"true"}}
	b.open(t, reportOf(t, model.Query{}, engine.Export{}, p), 1200)
	b.wantText("#totals", "Samples: 30. This is a diff saved by pprof, in which the base has negative values. Shares are of the base's total, 30. "+
		"With their signs, the values add up to 40. The widths of boxes count negative values as positive.")
	b.wantText("#overview tr:has(td)", "70 233% 70 grow | -30 -100% -30 shrink")

	b.open(t, reportOf(t, model.Query{}, engine.Export{}, fixtures.Stacks("main;grow 70\nmain;shrink -30"), fixtures.Stacks("main;grow 90")), 1200)
	b.want(`texts("#totals").split("add up to ")[1]`, "40 in the base and 90 on the new side. The widths of boxes count negative values as positive.")

	b.open(t, reportOf(t, filtered(model.Focus, "grow"), engine.Export{}, fixtures.Stacks("main;grow 70\nmain;shrink -30")), 1200)
	b.wantText("#totals", "Samples after filters: 70.0% of 100. --focus=grow")
}

func reportHasChangedLines(t *testing.T, b *browser) {
	before := repository.Files{"a.c": workFunction + otherFunctions}
	after := repository.Files{"a.c": strings.Replace(before["a.c"], "i < count", "i < 4*count", 1)}
	repo := repository.New(t)
	repo.Commit(hour(1), before)
	repo.Commit(hour(3), after)
	page := reportOf(t, model.Query{}, engine.Export{},
		ran(t, hour(2), repo.Folder, before, usualStacks+"main@work;work@*31 1000"), ran(t, hour(4), repo.Folder, after, usualStacks+"main@work;work@*31 4000"))
	if strings.Contains(page, "4*count") {
		t.Error("source is included unasked")
	}
	b.open(t, page, 1200)
	b.wantText(".finding a, .edits", "work | Changed line: a.c:5.")
}
