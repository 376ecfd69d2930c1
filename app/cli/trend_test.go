package cli

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/fixtures"
)

func TestTrend(t *testing.T) {
	files := map[string]*profile.Profile{}
	for i, cost := range []int{200, 200, 900, 900} {
		files[fmt.Sprint("p", 8+i)] = fixtures.Stacks(fmt.Sprint("main;draw 1000 thread=ui\nmain;scan 800 thread=ui\nmain;check ", cost, " thread=io"))
	}
	inFolder(t, files)
	var got trendJSON
	if r := cli(t, "trend", "--format", "json", "--nodecount", "2", "p10", "p11", "p9", "p8"); json.Unmarshal([]byte(r.out), &got) != nil || len(got.Findings) != 1 {
		t.Fatalf("%+v", r)
	}
	if f := got.Findings[0]; f.Name != "check" || f.Kind != "step" || f.At != 2 || got.Points[f.At].Name != "p10" || got.Points[f.At].Total != 2700 {
		t.Errorf("the finding is %+v, among %+v", f, got.Points)
	}
	if want := (trendRowJSON{"check", []int64{200, 200, 900, 900}, []int64{200, 200, 900, 900}}); len(got.Rows) != 2 || !reflect.DeepEqual(got.Rows[1], want) {
		t.Errorf("the rows are %+v", got.Rows)
	}
	for args, want := range map[string]string{
		"trend .":                               "check steps up at p10: 200 → 900\n",
		"trend --ignore check .":                "No growth, step or spike beyond noise\n",
		"trend p8":                              "A trend needs two points with samples\n",
		"trend --format csv --by thread p8 p10": "point,time,name,total\np8,,ui,1800\np8,,io,200\np10,,ui,1800\np10,,io,900\n",
	} {
		if r := cli(t, strings.Fields(args)...); r.status != exitDone || !strings.HasPrefix(r.out, want) {
			t.Errorf("%s: %+v", args, r)
		}
	}
	wantResult(t, cli(t, "trend", "--by", "colour", "."), exitBadUsage, "", `no point has the tag "colour"`)
}

func TestEveryFormatOfATrendMarksARestart(t *testing.T) {
	files := map[string]*profile.Profile{}
	for i, count := range []int{100, 200, 300, 400, 500, 50, 150, 250} {
		p := fixtures.Stacks(fmt.Sprint("main;wait ", count))
		p.SampleType[0].Type = "goroutine"
		files[fmt.Sprint("p", i)] = p
	}
	inFolder(t, files)
	for args, want := range map[string]string{
		"trend .":                         " p5\n               probably restarted",
		"trend --nodecount 1 .":           "with a probable restart before p5",
		"trend --format markdown .":       "`p5`<br>probably restarted",
		"trend --format json .":           `"name":"p5","total":50,"kept":50,"restart":"collapse"`,
		"export --to html --trend -o - .": `<path class="restart" d="M5 0v100"/>`,
	} {
		if r := cli(t, strings.Fields(args)...); r.status != exitDone || !strings.Contains(r.out, want) {
			t.Errorf("%s: %+v", args, r)
		}
	}
}
