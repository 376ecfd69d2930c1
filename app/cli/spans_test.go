package cli

import (
	"encoding/json"
	"testing"

	"proflens/fixtures"
)

func TestSpansSaysWhyTheSlowOnesAreSlow(t *testing.T) {
	inFolder(t, nil)
	write(t, "trace.json", []byte(fixtures.Requests()))
	wantResult(t, cli(t, "spans", "trace.json"), exitDone, "The slowest 4 of `request` lose 30.1 ms running in `rebuild`.")
	wantResult(t, cli(t, "spans", "--format", "csv", "trace.json"), exitDone, "request,100,2100000,2100000,32199000,32199000,330246000,rebuild,running,30061500,")
	wantResult(t, cli(t, "spans", "--span", "query", "trace.json"), exitDone, "no longer than typical ones")
	wantResult(t, cli(t, "spans", "--focus", "nothing", "trace.json"), exitDone, "", "no span passes the filters")

	var got spansJSON
	if err := json.Unmarshal([]byte(cli(t, "spans", "--format", "json", "--time", "50s:", "trace.json").out), &got); err != nil {
		t.Fatal(err)
	}
	if g := got.Spans[0]; g.Name != "request" || g.Count != 50 || g.Max != 32_199_000 || g.Causes[0].Name != "rebuild" || g.Slowest[0].Start != 99e9 {
		t.Errorf("got %+v", g)
	}
}

func TestAPickOfSpansNarrowsOtherCommands(t *testing.T) {
	inFolder(t, nil)
	write(t, "trace.json", []byte(fixtures.Requests()))
	wantResult(t, cli(t, "top", "--format", "json", "--span", "request", "--span_lasting", "20ms:", "trace.json"), exitDone, `"total":128646000`)
	wantResult(t, cli(t, "top", "--span", "typo", "trace.json"), exitBadUsage, "", "no typo spans")
}
