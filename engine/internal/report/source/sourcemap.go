package source

import (
	"cmp"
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
	"time"

	"github.com/go-sourcemap/sourcemap"

	"proflens/engine/internal/report/source/code"
	"proflens/engine/internal/support/parallel"
	"proflens/internal/lazy"
	"proflens/model"
)

const (
	// maxMapSize is above the maps of the largest web applications, with their sources inside.
	maxMapSize = 256 << 20
	// longestPlainLine tells minified code, where a line without a column says nothing.
	longestPlainLine = 500
	// checkoutTime is how far apart the times of files may be that were written together.
	checkoutTime = 2 * time.Second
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
func mapOf(script model.Source, r reader) (*sourceMap, error) {
	if !slices.Contains(scriptExtensions, filepath.Ext(script.Path)) {
		return nil, nil
	}
	text, file, err := mapText(script, r)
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
func mapText(script model.Source, r reader) (text []byte, file string, err error) {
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
			text, err = r.sourceMap(file, info)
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
	// Bundlers add a query to the names of a component's parts: App.vue?7d3e.
	recorded, _, _ := strings.Cut(normalize(name), "?")
	// The map's folder is searched, but the user has not chosen it.
	beside := finder{reader: places.reader()}
	if beside.at(filepath.Join(m.folder, recorded)) {
		beside.Tried = nil
	} else {
		refusal := beside.Problem
		places.Near = m.folder
		beside.Source = find(name, places, beside.reader)
		if beside.Path == "" {
			beside.Problem = cmp.Or(beside.Problem, refusal)
		}
	}
	found := beside.Source
	if content := strings.TrimPrefix(m.SourceContent(name), "\ufeff"); content != "" {
		found = held(recorded, content, found)
	} else if modified(found.Path).After(modified(m.script.Path).Add(checkoutTime)) {
		found.Doubt = "The file was saved after the script was generated from it, and the source map does not hold its text."
	}
	// If the script is a namesake, so is all that its map leads to.
	found.ByNameOnly = found.Lines != nil && (found.ByNameOnly || m.script.ByNameOnly)
	return found
}

// held returns an original that a map holds, with the path of the file that was found for it. Bundlers
// put settings and data into a map too, and give their own code names without an extension.
func held(name, content string, file model.Source) model.Source {
	err := checkName(name)
	if err == nil && path.Ext(name) != "" {
		err = checkText(name, []byte(content))
	}
	if err != nil {
		return model.Source{Problem: notRead(name, err).Error()}
	}
	lines := splitLines(content)
	if file.ByNameOnly && !slices.Equal(lines, file.Lines) {
		file.Path = ""
	}
	original := model.Source{Path: file.Path, Lines: lines}
	if file.Path != "" && !slices.Equal(lines, file.Lines) {
		original.Version, original.Today = "the source map", code.Follow(code.Text{Lines: lines}, code.Text{Lines: file.Lines})
	}
	return original
}
