//go:build unix

package manual

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"proflens/app/internal/command"
	"proflens/app/internal/launch"
	"proflens/internal/testinput"
	"proflens/model/field"
)

// installed writes the files, and returns their folder.
func installed(t *testing.T) string {
	t.Helper()
	files, err := Files("1.2.3", "2026-01-02")
	if err != nil {
		t.Fatal(err)
	}
	return folderOf(t, files)
}

func folderOf(t *testing.T, files map[string][]byte) string {
	t.Helper()
	dir := t.TempDir()
	for path, content := range files {
		path = filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd.Args[0], err, out)
	}
	return string(out)
}

func TestThePagesHaveEveryCommandAndFlag(t *testing.T) {
	mandoc, dir := testinput.Program(t, "mandoc"), installed(t)
	want := map[string][]string{}
	addFlags := func(page string, flags []field.Flag) {
		for _, f := range flags {
			want[page] = append(want[page], strings.Join(strings.Fields(field.Dashed(f.Name)+" "+f.Value+" "+f.Help), " "))
		}
	}
	addFlags("proflens", launch.Flags())
	for _, c := range command.Commands {
		h, page := c.Help(), "proflens-cli-"+c.Name
		want["proflens-cli"] = append(want["proflens-cli"], c.Name+" "+h.Sentence()+" See "+page+"(1).")
		want[page] = []string{h.Usage, h.Example, "Proflens 1.2.3"}
		for _, topic := range h.Topics {
			addFlags(page, topic.Flags)
		}
	}
	for page, texts := range want {
		file := filepath.Join(dir, "man", "man1", page+".1.gz")
		output(t, exec.Command(mandoc, "-T", "lint", "-W", "warning", file))
		var plain []rune
		for _, r := range output(t, exec.Command(mandoc, "-T", "utf8", "-O", "width=300", file)) {
			if plain = append(plain, r); r == '\b' { // bold and underlined letters are struck over
				plain = plain[:len(plain)-2]
			}
		}
		shown := strings.Join(strings.Fields(string(plain)), " ")
		for _, text := range texts {
			if !strings.Contains(shown, text) {
				t.Errorf("%s lacks %q", page, text)
			}
		}
	}
}

// A completion is a line that is typed, and the word that Tab then leaves at its end, or none if it leaves the line as it is.
type completion struct{ typed, want string }

func completions() []completion {
	all := []completion{
		{"proflens-cli --vers", "--version"},
		{"proflens-cli cp", ""},
		{"proflens-cli help clear", "clear-cache"},
		{"proflens-cli help top --al", "--all"},
		{"proflens-cli clear-cache cp", ""},

		{"proflens-cli diff --fail", "--fail-on-regression"},
		{"proflens-cli top --fail", ""},
		{"proflens-cli top cpu.pb.gz --cum --gran", "--granularity"},
		{"proflens-cli top --format j", "json"},
		{"proflens-cli top --format=ma", "--format=markdown"},
		{"proflens-cli top --format cp", ""},
		{"proflens-cli export --to graph", "graph-svg"},
		{"proflens-cli diff --base_time re", "rest"},
		{"proflens-cli top --focus cp", ""},

		{"proflens-cli top cp", "cpu.pb.gz"},
		{"proflens-cli top --cum cp", "cpu.pb.gz"},
		{"proflens-cli top --time 1s:2s --format=json my", `my\ heap.pprof`},
		{"proflens-cli top --base cp", "cpu.pb.gz"},
		{"proflens-cli top --base=cp", "--base=cpu.pb.gz"},
		{"proflens-cli export -o cp", "cpu.pb.gz"},
		{"proflens-cli list --source_path s", "src/"},
		{"proflens-cli peek cp", ""},
		{"proflens-cli peek ns::parse cp", "cpu.pb.gz"},

		{"proflens --sam", "--sample"},
		{"proflens cp", "cpu.pb.gz"},
		{"proflens --diff_base cp", "cpu.pb.gz"},
		{"proflens --seconds cp", ""},
	}
	for _, c := range command.Commands {
		start := c.Name[:len(c.Name)-1]
		if !slices.ContainsFunc(command.Commands, func(other command.Command) bool { return other.Name != c.Name && strings.HasPrefix(other.Name, start) }) {
			all = append(all, completion{"proflens-cli " + start, c.Name})
		}
	}
	return all
}

