// Package perfmap reads the perf-PID.map files in which JIT runtimes name the
// code that they generate: a start and a size in hexadecimal, and a name, a line.
package perfmap

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/symbols/region"
	"proflens/engine/internal/symbols/symtab"
)

var fileName = regexp.MustCompile(`^perf-\d+\.map$`)

// IsName reports whether a file's base name is that of a map.
func IsName(base string) bool { return fileName.MatchString(base) }

// Read returns a table of the addresses of the process. A later entry replaces
// an earlier one where they overlap, since runtimes reuse their memory.
func Read(r io.Reader) (*symtab.Table, error) {
	b := symtab.NewBuilder()
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, int(limits.Record.Max))
	var entries int64
	for lines.Scan() {
		// A running process may have written half a line, so bad ones are passed over.
		start, rest, startOK := cutHex(lines.Text())
		size, name, sizeOK := cutHex(rest)
		if !startOK || !sizeOK || name == "" {
			continue
		}
		entries++
		if err := limits.Entries.Check(entries); err != nil {
			return nil, err
		}
		b.Cover(start, start+size, b.NamedFunction(name, 0))
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("after %d entries: %w", entries, err)
	}
	if entries == 0 {
		return nil, errors.New("no line has a start, a size and a name")
	}
	everything := region.Range{End: ^uint64(0)}
	return symtab.New(symtab.Layout{}, symtab.AllSymbols, nil).With([]*symtab.Unit{b.Unit(everything)}), nil
}

func cutHex(line string) (n uint64, rest string, ok bool) {
	line = strings.TrimSpace(line)
	end := strings.IndexAny(line, " \t")
	if end < 0 {
		return 0, "", false
	}
	n, err := strconv.ParseUint(strings.TrimPrefix(line[:end], "0x"), 16, 64)
	return n, strings.TrimSpace(line[end:]), err == nil
}
