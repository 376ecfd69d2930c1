package editor

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// An Editor is one that is installed, with the command that opens a file in it.
type Editor struct {
	Name, Command string
}

// A kind is an editor that may be installed.
type kind struct {
	name, program, args string
	// mac is the program's path below an Applications folder, and windows below
	// a folder of programs. A program started from the desktop lacks the shell's PATH.
	mac, windows string
}

const (
	gotoArgs      = "--goto {file}:{line}"
	colonArgs     = "{file}:{line}"
	plusArgs      = "+{line} {file}"
	jetBrainsArgs = "--line {line} {file}"
)

// kinds have windows of their own, and are in order of preference.
var kinds = []kind{
	{"Visual Studio Code", "code", gotoArgs, "Visual Studio Code.app/Contents/Resources/app/bin/code", "Microsoft VS Code/Code.exe"},
	{"Cursor", "cursor", gotoArgs, "Cursor.app/Contents/Resources/app/bin/cursor", "cursor/Cursor.exe"},
	{"VSCodium", "codium", gotoArgs, "VSCodium.app/Contents/Resources/app/bin/codium", "VSCodium/VSCodium.exe"},
	{"Zed", "zed", colonArgs, "Zed.app/Contents/MacOS/cli", "Zed/bin/zed.exe"},
	{"Zed", "zeditor", colonArgs, "", ""},
	{"Sublime Text", "subl", colonArgs, "Sublime Text.app/Contents/SharedSupport/bin/subl", "Sublime Text*/subl.exe"},
	jetBrains("IntelliJ IDEA", "idea"),
	jetBrains("GoLand", "goland"),
	jetBrains("CLion", "clion"),
	jetBrains("RustRover", "rustrover"),
	jetBrains("PyCharm", "pycharm"),
	jetBrains("WebStorm", "webstorm"),
	jetBrains("Rider", "rider"),
	{"BBEdit", "bbedit", plusArgs, "BBEdit.app/Contents/Helpers/bbedit_tool", ""},
	{"Notepad++", "notepad++", "-n{line} {file}", "", "Notepad++/notepad++.exe"},
	{"Vim", "gvim", plusArgs, "MacVim.app/Contents/bin/mvim", "Vim/vim*/gvim.exe"},
	{"Emacs", "emacs", plusArgs, "Emacs.app/Contents/MacOS/Emacs", "Emacs/emacs*/bin/runemacs.exe"},
	{"Kate", "kate", "--line {line} {file}", "", "Kate/bin/kate.exe"},
	{"Geany", "geany", "--line {line} {file}", "", "Geany/bin/geany.exe"},
	{"GNOME Text Editor", "gnome-text-editor", plusArgs, "", ""},
	{"gedit", "gedit", plusArgs, "", ""},
	{"Mousepad", "mousepad", "--line {line} {file}", "", ""},
	{"Xcode", "", "--line {line} {file}", "Xcode.app/Contents/Developer/usr/bin/xed", ""},
	{"Notepad", "notepad", "{file}", "", ""},
}

func jetBrains(name, program string) kind {
	return kind{name, program, jetBrainsArgs, name + "*.app/Contents/MacOS/" + program, name + "*/bin/" + program + "64.exe"}
}

// Installed returns the editors on this machine. One that $VISUAL or $EDITOR names comes first.
func Installed() []Editor { return installed(runtime.GOOS) }

func installed(system string) (found []Editor) {
	preferred, _ := split(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))) // a bad one is no preference
	for _, k := range kinds {
		program := k.find(system)
		if program == "" {
			continue
		}
		at := len(found)
		if len(preferred) > 0 && programName(preferred[0]) == k.program {
			at = 0
		}
		if strings.ContainsAny(program, " '") {
			program = `"` + program + `"`
		}
		found = slices.Insert(found, at, Editor{k.name, program + " " + k.args})
	}
	return found
}

// find returns the path of the program, or "".
func (k kind) find(system string) string {
	program, err := exec.LookPath(k.program)
	// In sbin, zed is the event daemon of ZFS.
	if err == nil && !isBatch(program) && filepath.Base(filepath.Dir(program)) != "sbin" {
		return program
	}
	for _, pattern := range k.patterns(system) {
		if matches, _ := filepath.Glob(pattern); len(matches) > 0 {
			return matches[len(matches)-1] // the latest version
		}
	}
	return ""
}

func (k kind) patterns(system string) (patterns []string) {
	home, _ := os.UserHomeDir()
	below := func(path string, folders ...string) {
		for _, folder := range folders {
			if path != "" && filepath.IsAbs(folder) {
				patterns = append(patterns, filepath.Join(folder, path))
			}
		}
	}
	switch system {
	case "darwin":
		below(k.mac, filepath.Join(home, "Applications"), "/Applications")
	case "windows":
		shared := os.Getenv("ProgramFiles")
		below(k.windows, filepath.Join(os.Getenv("LocalAppData"), "Programs"), shared, filepath.Join(shared, "JetBrains"), os.Getenv("ProgramFiles(x86)"))
	default:
		below(k.program, filepath.Join(home, ".local/bin"), filepath.Join(home, ".local/share/JetBrains/Toolbox/scripts"), "/snap/bin")
	}
	return patterns
}
