package launch

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"proflens/app/internal/document"
)

func TestWindows(t *testing.T) {
	names := func(runs []document.Input) (all []string) {
		for _, r := range runs {
			all = append(all, filepath.Base(r.Path))
		}
		return all
	}
	for args, want := range map[string]string{
		"":                                 "",
		"a b":                              "[>a] [>b]",
		"--merge a b":                      "[>a+b]",
		"--diff_base a b":                  "[a>b]",
		"c -diff_base=a d --diff_base b":   "[a+b>c+d]",
		"a --no-cache -- --merge --sample": "[>a] [>--merge] [>--sample]",
	} {
		r, err := Parse(strings.Fields(args), io.Discard)
		var windows []string
		for _, plan := range r.Windows {
			windows = append(windows, "["+strings.Join(names(plan.Base), "+")+">"+strings.Join(names(plan.New), "+")+"]")
		}
		if got := strings.Join(windows, " "); got != want || err != nil {
			t.Errorf("%q opens %s, want %s (%v)", args, got, want, err)
		}
	}
}

func TestBadUsageIsExplained(t *testing.T) {
	for args, want := range map[string]string{"--diff_base a": "needs a file", "--colour": "no flag --colour"} {
		var messages strings.Builder
		if _, err := Parse(strings.Fields(args), &messages); err == nil || !strings.Contains(messages.String(), want) {
			t.Errorf("%q gives %v and %q", args, err, messages.String())
		}
	}
}
