package source

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-sourcemap/sourcemap"

	"proflens/engine/internal/support/parallel"
	"proflens/internal/lazy"
	"proflens/model"
)

const (
	// maxMapSize is above the maps of the largest web applications, with their sources inside.
	maxMapSize = 256 << 20
	// longestPlainLine tells minified code, where a line without a column says nothing.
	longestPlainLine = 500
)

var (
	scriptExtensions = []string{".js", ".mjs", ".cjs"}
	mapComment       = lazy.Regexp(`(?://|/\*)[#@] ?sourceMappingURL=([^\s"'*]+)\s*(?:\*/)?\s*$`)
)

// A sourceMap leads from a generated script to its originals.
type sourceMap struct {
	*sourcemap.Consumer
	script model.Source
	// folder is what the names of the originals are relative to.
	folder string
}

// mapOf returns the map that a script names or holds, or that lies beside it; nil when it has none.
func mapOf(script model.Source) (*sourceMap, error) {
	if !slices.Contains(scriptExtensions, filepath.Ext(script.Path)) {
		return nil, nil
	}
	text, file, err := mapText(script)
	if text == nil || err != nil {
		return nil, err
	}
	m := &sourceMap{script: script, folder: filepath.Dir(file)}
	// The library trusts its input, and panics on some.
	err = parallel.Guard(func() (err error) {
		m.Consumer, err = sourcemap.Parse("", text)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("the source map in %s is damaged: %w", file, err)
	}
	return m, nil
}

// mapText returns a script's map and the file that holds it. An address is never fetched.
func mapText(script model.Source) (text []byte, file string, err error) {
	address := mapAddress(script.Lines)
	if strings.HasPrefix(address, "data:") {
		_, encoded, _ := strings.Cut(address, ";base64,")
		text, err = base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			err = fmt.Errorf("the source map in %s is damaged: %w", script.Path, err)
		}
		return text, script.Path, err
	}
	files := []string{script.Path + ".map"}
	if u, err := url.Parse(address); err == nil && u.Path != "" {
		folder := filepath.Dir(script.Path)
		files = append([]string{filepath.Join(folder, u.Path), filepath.Join(folder, path.Base(u.Path))}, files...)
	}
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			text, err = readText(file, info, maxMapSize)
			return text, file, err
		}
	}
	if address != "" {
		err = errors.New("the source map " + files[0] + " is missing")
	}
	return nil, "", err
}

// mapAddress reads the comment among a script's last lines.
func mapAddress(lines []string) string {
	for _, line := range slices.Backward(lines[max(0, len(lines)-5):]) {
		if at := strings.LastIndex(line, "sourceMappingURL="); at >= 0 {
			if m := mapComment().FindStringSubmatch(line[max(0, at-len("//# ")):]); m != nil {
				return m[1]
			}
		}
	}
	return ""
}

// A position is a place in an original. The zero position is none.
type position struct {
	file         string
	line, column int
}

// original finds a place of the script. Lines and columns start at 1, and a column of 0 is unknown.
func (m *sourceMap) original(line, column int) (position, bool) {
	if line < 1 || line > len(m.script.Lines) {
		return position{}, false
	}
	text := m.script.Lines[line-1]
	if column == 0 {
		if len(text) > longestPlainLine {
			return position{}, false
		}
		column = len(text) - len(strings.TrimLeft(text, " \t")) + 1
	}
	// Where a line has no entry, the library answers with the last one of an earlier line.
	found := m.lookUp(line, column-1)
	return found, found.file != "" && found != m.lookUp(line-1, math.MaxInt32)
}

func (m *sourceMap) lookUp(line, column int) (p position) {
	_ = parallel.Guard(func() error { // an entry that points past the list of files is no answer
		p.file, _, p.line, p.column, _ = m.Source(line, column)
		return nil
	})
	return p
}

// read returns an original. What the map holds is what was built, so that wins over a file.
func (m *sourceMap) read(name string, places Places) model.Source {
	recorded := normalize(name)
	beside := finder{}
	if beside.at(filepath.Join(m.folder, recorded)) {
		beside.Tried = nil
	} else {
		places.Near = m.folder
		beside.Source = Find(name, places)
	}
	found := beside.Source
	content := splitLines(strings.TrimPrefix(m.SourceContent(name), "\ufeff"))
	if content == nil {
		return found
	}
	if found.ByNameOnly && !slices.Equal(content, found.Lines) {
		found.Path = ""
	}
	return model.Source{Path: found.Path, Lines: content}
}
