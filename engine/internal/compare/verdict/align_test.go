package verdict_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

func boxesOf(t *testing.T, a *engine.Analysis, q model.Query) []model.Node {
	t.Helper()
	tree, err := a.Tree(t.Context(), q, model.TreeOptions{Widths: model.WidthsLarger})
	if err != nil {
		t.Fatal(err)
	}
	flame, err := tree.Layout(t.Context(), model.Viewport{To: 1, Pixels: 10_000})
	if err != nil {
		t.Fatal(err)
	}
	return flame.Boxes
}

func TestTheFlameGraphLinesUpRefactoredCode(t *testing.T) {
	const tower = "%[1]s;load;read 600\n%[1]s;load 300\n%[1]s;save 400\n"
	under := func(path string) string { return steady + fmt.Sprintf(tower, path) }
	for _, c := range []struct{ name, base, changed string }{
		{"a wrapper", "main;job", "main;wrap;job"},
		{"a wrapper that is gone", "main;retry;job", "main;job"},
		{"a rename", "main;job", "main;task"},
		{"a renamed type", "main;(*A).run;(*A).step", "main;(*B).run;(*B).step"},
		{"a new major version", "main;x.org/job.Run", "main;x.org/job/v2.Run"},
		{"a shifted line", "main;job@app.js:12)", "main;job@app.js:15)"},
		{"a helper inlined into one of its callers", "main;other;each;log 500\nmain;job;each;step", "main;other;each;log 500\nmain;job;step"},
		{"several at once", "main;retry;job;step", "main;outer;inner;task;step"},
	} {
		a := compare(t, drawn(t, under(c.base)), drawn(t, under(c.changed)))
		var names []string
		for _, n := range boxesOf(t, a, model.Query{}) {
			names = append(names, n.Name)
			if n.BaseCum != n.Cum || n.Change == model.Regressed || n.Change == model.Improved {
				t.Errorf("%s: the box of %s has %d → %d, and is %q", c.name, n.Name, n.BaseCum, n.Cum, n.Change)
			}
		}
		for frame := range strings.SplitSeq(c.changed[strings.LastIndex(c.changed, "\n")+1:], ";") {
			if !slices.Contains(names, frame) {
				t.Errorf("%s: %s has no box", c.name, frame)
			}
		}
	}
}

func TestTheFlameGraphKeepsNewAndGoneWork(t *testing.T) {
	a := compare(t, drawn(t, steady+"main;audit;scan 700"), drawn(t, steady+"main;verify;draw 900"))
	got := map[string]string{}
	for _, n := range boxesOf(t, a, model.Query{}) {
		got[n.Name] = fmt.Sprint(n.BaseCum, n.Cum, " ", n.Change)
	}
	if got["audit"] != "700 0 improved" || got["verify"] != "0 900 regressed" {
		t.Errorf("audit has %q, and verify %q", got["audit"], got["verify"])
	}
}

func TestNewWorkBeneathARenameIsColoured(t *testing.T) {
	a := compare(t, drawn(t, steady+"main;(*A).run;load 700"), drawn(t, steady+"main;(*B).run;load 700\nmain;(*B).run;audit;format 600"))
	boxes := boxesOf(t, a, model.Query{})
	if n := boxes[slices.IndexFunc(boxes, func(n model.Node) bool { return n.Name == "format" })]; n.Change != model.Regressed {
		t.Errorf("format is %q", n.Change)
	}
}

func TestTheCallersOfARenamedFunctionCanStillBeSeen(t *testing.T) {
	a := compare(t, drawn(t, steady+"main;job;load 700"), drawn(t, steady+"main;task;load 700"))
	tree, err := a.Tree(t.Context(), model.Query{}, model.TreeOptions{Around: "job", Inverted: true})
	if err != nil || tree.Node(0).BaseCum != 700 {
		t.Errorf("the tree around the old name has %+v (%v)", tree.Node(0).Cost, err)
	}
}

func TestFocusingOnARenamedFunctionGivesNoFinding(t *testing.T) {
	base, changed := drawn(t, steady+"main;job;load 700"), drawn(t, steady+"main;task;load 700\nmain;task;audit 20")
	for focus, want := range map[string]string{"job": "Only one side has job", "task": "Only one side has task"} {
		v := soundDiff(t, base, changed, model.Query{}.With(model.Filter{Kind: model.Focus, Text: focus})).Verdict
		if len(v.Findings) > 0 || !strings.HasPrefix(v.Sentence, want) {
			t.Errorf("on %s: %s", focus, v.Sentence)
		}
	}
}

