package session

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2/driver/desktop"

	"proflens/app/internal/document"
	"proflens/app/internal/live"
	"proflens/engine"
	"proflens/fixtures"
	"proflens/internal/units"
	"proflens/model"
)

// recording is a profile of so many seconds in which slow costs more than usual by a factor. Runs differ a little.
func recording(run, factor, seconds int) []byte {
	var stacks strings.Builder
	for i, name := range []string{"slow", "parse", "render", "write", "$(skip)"} {
		cost := (211 + 47*i + 3*run) * seconds
		if name == "slow" {
			cost *= factor
		}
		fmt.Fprintf(&stacks, "main;serve;%s %d thread=pool%c-%d\n", name, cost, 'a'+i%2, i)
	}
	p := fixtures.Stacks(stacks.String())
	p.TimeNanos, p.DurationNanos = int64(run+1)*int64(time.Hour), int64(seconds)*int64(time.Second)
	return fixtures.Bytes(p)
}

// runs writes a folder of three recordings.
func (r *rig) runs(name string, factor int) string {
	if err := os.Mkdir(filepath.Join(r.dir, name), 0o700); err != nil {
		r.t.Fatal(err)
	}
	for run := range 3 {
		r.file(fmt.Sprintf("%s/%d.pb", name, run), string(recording(run, factor, 1)))
	}
	return filepath.Join(r.dir, name)
}

// kindsOfInput open something in an empty window. They return what to put on the command's standard input.
var kindsOfInput = map[string]func(*rig) (stdin string){
	"a file": func(r *rig) string {
		r.dropFiles(r.file("a b.pb", string(recording(0, 1, 1))))
		return ""
	},
	"a folder, tagged by file": func(r *rig) string {
		r.dropFiles(r.runs("all", 1))
		r.pick("Tag merged samples with their file")
		return ""
	},
	"a trace with spans": func(r *rig) string {
		r.dropFiles(r.file("trace.json", strings.ReplaceAll(fixtures.Requests(), `"request"`, `"serve"`)))
		return ""
	},
	"two folders": func(r *rig) string {
		r.dropFiles(r.runs("base", 1))
		r.dropFiles(r.runs("new", 2))
		return ""
	},
	"runs, swapped and per second": func(r *rig) string {
		r.dropFiles(r.file("a.pb", string(recording(0, 1, 1))))
		r.dropFiles(r.file("b.pb", string(recording(1, 2, 3))), r.file("c.pb", string(recording(2, 2, 3))))
		r.pick("Swap the sides")
		r.pick("Per second")
		return ""
	},
	"two columns, swapped": func(r *rig) string {
		r.dropFiles(r.file("two.folded", twoColumns))
		r.pick("Swap the sides")
		return ""
	},
	"two columns on standard input": func(r *rig) string {
		r.program.Stdin = strings.NewReader(twoColumns)
		r.loads.open(document.Plan{New: document.Inputs("-")})
		return twoColumns
	},
	"snapshots, on the latest": func(r *rig) string {
		r.dropFiles(r.snapshots(4))
		return ""
	},
	"two spans of a series": func(r *rig) string {
		r.dropFiles(r.snapshots(4))
		r.app().ComparePoints(model.Span{First: 0, End: 2}, model.Span{First: 2, End: 4})
		return ""
	},
	"a range of time against the rest": func(r *rig) string {
		r.dropFiles(r.profile("timed.pb", strings.ReplaceAll(spiky(), "main;", "main;serve;")))
		r.app().CompareTimes(model.TimeRange{From: 400 * time.Millisecond, To: 600 * time.Millisecond}, model.TimeRange{})
		return ""
	},
	"a store": func(r *rig) string {
		r.dropFiles(strings.Replace(standInStore(r.t), "://", "://me:s3cr3t@", 1) + "/?query=" + storedCPU + "&from=now-2m")
		return ""
	},
	"a file against an address": func(r *rig) string {
		r.dropFiles(r.file("a.pb", string(recording(0, 1, 1))))
		r.dropFiles(serveBytes(r.t, recording(1, 2, 2)) + "/cpu?token=s3cr3t")
		return ""
	},
}

