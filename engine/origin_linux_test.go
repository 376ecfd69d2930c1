package engine_test

import (
	"crypto/md5"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"proflens/engine"
	"proflens/engine/internal/symbols"
	"proflens/fixtures"
	"proflens/fixtures/repository"
)

func runIn(t *testing.T, folder, program string, arguments ...string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip("needs " + program)
	}
	cmd := exec.Command(program, arguments...)
	cmd.Dir = folder
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out)
	}
}

// Both commits fit the profile, and their times speak for the second. Only the binary knows better.
func TestAGoBinaryNamesItsRevision(t *testing.T) {
	const program = `package main

import (
	"os"
	"runtime/pprof"
)

func main() {
	file, _ := os.Create(os.Args[1])
	pprof.Lookup("goroutine").WriteTo(file, 0)
}
`
	r, out := repository.New(t), t.TempDir()
	first := r.Commit(hour(1), repository.Files{"go.mod": "module example.com/app\n", "main.go": program})
	runIn(t, r.Folder, "go", "build", "-buildvcs=true", "-o", filepath.Join(out, "app"))
	runIn(t, out, filepath.Join(out, "app"), "profile")
	r.Commit(hour(2), repository.Files{"main.go": strings.Replace(program, "file, 0", "file, 1", 1)})

	a := engine.Analyze(must(engine.Open(t.Context(), filepath.Join(out, "profile"), engine.Options{})))
	if l := listingOf(t, a, "main.main", engine.SourceOptions{}); !strings.HasSuffix(hottestText(l), "(file, 0)") || l.Source.Version != "commit "+first[:8] {
		t.Errorf("got %+v", l.Source)
	}
}

func TestAChecksumInDWARFSettlesTheVersion(t *testing.T) {
	const text = "int main() {\n\treturn 1;\n}\n"
	r := repository.Plain(t)
	file, binary, sum := filepath.Join(r.Folder, "a.c"), filepath.Join(r.Folder, "app"), md5.Sum([]byte(text))
	// This is what Clang writes for the assembler.
	r.Write(hour(1), repository.Files{"a.s": fmt.Sprintf(".file 0 %q \"a.c\" md5 0x%x\n.file 1 %q md5 0x%x\n.text\n.globl main\nmain:\n.loc 1 2\nret\n", r.Folder, sum, file, sum)})
	runIn(t, r.Folder, "gcc", "-gdwarf-5", "-Wl,--build-id", "-o", binary, "a.s")
	p := inFile(fixtures.Stacks("main:2 1"), file)
	p.Mapping[0].File, p.Mapping[0].BuildID, p.TimeNanos = binary, must(symbols.FileID(binary)), hour(10).UnixNano()
	for _, c := range []struct {
		text  string
		saved time.Time
		want  string
	}{
		{text, hour(11), "return 1;"},
		{strings.ReplaceAll(text, "\n", "\r\n"), hour(11), "return 1;"},
		{strings.Replace(text, "1", "2", 1), hour(9), ""},
	} {
		r.Write(c.saved, repository.Files{"a.c": c.text})
		if l := listingOf(t, analyzed(t, p), "main", engine.SourceOptions{}); hottestText(l) != c.want || l.Source.Doubt != "" {
			t.Errorf("%q: got %+v", c.text, l.Source)
		}
	}
}
