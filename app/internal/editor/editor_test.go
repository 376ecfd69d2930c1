package editor

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// With this variable set, the test program stands in for an editor, and writes its arguments there.
const argumentsFile = "PROFLENS_TEST_EDITOR"

func TestMain(m *testing.M) {
	file := os.Getenv(argumentsFile)
	if file == "" {
		os.Exit(m.Run())
	}
	text, _ := json.Marshal(os.Args[1:])
	if os.WriteFile(file+".part", text, 0o600) != nil || os.Rename(file+".part", file) != nil {
		os.Exit(1)
	}
}

func create(t *testing.T, file string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, nil, 0o755); err != nil {
		t.Fatal(err)
	}
	return file
}

func opened(t *testing.T, args, file string, line int) (got []string) {
	t.Helper()
	record := filepath.Join(t.TempDir(), "arguments")
	t.Setenv(argumentsFile, record)
	self, _ := os.Executable()
	if err := Open(`"`+self+`" `+args, file, line); err != nil {
		t.Fatal(err)
	}
	for range 3000 {
		if text, err := os.ReadFile(record); err == nil && json.Unmarshal(text, &got) == nil {
			return got
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatal("the editor did not start")
	return nil
}

func TestANameArrivesWholeAndIsNoOption(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"--help.go", "+q.go", "a b;$(c) & %PATH% 'd' {line}.go"} {
		whole, _ := filepath.Abs(create(t, name))
		if got, want := opened(t, "-n 'two words' {file}:{line}", name, 12), []string{"-n", "two words", whole + ":12"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		if got, want := opened(t, "+{line}", name, 0), []string{"+1", whole}; !slices.Equal(got, want) {
			t.Errorf("without a mark for the file, got %q, want %q", got, want)
		}
	}
}

func TestRefusesCommands(t *testing.T) {
	for command, want := range map[string]string{
		`sh -c "vi {file}"`:                     "as a script",
		`xterm -e /bin/bash -c {file}`:          "as a script",
		`C:\Windows\System32\CMD.exe /c {file}`: "as a script",
		`xterm -e "vi {file}"`:                  "outside the quotes",
		`C:\tools\edit.BAT {file}`:              "batch file",
		`"edit {file}`:                          "closing quote",
		`""`:                                    "no program",
		`proflens-absent-editor {file}`:         "was not found",
	} {
		if err := Check(command); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", command, err, want)
		}
	}
}

func TestLooksBehindABatchFile(t *testing.T) {
	top := t.TempDir()
	launcher := create(t, filepath.Join(top, "bin", "code.cmd"))
	if got := behindLauncher(launcher); got != launcher {
		t.Errorf("without a program, got %s", got)
	}
	if want := create(t, filepath.Join(top, "code.exe")); behindLauncher(launcher) != want {
		t.Errorf("got %s, want %s", behindLauncher(launcher), want)
	}
}

func TestFindsEditorsOnEachSystem(t *testing.T) {
	home := t.TempDir()
	for _, variable := range []string{"HOME", "USERPROFILE", "LocalAppData", "ProgramFiles", "PATH"} {
		t.Setenv(variable, home)
	}
	t.Setenv("VISUAL", "/somewhere/goland --wait")
	for system, path := range map[string]string{
		"darwin":  "Applications/GoLand 2025.1.app/Contents/MacOS/goland",
		"windows": "JetBrains/GoLand 2025.1/bin/goland64.exe",
		"linux":   ".local/share/JetBrains/Toolbox/scripts/goland",
	} {
		program := create(t, filepath.Join(home, path))
		onPath := "code"
		if runtime.GOOS == "windows" {
			onPath += ".exe"
		}
		create(t, filepath.Join(home, onPath))
		found := installed(system)
		if len(found) < 2 || found[0].Name != "GoLand" || found[1].Name != "Visual Studio Code" {
			t.Fatalf("%s has %v", system, found)
		}
		if words, _ := split(found[0].Command); !slices.Equal(words, []string{program, "--line", "{line}", "{file}"}) {
			t.Errorf("%s would run %q", system, words)
		}
	}
}
