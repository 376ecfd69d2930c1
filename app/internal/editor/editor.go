// Package editor opens a source file at a line in the user's editor.
//
// A file's name comes from a profile, so no shell may see it: the editor is
// started with a list of arguments, and a command that would involve a shell is refused.
package editor

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// What a command holds in place of the file and the line.
const (
	fileMark = "{file}"
	lineMark = "{line}"
)

// ErrNone is the error when no command is set and no editor was found.
var ErrNone = errors.New("no editor was found")

// Open starts a command such as `code --goto {file}:{line}`, or for an empty one the first installed editor.
func Open(command, file string, line int) error {
	if strings.TrimSpace(command) == "" {
		found := Installed()
		if len(found) == 0 {
			return ErrNone
		}
		command = found[0].Command
	}
	words, err := parse(command)
	if err != nil {
		return err
	}
	// An absolute name cannot start with a dash or a plus, and so be taken for an option.
	file, err = filepath.Abs(file)
	if err != nil {
		return err
	}
	if _, err := os.Stat(file); err != nil {
		return err
	}
	fill := strings.NewReplacer(fileMark, file, lineMark, strconv.Itoa(max(line, 1)))
	args := make([]string, len(words)-1)
	for i, word := range words[1:] {
		args[i] = fill.Replace(word)
	}
	editor := exec.Command(words[0], args...)
	if err := editor.Start(); err != nil {
		return fmt.Errorf("cannot start the editor: %w", err)
	}
	go editor.Wait() //nolint:errcheck // how the editor ends is its own affair
	return nil
}

// Check says what is wrong with a command. An empty one is right.
func Check(command string) error {
	if strings.TrimSpace(command) == "" {
		return nil
	}
	_, err := parse(command)
	return err
}

// shells run their arguments as a script, or hand them to a program that does.
var shells = []string{"sh", "bash", "dash", "zsh", "ksh", "csh", "tcsh", "fish", "nu", "cmd", "powershell", "pwsh", "wsl", "ssh", "osascript"}

// parse returns the program's path, and then its arguments with their marks.
func parse(command string) ([]string, error) {
	words, err := split(command)
	if err != nil {
		return nil, err
	}
	for _, word := range words {
		switch {
		case slices.Contains(shells, programName(word)):
			return nil, fmt.Errorf("%s would read a file's name as a script; name the editor itself", word)
		case strings.Contains(word, fileMark) && strings.ContainsFunc(word, unicode.IsSpace):
			return nil, fmt.Errorf("%q looks like a script; give %s outside the quotes", word, fileMark)
		case isBatch(word):
			return nil, errBatch(word)
		}
	}
	if !strings.Contains(strings.Join(words[1:], " "), fileMark) {
		words = append(words, fileMark)
	}
	program, err := exec.LookPath(words[0])
	if err != nil {
		return nil, fmt.Errorf("the editor %s was not found", words[0])
	}
	words[0] = behindLauncher(program)
	if isBatch(words[0]) {
		return nil, errBatch(program)
	}
	return words, nil
}

// isBatch reports whether Windows would run a program through cmd.exe, whose quoting cannot be made safe.
func isBatch(program string) bool {
	extension := filepath.Ext(strings.TrimRight(program, ". ")) // Windows ignores these at the end
	return strings.EqualFold(extension, ".cmd") || strings.EqualFold(extension, ".bat")
}

func errBatch(program string) error {
	return fmt.Errorf("%s is a batch file, which would read a file's name as a script; name the editor's .exe", program)
}

// behindLauncher returns the program that a batch file such as bin\code.cmd starts, or else the file itself.
func behindLauncher(program string) string {
	if !isBatch(program) {
		return program
	}
	folder := filepath.Dir(program)
	for _, up := range []string{"..", "../../.."} {
		exe := filepath.Join(folder, up, programName(program)+".exe")
		if _, err := os.Stat(exe); err == nil {
			return exe
		}
	}
	return program
}

// programName is the last part of a path of any system, in lower case and without an extension.
func programName(program string) string {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// split cuts a command at spaces outside quotes. A backslash is itself, as Windows' paths need.
func split(command string) (words []string, err error) {
	var word strings.Builder
	var quote rune
	for _, r := range command + " " {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote != 0 || !unicode.IsSpace(r):
			word.WriteRune(r)
		case word.Len() > 0:
			words = append(words, word.String())
			word.Reset()
		}
	}
	if quote != 0 {
		return nil, errors.New("the editor's command lacks a closing quote")
	}
	if len(words) == 0 {
		return nil, errors.New("the editor's command names no program")
	}
	return words, nil
}
