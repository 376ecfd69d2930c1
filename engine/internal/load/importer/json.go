package importer

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"

	"proflens/engine/internal/load/importer/speedscope"
	"proflens/engine/internal/load/importer/v8"
	"proflens/engine/internal/load/jsonstream"
	"proflens/engine/internal/load/lines"
)

var (
	jsonStart      = regexp.MustCompile(`^\s*(?:\[\s*)?\{\s*"`)
	v8Keys         = regexp.MustCompile(`"(?:callFrame|hitCount|timeDeltas)"\s*:|"nodes"\s*:\s*\[\s*\]|"samples"\s*:\s*\[\s*\d`)
	speedscopeKeys = regexp.MustCompile(`speedscope\.app|"shared"\s*:\s*\{|"type"\s*:\s*"(?:sampled|evented)"|"(?:start|end)Value"\s*:`)
	traceKeys      = regexp.MustCompile(`"(?:traceEvents|ph)"\s*:`)
	otlpKeys       = regexp.MustCompile(`"resource(?:P|_p)rofiles"\s*:`)
)

// findJSON returns where a JSON document starts, below a title or an HTTP header, or -1.
func findJSON(head []byte) int {
	const titleLines = 40
	at, number := 0, 0
	for line := range bytes.Lines(head) {
		if text := bytes.TrimSpace(line); len(text) > 0 {
			if (text[0] == '{' || text[0] == '[') && jsonStart.Match(head[at:min(at+1024, len(head))]) {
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

// jsonFormat names the profile format of a document, or returns an error that says what else it is.
func jsonFormat(head []byte) (string, error) {
	head = head[:min(len(head), HeadSize)]
	switch {
	case otlpKeys.Match(head):
		return "", errors.New("this is an OpenTelemetry (OTLP) profile, which cannot be opened; export it from its store as pprof")
	case speedscopeKeys.Match(head):
		return speedscopeFormat, nil
	case traceKeys.Match(head):
		return "", errors.New("this is a Chrome trace, not a profile; view it in Perfetto, or record a .cpuprofile (`node --cpu-prof`)")
	case v8Keys.Match(head):
		return v8Format, nil
	}
	return "", fmt.Errorf("this is JSON, but neither a V8 .cpuprofile nor a speedscope file: %s", lines.Quote(head))
}

// convertJSON reads the document that follows title, which is the start of r.
func convertJSON(ctx context.Context, r *bufio.Reader, format string, title []byte) (Result, error) {
	above := lines.NewReader(bufio.NewReader(bytes.NewReader(title)))
	for above.Next() {
		above.Skip("comes before the profile")
	}
	in := jsonstream.NewReader(r, int64(bytes.Count(title, []byte("\n")))+1)
	if _, err := r.Discard(len(title)); err != nil {
		return Result{}, err
	}
	read := v8.Read
	if format == speedscopeFormat {
		read = speedscope.Read
	}
	b, err := read(in)
	if err != nil {
		return Result{}, err
	}
	return fromBuilder(ctx, format, b, append(above.Warnings(), in.Warnings()...))
}
