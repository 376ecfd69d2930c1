package cli

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/fixtures"
	"proflens/internal/testinput"
)

const steadyWork = "main;a 9000\nmain;b 8000\nmain;c 7000\nmain;d 6000\n"

func TestEveryFormatHasTheBreakdown(t *testing.T) {
	inFolder(t, map[string]*profile.Profile{"old": fixtures.Stacks(steadyWork + "main;load 1000"), "new": fixtures.Stacks(steadyWork + "main;load 4000")})
	var d diffJSON
	if err := json.Unmarshal([]byte(cli(t, "diff", "--format", "json", "--ignore", "^d$", "old", "new").out), &d); err != nil {
		t.Fatal(err)
	}
	want := []partJSON{{"load", 1000, 4000, "finding"}, {"(everything else)", 24000, 24000, "rest"}, {"(filtered out)", 6000, 6000, "filtered"}}
	if !reflect.DeepEqual(d.Breakdown, want) || d.Net != d.Findings[0].Share {
		t.Errorf("the breakdown is %v, and the net change %v", d.Breakdown, d.Net)
	}
	for format, want := range map[string]string{"text": "30,000 30,000 0 (everything else) 34,000 +3,000 New total", "markdown": "`(everything else)` | 30,000 | 30,000 | 0 |"} {
		if got := words(t, "diff old new --format "+format); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q: %s", format, want, got)
		}
	}
}

func TestTheGateNeverPassesOnNothing(t *testing.T) {
	file := func(name string) string { return testinput.Path(t, "open-faults/safety/gate-"+name+".pb") }
	for _, c := range []struct {
		args   []string
		status int
		says   string
	}{
		{[]string{file("base"), file("empty")}, exitBadInput, "the new side is empty"},
		{[]string{file("empty"), file("base")}, exitBadInput, "the base side is empty"},
		{[]string{"--focus", "typo", file("base"), file("base")}, exitBadInput, "no sample passes the filters"},
		{[]string{file("lock-base"), file("lock-new")}, exitRegression, "fa, by 490% of the base total"},
		{[]string{file("lock-new"), file("lock-base")}, exitDone, ""},
	} {
		got := cli(t, append([]string{"diff", "--no-cache", "--fail-on-regression", "5"}, c.args...)...)
		if got.status != c.status || !strings.Contains(got.err, c.says) {
			t.Errorf("%v exits with %d and says %q, want %d and %q", c.args, got.status, got.err, c.status, c.says)
		}
	}
}