func TestASlowdownWithinARefactoringHasItsTrueSize(t *testing.T) {
	for _, c := range []struct{ name, base, changed, want string }{
		{"extracted, and called twice", "main;format;print 600", "main;format;args;print 1200", "print 600 1200"},
		{"in a renamed type", "main;(*A).run;(*A).step 600\nmain;(*A).run 500", "main;(*B).run;(*B).step 1200\nmain;(*B).run 500", "(*B).step 600 1200"},
		{"in a moved package", "main;a.org/x/job.Run 600", "main;b.org/job/v2.Run 1200", "b.org/job/v2.Run 600 1200"},
		{"under a new wrapper", "main;job;load 600\nmain;job 900", "main;wrap;job;load 1200\nmain;wrap;job 900", "load 600 1200"},
		{"partly slid, partly slower", "main;find 2000\nmain;find;match 300", "main;find 900\nmain;find;match 2300", "match 2300 3200"},
		{"a new function beside much own cost", "main;job 2000", "main;job 2000\nmain;job;audit 700", "audit 0 700"},
	} {
		v := soundDiff(t, drawn(t, steady+c.base), drawn(t, steady+c.changed), model.Query{}).Verdict
		if len(v.Findings) != 1 || fmt.Sprint(v.Findings[0].Name, " ", v.Findings[0].Base, v.Findings[0].New) != c.want {
			t.Errorf("%s: %s, want %s", c.name, v.Sentence, c.want)
		}
	}
}

func TestARenamedFunctionIsKnownByTheFewCallsThatItMakes(t *testing.T) {
	base := drawn(t, steady+"main;a 2000\nmain;a;escape 900\nmain;a;escape;match 200")
	changed := drawn(t, steady+"main;b;c 2000\nmain;b;c;encode 900\nmain;b;c;encode;match 200")
	moves := soundDiff(t, base, changed, model.Query{}).Verdict.Moves
	if !slices.ContainsFunc(moves, func(m model.Finding) bool { return m.Name == "encode" && m.From == "escape" && m.Base == m.New }) {
		t.Errorf("encode did not move from escape: %+v", moves)
	}
}

// withStarts draws a run whose functions all lie in one file, and start at the given lines.
func withStarts(t *testing.T, stacks string, starts map[string]int64) []*engine.Profile {
	p := fixtures.Stacks(steady + stacks)
	for _, f := range p.Function {
		f.Filename, f.StartLine = "app.go", starts[f.Name]
	}
	return load(t, p)
}

func TestFunctionsThatAreAllRenamedAreKnownByTheirPlaceInTheSource(t *testing.T) {
	base := withStarts(t, "main;a 1000\nmain;a;b 1000\nmain;a;b;c 1000\nmain;a;b;d 1000", map[string]int64{"main": 5, "a": 10, "b": 20, "c": 30, "d": 40})
	for _, c := range []struct {
		starts map[string]int64
		want   string
	}{
		{map[string]int64{"main": 7, "w": 12, "x": 22, "y": 32, "z": 42}, "c"},
		{map[string]int64{"main": 7, "w": 12, "x": 22, "y": 42, "z": 32}, "d"},
	} {
		d := soundDiff(t, base, withStarts(t, "main;w 1000\nmain;w;x 1000\nmain;w;x;y 1500\nmain;w;x;z 1000", c.starts), model.Query{})
		if v := d.Verdict; named(v.Findings) != "+y" || v.Findings[0].From != c.want || rowOf(t, d, "y").OtherName != c.want || rowOf(t, d, c.want).OtherName != "y" {
			t.Errorf("want y, which was %s: %+v", c.want, v.Findings)
		}
	}
}

func TestMethodsOfOneNameArePairedByTheirTypes(t *testing.T) {
	const stacks = "main;%[1]s.(*Page).Run 400\nmain;%[1]s.(*Page).Run;%[1]s.(*If).Run %[2]d\nmain;%[1]s.(*Page).Run;%[1]s.(*For).Run %[3]d"
	base, changed := drawn(t, steady+fmt.Sprintf(stacks, "old", 1500, 500)), drawn(t, steady+fmt.Sprintf(stacks, "web", 1400, 1500))
	if v := soundDiff(t, base, changed, model.Query{}).Verdict; named(v.Findings) != "+web.(*For).Run" || v.Findings[0].From != "old.(*For).Run" {
		t.Error(v.Sentence)
	}
}

func TestAFunctionThatIsGoneCannotHaveRegressed(t *testing.T) {
	v := soundDiff(t, drawn(t, steady+"main;mul 400\nmain;mul;shift 1400"), drawn(t, steady+"main;mul 5000"), model.Query{}).Verdict
	if named(v.Findings) != "+mul" {
		t.Error(v.Sentence)
	}
}

func TestAFunctionIsHeldAgainstWhatReplacesIt(t *testing.T) {
	v := soundDiff(t, drawn(t, steady+"main;row 300\nmain;row;escape 3000"), drawn(t, steady+"main;row 300\nmain;row;quote 400"), model.Query{}).Verdict
	if len(v.Findings) != 1 || fmt.Sprint(v.Findings[0].Name, " ", v.Findings[0].Base, v.Findings[0].New) != "escape 3000 400" || len(v.Moves) > 0 {
		t.Errorf("%s, with the moves %+v", v.Sentence, v.Moves)
	}
}

