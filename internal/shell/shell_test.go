package shell

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

func TestAShellGivesTheArgumentsBack(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs bash")
	}
	args := []string{"--focus=$(x)", "`x`", "it's", "", "a b;c", "*", "~", "=ls", "line\nbreak\x1b[2J'\\", "\xff", "日本"}
	line := Command(`printf '%s\0'`, args)
	out, err := exec.Command("bash", "-c", line).Output()
	if want := strings.Join(args, "\x00") + "\x00"; err != nil || string(out) != want || strings.ContainsAny(line, "\n\x1b") {
		t.Errorf("%s prints %q (%v)", line, out, err)
	}
}

func TestPowerShell(t *testing.T) {
	for arg, want := range map[string]string{"--cum": "--cum", "--focus=a.b": "'--focus=a.b'", "$(x)'’": "'$(x)''’’'"} {
		if got := powerShell(arg); got != want {
			t.Errorf("%s gives %s, want %s", arg, got, want)
		}
	}
}