// typist is a zsh script that starts a shell on a terminal and has it run $SETUP. Then it types each argument, a Tab and
// Ctrl-X D, which the setup must bind to adding the line to the file $RESULT, clearing it, and printing "is-3".
const typist = `
zmodload zsh/zpty
zpty shell $START
await() { zpty -r shell seen "*$1*" || exit 1 }
zpty -w shell "$SETUP; echo is-\$((1+1))"
await is-2
for line; do
	zpty -w -n shell "$line"$'\t\C-xd'
	await is-3
done
zpty -d shell`

func TestCompletionInEachShell(t *testing.T) {
	share, all := installed(t), completions()
	work := folderOf(t, map[string][]byte{"cpu.pb.gz": nil, "my heap.pprof": nil, "src/a.go": nil, "stacks.txt": nil})
	run := func(t *testing.T, environment []string, program string, args ...string) string {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
		defer cancel()
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Dir, cmd.Env = work, append(environment, "PATH="+os.Getenv("PATH"), "HOME="+t.TempDir(), "TERM=vt100", "LC_ALL=C.UTF-8", "SHARE="+share)
		return output(t, cmd)
	}
	typed := func(t *testing.T, start, setup string) []string {
		result, args := filepath.Join(t.TempDir(), "result"), []string{"-fc", typist, "typist"}
		for _, c := range all {
			args = append(args, c.typed)
		}
		run(t, []string{"START=" + start, "SETUP=" + setup, "RESULT=" + result}, testinput.Program(t, "zsh"), args...)
		lines, err := os.ReadFile(result)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(strings.TrimSuffix(string(lines), "\n"), "\n")
	}
	check := func(t *testing.T, lines []string) {
		if len(lines) != len(all) {
			t.Fatalf("got %q", lines)
		}
		for i, c := range all {
			want := c.typed
			if c.want != "" {
				want = c.typed[:strings.LastIndex(c.typed, " ")+1] + c.want
			}
			// zsh adds "=" to a flag, and takes a folder's slash away again at the next key.
			if got := strings.TrimRight(lines[i], " /="); got != strings.TrimSuffix(want, "/") {
				t.Errorf("%q becomes %q, want %q", c.typed, lines[i], want)
			}
		}
	}

	t.Run("bash", func(t *testing.T) {
		bash := testinput.Program(t, "bash")
		if exec.Command(bash, "-c", "type compopt").Run() != nil {
			t.Skip("bash 3 offers files wherever nothing else fits")
		}
		check(t, typed(t, bash+" --norc -i", `for file in "$SHARE"/bash-completion/completions/*; do . "$file"; done; `+
			`keep() { echo "$READLINE_LINE" >>"$RESULT"; READLINE_LINE=; echo is-$((1+2)); }; bind -x '"\C-xd": keep'`))
	})
	t.Run("zsh", func(t *testing.T) {
		check(t, typed(t, "zsh -f -i", `bindkey -e; fpath=($SHARE/zsh/site-functions $fpath); autoload compinit; compinit -u -D; `+
			`keep() { print -r -- $BUFFER >>$RESULT; BUFFER=; echo is-$((1+2)) }; zle -N keep; bindkey '^Xd' keep`))
	})
	t.Run("fish", func(t *testing.T) {
		args := []string{"--no-config", "-c", `
			set fish_function_path $__fish_data_dir/functions
			for file in $SHARE/fish/vendor_completions.d/*; source $file; end
			for line in $argv; echo (complete -C $line | cut -f1 | string escape -n | string join ,); end`}
		for _, c := range all {
			args = append(args, c.typed)
		}
		lines := strings.Split(strings.TrimSuffix(run(t, nil, testinput.Program(t, "fish"), args...), "\n"), "\n")
		for i := range min(len(lines), len(all)) {
			at := strings.LastIndex(all[i].typed, " ") + 1
			// fish also lists loose matches, and takes those only where none starts with what is typed.
			offers := slices.DeleteFunc(strings.Split(lines[i], ","), func(offer string) bool { return !strings.HasPrefix(offer, all[i].typed[at:]) })
			if lines[i] = all[i].typed; len(offers) > 0 {
				lines[i] = all[i].typed[:at] + strings.Join(offers, ",")
			}
		}
		check(t, lines)
	})
}