const twoColumns = "main;serve;slow 211 641\nmain;serve;parse 258 261\nmain;serve;render 305 303\nmain;$(skip) 11 13\n"

// printsPanel says, for each panel's id, how to find the panel's figures in what its command has printed.
var printsPanel = map[string]func(r *rig, printed string){
	"top": (*rig).wantRowsIn, "tags": (*rig).wantTagsIn, "threadpools": (*rig).wantTagsIn,
	"flame": (*rig).wantTreeIn, "tree": (*rig).wantTreeIn,
	"timeline": (*rig).wantLanesIn, "trend": (*rig).wantTrendIn, "spans": (*rig).wantSpansIn,
	"diff": (*rig).wantVerdictIn, "info": (*rig).wantFactsIn,
	"sandwich": (*rig).wantSubjectIn, "graph": (*rig).wantSubjectIn, "source": (*rig).wantSubjectIn,
	"disassembly": (*rig).wantSubjectIn, // these profiles have no binaries; see code_test.go
}

func TestTheCopiedCommandPrintsTheWindowsFigures(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the quoting is PowerShell's there")
	}
	var ids []string
	for kind, open := range kindsOfInput {
		t.Run(kind, func(t *testing.T) {
			r := newRig(t)
			stdin := open(r)
			r.settle()
			if r.doc == nil {
				t.Fatal(r.banners())
			}
			r.setQuery(model.Query{}.With(model.Filter{Kind: model.Ignore, Match: model.MatchExact, Text: "$(skip)"}))
			r.selectFunction("serve")
			if ids == nil {
				ids = r.panelIDs()
			}
			for _, id := range ids {
				check, known := printsPanel[id]
				if !known {
					t.Fatalf("the panel %q is new: give it a command in command.Commands, and a check in printsPanel (command_test.go); "+
						"wantRowsIn fits a panel that has a table", id)
				}
				r.window.TurnTo(model.PanelID(id))
				r.settle()
				r.pick("Copy as command")
				check(r, r.runCopied(stdin))
			}
		})
	}
}

// panelIDs lists the panels that the View menu turns to.
func (r *rig) panelIDs() []string {
	var ids []string
	for _, menu := range r.window.Fyne.MainMenu().Items {
		for _, item := range menu.Items {
			if key, _ := item.Shortcut.(*desktop.CustomShortcut); menu.Label == "View" && item.Action != nil &&
				(strings.HasSuffix(item.Label, ")") || key != nil && key.KeyName >= "0" && key.KeyName <= "9") {
				item.Action()
				ids = append(ids, r.panel())
			}
		}
	}
	if len(ids) < 7 {
		r.t.Fatalf("the menus have only the panels %q", ids)
	}
	return ids
}

// runCopied has a shell run the clipboard. It returns what that printed, and wrote to files.
func (r *rig) runCopied(stdin string) string {
	r.t.Helper()
	self, err := os.Executable()
	if err != nil {
		r.t.Fatal(err)
	}
	copied := r.program.app.Clipboard().Content()
	if strings.Contains(copied, "s3cr3t") {
		r.t.Errorf("%s holds a secret", copied)
	}
	shell := exec.Command("sh", "-c", `"$0"`+strings.TrimPrefix(copied, "proflens-cli"), self)
	shell.Dir, shell.Stdin = r.t.TempDir(), strings.NewReader(stdin)
	shell.Env = append(os.Environ(), "PROFLENS_TEST_AS_CLI=1", "XDG_CACHE_HOME="+r.t.TempDir())
	printed, err := shell.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", copied, err, printed)
	}
	written, _ := filepath.Glob(filepath.Join(shell.Dir, "*"))
	for _, file := range written {
		printed = append(printed, r.read(file)...)
	}
	return "$ " + copied + "\n" + string(printed)
}

