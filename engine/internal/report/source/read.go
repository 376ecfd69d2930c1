package source

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSize is above the largest real sources, such as SQLite's 9 MB amalgamation.
const maxSize = 32 << 20

func readLines(file string, info fs.FileInfo) ([]string, error) {
	text, err := readText(file, info, maxSize)
	return splitLines(string(text)), err
}

func splitLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// readText refuses what is not a source file: a profile can name any path,
// and a pipe or a device would never end.
func readText(file string, info fs.FileInfo, limit int64) ([]byte, error) {
	switch {
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", file)
	case info.Size() == 0: // so are the files of /proc, some of which block
		return nil, fmt.Errorf("%s is empty", file)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s is over the limit of %d MB for a source file", file, limit>>20)
	}
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(f, info.Size()), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, fmt.Errorf("%s is not text", file)
	}
	return text, nil
}
