package importer

import (
	"bufio"
	"bytes"
	"context"
	"slices"

	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/jsonfile"
	"proflens/engine/internal/load/lines"
	"proflens/internal/lazy"
)

// jsonStart allows stray commas, so that the reader gets to name them.
var jsonStart = lazy.Regexp(`^\s*(?:\[[\s,]*(?:\{\}[\s,]*)?)?\{[\s,]*"`)

// findJSON returns where a JSON document starts, below a title or an HTTP header, or -1.
func findJSON(head []byte) int {
	const titleLines = 40
	at, number := 0, 0
	for line := range bytes.Lines(head) {
		if text := bytes.TrimSpace(line); len(text) > 0 {
			if (text[0] == '{' || text[0] == '[') && jsonStart().Match(head[at:min(at+1024, len(head))]) {
				return at
			}
			number++
			if number == titleLines {
				break
			}
		}
		at += len(line)
	}
	return -1
}

// jsonHead returns the start of the JSON document in a text, or nil.
func jsonHead(head []byte) []byte {
	start := findJSON(head)
	if start < 0 {
		return nil
	}
	return head[start:min(start+HeadSize, len(head))]
}

// convertJSON reads the document in r, and skips a title above it.
func (f *Format) convertJSON(ctx context.Context, r *bufio.Reader, input format.Input) (Result, error) {
	title := input.Head[:findJSON(input.Head)]
	above := lines.NewReader(bufio.NewReader(bytes.NewReader(title)))
	for above.Next() {
		above.Skip("comes before the profile")
	}
	input.Head = input.Head[len(title):]
	input.JSON = jsonfile.NewReader(r, int64(bytes.Count(title, []byte("\n")))+1)
	if _, err := r.Discard(len(title)); err != nil {
		return Result{}, err
	}
	out, err := f.read(ctx, input)
	if err != nil {
		return Result{}, err
	}
	out.Warnings = slices.Concat(above.Warnings(), input.JSON.Warnings(), out.Warnings)
	return f.encode(ctx, out)
}