// table returns the table in sight, with its titles first.
func (r *rig) table() [][]string {
	r.t.Helper()
	var text strings.Builder
	if err := r.window.Table()().WriteCSV(&text); err != nil {
		r.t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(text.String())).ReadAll()
	if err != nil {
		r.t.Fatal(err)
	}
	return rows
}

// wantSpansIn checks each name's median. Without spans, the command is that of Top.
func (r *rig) wantSpansIn(printed string) {
	r.t.Helper()
	if !r.doc.Contents().HasSpans() {
		r.wantLine(printed, "top")
		return
	}
	for _, row := range r.table()[1:] {
		median, _ := strconv.ParseInt(row[2], 10, 64)
		r.wantLine(printed, row[0], units.Format(median, "nanoseconds"))
	}
}

// wantLine checks that one line has all the words.
func (r *rig) wantLine(printed string, words ...string) {
	r.t.Helper()
	for line := range strings.Lines(printed) {
		lacks := func(word string) bool {
			return !regexp.MustCompile(`(^|[^\w.,])` + regexp.QuoteMeta(word) + `($|[^\w.,]|[.,]\D)`).MatchString(line)
		}
		if !slices.ContainsFunc(words, lacks) {
			return
		}
	}
	r.t.Errorf("%s shows %q, and no line has that in\n%s", r.panel(), words, printed)
}

// costColumn matches a title such as "Base cum (bytes)" or "Change (count, scaled)".
var costColumn = regexp.MustCompile(`\((count|bytes|nanoseconds)(, scaled| per second)?\)$`)

// wantRowsIn checks that each row of the panel's table is printed with its costs.
func (r *rig) wantRowsIn(printed string) {
	r.t.Helper()
	rows := r.table()
	if len(rows) < 2 {
		r.t.Fatalf("%s has no rows", r.panel())
	}
	for _, row := range rows[1:] {
		var name string
		var costs []string
		for i, cell := range row {
			value, err := strconv.ParseFloat(cell, 64)
			switch unit := costColumn.FindStringSubmatch(rows[0][i]); {
			case err != nil && name == "" && cell != "new":
				name = cell
			case unit == nil:
			case unit[2] == "" && strings.Contains(printed, "per second"): // the table's export has the sides as measured
			default:
				costs = append(costs, units.FormatFloat(math.Abs(value), unit[1]))
			}
		}
		if len(costs) == 0 {
			r.t.Fatalf("%s has no costs in %q", r.panel(), rows[0])
		}
		r.wantLine(printed, append(costs, name)...)
	}
}

func (r *rig) wantTagsIn(printed string) {
	r.t.Helper()
	if len(r.doc.Shown.Info().TagKeys) == 0 {
		r.wantLine(printed, "no tags")
	} else {
		r.wantRowsIn(printed)
	}
}

func (r *rig) wantVerdictIn(printed string) {
	r.t.Helper()
	if !r.doc.Plan.Compared() {
		return // the panel only offers to compare
	}
	r.wantRowsIn(printed)
	r.pick("Copy verdict")
	verdict := strings.TrimSpace(r.program.app.Clipboard().Content())
	verdict = verdict[:strings.LastIndex(verdict, "\n")] // its last line names the sides
	if !strings.Contains(printed, verdict) {
		r.t.Errorf("the verdict is\n%s\nwhich is not in\n%s", verdict, printed)
	}
}

// wantTreeIn checks the boxes on the heaviest path of the tree that both panels draw.
func (r *rig) wantTreeIn(printed string) {
	r.t.Helper()
	tree, err := r.doc.Tree(r.t.Context(), r.query(), r.window.Request().Flame.Tree())
	if err != nil {
		r.t.Fatal(err)
	}
	path, err := tree.HotPath(r.t.Context(), 0)
	if err != nil || len(path) < 2 {
		r.t.Fatalf("the heaviest path is %v (%v)", path, err)
	}
	boxes := strings.ReplaceAll(strings.Join(strings.Fields(printed), " "), "<g>", "\n")
	for _, node := range path[1:] {
		r.wantLine(boxes, node.Name, units.Format(node.Cum, tree.Header().Type.Unit))
	}
}

