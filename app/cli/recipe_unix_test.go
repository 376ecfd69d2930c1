//go:build unix

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"proflens/internal/testinput"
)

const benchmarked = `package codec

import "testing"

var sum uint64

//go:noinline
func mix(rounds int) {
	for i := range rounds {
		sum = sum*31 + uint64(i)
	}
}

//go:noinline
func audit() { mix(600_000) }

func BenchmarkEncode(b *testing.B) {
	for range b.N {
		mix(150_000)
		// audit()
	}
}
`

// The script is the manual's own, run on a branch whose benchmark does five times the work.
func TestTheManualsRecipeTakesABenchmarkToAGate(t *testing.T) {
	for _, program := range []string{"go", "git", "tar"} {
		testinput.Program(t, program)
	}
	page, err := os.ReadFile(filepath.Join(testinput.Root(t), "docs", "verdict.md"))
	self, selfErr := os.Executable()
	_, recipe, found := strings.Cut(string(page), "```sh\n")
	if err != nil || selfErr != nil || !found {
		t.Fatal("there is no recipe:", err, selfErr)
	}
	recipe, _, _ = strings.Cut(recipe, "```")

	repository, bin := t.TempDir(), t.TempDir()
	t.Chdir(repository)
	if err := os.Symlink(self, filepath.Join(bin, "proflens-cli")); err != nil {
		t.Fatal(err)
	}
	shell := func(script string) (int, string) {
		sh := exec.CommandContext(t.Context(), "sh", "-ec", script)
		sh.Env = append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"), "PROFLENS_TEST_AS=cli", "TMPDIR="+t.TempDir(), "GOWORK=off", "GIT_CONFIG_GLOBAL="+os.DevNull)
		out, _ := sh.CombinedOutput()
		return sh.ProcessState.ExitCode(), string(out)
	}
	write(t, "go.mod", []byte("module shop\n\ngo 1.22\n"))
	write(t, "codec_test.go", []byte(benchmarked))
	if status, out := shell(`mkdir codec; mv codec_test.go codec; git init -q; git add .
		git -c user.name=A -c user.email=a@example.com commit -qm First; git update-ref refs/remotes/origin/main HEAD`); status != 0 {
		t.Fatal(out)
	}
	write(t, "codec/codec_test.go", []byte(strings.Replace(benchmarked, "// audit", "audit", 1)))
	status, out := shell(recipe)
	posted, _ := os.ReadFile("verdict.md")
	if status != exitRegression || !strings.HasPrefix(string(posted), "### `shop/codec.audit` regressed") {
		t.Errorf("the recipe exits with %d, prints\n%s\nand posts\n%s", status, out, posted)
	}
}
