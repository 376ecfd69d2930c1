package cli

import (
	"strconv"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/fixtures"
)

// words is the output with single spaces between its words.
func words(t *testing.T, line string) string {
	t.Helper()
	return strings.Join(strings.Fields(cli(t, strings.Fields(line)...).out), " ")
}

func TestScalingAppliesToEveryComparedTable(t *testing.T) {
	inFolder(t, map[string]*profile.Profile{
		"a": fixtures.Stacks("main;work 30 k=v\nmain;rest 70 k=w"), "b": fixtures.Stacks("main;work 100 k=v\nmain;rest 100 k=w"),
	})
	for _, command := range []string{"diff a b", "tags --base a b", "peek --base a main b", "list --base a work b"} {
		if got := words(t, command+" --scaling absolute"); !strings.Contains(got, "30 100 +70") {
			t.Errorf("as measured, %s prints %s", command, got)
		}
		if got := words(t, command+" --scaling shares"); !strings.Contains(got, "30.0% 50.0% +20.0%") || !strings.Contains(got, "Figures are shares") {
			t.Errorf("by shares, %s prints %s", command, got)
		}
	}
	if got := cli(t, "diff", "--scaling", "per-second", "a", "b"); got.status != exitDone || !strings.Contains(got.err, "does not record its duration") {
		t.Errorf("per second without a duration gives %+v", got)
	}
}

func TestPerSecondDividesByEachSidesDuration(t *testing.T) {
	short, long := fixtures.Stacks("work 30"), fixtures.Stacks("work 100")
	short.DurationNanos, long.DurationNanos = 1e9, 2e9
	inFolder(t, map[string]*profile.Profile{"a": short, "b": long})
	if got := words(t, "diff --scaling per-second a b"); !strings.Contains(got, "30/s 50/s +20/s") {
		t.Errorf("diff prints %s", got)
	}
	if got := words(t, "export --scaling per-second --to html -o - --base a b"); !strings.Contains(got, "20/s") {
		t.Error("the report is not per second")
	}
}

func TestMarkdownOfADiffIsFitToPost(t *testing.T) {
	before, after := fixtures.Sample()
	inFolder(t, map[string]*profile.Profile{"before": before, "after": after})
	got := cli(t, "diff", "--format", "markdown", "before", "after").out
	headline, _, _ := strings.Cut(got, "\n")
	if !strings.HasPrefix(headline, "### ") || !strings.Contains(headline, "thumb.sharpen`") ||
		!strings.Contains(got, "thumb.sharpen` _regressed_") || strings.Count(got, "\n") > 35 {
		t.Errorf("the Markdown is\n%s", got)
	}
}

func TestAReportOpensWhereTheFlagsSay(t *testing.T) {
	p := fixtures.Stacks("main;a 3\nmain;bell 1")
	p.Function[2].Name = "bell\a"
	inFolder(t, map[string]*profile.Profile{"p": p})
	got := words(t, `export --to html -o - --zoom bell\a --select bell\a p`)
	if !strings.Contains(got, `"zoom":[805306368,1073741824]`) || !strings.Contains(got, "Its callers") {
		t.Errorf("the report is %s", got)
	}
	for line, status := range map[string]int{
		"--to html --select nothing": exitBadInput, "--to html --with_source": exitBadUsage, "--to svg --zoom a": exitBadUsage,
	} {
		if got := cli(t, strings.Fields("export -o - p "+line)...); got.status != status {
			t.Errorf("%s gives %+v", line, got)
		}
	}
}

func TestMarkdownTellsOfTheGateAndStaysWithinAComment(t *testing.T) {
	huge, steady := strings.Repeat("long", 20_000), "main;a 9000\nmain;b 9000\nmain;c 9000\nmain;"
	inFolder(t, map[string]*profile.Profile{"a": fixtures.Stacks(steady + huge + " 100"), "b": fixtures.Stacks(steady + huge + " 3000")})
	for limit, want := range map[string]string{"5": "This fails the gate", "50": "This passes the gate"} {
		got := cli(t, "diff", "--format", "markdown", "--fail-on-regression", limit, "--hide", "typo", "a", "b").out
		if !strings.Contains(got, want) || !strings.Contains(got, "Warning: ") || len(got) > 8000 {
			t.Errorf("at %s%%, the Markdown has %d bytes:\n%.2000s", limit, len(got), got)
		}
	}
}

func TestTextMarksTagsBeyondNoise(t *testing.T) {
	const steady = "main;a 9000 thread=a\nmain;b 9000 thread=b\nmain;c 9000 thread=c\nmain;d "
	inFolder(t, map[string]*profile.Profile{"a": fixtures.Stacks(steady + "100 thread=d"), "b": fixtures.Stacks(steady + "3000 thread=d")})
	if got := words(t, "tags --base a b"); !strings.Contains(got, "100 3,000 +2,900* ×30.0 d") || !strings.Contains(got, "9,000 9,000 0 0% a") {
		t.Errorf("tags prints %s", got)
	}
}

func TestAReportOfASeriesHasItsTrendAndItsLatestSnapshot(t *testing.T) {
	heap := func(size int) *profile.Profile {
		p := fixtures.Stacks("main;leak " + strconv.Itoa(size))
		p.SampleType[0].Type, p.SampleType[0].Unit, p.TimeNanos = "inuse_space", "bytes", int64(size)*1e9
		return p
	}
	inFolder(t, map[string]*profile.Profile{"a": heap(100), "b": heap(200), "c": heap(400)})
	got := words(t, "export --to html --trend -o - c a b")
	if !strings.Contains(got, "Memory in use: 400 B") || !strings.Contains(got, `"steps":["a","b","c"]`) || !strings.Contains(got, `["100 B","200 B","400 B"]`) {
		t.Errorf("the report is %s", got)
	}
	if got := cli(t, strings.Fields("export --to html --trend -o a a b c")...); got.status != exitBadInput {
		t.Errorf("writing over a point gives %+v", got)
	}
}

func TestATotalWithNegativeValuesIsExplained(t *testing.T) {
	inFolder(t, map[string]*profile.Profile{"a": fixtures.Stacks("main;grow 70\nmain;shrink -30"), "b": fixtures.Stacks("main;grow 5")})
	for line, want := range map[string]string{
		"top a":                 "Samples: 100. Some values are negative. This total counts them as positive, and shares are of this total. With their signs, the values add up to 40.",
		"tree a":                "the values add up to 40.",
		"top --focus shrink a":  "the values add up to -30.",
		"diff a b":              "the values add up to 40 in the base and 5 on the new side.",
		"top --ignore shrink a": "",
	} {
		if got := words(t, line); !strings.Contains(got, want) || strings.Contains(got, "negative") != (want != "") {
			t.Errorf("%s prints %s", line, got)
		}
	}
}

func TestAFileThatOnlySharesItsNameIsNotCalledAVersion(t *testing.T) {
	p := fixtures.Stacks("main.work:50 5")
	p.Function[0].Filename, p.Function[0].StartLine = "/build/shop/main.go", 48
	inFolder(t, map[string]*profile.Profile{"a": p})
	write(t, "main.go", []byte("package main\n\nfunc main() {}\n"))
	got := cli(t, "list", "main.work", "a")
	if !strings.Contains(got.out+got.err, "main.go has the same name, but is another file or another version") {
		t.Errorf("got %+v", got)
	}
}