func TestARewriteShowsNoScale(t *testing.T) {
	var base, changed strings.Builder
	for i, percent := range []int{8, 11, 15, 20, 28, 29, 30, 42, 55, 75, 100} {
		fmt.Fprintf(&base, "main;patch;f%d 2000\n", i)
		fmt.Fprintf(&changed, "main;patch;f%d %d\n", i, 20*percent)
	}
	if v := soundDiff(t, drawn(t, base.String()), drawn(t, changed.String()), model.Query{}).Verdict; v.Scale != 1 || v.Fails(0.05) {
		t.Errorf("the scale is %.2f: %s", v.Scale, v.Sentence)
	}
}

func TestCostThatCameByAnotherWayIsNoFinding(t *testing.T) {
	v := soundDiff(t, drawn(t, steady+"main;old;work;load 1500\nmain;new;work;load 100"), drawn(t, steady+"main;old;work;load 100\nmain;new;work;load 1500"), model.Query{}).Verdict
	if len(v.Findings) > 0 {
		t.Error(v.Sentence)
	}
}

func TestCostThatSlidAlongAChainIsNoFinding(t *testing.T) {
	for _, c := range [][2]string{
		{"main;next 900\nmain;next;token 300\nmain;next;token;read 4000", "main;next 200\nmain;next;token 1000\nmain;next;token;read 4000"},
		{"main;work 900\nmain;work;lines;diff 100\nmain;work;lines;diff;edit 4000", "main;work 10\nmain;work;lines;diff 990\nmain;work;lines;diff;edit 4000"},
	} {
		if v := soundDiff(t, drawn(t, steady+c[0]), drawn(t, steady+c[1]), model.Query{}).Verdict; len(v.Findings) > 0 {
			t.Error(v.Sentence)
		}
	}
}

func TestSidesThatShareTooLittleAreComparedAsMeasured(t *testing.T) {
	v := soundDiff(t, drawn(t, "main;a 3000\nmain;b 2000\nloader 1"), drawn(t, "start;x 9000\nstart;y 4000\nloader 40"), model.Query{}).Verdict
	if v.Scale != 1 || v.Scaling.Scaled || !strings.Contains(v.Context, "as measured") {
		t.Errorf("the scale is %v: %s", v.Scale, v.Context)
	}
}

func TestTheProgramsOwnPackagesAreNoLibrary(t *testing.T) {
	for _, name := range []string{"database.query", "core::Parser::run"} {
		folded := func(samples int) []*engine.Profile {
			text := fmt.Sprintf("%smain;handle;%s %d\n", strings.ReplaceAll(steady, "\t", ""), name, samples)
			p, err := engine.Read(t.Context(), "stacks", strings.NewReader(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' }), "\n")), engine.Options{})
			if err != nil {
				t.Fatal(err)
			}
			return []*engine.Profile{p}
		}
		for _, q := range []model.Query{{}, {HideRuntime: true}} {
			if got := named(diffOf(t, folded(300), folded(900), q).Verdict.Findings); got != "+"+name {
				t.Errorf("%s: found %q, want %s", q.Args(), got, name)
			}
		}
	}
}

func TestARareCallDoesNotMakeALargeFunctionTransparent(t *testing.T) {
	const large = "main;parse 90000\nmain;render 70000\nmain;log 30000\nmain;other;each %d\nmain;other;each;step 20000\n"
	base, changed := fmt.Sprintf(large, 10_000)+"main;job;each;step 12\nmain;job 5000", fmt.Sprintf(large, 30_000)+"main;job;step 12\nmain;job 5000"
	d := diffOf(t, drawn(t, base), drawn(t, changed), model.Query{})
	if got, row := named(d.Verdict.Findings), rowOf(t, d, "each"); got != "+each" || row.FlatChange != model.Regressed {
		t.Errorf("the findings are %q, and the flat of each is %q", got, row.FlatChange)
	}
}

func TestANewFunctionThatAllCodeCallsIsNoLongerRun(t *testing.T) {
	var base, changed strings.Builder
	for i := range 40 {
		own := fmt.Sprintf("main;step%d %d\n", i, 5000+100*i)
		base.WriteString(own)
		fmt.Fprintf(&changed, "%smain;step%d;audit %d\n", own, i, 300+6*i)
	}
	for want, sides := range map[model.Change][2]string{model.Regressed: {base.String(), changed.String()}, model.Improved: {changed.String(), base.String()}} {
		findings := diffOf(t, drawn(t, sides[0]), drawn(t, sides[1]), model.Query{}).Verdict.Findings
		if len(findings) != 1 || findings[0].Name != "audit" || findings[0].Direction != want {
			t.Errorf("got %s, want audit %s", named(findings), want)
		}
	}
}
