package cli

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"proflens/fixtures"
	"proflens/fixtures/repository"
)

func TestRevisionsLeadToTheChangedLine(t *testing.T) {
	r, then := repository.New(t), time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	r.Commit(then, repository.Files{"pkg/work.go": "start()\nusual()\n"})
	r.Commit(then, repository.Files{"pkg/work.go": "start()\nsecret()\nusual()\n"})
	record := func(stacks string) *profile.Profile {
		p := fixtures.Stacks(stacks + "\nsteady:1 9000\nother:1 5000")
		for _, f := range p.Function {
			f.Filename, f.StartLine = "/build/pkg/"+f.Name+".go", 0
		}
		return p
	}
	inFolder(t, map[string]*profile.Profile{"a": record("work:2 1000"), "b": record("work:2 3000\nwork:3 1000")})
	run := func(line string) string {
		return cli(t, append(strings.Fields(line), "--source_path", r.Folder, "--base_rev", "HEAD~1", "--rev", "HEAD")...).out
	}
	if out := run("diff --format json a b"); !strings.Contains(out, `"changed_lines":[{"file":"/build/pkg/work.go","line":2,"function":"work"}]`) {
		t.Errorf("JSON is %s", out)
	}
	if out := run("diff --format markdown a b"); !strings.Contains(out, "pkg/work.go:2") || strings.Contains(out, "secret") || strings.Contains(out, filepath.Base(r.Folder)+"/") {
		t.Errorf("Markdown is\n%s", out)
	}
	if out := strings.Join(strings.Fields(run("list --base a work b")), " "); !strings.Contains(out, "1 1 start() 3,000 3,000 2 + secret() 1,000 1,000 0 1,000 1,000 0 2 3 usual()") {
		t.Errorf("the listing is %s", out)
	}
}
