package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/fixtures"
	"proflens/internal/testinput"
)

func wantOutput(t *testing.T, args, want string) {
	t.Helper()
	if got := cli(t, strings.Fields(args)...); !strings.Contains(got.out+got.err, want) {
		t.Errorf("%s gives %+v, want %q", args, got, want)
	}
}

func TestFiltersFindEitherSpellingOfJava(t *testing.T) {
	p := fixtures.Stacks(`
		java.util.regex.Pattern.match  1  class=byte[]
		java/util/regex/Matcher.find   2  class=[B
		shop.Main.run                  4  class=java.lang.String`)
	inFolder(t, map[string]*profile.Profile{"go": p})
	for _, f := range p.Function {
		f.Filename = ""
	}
	write(t, "a", fixtures.Bytes(p))
	wantOutput(t, "top go --focus ^shop/", "matches nothing") // those functions lie in Go files
	const both = "cum\njava/util/regex/Matcher.find,2,2\njava.util.regex.Pattern.match,1,1\n"
	for _, filter := range []string{`--focus java\.util\.regex`, "--focus ^java/util/", `--tagfocus class=\[B`, "--tagfocus byte", "--tagignore class=java/lang/String"} {
		wantOutput(t, "top --format csv a "+filter, both)
	}
	wantOutput(t, "peek --format json java/util/regex/Pattern.match a", `"flat":1`)
	wantOutput(t, "peek --format json java.util.regex.Matcher.find a", `"flat":2`)
}

func TestABatchOfWallClockSamplesCoversItsTime(t *testing.T) {
	file := testinput.Path(t, "open-faults/producers/wall-batch.jfr.gz")
	for _, span := range []string{"0s:1s", "1s:2s"} {
		var top struct{ Total int64 }
		got := cli(t, "top", "--no-cache", "--format", "json", "--time", span, file)
		if err := json.Unmarshal([]byte(got.out), &top); err != nil || top.Total < 1950e6 || top.Total > 2050e6 {
			t.Errorf("%s has %d ns, want 2 s: %+v", span, top.Total, got)
		}
	}
}

func TestThreadDumpsAreASeriesInOneFileOrSeveral(t *testing.T) {
	inFolder(t, nil)
	var all string
	for i, name := range []string{"c", "b", "a"} {
		dump := fmt.Sprintf("2026-03-01 14:25:0%d\nFull thread dump OpenJDK (17):\n\n", i)
		for id := range i + 1 {
			dump += fmt.Sprintf("\"pool-%d\" tid=0x1 nid=%d\n\tat shop.Main.run(Main.java:1)\n\n", id, id+1)
		}
		dump += "JNI global refs: 1\n"
		write(t, name, []byte(dump))
		all += dump
	}
	write(t, "all", []byte(all))
	for _, files := range []string{"all", "a b c"} {
		wantOutput(t, "top --format csv "+files, "shop.Main.run,3,3")
		wantOutput(t, "top "+files, "the latest of 3 snapshots")
		wantOutput(t, "top --format csv --merge "+files, "shop.Main.run,6,6")
		wantOutput(t, "tags --format csv "+files, "threadpool,pool-%d,3")
		wantOutput(t, "trend --format json "+files, `"flat":[1,2,3]`)
	}
	wantOutput(t, "diff --format json all#1 all#2", `"base_total":1,"new_total":2`)
	wantOutput(t, "top all#4", "all has no thread dump number 4")
}
