package cli

import (
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/fixtures"
)

func TestANamesakeIsShownWithAWarningAndNeverPublished(t *testing.T) {
	p := fixtures.Stacks("work:1 1")
	p.Function[0].Filename = "/build/work.c"
	inFolder(t, map[string]*profile.Profile{"p": p})
	write(t, "work.c", []byte("private text"))
	for line, want := range map[string]bool{
		"list work p": true, "list --format markdown work p": false, "export --to html -o - --select work --with_source p": false,
	} {
		if got := cli(t, strings.Fields(line)...); strings.Contains(got.out, "private text") != want || !strings.Contains(got.err, " name ") {
			t.Errorf("%s gives %.500q and %q", line, got.out, got.err)
		}
	}
}