func (r *rig) wantLanesIn(printed string) {
	r.t.Helper()
	if r.doc.Contents().Recording == nil {
		return // the panel only says that there are no times
	}
	timeline, err := engine.Analyze(r.doc.Shown).Timeline(r.t.Context(), r.query(), model.TimelineOptions{})
	if err != nil || len(timeline.Lanes) == 0 {
		r.t.Fatalf("the timeline is %+v (%v)", timeline, err)
	}
	for _, lane := range timeline.Lanes {
		r.wantLine(printed, lane.Name, units.Format(lane.Total, timeline.Type.Unit))
	}
}

func (r *rig) wantTrendIn(printed string) {
	r.t.Helper()
	if r.series() == nil {
		return // the panel only says what a series is
	}
	trend := r.trend("")
	r.wantLine(printed, trend.Sentence)
	for _, point := range trend.Points {
		if point.Gap == "" {
			r.wantLine(printed, point.Name, units.Format(point.Kept, trend.Type.Unit))
		}
	}
}

func (r *rig) wantFactsIn(printed string) {
	r.t.Helper()
	checked := 0
	for _, row := range r.table() {
		if slices.Contains([]string{"Format", "Duration", "Sample records", "Functions"}, row[0]) {
			r.wantLine(printed, row...)
			checked++
		}
	}
	if checked < 2 {
		r.t.Errorf("Info has only %q", r.table())
	}
}

func TestTheCopiedCommandSaysWhatItLeavesOut(t *testing.T) {
	r := newRig(t)
	r.program.Archive = live.NewArchive("") // so the capture is in no file
	server := serveBytes(t, recording(0, 1, 1))
	r.dropFiles(strings.Replace(server, "://", "://me:s3cr3t@", 1) + "/cpu?seconds=1&sig=s3cr3t")
	r.pick("Copy as command")
	if got := r.program.app.Clipboard().Content(); strings.Contains(got, "s3cr3t") || !strings.Contains(got, server+"/cpu?seconds=1") {
		t.Errorf("copied %s", got)
	}
	if got := r.banners(); !strings.Contains(got, "the parameter sig, the user and password") {
		t.Errorf("the window says %q", got)
	}
}

func TestAViewThatNamesItsPanelByTitleOpens(t *testing.T) {
	r := newRig(t)
	r.useSettings(`{"version":1,"views":[
		{"name":"1","panel":"Top","query":{}},{"name":"2","panel":"Flame graph","query":{}},{"name":"3","panel":"Tree","query":{}},
		{"name":"4","panel":"Tags","query":{}},{"name":"5","panel":"Threadpools","query":{}},{"name":"6","panel":"Diff","query":{}},
		{"name":"7","panel":"Info","query":{"filters":[{"kind":"focus","text":"slow"}]}}]}`)
	r.dropFiles(r.file("a.pb", string(recording(0, 1, 1))))
	for i, id := range []string{"top", "flame", "tree", "tags", "threadpools", "diff", "info"} {
		r.pick(strconv.Itoa(i + 1))
		if r.panel() != id {
			t.Errorf("the view of %s opens %s", id, r.panel())
		}
	}
	if got := r.query().Args(); !slices.Equal(got, []string{"--focus=slow"}) {
		t.Errorf("the query is %q", got)
	}
}

// wantSubjectIn checks that the selected function is printed with its cum, on both sides.
func (r *rig) wantSubjectIn(printed string) {
	r.t.Helper()
	d, err := r.doc.Details(r.t.Context(), r.query(), r.window.Request().Selected)
	if err != nil {
		r.t.Fatal(err)
	}
	words := []string{d.Name}
	if r.window.Request().Scaling != "per-second" {
		words = append(words, units.Format(d.Cum, d.Type.Unit), units.Format(cmp.Or(d.BaseCum, d.Cum), d.Type.Unit))
	}
	r.wantLine(printed, words...)
}
