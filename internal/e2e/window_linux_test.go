package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"proflens/internal/version"
)

const (
	before     = "main;parse 30 thread=Pool1\nmain;render 10 thread=Pool2"
	after      = "main;parse 90 thread=Pool1\nmain;render 10 thread=Pool2"
	firstTable = "trace: first-table "
)

func TestOpenAProfileThenDropAnotherToCompare(t *testing.T) {
	s := newScreen(t)
	p := start(t, s.display, writeProfile(t, "before.pb", before))
	p.waitForOutput(firstTable)
	window := s.waitForWindow("before.pb")

	const awkward = "после 100% #2 分析+.pb"
	s.drop(window, writeProfile(t, awkward, after))
	if s.waitForWindow("before.pb", awkward) != window {
		t.Error("the comparison opened in another window")
	}

	s.closeWindow(window)
	if status := p.exitStatus(); status != 0 {
		t.Errorf("closing the window gave exit status %d", status)
	}
	if strings.Contains(p.printed(), "Fyne") {
		t.Error("Fyne logged a complaint")
	}
}

func TestDropOneFileOnAnEmptyWindow(t *testing.T) {
	s := newScreen(t)
	p := start(t, s.display)
	s.drop(s.waitForWindow("Proflens"), writeProfile(t, "cpu.pb", before))
	s.waitForWindow("cpu.pb")
	p.waitForOutput(firstTable)
}

func TestDropTwoFilesOnAnEmptyWindowToCompare(t *testing.T) {
	s := newScreen(t)
	start(t, s.display)
	s.drop(s.waitForWindow("Proflens"), writeProfile(t, "before.pb", before), writeProfile(t, "after.pb", after))
	s.waitForWindow("before.pb", "after.pb")
}

func TestDiffBaseOpensAComparison(t *testing.T) {
	s := newScreen(t)
	p := start(t, s.display, "--diff_base", writeProfile(t, "before.pb", before), writeProfile(t, "after.pb", after))
	s.waitForWindow("before.pb", "after.pb")
	p.waitForOutput(firstTable)
}

func TestSeveralFilesGetAWindowEach(t *testing.T) {
	s := newScreen(t)
	start(t, s.display, writeProfile(t, "one.pb", before), writeProfile(t, "two.pb", after))
	one, two := s.waitForWindow("one.pb"), s.waitForWindow("two.pb")
	if one == two {
		t.Fatalf("both files are in the window %q", s.title(one))
	}
	// Docks find the desktop entry, and so the icon, by its StartupWMClass.
	if class := s.property(two, "WM_CLASS"); !strings.Contains("\x00"+class, "\x00Proflens\x00") {
		t.Errorf("WM_CLASS is %q, want Proflens", class)
	}
}

// This is what make run does without a file.
func TestTheSampleOpens(t *testing.T) {
	start(t, newScreen(t).display, "--sample").waitForOutput(firstTable)
}

func TestVersionNeedsNoDisplay(t *testing.T) {
	p := start(t, "", "--version")
	if status := p.exitStatus(); status != 0 || !strings.Contains(p.printed(), version.String()) {
		t.Errorf("exit status %d, want 0 and the version %s", status, version.String())
	}
}

func TestStartWithoutADisplay(t *testing.T) {
	wantFailedStart(t, start(t, ""), "DISPLAY is not set")
}

func TestStartOnADisplayThatCannotBeOpened(t *testing.T) {
	display := newScreen(t).display + ".7" // the server has one screen
	wantFailedStart(t, start(t, display), "the display "+display)
}

func TestStartWithoutOpenGL(t *testing.T) {
	s := newScreen(t, "-extension", "GLX")
	p := start(t, s.display, writeProfile(t, "cpu.pb", before))
	wantFailedStart(t, p, "OpenGL")
	eventually(t, "a message box, since there is no terminal", func() bool {
		shown, _ := os.ReadFile(filepath.Join(p.home, "zenity.txt"))
		return strings.Contains(string(shown), "OpenGL") && strings.Contains(string(shown), "proflens-cli")
	})
}

func TestStartWithoutALocale(t *testing.T) {
	s := newScreen(t)
	for i, locale := range []string{"", "LANG=C", "LC_ALL=C", "LC_ALL=POSIX", "LANG=C.UTF-8", "LC_ALL=C.UTF-8", "LANGUAGE=de:C"} {
		t.Run(locale, func(t *testing.T) {
			name := fmt.Sprintf("профиль%d.pb", i)
			p := startWithLocale(t, strings.Fields(locale), t.TempDir(), s.display, writeProfile(t, name, before))
			s.waitForWindow(name)
			p.waitForOutput("first-table")
			if strings.Contains(p.printed(), "Fyne error") {
				t.Error("Fyne logs an error")
			}
		})
	}
}

func TestOtherProgramsGetTheUsersLocale(t *testing.T) {
	s := newScreen(t, "-extension", "GLX") // so that it starts zenity
	for locale, want := range map[string]string{"LANG=C.UTF-8": "unset\n", "LC_ALL=C.UTF-8": "C.UTF-8\n"} {
		p := startWithLocale(t, []string{locale}, t.TempDir(), s.display)
		var got []byte
		eventually(t, "zenity", func() bool {
			got, _ = os.ReadFile(filepath.Join(p.home, "locale.txt"))
			return len(got) > 0
		})
		if string(got) != want {
			t.Errorf("under %s, zenity has LC_ALL %q, want %q", locale, got, want)
		}
	}
}

func wantFailedStart(t *testing.T, p *program, why string) {
	t.Helper()
	if status := p.exitStatus(); status != 1 {
		t.Errorf("exit status %d, want 1", status)
	}
	for _, want := range []string{why, "proflens-cli"} {
		if !strings.Contains(p.printed(), want) {
			t.Errorf("the message lacks %q", want)
		}
	}
}
